"""Running what sqlobod exports, on any engine."""

import re

import jinja2

from sqlobod.database import connect

PARTS = ("baseline", "cells", "outliers", "inliers")
ONLY_IN_A_SCRIPT = ("BEGIN", "COMMIT", "SET TRANSACTION", "START TRANSACTION", "SAVEPOINT")


def run_script(engine, path):
    """The rows of its last statement, if that is a query."""
    text = re.sub(r"(?m)^ *--.*\n", "", path.read_text())
    statements = [each.strip() for each in re.split(r";\n", text) if each.strip()]
    with connect(engine.db, writes=True) as database, database.transaction(writes=True):
        for statement in statements:
            if statement.startswith(("WITH", "SELECT")):
                return database.fetch(statement)
            if not statement.startswith(ONLY_IN_A_SCRIPT):
                database.execute(statement)
    return None


def build_dbt(engine, project, name):
    """Build the models, and give the rows of the tests. dbt's part is played by plain Jinja."""
    macros = "".join(path.read_text() for path in project.glob("macros/*.sql"))
    macros = re.sub(r"(?s)\{% test .*?endtest %\}|\{% macro \w+_stored.*?endmacro %\}", "", macros)

    def table(model):
        return f"{model}_dbt" if model.endswith(PARTS) else model

    def render(path, stored=None):
        context = {
            "ref": table,
            "config": lambda **_: "",
            "var": lambda _, default: default,
            "is_incremental": lambda: False,
            "statement": lambda _, caller: "",
            "execute": False,
            f"sqlobod_{name}_stored": lambda _: stored,
        }
        jinja = jinja2.Environment(trim_blocks=True, lstrip_blocks=True)
        return jinja.from_string(macros + path.read_text()).render(context).strip()

    with connect(engine.db, writes=True) as database, database.transaction(writes=True):
        for part in PARTS:
            query = render(project / f"models/{name}/{name}_{part}.sql")
            database.copy(table(f"{name}_{part}"), database, query, {}, lasting=True)
        tests = (render(path, table(f"{name}_cells")) for path in project.glob("tests/*.sql"))
        return [line for test in tests for line in database.fetch(test)]
