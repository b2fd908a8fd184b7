import os
import stat
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import sqlobod
from sqlobod import SqlobodError
from sqlobod.database import DuckDatabase, session
from sqlobod.settings import Settings

ROWS = pd.DataFrame({"id": range(600), "city": ["Oslo", "Rome"] * 300, "land": ["NO", "IT"] * 300})
ROWS.loc[7, "land"] = "NO"
LIMIT = "SELECT current_setting('memory_limit')"
LARGE = "SELECT i, md5(i::VARCHAR) AS text FROM range(1500000) numbers(i)"


@pytest.mark.parametrize("size", ["", "4", 4, "0GB", "-1GB", "lots", "80%", "1GB'; SELECT '"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(SqlobodError, match="memory_limit must be a size with its unit"):
        sqlobod.scan(ROWS, memory_limit=size)


@pytest.mark.parametrize(
    ("size", "told"), [("2GiB", "2.0 GiB"), (" 1.5 gib", "1.5 GiB"), ("4g", "3.7 GiB")]
)
def test_the_limit_holds_for_the_job_alone(size, told):
    own = duckdb.connect(config={"memory_limit": "3GB"})
    with DuckDatabase.scratch() as scratch:
        before = own.sql(LIMIT).fetchall(), scratch.fetch(LIMIT)
        for _ in range(3):
            with session(own, Settings().updated(memory_limit=size)) as database:
                assert database.fetch(LIMIT) == scratch.fetch(LIMIT) == [(told,)]
        assert (own.sql(LIMIT).fetchall(), scratch.fetch(LIMIT)) == before


@pytest.mark.parametrize("in_file", [True, False])
def test_what_does_not_fit_spills_to_a_private_folder(duck, in_file):
    duck.put("t", ROWS)
    db = duck.url if in_file else None
    with session(db, Settings(memory_limit="40MB"), writes=not in_file) as database:
        database.execute("SET threads = 1")
        database.execute(f"CREATE TEMPORARY TABLE large AS {LARGE}")
        spilt = Path(database.fetch("SELECT path FROM duckdb_temporary_files()")[0][0])
        assert Path(duck.url).parent not in spilt.parents
        assert os.name == "nt" or stat.S_IMODE(spilt.parents[1].stat().st_mode) == 0o700
    assert not spilt.parent.exists()


def test_running_out_names_the_option_and_spoils_no_later_job():
    with pytest.raises(SqlobodError, match=r"ran out of memory.*--memory-limit"):
        sqlobod.scan(ROWS, memory_limit="100KB")
    assert set(sqlobod.scan(ROWS, key="id").rows()["id"]) == {7}


def test_a_model_does_not_store_it(duck):
    sqlobod.fit(duck.put("t", ROWS), duck.url, "m", key="id", memory_limit="1GB")
    model = sqlobod.load("m", duck.url)
    assert model.definition.settings.memory_limit is None
    assert set(model.check("t", memory_limit="1GB").rows()["id"]) == {7}
    with pytest.raises(SqlobodError, match="--memory-limit"):
        model.check("t", memory_limit="100KB")


def test_another_engine_gives_a_notice(sqlite):
    result = sqlobod.scan(sqlite.put("t", ROWS), sqlite.url, key="id", memory_limit="1GB")
    assert any("does not hold for SQLite" in notice for notice in result.notices)
    assert set(result.rows()["id"]) == {7}


@pytest.mark.parametrize(("size", "status"), [("1GB", 0), ("100KB", 2)])
@pytest.mark.parametrize("source", [["files/rows.csv"], ["files", "--all"]])
def test_the_command_leaves_no_folder(command, tmp_path, source, size, status):
    for name in ("files", "spill"):
        (tmp_path / name).mkdir()
    ROWS.to_csv(tmp_path / "files/rows.csv", index=False)
    environment = os.environ | {"TMPDIR": str(tmp_path / "spill")}
    done = command("scan", *source, "--memory-limit", size, env=environment)
    assert done.returncode == status
    assert ("--memory-limit" in done.stdout + done.stderr) == bool(status)
    assert not list((tmp_path / "spill").glob("sqlobod*"))
