import tomllib
from datetime import date
from pathlib import Path

import pytest
from commands import cli
from databases import A, B, table_of

import sqlobod
from sqlobod import SqlobodError
from sqlobod.config import read_config

COLUMNS = ("kind", "segment")
OPTIONS = {"key": "id", "combinations": [COLUMNS]}
DIRTY = B | {("corp", "mass"): 1, ("retail", None): 1}


@pytest.fixture
def config(tmp_path):
    return tmp_path / "sqlobod.toml"


def test_a_flag_wins_over_the_file(config):
    config.write_text(
        'key = "id"\nmethod = "classic"\ncombinations = [["kind", "segment"]]\nfail_above = 3\n'
        '[[per_combination]]\ncolumns = ["kind", "segment"]\nlocal_cluster_threshold = 10\n'
    )
    assert sqlobod.scan(table_of(A), config=config).rows_flagged == 5
    assert sqlobod.scan(table_of(A), config=config, method="adaptive").rows_flagged == 17


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sensitivty = 0.4", "sqlobod.toml.*Did you mean 'sensitivity'"),
        ("bins = ", "not valid TOML"),
        ('history = "no"', "true or false"),
        ('[[decisions]]\nverdict = "ok"\ncolumns = ["a", "b"]\nvalues = [1, 2]', "verdict 'ok'"),
        (
            '[[decisions]]\nverdict = "wrong"\ncolumns = ["a", "b"]\nvalues = [1]',
            "a value for each",
        ),
        ("[[decisions]]\nexpiry = 1", "Did you mean 'expires'"),
        (None, "no config file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(config, text, cause):
    if text:
        config.write_text(text)
    with pytest.raises(SqlobodError, match=cause):
        sqlobod.scan(table_of(B), config=config)


def test_check_does_not_keep_to_the_training_rows_nor_read_an_excluded_column(config):
    config.write_text('where = "id <= 1000"')
    model = sqlobod.fit(table_of(DIRTY), config=config)
    assert model.check(table_of(DIRTY), config=config).rows_flagged == 2
    config.write_text('exclude = ["Segment"]')
    with pytest.raises(SqlobodError, match="excluded"):
        model.check(table_of(DIRTY), config=config)


def test_discover_and_decide_write_the_file_and_keep_its_comments(duck, config):
    config.write_text("# Ours.\nbins = 50 # enough\nwithout = 'required'\n")
    place = ("--db", duck.url)
    duck.put("t", table_of(DIRTY))
    ids = dict(sqlobod.scan("t", duck.url, without="required").findings[["values", "id"]].values)
    decide = ("--reason", 'a "trial"', "--config", config, "--source", "t", *place)
    assert cli("decide", ids["retail", None], "accepted", *decide).returncode == 0
    assert cli("discover", "t", *place, "--key", "id", "--write-config", config).returncode == 0
    assert sqlobod.scan("t", duck.url, config=config).findings["id"].tolist() == [
        ids["corp", "mass"]
    ]
    cli("decide", ids["corp", "mass"], "accepted", *decide)
    cli("decide", ids["retail", None], "wrong", "--expires", "2999-01-31", *decide)
    assert "no finding" in cli("decide", "0000", "wrong", *decide).stderr

    assert config.read_text().startswith("# Ours.\nbins = 50 # enough\n")
    shared = {"columns": list(COLUMNS), "reason": 'a "trial"'}
    assert tomllib.loads(config.read_text()) == {
        "bins": 50,
        "without": "required",
        "key": ["id"],
        "always": [list(COLUMNS)],
        "max_combinations": 0,
        "decisions": [
            shared
            | {
                "verdict": "wrong",
                "column": "segment",
                "values": ["retail", {}],
                "expires": date(2999, 1, 31),
            },
            shared | {"verdict": "accepted", "values": ["corp", "mass"]},
        ],
    }


def test_the_config_file_of_the_docs_is_read(config):
    page = (Path(__file__).parents[1] / "docs/models.md").read_text(encoding="utf-8")
    config.write_text(page.split("```toml\n")[1].split("```")[0])
    decisions = read_config(str(config))["decisions"]
    assert [each.values for each in decisions] == [("corporate", "affluent"), (None, "(0, 10]")]


def test_a_written_file_finds_what_a_plain_scan_does_and_fixes_the_combinations(config):
    orders = Path(__file__).parents[1] / "examples" / "orders.csv"
    config.write_text('combinations = [["country", "city"]]\n')
    assert cli("discover", orders, "--key", "order_id", "--write-config", config).returncode == 0
    plain, filed = sqlobod.scan(orders, key="order_id"), sqlobod.scan(orders, config=config)
    assert set(filed.findings["id"]) == set(plain.findings["id"])
    assert {"contradiction", "misspelling"} < set(filed.findings["kind"])

    lines = config.read_text().splitlines(keepends=True)
    config.write_text("".join(line for line in lines if '"category"' not in line))
    left = {own for own in plain.combinations["columns"] if "category" not in own}
    assert left < set(plain.combinations["columns"])
    assert set(sqlobod.discover(orders, config=config).combinations["columns"]) == left


def test_rediscover_lifts_a_stored_max_combinations_of_0(duck):
    duck.put("t", table_of(DIRTY))
    assert sqlobod.fit("t", duck.url, "m", key="id", max_combinations=0).combinations.empty
    assert len(sqlobod.fit("t", duck.url, "m", rediscover=True).combinations) == 1
