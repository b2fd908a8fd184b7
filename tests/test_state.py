"""No call loses a decision, leaks a password, or leaves what it should not."""

import os
import subprocess
import sys
import traceback

import pytest
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod import SqlobodError
from sqlobod.config import read_config
from sqlobod.passwords import holds_password, without_passwords

PAIR = [("kind", "segment")]
SQLOBOD = [sys.executable, "-m", "sqlobod"]
SECRET = "s3cr3t"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def ids(duck):
    """Those of three findings of the model `m`."""
    wrong = {("corp", "mass"): 1, ("retail", "large"): 1, ("corp", "şube"): 1}
    duck.put("t", table_of({cell: 9 * rows for cell, rows in B.items()} | wrong))
    return list(sqlobod.fit("t", duck.url, "m", combinations=PAIR).check("t").findings["id"])


def test_rows_table_keeps_its_grants_and_views(postgresql):
    db = postgresql
    for wrong in (1, 2):
        db.put("t", table_of(B | {("corp", "mass"): wrong}))
        result = sqlobod.scan("t", db.url, combinations=PAIR, key="id")
        result.write_rows_table("bad", db.url)
        if wrong == 1:
            db.run("GRANT SELECT ON bad TO PUBLIC", "CREATE VIEW mine AS SELECT * FROM bad")
    assert db.run("SELECT DISTINCT id FROM mine ORDER BY 1") == [(1001,), (1002,)]
    assert db.run("SELECT has_table_privilege('public', 'bad', 'SELECT')") == [(True,)]


def test_three_decisions_at_once_are_all_recorded(duck, ids, folder):
    options = ["--reason", "r", "--config", "own.toml", "--db", duck.url, "--name", "m"]
    jobs = [subprocess.Popen([*SQLOBOD, "decide", each, "accepted", *options]) for each in ids]
    assert [job.wait() for job in jobs] == [0, 0, 0]
    assert len(read_config("own.toml")["decisions"]) == 3
    assert len(sqlobod.load("m", duck.url).decisions) == 3
    assert {path.name for path in folder.iterdir()} == {"own.toml", "test.duckdb"}


def test_a_mistyped_config_loses_no_decision(duck, ids, folder):
    (folder / "other.toml").write_text('key = ["id"]\n')
    for number, config in enumerate(["own.toml", "onw.toml", "other.toml"]):
        sqlobod.decide(ids[number], "accepted", "r", config, db=duck.url, name="m")
        assert len(sqlobod.load("m", duck.url).decisions) == number + 1
    assert len(read_config("onw.toml")["decisions"]) == 2
    with pytest.raises(SqlobodError, match="no config file"):
        sqlobod.fit("t", duck.url, "m", config="absent.toml")
    assert len(sqlobod.load("m", duck.url).decisions) == 3


@pytest.mark.parametrize("db", ["x.duckdb", "sqlite:///x.db", "sqlite:///file:x.db?uri=true"])
@pytest.mark.parametrize("line", [["drop"], ["fit", "orders"], ["show"]])
def test_a_mistyped_database_is_not_made(folder, db, line):
    assert cli(*line, "--db", db, "--name", "m").returncode == 2
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "url",
    [
        f"postgresql//user:{SECRET}@host/db",
        f"postgresql:/user:{SECRET}@host/db",
        f"postgresql+psycopg//user:{SECRET}@host/db",
        f"user:{SECRET}@host/db",
        f"host=h password={SECRET}",
    ],
)
def test_a_malformed_url_is_in_no_message(folder, url):
    for line in (
        ["scan", "t", "--db", url],
        ["fit", "t", "--name", "m", "--db", url],
        ["scan", url],
        ["scan", "t", url],
    ):
        done = cli(*line)
        assert done.returncode == 2
        assert SECRET not in done.stdout + done.stderr
    assert not list(folder.iterdir())


def test_a_password_in_a_query_is_kept_nowhere(duck, ids, folder, capsys):
    condition = f"kind <> 'host=h password={SECRET}'"
    query = f"SELECT * FROM t WHERE {condition}"
    model = sqlobod.fit(query, duck.url, "q", combinations=PAIR, show_sql=True)
    told = [model.check("t", where=condition, history=True).to_json(), capsys.readouterr().err]
    told.append(cli("scan", query, "--db", duck.url, "--dry-run").stdout)
    for refused in (
        lambda: model.export_sql("out"),
        lambda: model.export_sql("out", source=query),
        lambda: model.create_view(query),
        lambda: sqlobod.fit("t", duck.url, "w", where=condition),
        lambda: sqlobod.scan(f"{query} AND nothing", duck.url),
    ):
        with pytest.raises(SqlobodError) as error:
            refused()
        told += traceback.format_exception(error.value)
    told += [str(duck.run(f"FROM {table}")) for table in duck.tables()]
    assert SECRET not in "".join(told)
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT * FROM postgres_scan('postgresql://user:{SECRET}@host/db', 'public', 't')",
        f"SELECT * FROM dblink('host=h password=''{SECRET} x''', 'SELECT 1')",
        f"SELECT * FROM dblink($$host=h password={SECRET}$$, 'SELECT 1')",
        f"SELECT * FROM mysql('host:3306', 'db', 't', 'user', '{SECRET}')",
    ],
)
def test_each_way_to_sign_in_is_known(sql):
    assert holds_password(sql)
    assert SECRET not in without_passwords(sql)


@pytest.mark.parametrize("sql", ["password = ''", "a = 'mailto:a@b.c'", "url LIKE '%pwd=%'"])
def test_a_condition_on_a_column_is_no_password(sql):
    assert not holds_password(sql)


@pytest.mark.parametrize(("limit", "status"), [("5", 0), ("0", 1)])
def test_a_reader_that_leaves_does_not_change_the_verdict(duck, ids, limit, status):
    reader, writer = os.pipe()
    os.close(reader)
    line = [*SQLOBOD, "check", "t", "--db", duck.url, "--name", "m", "--fail-above", limit]
    assert subprocess.run(line, stdout=writer, stderr=writer).returncode == status
    os.close(writer)


def test_a_finding_prints_in_windows_1252(duck, ids):
    line = [*SQLOBOD, "check", "t", "--db", duck.url, "--name", "m", "--fail-above", "5"]
    done = subprocess.run(
        line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 0
    assert rb"\u015fube" in done.stdout
