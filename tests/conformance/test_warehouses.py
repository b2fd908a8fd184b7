"""What BigQuery and Snowflake need beyond the right answers."""

import re

import pandas as pd
import pytest
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod.dry_run import dry_run

ROWS = table_of(B | {("corp", "mass"): 1})
PAIR = [("kind", "segment")]
pytestmark = pytest.mark.short


def jobs_of(engine, job):
    """The configuration of each BigQuery job that `job` starts."""
    before = set(engine.db.service.jobs)
    job()
    return [
        job["configuration"] for key, job in engine.db.service.jobs.items() if key not in before
    ]


@pytest.mark.only("bigquery")
def test_each_job_has_a_label_and_the_limits(engine, name):
    engine.put(name, ROWS)
    jobs = jobs_of(engine, lambda: sqlobod.scan(name, engine.db, max_bytes=10**6, timeout=600))
    assert all(job["labels"] == {"team": "ours", "tool": "sqlobod"} for job in jobs)
    assert all(0 < int(job["jobTimeoutMs"]) < 601_000 for job in jobs)
    caps = [int(job["query"]["maximumBytesBilled"]) for job in jobs]
    assert caps[0] == 10**6 > caps[-1]
    with pytest.raises(sqlobod.SqlobodError, match="bytes billed"):
        sqlobod.scan(name, engine.db, max_bytes=30_000)  # enough for one pass


@pytest.mark.only("bigquery")
def test_many_rows_go_up_in_one_load_job(engine, name, monkeypatch):
    monkeypatch.setattr(engine.sql, "max_literals", 1000)
    rows = ROWS.assign(share=0.1 + 0.2, at=pd.Timestamp("2024-03-31 12:00:00.25"), note="ş\n'")
    jobs = jobs_of(engine, lambda: engine.put(name, rows))
    assert ["load" in job for job in jobs] == [False, False, True]  # after DROP and CREATE
    assert engine.fetch(f"SELECT * FROM {name} WHERE id = 1001") == [tuple(rows.iloc[-1])]


@pytest.mark.only("bigquery")
def test_a_tables_name_hides_no_column(engine):
    engine.put("country", table_of(B | {("corp", "mass"): 1}, ("country", "source")))
    for source in ("country", "SELECT * FROM country"):
        assert set(sqlobod.scan(source, engine.db, key="id").rows()["id"]) == {1001}


@pytest.mark.only("snowflake")
def test_names_are_folded_as_snowflake_folds_them(engine, name, tmp_path):
    """The stand-in refuses each name that is quoted in lower case."""
    from snowflake_rules import check

    engine.run("CREATE SCHEMA IF NOT EXISTS quality")
    model = sqlobod.fit(engine.put(name, ROWS), engine.db, "quality.Orders_dq", key="id", view=True)
    assert "QUALITY.ORDERS_DQ_OUTLIERS" in engine.tables()
    assert engine.fetch("SELECT id FROM quality.orders_dq_predictions WHERE label = -1") == [
        (1001,)
    ]
    assert "quality.orders_dq" in map(str.lower, sqlobod.list_models(engine.db))
    for path in (*model.export_sql(tmp_path), *model.export_dbt(tmp_path)):
        if path.suffix == ".sql":
            check(
                re.sub(r"\{%.*?%\}", "", path.read_text())
            )  # dbt folds the names that it is given
    assert f"ref('{name}')" in "".join(path.read_text() for path in tmp_path.rglob("*.sql"))


@pytest.mark.only("snowflake")
def test_a_name_that_was_made_in_lower_case_stays_so(engine, name, tmp_path):
    columns = 'id, kind AS "exact_kind", segment'
    engine.run(f'CREATE TABLE "exact" AS SELECT {columns} FROM {engine.put(name, ROWS)}')
    model = sqlobod.fit('"exact"', engine.db, '"exact_dq"', key="id")
    assert "exact_dq_outliers" in {table.split(".")[-1] for table in engine.tables()}
    assert model.check('"exact"').rows_flagged == 1
    exported = model.export_sql(tmp_path)[0].read_text()
    assert '"exact_kind"' in exported
    assert 'FROM "exact"' in exported


@pytest.mark.only("snowflake")
def test_the_driver_gets_its_arguments_and_each_query_a_label(engine, name):
    import snowflake.connector
    from snowflake_rules import sent

    engine.put(name, ROWS)
    sent.clear()
    arguments = ["private_key_file=key.p8", "private_key_file_pwd=1234", "login_timeout=30"]
    flags = [f"--connect-arg={each}" for each in arguments]
    done = cli("scan", name, "--db", f"{engine.db}?warehouse=w", *flags, "--timeout", 60)
    assert done.returncode == 0, done.stderr
    wanted = {"private_key_file": "key.p8", "private_key_file_pwd": "1234", "login_timeout": 30}
    assert wanted.items() <= snowflake.connector.connect.call_args.kwargs.items()
    assert any("QUERY_TAG = 'sqlobod' STATEMENT_TIMEOUT_IN_SECONDS = 6" in each for each in sent)
    assert all(each.endswith("/* sqlobod */") for each in sent if name.upper() in each)


@pytest.mark.only("bigquery", "snowflake", "spark")
def test_a_dry_run_gives_the_engines_estimate(engine, name):
    script = dry_run(engine.put(name, ROWS), engine.db)
    assert re.search(rf"-- {engine.sql.title} expects this to read [1-9][\d,]+ bytes", script)


@pytest.mark.only("bigquery")
def test_a_view_past_the_limit_is_refused_before_anything_is_stored(engine, name, monkeypatch):
    engine.put(name, ROWS)
    before = engine.tables()
    monkeypatch.setattr(engine.sql, "max_view", 1000)
    with pytest.raises(sqlobod.SqlobodError, match="needs a view of"):
        sqlobod.fit(name, engine.db, name, view=True)
    assert engine.tables() == before
