"""What a fit keeps of the model that it replaces."""

from dataclasses import replace

import duckdb
import pytest
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod.settings import FLEETING_OPTIONS, OPTIONS, Settings

SECRET = "hunter2"
ROWS = table_of(B | {("corp", "mass"): 1}).assign(
    fee=lambda rows: rows["id"] * 1.5, size=lambda rows: rows["id"] % 7, secret=SECRET
)
ACCEPTED = {"verdict": "accepted", "columns": ["kind"], "values": ["new"], "reason": "r"}
# Each differs from its default.
STORED = {
    "key": ["id"],
    "where": "id > 3",
    "columns": ["kind", "segment", "fee", "size"],
    "exclude": ["secret"],
    "references": ["kind=kinds.kind"],
    "null": ["?"],
    "encoding": "latin-1",
    "sheet": "Sales",
    "combinations": [("kind", "segment")],
    "always": [("kind", "size")],
    "ignore": [("segment", "size")],
    "without": ["range"],
    "max_combinations": 9,
    "min_association": 0.4,
    "max_p_value": 0.02,
    "bins": 5,
    "sample_size": 900,
    "method": "classic",
    "sensitivity": 0.7,
    "outlier_threshold": 0.02,
    "local_cluster_threshold": 50,
    "jump_threshold": 5,
    "local_cluster_ratio": 0.1,
    "local_cluster_exceptions": [("kind", "segment")],
    "per_combination": {("kind", "segment"): {"jump_threshold": 2}},
    "n_estimators": 5,
    "max_samples": 32,
    "contamination": 0.02,
    "random_state": 7,
    "decisions": [ACCEPTED],
    "max_findings": 50,
    "load_column": "kind",
}


@pytest.fixture(autouse=True)
def _parent(duck):
    duck.put("kinds", ROWS[["kind"]].drop_duplicates())


def stored(db):
    return sqlobod.load("m", db.url).definition.settings


def everything_in(db):
    return str([db.run(f"SELECT * FROM {name}") for name in db.tables() if name.startswith("m_")])


def test_every_option_that_is_stored_is_tried():
    assert set(STORED) == set(OPTIONS) - set(FLEETING_OPTIONS)


@pytest.mark.parametrize(
    ("source", "options"),
    [("t", {}), ("t", {"rediscover": True}), ("u", {}), ("t", {"method": "adaptive"})],
)
def test_a_refit_keeps_each_option_that_is_left_off(duck, source, options):
    duck.put("u", ROWS)
    sqlobod.fit(duck.put("t", ROWS), duck.url, "m", view=True, **STORED)
    sqlobod.fit(source, duck.url, "m", **options).check(source, history=True)
    wanted = Settings().updated(**STORED | options)
    if options.get("rediscover"):
        wanted = replace(wanted, combinations=None, rediscover=False)
    assert stored(duck) == wanted
    assert SECRET not in everything_in(duck)


def test_a_forest_takes_over_all_but_the_combinations(duck):
    options = STORED | {"columns": ["fee", "size"], "method": "adaptive"}
    sqlobod.fit(duck.put("t", ROWS), duck.url, "m", **options)
    sqlobod.fit("t", duck.url, "m", method="forest")
    kept = Settings().updated(**options | {"method": "forest"})
    assert stored(duck) == replace(kept, combinations=None, always=())
    assert (
        sqlobod.fit("t", duck.url, "m", method="adaptive", columns=[])
        .check("t", where="id > 0")
        .rows_flagged
    )


def test_an_empty_value_clears_an_option(duck):
    sqlobod.fit(duck.put("t", ROWS), duck.url, "m", **STORED)
    empty = {name: type(own)() for name, own in STORED.items() if not isinstance(own, int | float)}
    sqlobod.fit("t", duck.url, "m", **empty | {"method": "adaptive", "combinations": None})
    settings = stored(duck)
    assert {name for name in empty if getattr(settings, name)} == {"method", "combinations"}
    assert sqlobod.fit("t", duck.url, "m").definition.rows == len(ROWS)


def test_the_command_keeps_and_clears_options_too(duck):
    line = ("fit", duck.put("t", ROWS), "--db", duck.url, "--name", "m")
    cli(*line, "--key", "id", "--exclude", "secret", "--sensitivity", 0.7, "--where", "id > 3")
    cli(*line, "--ignore", "size", "--columns", "kind,segment", "--null", "?")
    assert "where id > 3" in cli(*line, "--rediscover").stderr
    settings = stored(duck)
    assert (settings.key, settings.exclude, settings.sensitivity) == (("id",), ("secret",), 0.7)
    assert SECRET not in everything_in(duck)
    names = ("key", "exclude", "where", "ignore", "columns")
    assert cli(*line, *(f"--{name}=" for name in names)).returncode == 0
    assert not any(getattr(stored(duck), name) for name in names)


def test_a_refit_keeps_combinations_and_edges_until_something_changes():
    connection = duckdb.connect()
    rows = (
        "SELECT i % 200 + {0} AS x, i % 200 + {0} AS y, i % 2 AS a, {1} AS b FROM range(4000) r(i)"
    )

    def refit(shift, b, table="t", **options):
        connection.execute(f"CREATE OR REPLACE TABLE {table} AS {rows.format(shift, b)}")
        model = sqlobod.fit(table, connection, "m", **options)
        return set(model.combinations["columns"]), model.bins["high"].min()

    first = refit(0, "i // 2000")
    assert ("a", "b") not in first[0]
    assert refit(50, "i % 2") == first
    again = refit(50, "i % 2", rediscover=True)
    assert ("a", "b") in again[0]
    assert again[1] == first[1] + 50
    assert refit(50, "i % 2", combinations=[("a", "x")])[0] == {("a", "x")}
    assert refit(50, "i % 2")[0] == {("a", "x")}
    assert refit(50, "i % 2", table="u")[0] == {("a", "x")}
    assert refit(50, "i % 2", rediscover=True) == again
    assert refit(60, "i % 2", table="u")[1] == again[1] + 10
    assert refit(50, "i % 2", table="u", columns=["a", "b"])[0] == {("a", "b")}
    exception = {"method": "classic", "columns": [], "local_cluster_exceptions": [("x", "y")]}
    assert ("x", "y") in refit(50, "i % 2", table="u", **exception)[0]
