"""Models that sqlobod 0.1.0 stored, against the labels that it gave. See make_format_1.py."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
import sqlalchemy as sa
from commands import cli, dbt, dbt_project, psql, run_script

import sqlobod

FIXTURES = Path(__file__).parent / "format_1"
COUNTING = ["adaptive", "classic"]
# The decision that these two are wrong together has expired, so a new verdict learns from them.
UNTOUCHED = "COALESCE(depot, '') <> 'depot 6' AND COALESCE(land, '') <> 'land 2'"
METHODS = [*COUNTING, "forest"]


def restored(db, tmp_path):
    script = gzip.decompress((FIXTURES / f"{db.engine}.sql.gz").read_bytes()).decode()
    if db.engine == "postgresql":
        (path := tmp_path / "dump.sql").write_text(script)
        psql(db.url, path)
    elif db.engine == "sqlite":
        with closing(sqlite3.connect(sa.make_url(db.url).database)) as connection:
            connection.executescript(script)
    else:
        db.run(script)
    return db


@pytest.fixture
def old(db, tmp_path):
    return restored(db, tmp_path)


@pytest.fixture
def old_duck(duck, tmp_path):
    return restored(duck, tmp_path)


@pytest.fixture
def old_postgresql(postgresql, tmp_path):
    return restored(postgresql, tmp_path)


def released(db, name, source, rows="1 = 1"):
    """0.1.0 could give a row twice, if it was in a group that was decided wrong."""
    where = f"model = '{name}' AND source = '{source}'"
    where += f" AND id IN (SELECT id FROM {source} WHERE {rows})"
    return db.run(f"SELECT DISTINCT id, label, score FROM labels WHERE {where} ORDER BY id")


def flagged(db, name, source="t"):
    return {key for key, label, _ in released(db, name, source) if label == -1}


def viewed(db, view):
    return {key for (key,) in db.run(f"SELECT id FROM {view}")}


def format_of(db, name):
    return db.run(f"SELECT MAX(sqlobod_format) FROM {name}_model")[0][0]


def assert_labels_as_released(db, name, sources=("t", "fresh"), rows="1 = 1"):
    for source in sources:
        _, labels, scores = zip(*released(db, name, source, rows), strict=True)
        predicted = sqlobod.load(name, db.url).predict(source, where=rows)
        assert predicted["label"].tolist() == list(labels)
        wanted = [-1 if score is None else score for score in scores]
        assert predicted["score"].fillna(-1).tolist() == pytest.approx(wanted, abs=1e-9)


def assert_views_as_released(db, name):
    assert viewed(db, f"{name}_predictions WHERE label = -1") == flagged(db, name)
    assert viewed(db, f"{name}_violations") == flagged(db, name)


def test_it_opens_whole_and_nothing_is_changed(old):
    assert sqlobod.list_models(old.url) == METHODS
    for name in METHODS:
        assert_labels_as_released(old, name)
        assert_views_as_released(old, name)
        assert format_of(old, name) == 1


@pytest.mark.parametrize("name", METHODS)
def test_a_check_flags_the_same_rows_and_goes_on_with_the_history(old_duck, name):
    model = sqlobod.load(name, old_duck.url)
    fresh = model.check("fresh")
    assert set(fresh.rows()["id"]) == flagged(old_duck, name, "fresh")
    assert "id" in fresh.unchecked
    assert "</html>" in fresh.to_html()
    again = model.check("t", history=True)
    assert set(again.findings["status"]) == {"continuing"}
    assert old_duck.run(f"SELECT COUNT(*) FROM {name}_history") == [(2,)]
    assert cli("show", "--db", old_duck.url, "--name", name).returncode == 0


def test_decisions_keep_their_state_and_can_be_undone(old_duck):
    model = sqlobod.load("adaptive", old_duck.url)
    states = model.decisions["status"].tolist()
    assert states[:5] == ["holds", "holds", "expired on 2020-01-01", "holds", "holds"]
    assert states[-1] == "matches no fitted row"
    undone = model.check("t", decisions=model.definition.decisions[1:])
    assert set(undone.rows()["id"]) > flagged(old_duck, "adaptive")


def test_select_is_enough(old_postgresql, tmp_path):
    url = f"{old_postgresql.url}?options=-c%20default_transaction_read_only%3Don"
    for name in METHODS:
        model, wanted = sqlobod.load(name, url), flagged(old_postgresql, name, "fresh")
        assert set(model.check("fresh").rows()["id"]) == wanted
        (predict,) = model.export_sql(tmp_path / name, source="fresh")
        assert run_script(old_postgresql, predict) == wanted


def test_judging_again_moves_it_to_format_2_with_the_same_labels(old):
    for name in COUNTING:
        sqlobod.load(name, old.url).rejudge()
        assert format_of(old, name) == 2
        assert_labels_as_released(old, name, rows=UNTOUCHED)
        labels = sqlobod.load(name, old.url).predict("t")
        assert viewed(old, f"{name}_violations") == set(labels.query("label == -1")["id"])


def test_a_new_decision_changes_only_its_own_rows(old_duck, tmp_path):
    model = sqlobod.load("adaptive", old_duck.url)
    before = model.check("t", where=UNTOUCHED).rows()
    finding = before["finding_id"].iloc[-1]
    own = set(before["id"][before["finding_id"] == finding])
    sqlobod.decide(finding, "accepted", "r", tmp_path / "c.toml", db=old_duck.url, name="adaptive")
    after = model.check("t", where=UNTOUCHED).rows()
    assert finding not in set(after["finding_id"])
    assert set(after["id"]) - own == set(before["id"]) - own


def test_the_scripts_flag_the_same_rows_before_and_after_a_recount(old_duck, tmp_path):
    for name in COUNTING:
        predict, recount = sqlobod.load(name, old_duck.url).export_sql(tmp_path / name)
        assert run_script(old_duck, predict) == flagged(old_duck, name)
        run_script(old_duck, recount)
        assert_labels_as_released(old_duck, name, rows=UNTOUCHED)


def test_dbt_flags_the_same_rows(old_duck, tmp_path):
    project = dbt_project(tmp_path / "project", old_duck)
    (project / "models/loads.sql").write_text("SELECT * FROM t")
    sqlobod.load("adaptive", old_duck.url).export_dbt(project, source="loads", fail_above=0)
    (result,) = dbt(project, "build").values()
    assert result == ("fail", len(flagged(old_duck, "adaptive")))


@pytest.mark.parametrize("name", METHODS)
def test_grants_and_a_dashboard_outlive_a_refit(old_postgresql, name):
    db = old_postgresql
    db.run(
        f"CREATE VIEW board AS SELECT id, value_1, share_1 FROM {name}_violations",
        f"GRANT SELECT ON {name}_cells, {name}_violations TO pg_monitor",
    )
    before = sqlobod.load(name, db.url).definition
    model = sqlobod.fit("t", db.url, name)
    assert model.definition.settings == before.settings
    assert (format_of(db, name), model.definition.confined) == (2, [])
    assert viewed(db, "board") == set(model.check("t").rows()["id"])
    for table in (f"{name}_cells", f"{name}_violations"):
        assert db.run(f"SELECT has_table_privilege('pg_monitor', '{table}', 'SELECT')") == [(True,)]


def test_views_can_be_dropped_and_made_again_and_then_all_be_dropped(old_duck):
    for name in METHODS:
        assert len(sqlobod.drop(name, old_duck.url, views=True)) == 2
        assert format_of(old_duck, name) == 1
    for name in ("adaptive", "forest"):
        sqlobod.load(name, old_duck.url).create_view()
        assert_views_as_released(old_duck, name)
        assert_labels_as_released(old_duck, name, sources=["fresh"])
    for name in METHODS:
        sqlobod.drop(name, old_duck.url)
    assert old_duck.tables() == {"t", "fresh", "labels"}


def test_short_floats_and_long_decimals_are_read_as_they_were():
    connection = duckdb.connect()
    connection.execute((FIXTURES / "numbers.sql").read_text())
    model = sqlobod.load("old", connection)
    assert sorted(model.predict("t")["label"]) == [-1] + [1] * 1000
    assert sorted(model.rejudge().predict("t")["label"]) == [-1] + [1] * 1000
