"""The forest against scikit-learn, and through every way in and out."""

import json
import sys

import numpy as np
import pytest
from commands import cli, dbt, dbt_project
from commands import run_script as run
from forests import COLUMNS, assert_same_scores, on_the_splits, readings, reference

import sqlobod
from sqlobod.rules.forest import scoring

SMALL = {"method": "forest", "key": "id", "n_estimators": 20}


def flagged(result):
    return set(result.rows()["id"])


def test_scores_equal_scikit_learns_on_the_splits_and_in_4_bytes(db):
    frame = readings()
    sqlobod.fit(db.put("t", frame), db.url, "m", method="forest", key="id")
    model, forest = sqlobod.load("m", db.url), reference(frame)
    splits = on_the_splits(forest, frame)
    assert_same_scores(model.predict(db.put("splits", splits)), forest, splits)
    short = ", ".join(f"CAST({name} AS REAL) AS {name}" for name in COLUMNS)
    assert_same_scores(model.predict(f"SELECT id, {short} FROM t"), forest, frame)


def test_scan_check_views_and_the_script_agree(db, tmp_path):
    frame = readings()
    frame.loc[5:7, "b"] = None
    complete = frame.dropna()
    wanted = set(
        complete["id"][reference(complete, n_estimators=20).predict(complete[COLUMNS].values) < 0]
    )
    result = sqlobod.scan(db.put("t", frame), db.url, **SMALL)
    assert (result.rows_checked, result.rows_unscored, flagged(result)) == (997, 3, wanted)
    assert result.notices[0] == "3 rows were not scored, for a missing value in b."
    assert db.tables() == {"t"}

    model = sqlobod.fit("t", db.url, "m", view=True, **SMALL)
    checked = model.check("t", history=True)
    assert checked.passed
    assert checked.rows().equals(result.rows())
    assert model.check("t", where="id < 0").rows_checked == 0
    assert (model.outliers["count"].sum(), model.inliers["count"].sum()) == (10, 987)
    for view in ("m_predictions WHERE label = -1", "m_violations"):
        assert {key for (key,) in db.run(f"SELECT id FROM {view}")} == wanted
    assert db.run("SELECT COUNT(*) FROM m_predictions WHERE score IS NULL") == [(3,)]
    (script,) = model.export_sql(tmp_path)
    assert run(db, script) == wanted


def test_dbt_fails_the_flagged_rows(duck, tmp_path):
    model = sqlobod.fit(duck.put("t", readings()), duck.url, "m", **SMALL)
    project = dbt_project(tmp_path / "project", duck)
    (project / "models/readings.sql").write_text("SELECT * FROM t")
    model.export_dbt(project, source="readings", fail_above=3)
    assert dbt(project, "build") == {"m_check": ("fail", 10)}


def test_select_is_enough(postgresql):
    postgresql.put("t", readings())
    url = f"{postgresql.url}?options=-c%20default_transaction_read_only%3Don"
    assert flagged(sqlobod.scan("t", url, **SMALL)) == flagged(sqlobod.scan(readings(), **SMALL))


@pytest.mark.parametrize("seed", range(3))
def test_the_screen_and_the_sampled_cut_lose_no_row(seed, monkeypatch):
    monkeypatch.setattr(scoring, "SCREEN_ROWS", 0)
    frame = readings(20_000, seed)
    frame["b"] = [frame["b"].round(), frame["b"] + 1e9, frame["b"] * 1e-30][seed]
    frame.loc[3:4, "a"] = [1e308, -1e308]
    options = SMALL | {"random_state": seed, "contamination": 0.02, "sample_size": 5000}
    scores = sqlobod.fit(frame, **options).predict(frame).set_index("id")["score"]
    wanted = set(scores.index[scores > scores.quantile(0.98)])
    assert len(wanted) > 300
    assert flagged(sqlobod.scan(frame, **options)) == wanted


def test_it_names_the_columns_and_draws_them():
    frame = readings().assign(note="x", serial=range(1000))
    result = sqlobod.scan(frame, method="forest", key="id", contamination=0.05)
    rows = result.rows()
    assert rows[rows["id"] == 1]["column"].tolist() == ["b"]
    assert rows[rows["id"] == 2]["column"].tolist() == ["a", "c"]
    assert any("b 500 is above the usual 4" in each for each in result.findings["explanation"])
    assert json.loads(result.to_json())["combinations"][0]["columns"] == COLUMNS
    assert [len(trace.x) for trace in result.plot().data] == [950, 50, 950, 50]
    assert 500 in result.plot(["b", "a"]).data[1].x
    assert "b 500" in result.to_html()
    assert "b 500" not in result.to_html(mask=["b"])


def test_the_command_fits_and_checks_a_file(duck, tmp_path):
    readings().to_csv(path := tmp_path / "t.csv", index=False)
    stored = ("--db", duck.url, "--name", "m")
    fitted = cli("fit", path, *stored, "--method", "forest", "--n-estimators", 20)
    assert (
        "a forest of 20 trees finds nothing odd in a, b and c, in 99% of 1,000 rows"
        in fitted.stdout
    )
    checked = cli("check", path, *stored, "--fail-above", 3)
    assert checked.returncode == 1
    assert "10 of 1,000 rows flagged" in checked.stdout
    misspelt = cli("check", path, *stored, "--html", tmp_path / "r.html", "--mask", "idd")
    assert misspelt.returncode == 2
    assert "no column to mask 'idd'. Did you mean 'id'?" in misspelt.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["a", "note"]}, "reads numbers"),
        ({"where": "id = 1"}, "needs two rows"),
        ({"combinations": [("a", "b")]}, "no combinations"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(sqlobod.SqlobodError, match=message):
        sqlobod.scan(readings().assign(note="x"), **SMALL | options)


def test_only_growing_needs_scikit_learn(monkeypatch):
    model = sqlobod.fit(readings(), **SMALL)
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    assert np.sum(model.predict(readings())["label"] == -1) == 10
    with pytest.raises(sqlobod.SqlobodError, match=r"pip install '\.\[forest\]'"):
        sqlobod.scan(readings(), **SMALL)


def test_a_scan_reads_the_source_three_times():
    """To count its complete rows, to sample them, and to score them."""
    assert sqlobod.scan(readings(), **SMALL).source_reads == 3


def test_steps_that_need_counts_are_refused_and_decisions_are_not_used(tmp_path):
    accepted = {"verdict": "accepted", "columns": ["a"], "values": ["9"], "reason": "r"}
    model = sqlobod.fit(readings(), decisions=[accepted], **SMALL)
    result = model.check(readings())
    assert 2 in flagged(result)
    assert "The decision on a '9' is not used by the method forest." in result.notices
    for call in (
        model.rejudge,
        lambda: sqlobod.discover(readings(), **SMALL),
        lambda: sqlobod.decide("a", "wrong", "r", tmp_path / "c.toml", method="forest"),
    ):
        with pytest.raises(sqlobod.SqlobodError, match="A forest has no combinations to"):
            call()
