"""The SQL scripts and the dbt project, run for real, against `check`."""

from datetime import date
from functools import partial
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from commands import cli, dbt, dbt_project
from commands import run_script as run
from databases import table_of

import sqlobod
from sqlobod.database.dialect import dialect
from sqlobod.export.wrap import WIDTH, wrapped

EXAMPLE = Path(__file__).parents[2] / "examples/orders.csv"
ODD = "it's :x 5%\\ ${y} {{ z }} {% raw %} {#\n-- ;"
COLUMNS = ("order", 'Seg "x" {{ y }}')
COUNTS = {("retail", "mass"): 600, (ODD, "large"): 400, (ODD, "mass"): 1, ("retail", "old"): 90}
NEW = {(ODD, "mass"): 20, ("retail", "old"): 5, (ODD, "null"): 2, (ODD, ""): 3, (ODD, None): 4}


def decision(verdict, *values, **more):
    return {"verdict": verdict, "columns": COLUMNS, "values": values, "reason": "=1+1", **more}


@pytest.fixture(params=["duck", "postgresql"])
def engine(request):
    return request.getfixturevalue(request.param)


def fitted(db, **options):
    """Night 0 is for training. In night 1, 29 rows are wrong and 5 accepted."""
    nights = [table_of(COUNTS, COLUMNS).assign(night=0), table_of(NEW, COLUMNS).assign(night=1)]
    rows = pd.concat(nights, ignore_index=True)
    rows["id"] = rows.index + 1
    rows["fee"] = (rows["order"] == ODD) * 1000 + rows.index % 200 / 8
    decisions = [
        decision("wrong", "retail", "old"),
        decision("accepted", ODD, "null", expires=date(2999, 1, 1)),
        decision("accepted", ODD, ""),
        decision("accepted", ODD, "mass", expires=date(2001, 1, 1)),
    ]
    options |= {"combinations": [COLUMNS, ("order", "fee")], "decisions": decisions}
    model = sqlobod.fit(db.put("t", rows), db.url, "m", key="id", where="night = 0", **options)
    ids = set(model.check("t", where="night = 1").rows()["id"])
    assert len(ids) == 29
    return model, ids


@pytest.mark.parametrize("method", ["adaptive", "classic"])
def test_the_scripts_flag_what_check_does(engine, method, tmp_path):
    model, ids = fitted(engine, method=method)
    outliers, inliers = model.outliers, model.inliers
    predict, recount = model.export_sql(tmp_path, where="night = 1")
    assert run(engine, predict) == ids

    run(engine, recount)
    pd.testing.assert_frame_equal(model.outliers, outliers)
    pd.testing.assert_frame_equal(model.inliers, inliers)

    sqlobod.drop("m", engine.url)
    engine.run("DELETE FROM t WHERE id = 1001")
    run(engine, recount)
    assert run(engine, predict) == ids
    assert engine.run("SELECT count FROM m_outliers") == [(90,)]
    assert engine.tables() == {"t", "m_cells", "m_outliers", "m_inliers"}


def test_a_stale_script_fails_instead_of_passing(duck, tmp_path):
    predict, _ = fitted(duck)[0].export_sql(tmp_path)
    sqlobod.fit("t", duck.url, "m", combinations=[("night", "fee")])
    with pytest.raises(Exception, match="another model"):
        run(duck, predict)


def test_a_model_of_a_frame_is_exported_for_another_engine(duck, postgresql, tmp_path):
    frame = table_of(COUNTS, COLUMNS)
    sqlobod.fit(frame, duck.url, "m", key="id")
    export = ("export", "sql", "--db", duck.url, "--name", "m", "--out", tmp_path)
    assert "Give a table as source" in cli(*export).stderr
    assert "Did you mean 'postgresql'" in cli(*export, "--dialect", "postgres").stderr
    (tmp_path / "predict.sql").write_text("mine")
    export += ("--dialect", "postgresql", "--source", postgresql.put("t", frame))
    assert "did not write it" in cli(*export).stderr
    (tmp_path / "predict.sql").unlink()
    assert cli(*export).returncode == cli(*export).returncode == 0
    run(postgresql, tmp_path / "recount.sql")
    assert run(postgresql, tmp_path / "predict.sql") == {1001}


