"""No output replaces an input, and none is left half-written."""

import os
import resource
import signal
import sqlite3
from contextlib import contextmanager

import duckdb
import pytest
import sqlalchemy as sa
from commands import cli
from databases import B, table_of

import sqlobod
from sqlobod import SqlobodError
from sqlobod.config import write_options

ROWS = table_of(B | {("corp", "mass"): 1})
PAIR = [("kind", "segment")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g").mkdir()
    for month in ("jan", "feb"):
        ROWS.to_csv(f"g/{month}.csv", index=False)
    (tmp_path / "rules.toml").write_text('key = ["id"]\n')
    return tmp_path


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def full_disk(size):
    """No file can grow past `size` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    "line",
    [
        ("g/*.csv", "--html", "new.html", "--rows", "g/feb.csv"),
        ("g/feb.csv", "--rows", "link.csv"),
        ("SELECT * /* it's */ FROM 'g/feb.csv'", "--rows", "g/feb.csv"),
        ("SELECT * FROM read_csv(['g/*.csv'])", "--html", "g/feb.csv"),
        ("FROM link.csv", "--rows", "g/feb.csv"),
        ("g/jan.csv", "--where", "kind IN (SELECT kind FROM 'g/feb.csv')", "--rows", "g/feb.csv"),
        ("over_a_file", "--db", "shop.duckdb", "--rows", "g/feb.csv"),
        ("t", "--db", "sqlite:///shop.db", "--html", "shop.db"),
        ("t", "--db", "sqlite:///file:shop.db?uri=true", "--html", "shop.db"),
        ("g/jan.csv", "--db", "duckdb:///shop.duckdb", "--html", "shop.duckdb"),
        ("g/jan.csv", "--config", "rules.toml", "--html", "./rules.toml"),
    ],
)
def test_a_command_never_replaces_what_it_reads(folder, line):
    os.symlink("g/feb.csv", "link.csv")
    ROWS.to_sql("t", sqlite3.connect("shop.db"))
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute("CREATE VIEW over_a_file AS FROM 'g/feb.csv'")
    before = snapshot(folder)
    done = cli("scan", *line, "--combination", "kind,segment")
    assert (done.returncode, "would overwrite the input" in done.stderr) == (2, True), done.stderr
    assert snapshot(folder) == before


def test_a_call_never_replaces_what_it_read(folder, monkeypatch):
    engine = sa.create_engine("sqlite:///shop.db")
    ROWS.to_sql("t", engine)
    from_files = sqlobod.scan("g/*.csv", combinations=PAIR, config="rules.toml")
    checked = sqlobod.fit("t", engine, "m", combinations=PAIR).check("t")
    before = snapshot(folder)
    monkeypatch.chdir("g")
    for write, path in [
        (from_files.write_rows, "feb.csv"),
        (from_files.to_html, "../rules.toml"),
        (checked.to_html, "../shop.db"),
    ]:
        with pytest.raises(SqlobodError, match="would overwrite the input"):
            write(path)
    assert snapshot(folder) == before


def test_the_mode_stays_and_a_link_is_written_through(folder):
    result = sqlobod.scan("g/jan.csv", combinations=PAIR)
    writers = {
        "rows.csv": result.write_rows,
        "page.html": result.to_html,
        "own.toml": lambda path: write_options(path, {"key": ["id"]}),
    }
    for name, write in writers.items():
        (folder / "g" / name).touch(0o600)
        os.symlink(f"g/{name}", name)
        write(name)
        assert os.path.islink(name)
        assert os.stat(name).st_size
        assert os.stat(name).st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_old_files_whole(folder):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t AS FROM 'g/jan.csv'")
    model = sqlobod.fit("t", connection, "m", combinations=PAIR)
    sizes = [path.stat().st_size for path in model.export_sql("out")]
    before = snapshot(folder)
    for write, room in [
        (lambda: model.export_sql("out", where="id > 0"), max(sizes) - 1),  # the other file fits
        (lambda: model.export_sql("new/deep"), max(sizes) - 1),
        (lambda: write_options("rules.toml", {"exclude": ["segment"]}), 15),
    ]:
        with pytest.raises(SqlobodError, match="Could not write"), full_disk(room):
            write()
        assert snapshot(folder) == before
