import subprocess
import sys

import pytest
import sqlalchemy as sa
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod import SqlobodError
from sqlobod.database import Database

PAIR = [("kind", "segment")]
DIRTY = B | {("corp", "mass"): 1}
OWN = {"m_model", "m_cells", "m_outliers", "m_inliers"}
VIEWS = {"m_predictions", "m_violations"}


def fitted(db, counts=DIRTY, name="m", **options):
    options = {"key": "id", "combinations": PAIR} | options
    return sqlobod.fit(db.put("t", table_of(counts)), db.url, name, **options)


def test_a_newer_format_is_refused_and_left_alone(duck):
    fitted(duck)
    duck.run("UPDATE m_model SET sqlobod_format = 3", "ALTER TABLE m_model DROP COLUMN revision")
    for call in (sqlobod.load, sqlobod.drop, lambda name, db: sqlobod.fit("t", db, name)):
        with pytest.raises(SqlobodError, match=r"format 3.*Upgrade"):
            call("m", duck.url)
    assert duck.tables() == OWN | {"t"}


def test_a_refit_gives_the_fresh_result_in_its_tables_and_views(db):
    assert fitted(db, B, view=True).outliers.empty
    db.run("INSERT INTO t VALUES ('corp', 'mass', 1001)")
    model = sqlobod.fit("t", db.url, "m", key="id")
    assert model.outliers["count"].tolist() == [1]
    assert db.run("SELECT id FROM m_predictions WHERE label = -1") == [(1001,)]
    columns = "id, value_1, value_2, count, total_1, total_2, total_3, share_2"
    assert db.run(f"SELECT {columns} FROM m_violations") == [
        (1001, "corp", "mass", 1, 601, 401, None, 1 / 401)
    ]
    assert db.tables() == OWN | VIEWS | {"t"}


def test_the_view_has_a_row_for_each_duplicate_and_covers_the_whole_source(db):
    fitted(db, key=None, where="id <= 1000").create_view()
    assert db.run("SELECT COUNT(*), SUM(label) FROM m_predictions") == [(1001, 999)]
    assert db.run("SELECT kind, count, share_1 FROM m_violations") == [("corp", 0, 0)]


@pytest.mark.parametrize("beside_a_model", [False, True])
def test_what_is_not_ours_is_never_changed(db, beside_a_model):
    if beside_a_model:
        fitted(db)
        db.run("DROP TABLE m_outliers")
    db.run("CREATE TABLE m_outliers AS SELECT 7 AS mine")
    with pytest.raises(SqlobodError, match=r"m_outliers.* did not make it"):
        fitted(db)
    assert db.run("SELECT * FROM m_outliers") == [(7,)]


def test_someone_elses_view_and_history_outlive_every_command(db):
    db.run("CREATE VIEW m_predictions AS SELECT 1 AS label, 2 AS score")
    db.run("CREATE TABLE m_history AS SELECT 7 AS mine")
    model = fitted(db)
    for call in (model.create_view, lambda: model.check("t", history=True)):
        with pytest.raises(SqlobodError, match="did not make it"):
            call()
    assert set(sqlobod.drop("m", db.url)) == OWN
    assert db.tables() == {"t", "m_predictions", "m_history"}


def test_long_names_are_refused_rather_than_merged(postgresql):
    with pytest.raises(SqlobodError, match="48 bytes"):
        fitted(postgresql, name="m" * 60)
    for last in "ab":
        sqlobod.fit("t", postgresql.url, "m" * 47 + last, view=True)
    assert len(sqlobod.list_models(postgresql.url)) == 2


@pytest.mark.parametrize("engine", ["duck", "postgresql"])
def test_a_model_in_another_schema_is_listed_shown_and_dropped(engine, request):
    db = request.getfixturevalue(engine)
    db.run("CREATE SCHEMA dq", "CREATE TABLE fashion_model AS SELECT 1 AS x")
    fitted(db, name="dq.m", view=True).check("t", history=True)
    assert cli("list", "--db", db.url).stdout == "dq.m\n"
    assert "kind decides segment" in cli("show", "--db", db.url, "--name", "dq.m").stdout
    with pytest.raises(SqlobodError, match=r"Did you mean 'dq\.m'"):
        sqlobod.load("dq.n", db.url)
    assert cli("drop", "--db", db.url, "--name", "dq.m").returncode == 0
    db.run("DROP SCHEMA dq", "DROP TABLE t")


def test_views_whose_table_is_gone_can_be_dropped(duck):
    model = fitted(duck, view=True)
    duck.run("DROP TABLE t")
    with pytest.raises(SqlobodError, match="drop --views"):
        model.rejudge(sensitivity=0.9)
    assert set(sqlobod.drop("m", duck.url, views=True)) == VIEWS
    assert len(model.rejudge(sensitivity=0.9).outliers) == 1


def test_a_dashboard_on_postgresql_outlives_a_refit(postgresql):
    fitted(postgresql, B, view=True)
    postgresql.run(
        "CREATE VIEW board AS SELECT id FROM m_violations JOIN m_outliers USING (value_1)",
        "INSERT INTO t VALUES ('corp', 'mass', 1001)",
    )
    sqlobod.fit("t", postgresql.url, "m", key="id")
    assert postgresql.run("SELECT * FROM board") == [(1001,)]
    sqlobod.fit(table_of(B), postgresql.url, "m", key="id")
    assert postgresql.run("SELECT COUNT(*) FROM m_outliers") == [(0,)]


