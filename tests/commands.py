"""The sqlobod command in this process, for tests that run it many times."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from sqlobod.cli import main


def cli(*arguments):
    line, out, err = ["sqlobod", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", line),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return CompletedProcess(line, ended.value.code, out.getvalue(), err.getvalue())


def psql(url, script):
    """What a script prints: its rows, with | between their values."""
    line = ["psql", url.replace("+psycopg", ""), "-XqAt", "-v", "ON_ERROR_STOP=1", "-f", script]
    done = subprocess.run(line, capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stderr
    return done.stdout


def run_script(db, script):
    """The keys that an exported script selects. A line about the whole load has None."""
    if db.engine == "postgresql":
        keys = (line.split("|")[0] for line in psql(db.url, script).splitlines())
        return {int(key) if key else None for key in keys}
    return {row[0] for row in db.run(script.read_text())}


def dbt_project(folder, db):
    """An empty dbt project that builds in a scratch database."""
    if db.engine == "duckdb":
        target = {"type": "duckdb", "path": db.url}
    else:
        url = sa.make_url(db.url)
        target = {"type": "postgres", "host": url.host, "port": url.port, "dbname": url.database}
        target |= {"user": url.username, "password": "", "schema": "public"}
    project = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text(json.dumps(project))
    profile = {"shop": {"target": "test", "outputs": {"test": target}}}
    (folder / "profiles.yml").write_text(json.dumps(profile))
    return folder


def dbt(project, *arguments, cwd=None):
    """Run dbt. Gives each test's status and its number of failures, by its name."""
    line = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments]
    env = os.environ | {"DBT_PROFILES_DIR": str(project), "DO_NOT_TRACK": "1"}
    done = subprocess.run(line, cwd=cwd or project, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 1), done.stdout + done.stderr
    assert "ERROR=" in done.stdout, done.stdout + done.stderr
    results = json.loads((project / "target/run_results.json").read_text())["results"]
    assert "error" not in {each["status"] for each in results}, done.stdout
    return {
        each["unique_id"].split(".")[2]: (each["status"], each["failures"])
        for each in results
        if each["unique_id"].startswith("test.")
    }
