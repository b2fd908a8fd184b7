import os
import subprocess
import sys
from uuid import uuid4

import postgres
import pytest
import sqlalchemy as sa
from databases import Scratch

ENGINES = "duckdb sqlite postgresql mariadb mysql clickhouse trino spark spark-cluster"
ENGINES += " bigquery snowflake"


def pytest_addoption(parser):
    parser.addoption("--engine", choices=ENGINES.split(), help="run tests/conformance on this")


def pytest_configure(config):
    config.addinivalue_line("markers", "only(*engines): a conformance test for these engines")
    config.addinivalue_line("markers", "never(*engines): a conformance test for all but these")
    config.addinivalue_line("markers", "short: a conformance test that is in the short run")


def pytest_ignore_collect(collection_path, config):
    is_conformance = collection_path.name == "conformance"
    return True if is_conformance and not config.getoption("engine") else None


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.binaries():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    with postgres.server() as url:
        yield sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)


@pytest.fixture
def postgresql(postgres_server):
    name = f"test_{uuid4().hex}"
    with postgres_server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield Scratch("postgresql", str(postgres_server.url.set(database=name)))
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def duck(tmp_path):
    return Scratch("duckdb", str(tmp_path / "test.duckdb"))


@pytest.fixture
def sqlite(tmp_path):
    return Scratch("sqlite", f"sqlite:///{tmp_path / 'test.sqlite'}")


@pytest.fixture(params=["duck", "sqlite", "postgresql"])
def db(request):
    """An empty database on each engine."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def command(tmp_path):
    """Runs the sqlobod command in a scratch folder."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "sqlobod", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