def test_a_password_is_in_no_stored_model_or_export(postgresql, tmp_path):
    url = postgresql.url.replace("postgres@", "postgres:hunter2@")
    model = sqlobod.fit(postgresql.put("t", table_of(DIRTY)), url, "m", view=True)
    texts = [repr(model), model.check("t", history=True).to_json()]
    texts += [str(postgresql.run(f"SELECT * FROM {table}")) for table in postgresql.tables()]
    texts += [path.read_text() for path in model.export_sql(tmp_path) + model.export_dbt(tmp_path)]
    assert "hunter2" not in "".join(texts)


# It forks a refit for every third statement in turn, and kills it just after that statement.
KILLER = """
import contextlib, itertools, json, os, signal, sys, threading
import pandas, pyarrow.compute, sqlalchemy, sqlobod.api
from sqlobod.database import Database
from sqlobod.database.dialect import dialect

url, running = sys.argv[1], Database.running
for name in dialect(sys.argv[2])._jinja.list_templates(extensions=["sql"]):
    dialect(sys.argv[2])._jinja.get_template(name)

def refit(last):
    writes = itertools.count(1)

    @contextlib.contextmanager
    def counted(self, statement):
        with running(self, statement):
            yield
        is_write = statement.startswith(("CREATE", "DROP", "INSERT", "DELETE"))
        if is_write and '"m_' in statement and next(writes) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    Database.running = counted
    sqlobod.fit("t", url, "m", key="id")

for last in itertools.count(1, 3):
    if not (child := os.fork()):
        refit(last)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    input()
"""


@pytest.mark.parametrize("engine", ["duck", "postgresql"])
def test_a_refit_that_is_killed_leaves_the_old_model_whole(engine, request):
    db = request.getfixturevalue(engine)
    fitted(db, B, view=True)
    db.run("INSERT INTO t VALUES ('corp', 'mass', 1001)")

    def state():
        rows = [f"(SELECT SUM({n}) FROM {table})" for n, table in COUNTS]
        (sums,) = db.run(f"SELECT {', '.join(rows)}")
        return sqlobod.load("m", db.url).definition.rows, *sums, db.tables()

    before, kills = state(), 0
    line = [sys.executable, "-W", "ignore", "-c", KILLER, db.url, db.engine]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        while (status := int(killer.stdout.readline())) == -9:
            kills += 1
            assert state() == before
            print(file=killer.stdin, flush=True)
        killer.kill()
    assert status == 0
    assert kills >= 4
    assert state() == (1001, 2002, 1, 1000, 1, OWN | VIEWS | {"t"})


COUNTS = [
    ("n", "m_cells"),
    *(("count", f"m_{end}") for end in ("outliers", "inliers", "violations")),
]


def test_two_fits_at_once_leave_one_model(postgresql):
    postgresql.put("t", table_of(DIRTY))
    engine = sa.create_engine(postgresql.url, poolclass=sa.NullPool)
    late = engine.execution_options(isolation_level="REPEATABLE READ")
    with engine.begin() as first, late.connect() as second:
        second.exec_driver_sql("SELECT 1")  # its snapshot is older than the model
        sqlobod.fit("t", first, "m", combinations=PAIR)
        with pytest.raises(SqlobodError, match="Another job"):
            sqlobod.fit("t", postgresql.url, "public.m")
        first.commit()
        with pytest.raises(SqlobodError, match="duplicate key"):
            sqlobod.fit("t", second, "m")
    assert postgresql.run("SELECT SUM(n) FROM m_cells") == [(2002,)]


@pytest.mark.parametrize("engine", ["duck", "postgresql"])
def test_two_processes_at_once_leave_one_model(engine, request):
    db = request.getfixturevalue(engine)
    db.put("t", table_of(DIRTY))
    line = [sys.executable, "-m", "sqlobod", "fit", "t", "--db", db.url, "--name", "m"]
    line += ["--combination", "kind,segment"]
    fits = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert sorted(fit.wait() for fit in fits) in ([0, 0], [0, 2])
    assert db.run("SELECT SUM(n) FROM m_cells") == [(2002,)]
    assert db.tables() == OWN | {"t"}


def test_without_transactions_a_half_written_model_is_refused_then_cleared(duck, monkeypatch):
    fitted(duck, B)
    copy = Database.copy

    def stopped(self, table, *arguments, **options):
        if table == '"m_outliers"':
            self.execute("COMMIT; BEGIN")  # as an engine does whose every statement lasts
            raise KeyboardInterrupt
        copy(self, table, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Database, "copy", stopped)
        with pytest.raises(KeyboardInterrupt):
            fitted(duck)
    with pytest.raises(SqlobodError, match="half-written"):
        sqlobod.load("m", duck.url)
    assert len(fitted(duck).outliers) == 1
    assert duck.tables() == OWN | {"t"}
