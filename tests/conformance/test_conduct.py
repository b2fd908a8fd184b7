"""What a job asks of a server, and what it leaves there."""

import signal
import time
from threading import Timer, main_thread

import pytest
import sqlalchemy as sa
from databases import B, table_of

import sqlobod
from sqlobod.database import connect
from sqlobod.database.dialect import LAYERS
from sqlobod.database.doctor import examine
from sqlobod.dry_run import dry_run

ROWS = B | {("corp", "mass"): 1}

# The statements that are running, where a server goes on with them after its client has gone.
RUNNING = {
    "postgresql": "SELECT query FROM pg_stat_activity WHERE state = 'active'",
    "mysql": "SELECT info FROM information_schema.processlist",
    "mariadb": "SELECT info FROM information_schema.processlist",
    "clickhouse": "SELECT query FROM system.processes",
    "trino": "SELECT query FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED')",
}


def endless(engine, table):
    """A query whose columns are known at once, and whose rows take hours."""
    if engine.name == "spark":  # a cancelled task stops only when it next reads its input
        numbers = f"range({10**13}) AS b CROSS JOIN {table} AS a"
        return f"SELECT kind, segment FROM {numbers} WHERE (a.id + b.id) % 7 = 3"
    if engine.name == "bigquery":  # the stand-in keeps such a job running
        return f"SELECT kind, segment /* endless */ FROM {table}"
    copies = " CROSS JOIN ".join(f"{table} AS {alias}" for alias in "abcd")
    columns = "a.kind AS kind, b.segment AS segment"
    return f"SELECT {columns} FROM {copies} WHERE (a.id + b.id + c.id + d.id) % 7 = 3"


def is_busy(engine):
    if engine.name == "spark":
        return bool(engine.db.sparkContext.statusTracker().getActiveJobsIds())
    if engine.name == "bigquery":
        return any(job["status"]["state"] == "RUNNING" for job in engine.db.service.jobs.values())
    running = engine.fetch(RUNNING[engine.name]) if engine.name in RUNNING else []
    return any("CROSS JOIN" in str(query) for (query,) in running)


@pytest.mark.short
def test_the_doctor_finds_nothing_wrong(engine):
    with connect(engine.db) as database, database.transaction():
        assert {claim: fault for claim, fault in examine(database) if fault} == {}


@pytest.mark.never("snowflake")  # fakesnow cannot cancel
@pytest.mark.parametrize("way", ["timeout", "Ctrl-C"])
def test_a_stopped_job_cancels_its_statement_and_leaves_nothing(engine, name, way):
    query = endless(engine, engine.put(name, table_of(ROWS)))
    before, start = engine.tables(), time.monotonic()
    if way == "timeout":
        with pytest.raises(sqlobod.SqlobodError, match="timeout of 6 seconds"):
            sqlobod.fit(query, engine.db, name, timeout=6)
    else:
        # A shell starts a background job with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        Timer(6, signal.pthread_kill, [main_thread().ident, signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            sqlobod.fit(query, engine.db, name)
    while is_busy(engine) and time.monotonic() - start < 60:
        time.sleep(0.2)
    assert time.monotonic() - start < 60
    assert engine.tables() == before


@pytest.mark.never("bigquery", "snowflake")  # the stand-ins would read the rows
def test_a_dry_run_reads_no_rows(engine, name):
    query = endless(engine, engine.put(name, table_of(ROWS)))
    script = dry_run(query, engine.db, combinations=[("kind", "segment")], timeout=90)
    assert query in script
    is_copied = engine.name in ("duckdb", "sqlite", "postgresql")
    assert f"-- {'In all' if is_copied else 'Counting'}: 1 scan." in script


def reader(engine, name):
    """The same database, for one who may only SELECT."""
    url = sa.make_url(engine.db)
    if engine.name == "sqlite":
        return f"sqlite:///file:{url.database}?mode=ro&uri=true"
    if engine.name == "clickhouse":
        connection = sa.create_engine(url).connect()
        connection.exec_driver_sql("SET readonly = 1")
        return connection
    user = name if engine.name == "postgresql" else f"{name}@localhost"
    engine.run(f"CREATE USER {user}", f"GRANT SELECT ON {name} TO {user}")
    if engine.name == "postgresql":
        engine.run(f"ALTER ROLE {name} SET default_transaction_read_only = on")
    return url.set(username=name)


