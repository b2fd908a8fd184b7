"""Each engine learns, tests and exports every kind of rule as DuckDB does."""

import pytest
from agreement import assert_agree, fitting, scanning
from exports import build_dbt, run_script
from parcels import MISTAKES, parcels

import sqlobod
from sqlobod.rules import KINDS

# Methods of their own, and the kind for a table with no key. Each has another test.
ELSEWHERE = {"Classic", "Isolation", "Copies"}
DECISIONS = [
    {"verdict": "accepted", "columns": ["age"], "values": ["999"], "expires": "2999-01-01"},
    {"verdict": "wrong", "columns": ["goods", "status"], "values": ["desk", None]},
]
DECIDED = {"decisions": [each | {"reason": "the owner says so"} for each in DECISIONS]}


def test_a_scan(engine, reference, name):
    _, rows, *_ = assert_agree(scanning(name, parcels()), engine, reference)
    assert rows["id"].nunique() > len(MISTAKES) / 2


def test_a_scan_without_a_key(engine, reference, name):
    frame = parcels().drop(columns=["id", "code"]).iloc[[*range(600), 300]]

    def job(each):
        result = sqlobod.scan(each.put(name, frame), each.db)
        return [result.findings, result.rules]

    assert "duplicate" in set(assert_agree(job, engine, reference)[0]["kind"])


@pytest.mark.short
def test_a_model_and_its_views(engine, reference, name):
    job = fitting(name, parcels(), parcels(100, seed=1), **DECIDED)
    assert set(assert_agree(job, engine, reference)[0]["label"]) == {1, -1}
    learnt = {type(rule).__name__ for rule in sqlobod.load(name, reference.db)._definition.rules}
    assert learnt | ELSEWHERE >= {kind.__name__ for kind in KINDS}


@pytest.mark.parametrize("method", [pytest.param("adaptive", marks=pytest.mark.short), "classic"])
def test_both_exports(engine, name, tmp_path, method):
    model = sqlobod.fit(
        engine.put(name, parcels()), engine.db, name, key="id", method=method, **DECIDED
    )
    predicted = model.predict(name)
    flagged = set(predicted["id"][predicted["label"] == -1])
    assert flagged
    predict, recount = model.export_sql(tmp_path)
    model.export_dbt(tmp_path)
    run_script(engine, recount)
    assert {row[0] for row in run_script(engine, predict)} == flagged
    assert {row[0] for row in build_dbt(engine, tmp_path, name)} == flagged
