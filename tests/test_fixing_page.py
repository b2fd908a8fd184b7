"""docs/fixing.md does what it shows."""

import re
import shlex
import shutil
from pathlib import Path

from commands import cli

ROOT = Path(__file__).parents[1]


def test_the_steps_run_and_print_what_the_page_shows(tmp_path, monkeypatch):
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / "docs/fixing.md").read_text("utf-8"), re.S)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, text in blocks:
        if language == "toml":
            Path("decisions.toml").write_text(text, "utf-8")
        elif language == "sh":
            done = cli(*shlex.split(text)[1:])
            assert done.returncode == 0, done.stderr
        elif not language:
            shown = {line for line in text.splitlines() if not re.match("  …|Broken", line)}
            assert shown <= set(done.stdout.splitlines())
    assert ",0.104," in Path("mended.csv").read_text("utf-8").splitlines()[781]