@pytest.mark.only("sqlite", "postgresql", "mysql", "mariadb", "clickhouse")
def test_a_user_who_may_only_select_can_scan(engine, name):
    db = reader(engine, engine.put(name, table_of(ROWS)))
    assert set(sqlobod.scan(name, db, key="id").rows()["id"]) == {1001}
    assert len(sqlobod.discover(name, db).combinations) == 1
    with pytest.raises(sqlobod.SqlobodError, match=r"(?i)read.?only|denied"):
        sqlobod.fit(name, db, name)


@pytest.mark.only("postgresql")
@pytest.mark.parametrize("mode", ["READ ONLY", "READ WRITE"])
def test_a_callers_transaction_is_left_as_it_was(engine, name, mode):
    engine.put(name, table_of(ROWS))
    state = (
        "SELECT transaction_timestamp(), current_setting('transaction_read_only'),"
        " (SELECT COUNT(*) FROM pg_class), (SELECT COUNT(*) FROM pg_cursors),"
        " (SELECT array_agg(setting ORDER BY name) FROM pg_settings)"
    )
    with sa.create_engine(engine.db).connect() as connection:
        connection.exec_driver_sql(f"SET TRANSACTION {mode}")
        before = connection.exec_driver_sql(state).one()
        assert set(sqlobod.scan(name, connection, key="id").rows()["id"]) == {1001}
        with pytest.raises(sqlobod.SqlobodError, match="timeout"):
            sqlobod.scan(endless(engine, name), connection, timeout=2)
        assert connection.exec_driver_sql(state).one() == before


@pytest.mark.only("trino", "spark")
def test_a_scan_sends_nothing_but_selects(engine, name, capsys):
    sqlobod.scan(engine.put(name, table_of(ROWS)), engine.db, key="id", show_sql=True)
    on_source = [each for each in capsys.readouterr().err.split(";\n\n") if name in each]
    assert {statement.split()[0] for statement in on_source} - {"--"} == {"SELECT", "WITH"}


@pytest.mark.only("mysql", "mariadb")
def test_a_callers_transaction_is_never_committed(engine, name):
    engine.put(name, table_of(B))
    with sa.create_engine(engine.db).connect() as connection:
        connection.exec_driver_sql(f"INSERT INTO {name} VALUES ('corp', 'mass', 1001)")
        assert sqlobod.scan(name, connection).rows_flagged == 1
        with pytest.raises(sqlobod.SqlobodError, match="commits the open transaction"):
            sqlobod.fit(name, connection, name)
        connection.rollback()
        assert sqlobod.fit(name, connection, name).outliers.empty
    with sa.create_engine(engine.db, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"INSERT INTO {name} VALUES ('corp', 'mass', 1001)")
        assert len(sqlobod.fit(name, connection, name).outliers) == 1
        assert connection.exec_driver_sql("SELECT @@autocommit").scalar() == 1


@pytest.mark.only("mysql", "mariadb")
def test_a_connection_that_would_change_text_is_refused(engine, name):
    engine.put(name, table_of(ROWS))
    with pytest.raises(sqlobod.SqlobodError, match="Text comes back as it was written"):
        sqlobod.scan(name, f"{engine.db}?charset=latin1")


@pytest.mark.only("mariadb")
def test_the_generic_dialect_refuses_a_case_blind_engine(engine, name, monkeypatch):
    """It compares text as SQL Server does."""
    engine.put(name, table_of(ROWS))
    monkeypatch.delitem(LAYERS, "mariadb")
    with pytest.raises(sqlobod.SqlobodError, match="could give wrong answers"):
        sqlobod.scan(name, engine.db)
    with connect(engine.db) as database:
        assert any(fault and "differs in case" in claim for claim, fault in examine(database))
