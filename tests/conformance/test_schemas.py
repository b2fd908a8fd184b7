"""References, a store apart and a whole schema give DuckDB's answer on each engine."""

import pandas as pd
import pytest
from agreement import assert_agree, fitting, report
from databases import B, table_of

import sqlobod

KEYS = pd.DataFrame({"n": [1, 1, 2, 2**60], "code": ["a", "a", "é", "c"]})
USES = table_of(
    {(1, "a"): 20, (2, "é"): 20, (2, "a"): 1, (3, "A"): 2, (2**60 + 1, "c"): 1, (1, None): 1},
    ("n", "code"),
)


def test_a_reference_is_an_anti_join(engine, reference, name):
    links = [f"{columns}={name}_keys.{columns}" for columns in ("n", "code", "n,code")]
    for each in (engine, reference):
        each.put(f"{name}_keys", KEYS)
    job = fitting(name, USES[:40], USES, references=links, without=["combination", "spelling"])
    predicted, *_ = assert_agree(job, engine, reference)
    assert list(predicted.query("label == -1")["id"]) == [41, 42, 43, 44]


def test_a_model_in_a_store_checks_the_engine(engine, reference, name, tmp_path):
    def job(engine):
        store = tmp_path / f"{id(engine)}.duckdb"
        rows = engine.put(name, table_of(B))
        model = sqlobod.fit(rows, engine.db, "m", store=store, key="id")
        return report(model.check(engine.put(name, table_of(B | {("corp", "mass"): 1}))))

    findings, *_ = assert_agree(job, engine, reference)
    assert list(findings["rows"]) == [1]


@pytest.mark.never("bigquery", "snowflake")  # their stand-ins list no tables
def test_a_schema_is_listed_and_its_references_found(engine, name):
    engine.put(f"{name}_shops", pd.DataFrame({"shop_id": range(20)}))
    engine.put(f"{name}_sales", pd.DataFrame({"shop_id": [*range(20)] * 3 + [20]}))
    results = sqlobod.scan_all(db=engine.db, only_tables=f"{name}_*")
    assert results.errors == {}
    assert list(results.findings["kind"]) == ["orphan"]
