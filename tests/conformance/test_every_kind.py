"""Each engine learns, tests and exports every kind of rule as DuckDB does."""

from datetime import date, timedelta

import pytest
from agreement import assert_agree, fitting, in_order, scanning
from databases import B, table_of
from exports import build_dbt, run_script
from parcels import BUYERS, MISTAKES, parcels

import sqlobod
from sqlobod.rules import KINDS

# These need another method, another table or a load column. Each has a test of its own.
ELSEWHERE = {"Classic", "Isolation", "Copies", "Steady", "Size", "Rhythm"}
DECISIONS = [
    {"verdict": "accepted", "columns": ["age"], "values": ["999"], "expires": "2999-01-01"},
    {"verdict": "wrong", "columns": ["goods", "status"], "values": ["desk", None]},
]


@pytest.fixture
def options(engine, reference, name):
    for each in (engine, reference):
        each.put(f"{name}_buyers", BUYERS)
    decisions = [each | {"reason": "the owner says so"} for each in DECISIONS]
    return {"references": f"buyer={name}_buyers.id", "decisions": decisions}


def test_a_scan(engine, reference, name, options):
    _, rows, *_ = assert_agree(scanning(name, parcels(), **options), engine, reference)
    assert rows["id"].nunique() > len(MISTAKES) / 2


def test_a_scan_of_copied_rows_without_a_key(engine, reference, name):
    frame = parcels().drop(columns=["id", "code"]).iloc[[*range(600), 300]]

    def job(each):
        result = sqlobod.scan(each.put(name, frame), each.db)
        return [result.findings, result.rules]

    assert len(assert_agree(job, engine, reference)[0])


@pytest.mark.short
def test_a_model_its_views_and_its_exports(engine, reference, name, options, tmp_path):
    job = fitting(name, parcels(), parcels(100, seed=1), **options)
    assert set(assert_agree(job, engine, reference)[0]["label"]) == {1, -1}
    model = sqlobod.load(name, engine.db)
    learnt = {type(rule).__name__ for rule in model.definition.rules}
    assert learnt | ELSEWHERE >= {kind.__name__ for kind in KINDS}
    assert_exports_agree(model, engine, tmp_path)


def test_loads(engine, reference, name, tmp_path):
    nights = parcels(1200)[["id", "carrier", "goods", "net"]][100:]
    nights["night"] = [date(2024, 3, 1) + timedelta(n // 100) for n in range(len(nights))]
    new = nights[-100:].assign(night=date(2024, 3, 12), carrier=None).astype({"carrier": "string"})

    def job(each):
        model = sqlobod.fit(each.put(name, nights), each.db, name, key="id", load_column="night")
        result = model.check(each.put(f"{name}_new", new), history=True)
        assert not result.passed
        predict, *_ = model.export_sql(tmp_path, source=f"{name}_new")
        return [model.rules, result.findings, in_order([[len(run_script(each, predict))]])]

    assert "load" in set(assert_agree(job, engine, reference)[0]["kind"])


def test_the_exports_of_the_classic_method(engine, name, tmp_path):
    table, pair = engine.put(name, table_of(B | {("corp", "mass"): 1})), [("kind", "segment")]
    options = {"method": "classic", "combinations": pair, "local_cluster_exceptions": pair}
    assert_exports_agree(sqlobod.fit(table, engine.db, name, key="id", **options), engine, tmp_path)


def assert_exports_agree(model, engine, folder):
    predicted = model.predict(model.name)
    flagged = set(predicted["id"][predicted["label"] == -1])
    assert flagged
    predict, recount = model.export_sql(folder)
    model.export_dbt(folder)
    run_script(engine, recount)
    assert _keys(run_script(engine, predict)) == flagged
    if engine.name != "mariadb":  # a WITH inside another cannot read the outer one there
        assert _keys(build_dbt(engine, folder, model.name)) == flagged


def _keys(lines):
    """A line about the whole load has no key."""
    return {line[0] for line in lines} - {None}
