"""One row, and what every rule says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlobod.database import Kind, Workspace
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.evidence import cells_of, evidence
from sqlobod.pipeline.label import carried_by
from sqlobod.pipeline.testing import Tests
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

MOST_ROWS = 5  # of a key that repeats

Line = dict[str, Any]


@dataclass
class Examined:
    values: dict[str, str | None]  # as the source has them, by column
    observed: Line  # the parts of the features
    accepted: set[str]  # the aliases of the cells that the owner has accepted
    said: dict[int, Line]  # pipeline/evidence.sql, by rule id


def key_parts(source: Source, row: object) -> list[str]:
    """A key of several columns is a sequence, or a text with commas or slashes."""
    if not source.key:
        raise SqlobodError(f"The rows of {source.name} have no numbers. Give --key.")
    parts = list(map(str, row)) if isinstance(row, list | tuple) else [str(row)]
    splits = (parts[0].split(mark) for mark in ",/" if len(parts) == 1)
    for choice in (parts, *splits):
        if len(choice) == len(source.key):
            return choice
    names = ", ".join(column.name for column in source.key)
    raise SqlobodError(f"The key is {names}. Give --row once for each of its columns.")


def examine(
    model: Definition,
    source: Source,
    workspace: Workspace,
    groups: str,
    key: Sequence[str],
    new_data: bool,
) -> list[Examined]:
    """The rows with this key. `groups` is in the workspace."""
    dialect = source.database.dialect
    tests, sql = Tests(model, dialect, model.rules), dialect.sql
    keys, carried, schema = carried_by(tests, source)
    excluded = set(map(folded, model.settings.exclude))
    shown = {
        f"shown_{place}": column
        for place, column in enumerate(source.columns)
        if column.kind != Kind.OTHER and folded(column.name) not in excluded
    }
    for name, column in shown.items():
        carried[name] = sql.text(sql.column(column.typed_as or column.field))
        schema[name] = Kind.TEXT
    observed = tests.observer.sql(replace(source, copies={}).read(), carried)
    context = {"columns": schema, "key": dict(zip(keys, key, strict=True)), "most": MOST_ROWS}
    query = dialect.render("pipeline/one_row", observed=observed, **context)
    table = workspace.step(
        "pipeline/numbered", suspects=workspace.land("row", source.database, query, schema)
    )
    database = workspace.database
    rows = database.arrow(database.render("statements/all_rows", source=table)).to_pylist()
    if not rows:
        named = " and ".join(f"{c.name} {part!r}" for c, part in zip(source.key, key, strict=True))
        raise SqlobodError(
            f"No row of {source.name}{' within the filter' * bool(source.where)} has {named}."
        )
    cells, lines = cells_of(model, model.rules), []
    if cells:
        query = evidence(tests, database.dialect, cells, table, groups, (), new_data=new_data)
        lines = database.arrow(query).to_pylist()
    return [
        Examined(
            {column.name: row[name] for name, column in shown.items()},
            row,
            {alias for alias, flag in tests.accepted.items() if row[flag] == 1},
            {line["rule_id"]: line for line in lines if line["flagged_row"] == row["flagged_row"]},
        )
        for row in rows
    ]