PROPERTIES = """
version: 2
sources:
  - name: shop
    schema: "{{ target.schema }}"
    tables:
      - name: t
        data_tests:
          - sqlobod_m:
              name: stored
              arguments: {cells: "ref('m_cells')"}
              config: {where: night = 1, store_failures: true, schema: failures, severity: warn}
models:
  - name: orders
    data_tests:
      - sqlobod_m:
          name: lenient
          arguments: {cells: "ref('m_cells')"}
          config: {where: night = 1, error_if: "> 29", warn_if: "> 29"}
"""


def test_dbt_fails_the_rows_that_check_does_and_keeps_its_baseline(engine, tmp_path):
    model, ids = fitted(engine)
    outliers = model.outliers["count"].tolist()
    project = dbt_project(tmp_path / "project", engine)
    (project / "models/orders.sql").write_text("SELECT * FROM {{ source('shop', 't') }}")
    (project / "models/mine.yml").write_text(PROPERTIES)
    export = partial(model.export_dbt, project, source="ref('orders')", where="night = 1")
    export(fail_above=29)
    schema = "main" if engine.engine == "duckdb" else "public"

    tests = {"m_check": ("pass", 0), "stored": ("warn", 29), "lenient": ("pass", 0)}
    assert dbt(project, "build") == tests
    assert {i for (i,) in engine.run(f"SELECT id FROM {schema}_failures.stored")} == ids
    told = engine.run(f'SELECT id, "column", value FROM {schema}_failures.stored')
    cells = model.check("t", where="night = 1").rows()[["id", "column", "value"]]
    assert set(told) <= {tuple(line) for line in cells.replace({float("nan"): None}).values}

    # Were the baseline counted again, (ODD, 'mass') would now be a second pattern.
    engine.run("INSERT INTO t SELECT t.* FROM t, generate_series(1, 300) WHERE id = 1001")
    assert model.outliers["count"].tolist() == outliers
    export(fail_above=28)
    sqlobod.drop("m", engine.url)
    assert dbt(project, "build", "--full-refresh")["m_check"] == ("fail", 29)


def test_dbt_counts_the_training_rows_where_the_model_is_not_and_refuses_none(duck, tmp_path):
    model, _ = fitted(duck)
    project = dbt_project(tmp_path / "project", duck)
    (project / "models/orders.sql").write_text("FROM t WHERE night >= {{ var('first') }}")
    where = "night = (SELECT MAX(night) FROM {{ this }}) AND night >= {{ var('first') }}"
    model.export_dbt(project, source="orders", where=where)
    sqlobod.drop("m", duck.url)
    with pytest.raises(AssertionError, match="There are no training rows here"):
        dbt(project, "build", "--vars", "{first: 1}")
    assert dbt(project, "build", "--vars", "{first: 0}") == {"m_check": ("fail", 29)}


def test_an_export_can_be_read_and_replaces_that_of_an_earlier_release(duck, tmp_path):
    model = sqlobod.fit(EXAMPLE, duck.url, "m", key="order_id")
    stale, mine = tmp_path / "models/m/m.yml", tmp_path / "models/m/m_checked.sql"
    stale.parent.mkdir(parents=True)
    stale.write_text("# Exported by sqlobod.")
    mine.write_text("SELECT 1")
    paths = model.export_sql(tmp_path, source="t") + model.export_dbt(tmp_path, source="t")
    assert (stale.exists(), mine.exists()) == (False, True)
    assert max(len(line) for path in paths for line in path.read_text().splitlines()) <= 160
    assert all(each in paths[0].read_text() for each in model.rules["sentence"])


@pytest.mark.parametrize("engine_name", ["duckdb", "postgresql", "mysql", "clickhouse", "spark"])
def test_wrapping_changes_no_text_and_no_name(engine_name):
    own, random = dialect(engine_name), Random(0)
    pieces = ["a b", "'", '"', "\\", "`", " -- ", "/* ", ", ", " AND ", "\n"]
    texts = ["".join(random.choices(pieces, k=6)) for _ in range(200)]
    terms = [f"{own.sql.string(text)} AS {own.sql.quote(text)}" for text in texts]
    query = wrapped(f"SELECT {', '.join(terms)}", own)
    assert max(map(len, query.splitlines())) <= WIDTH
    assert all(str(own.sql.string(t)) in query and str(own.sql.quote(t)) in query for t in texts)
