"""What `db` can be, and what is refused before any work."""

import duckdb
import pytest
import sqlalchemy as sa
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod.database import connect
from sqlobod.database.dialect import dialect

ROWS = table_of(B | {("corp", "mass"): 1})


@pytest.mark.parametrize("db", ["md:shop", "duckdb:///md:shop", "md:shop?motherduck_token=s3cr3t"])
def test_a_motherduck_path_goes_to_duckdb_as_it_is(db, monkeypatch):
    def refuse(path, **options):  # the real call would look for the service
        raise duckdb.Error(f"DuckDB got {path}")

    monkeypatch.setattr(duckdb, "connect", refuse)
    done = cli("list", "--db", db)
    assert "DuckDB got md:shop" in done.stderr
    assert "s3cr3t" not in done.stderr


def test_the_driver_gets_its_arguments(postgresql):
    postgresql.put("t", ROWS)
    query = "SELECT * FROM t WHERE current_setting('application_name') = 'a=b'"
    done = cli("scan", query, "--db", postgresql.url, "--connect-arg", "application_name=a=b")
    assert "1 of 1,001 rows" in done.stdout
    assert "NAME=VALUE" in cli("list", "--db", postgresql.url, "--connect-arg", "x").stderr


@pytest.mark.parametrize(("backend", "title"), [("mssql", "SQL Server"), ("oracle", "Oracle")])
def test_an_engine_that_fails_the_doctor_is_refused_by_name(sqlite, backend, title):
    engine = sa.create_engine(sqlite.url)
    sqlite.put("t", ROWS)
    engine.dialect.name = backend
    with pytest.raises(sqlobod.SqlobodError, match=f"wrong answers on {title}"):
        sqlobod.scan("t", engine)
    with pytest.raises(sqlobod.SqlobodError, match=f"no dialect for {title}"):
        sqlobod.scan("t", f"{backend}+absent://")


def test_a_cap_on_bytes_is_refused_where_it_would_not_hold(duck):
    with pytest.raises(sqlobod.SqlobodError, match="DuckDB cannot cap"):
        sqlobod.scan(duck.put("t", ROWS), duck.url, max_bytes=1000)


def test_a_statement_past_the_limit_is_not_sent(monkeypatch):
    monkeypatch.setattr(dialect("duckdb").sql, "max_statement", 20)
    with connect(None) as database, pytest.raises(sqlobod.SqlobodError, match="DuckDB takes 20"):
        database.fetch(f"SELECT '{'ş' * 9}'")


def test_spark_leaves_the_format_of_a_table_to_the_catalog():
    """Unity Catalog refuses a managed table in Parquet."""
    assert "USING" not in dialect("spark").render("statements/create", table="t", query="SELECT 1")
