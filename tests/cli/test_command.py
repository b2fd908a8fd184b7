"""The scan, discover and fit commands."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from commands import cli
from databases import A, B, table_of

from sqlobod.cli import commands

ROOT = Path(__file__).parents[2]


@pytest.fixture
def customers(tmp_path):
    table_of(B | {("corp", "mass"): 1}).to_csv(tmp_path / "customers.csv", index=False)
    return tmp_path / "customers.csv"


def test_the_readme_shows_what_its_example_prints(monkeypatch):
    monkeypatch.chdir(ROOT)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    done = cli(*re.search(r"bin/sqlobod (scan .*)", readme)[1].split())
    assert "5 of 1,000 rows flagged" in done.stdout
    assert done.stdout in readme


def test_every_command_and_flag_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = {f"sqlobod {name}" for name in commands.commands}
    flags = {flag for c in commands.commands.values() for each in c.params for flag in each.opts}
    wanted = names | {flag for flag in flags if flag.startswith("--")}
    assert {each for each in wanted if not re.search(rf"{each}(?![\w-])", manual)} == set()


def test_results_go_to_standard_output_and_the_rest_to_standard_error(customers):
    done = cli("scan", customers, "--show-sql")
    assert done.returncode == 0
    assert "1 of 601 rows with segment 'mass' has kind 'corp'; the rest have 'retail'." in (
        done.stdout
    )
    assert "SELECT" not in done.stdout
    assert "Scans planned: 1." in done.stderr
    assert "GROUP BY" in done.stderr
    assert "AS finding_id" in done.stderr  # the wording, which runs in a DuckDB of its own


def test_json_has_the_fixed_keys(duck):
    table = duck.put("t", table_of(A, ("type", "segment")))
    report = json.loads(cli("scan", table, "--db", duck.url, "--format", "json").stdout)
    assert (report["rows_checked"], report["rows_flagged"]) == (105_167, 17)
    assert report["combinations"][0].keys() >= {"columns", "cramers_v", "p_value"}
    assert report["skipped"] == [{"columns": ["id"], "reason": "every value is different"}]
    keys = {"id", "kind", "columns", "values", "rows", "score", "explanation"}
    assert all(finding.keys() >= keys for finding in report["findings"])


@pytest.mark.parametrize(
    ("name", "read"), [("rows.csv", pd.read_csv), ("rows.parquet", pd.read_parquet)]
)
def test_rows_are_written_to_a_file(customers, name, read):
    cli("scan", customers, "--key", "id", "--rows", customers.with_name(name))
    rows = read(customers.with_name(name))
    assert list(rows) == ["id", "column", "value", "expected", "score", "finding_id"]
    assert set(rows["id"]) == {1001}


def test_rows_are_kept_in_a_table_and_fit_leaves_its_two(db):
    table = db.put("t", table_of(B | {("corp", "mass"): 1}))
    cli("scan", table, "--db", db.url, "--key", "id", "--rows-table", "suspects")
    assert db.tables() == {"t", "suspects"}
    assert db.run("SELECT DISTINCT id FROM suspects") == [(1001,)]
    assert cli("fit", table, "--db", db.url, "--name", "m").returncode == 0
    assert db.run("SELECT value_1, value_2, count FROM m_outliers") == [("corp", "mass", 1)]
    assert db.run("SELECT SUM(count) FROM m_inliers WHERE column_2 = 'segment'") == [(1000,)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--combination", "kind,segmnet"], "Did you mean 'segment'?"),
        (["--key", "idd"], "Did you mean 'id'?"),
        (["--method", "clasic"], "Did you mean 'classic'?"),
        (["--wher", "x"], "--where"),
        (["--where", "1=0"], "no rows"),
        (["--where", "kind ="], "syntax error"),
        (["--combination", "kind"], "two or three"),
        (["--max-combinations", "1001"], "from 0 to 1,000"),
        (["--rows", "rows.txt"], ".csv"),
        (["--db", "missing.duckdb"], "no database file"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(customers, arguments, message):
    done = cli("scan", customers, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Unexpected" not in done.stderr


def test_help_loads_neither_duckdb_nor_pandas(command):
    done = command("scan", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "--combination" in done.stdout
    assert "click" in done.stderr
    assert not re.search(r"duckdb|pandas|numpy", done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_long_work_shows_a_progress_bar_on_a_terminal():
    ours, theirs = os.openpty()
    slow = "SELECT i % 7 AS a, i % 3 AS b FROM range(1000000000000) AS numbers(i)"
    line = [sys.executable, "-m", "sqlobod", "scan", slow, "--timeout", "2"]
    done = subprocess.run(line, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    assert done.returncode == 2
    assert "━" in os.read(ours, 100_000).decode(errors="replace")
