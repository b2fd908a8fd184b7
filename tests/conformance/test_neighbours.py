"""What speaks another engine's protocol or SQL: PgBouncer, Redshift and Athena."""

import getpass

import pytest
import sqlalchemy as sa
from agreement import assert_agree, report
from databases import B, table_of
from postgres import free_port
from servers import program, serving

import sqlobod
from sqlobod.database.dialect import dialect

ROWS = table_of(B | {("corp", "mass"): 1, ("retail", "it's \\"): 1})


@pytest.mark.short
@pytest.mark.only("postgresql")
def test_pgbouncer_in_transaction_mode(engine, name, tmp_path):
    engine.put(name, ROWS)
    server, port = sa.make_url(engine.db), free_port()
    (tmp_path / "bouncer.ini").write_text(
        f"[databases]\npostgres = host=127.0.0.1 port={server.port} user=postgres\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    user = ["-u", "postgres"] if getpass.getuser() == "root" else []  # it refuses to run as root
    url = str(server.set(port=port))
    with serving([program("pgbouncer"), *user, "bouncer.ini"], url, "SELECT 1", tmp_path):
        for _ in range(2):
            model = sqlobod.fit(name, url, name, view=True)
            assert model.check(name, history=True).rows_flagged == 2
        assert sqlobod.scan(name, url).rows_flagged == 2


# Redshift's own functions, as its docs describe them.
REDSHIFT = {
    "datediff(unit text, a timestamp, b timestamp)": "extract(epoch FROM b - a) "
    "/ extract(epoch FROM CAST('1 ' || unit AS interval))",
    "fnv_hash(x text)": "hashtextextended(x, 0)",
    "strtol(x text, base int)": "CAST(CAST('x' || x AS bit(32)) AS bigint)",
}


@pytest.mark.only("postgresql")
def test_redshifts_dialect_runs_on_its_ancestor(engine, reference, name, monkeypatch):
    """This finds slips in the dialect. It says nothing of Redshift itself."""
    engine.run(
        *(
            f"CREATE FUNCTION {head} RETURNS bigint RETURN {body}"
            for head, body in REDSHIFT.items()
        ),
        "CREATE VIEW svv_tables AS SELECT * FROM information_schema.tables",
        "CREATE FUNCTION sha2(x text, bits int) RETURNS text "
        "RETURN encode(sha256(convert_to(x, 'UTF8')), 'hex')",
    )
    for each in (engine, reference):
        each.put(name, ROWS)
    sql = dialect("redshift").sql
    monkeypatch.setattr("sqlobod.database.alchemy.dialect", lambda _: dialect("redshift"))
    monkeypatch.setattr(sql, "exact", lambda x, kind: sql.text(x))  # COLLATE is no function here
    url = f"{engine.db}?options=-cstandard_conforming_strings%3Doff"

    def job(each):
        db = url if each is engine else each.db
        return report(sqlobod.fit(name, db, name, key="id").check(name))

    assert len(assert_agree(job, engine, reference)[0]) == 2


@pytest.mark.only("trino")
def test_athenas_dialect_runs_on_trino(engine, name, monkeypatch):
    engine.put(name, ROWS)
    monkeypatch.setattr("sqlobod.database.alchemy.dialect", lambda _: dialect("awsathena"))
    assert sqlobod.scan(name, engine.db).rows_flagged == 2
    with pytest.raises(sqlobod.SqlobodError, match="makes no tables in Athena"):
        sqlobod.fit(name, engine.db, name)
