"""The commands of docs/nightly.md, on the flights table."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from commands import cli, dbt, dbt_project
from databases import Scratch

PAGE = (Path(__file__).parents[1] / "docs/nightly.md").read_text(encoding="utf-8")
NIGHT = date(2013, 12, 31)


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.S | re.M)


(SCRIPT,) = (block for block in blocks("sh") if block.startswith("#!"))
LINES = [line for block in blocks("sh") if block != SCRIPT for line in block.splitlines()]


def line_of(start):
    (line,) = (line for line in LINES if line.startswith(start))
    return line


def run(line):
    return cli(*shlex.split(line)[1:])


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """A folder in which steps 1 to 3 have run, and what their commands printed."""
    folder = tmp_path_factory.mktemp("reviewed")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(*blocks("python"), {})
        patch.setenv(*line_of("export ").split()[1].split("="))
        steps = {s: run(line_of(f"sqlobod {s}")) for s in ("fit", "check", "decide")}
    assert [done.returncode for done in steps.values()] == [0] * 3, steps
    return folder, steps


@pytest.fixture
def warehouse(reviewed, tmp_path, monkeypatch):
    """A copy of that folder, where the page's crontab looks for it."""
    monkeypatch.chdir(shutil.copytree(reviewed[0], tmp_path / "dq"))
    monkeypatch.setenv(*line_of("export ").split()[1].split("="))
    return Scratch("duckdb", str(tmp_path / "dq/warehouse.duckdb"))


def plant(db, night):
    """Give 2% of a night's rows another row's carrier, destination or distance. Gives their ids."""
    columns = ["carrier", "dest", "distance"]
    found = db.run(f"SELECT id, {', '.join(columns)} FROM flights WHERE flown_on = '{night}'")
    rows = pd.DataFrame(sorted(found), columns=["id", *columns])
    chosen, updates = rows.sample(frac=0.02, random_state=night.day), []
    for place, row in enumerate(chosen.to_dict("records")):
        column = columns[place % len(columns)]
        value = rows[column][rows[column] != row[column]].sample(random_state=place).item()
        updates.append(f"UPDATE flights SET {column} = '{value}' WHERE id = {row['id']}")
    db.run(*updates)
    return set(chosen["id"])


def check(*more, source="flights"):
    """The script's command."""
    _, _, _, *flags = shlex.split(SCRIPT.splitlines()[-1])
    return cli("check", source, *flags, *more)


def suspects():
    return set(pd.read_csv("suspects.csv")["id"])


def test_the_page_shows_what_check_prints(reviewed, warehouse):
    scaled = check(source="SELECT * REPLACE (1000 * distance AS distance) FROM flights")
    for shown, done in zip(blocks("text"), (reviewed[1]["check"], scaled), strict=True):
        lines = (line.strip(" .0123456789") for line in shown.splitlines())
        assert [line for line in lines if line not in done.stderr + done.stdout] == []


def test_december_passes_but_for_storms_and_an_accepted_finding_stays_quiet(warehouse):
    accepted = warehouse.run("SELECT id FROM flights WHERE tailnum = 'N979AT' AND carrier = 'DL'")
    check("--where", "flown_on >= '2013-12-01'")
    failed = warehouse.run("SELECT DISTINCT load_name FROM flights_dq_figures WHERE fails = 1")
    assert len(failed) <= 4
    assert len(accepted) > 3  # the plane flies on other nights too
    assert suspects()
    assert not suspects() & {each for (each,) in accepted}


def test_cron_prints_only_on_a_night_with_errors_in_2_percent_of_its_rows(warehouse, tmp_path):
    Path("nightly.sh").write_text(SCRIPT)
    (entry,) = blocks("crontab")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])

    def mail():
        line, env = ["sh", "-c", entry.split(maxsplit=5)[-1]], {"HOME": tmp_path, "PATH": path}
        return subprocess.check_output(line, cwd=tmp_path, env=env, encoding="utf-8")

    assert mail() == ""
    planted = plant(warehouse, NIGHT)
    assert "Failed: " in mail()
    assert len(planted & suspects()) >= 0.8 * len(planted)


def test_dbt_fails_the_rows_of_a_bad_night_and_skips_what_reads_the_source(warehouse):
    project = dbt_project(Path("analytics").resolve(), warehouse)
    (project / "models/sources.yml").write_text(*blocks("yaml"))
    (project / "models/miles.sql").write_text("FROM {{ source('airline', 'flights') }}")
    assert run(line_of("sqlobod export")).returncode == 0
    plant(warehouse, NIGHT)
    assert check().returncode == 1
    build = shlex.split(line_of("dbt "))[1:]
    assert dbt(project, *build, cwd=".") == {"flights_dq_check": ("fail", len(suspects()))}
    assert "miles" not in warehouse.tables()
