"""Parquet files and frames keep their own types, and are read where they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlobod.database import Column, DuckDatabase, Kind
from sqlobod.sources.names import Fitted, check_width, spare_name, unique_names
from sqlobod.sources.spellings import CLOCK, POINT


def renamed(
    database: DuckDatabase,
    relation: str,
    row_number: str,
    stored: Sequence[Column],
    marks: Sequence[str],
    fitted: Fitted,
) -> tuple[str, list[Column]]:
    """The relation with its rows numbered, its names made unique, and NULL for the marks."""
    leaves = list(_leaves(database, relation, ["stored"], stored))
    check_width("The source", len(leaves))
    names = unique_names([column.name for _, column in leaves])
    columns = []
    for place, (name, (_, column)) in enumerate(zip(names, leaves, strict=True)):
        column = replace(column, name=name, field=name)
        known = fitted.get(name.casefold())
        if column.type in ("TIME", "TIME_NS") and (not known or known.kind.ordered):
            field, text = (spare_name(names, purpose, place) for purpose in ("time", "text"))
            column = Column(name, field, "TIMESTAMP", Kind.TIMESTAMP, text, CLOCK.name)
        columns.append(column)
    relation = database.render(
        "sources/renamed",
        relation=relation,
        row_number=row_number,
        columns=[(path, column) for (path, _), column in zip(leaves, columns, strict=True)],
        marks=marks,
        point=POINT,
    )
    return relation, columns


def _leaves(
    database: DuckDatabase, relation: str, parent: list[str], columns: Sequence[Column]
) -> Iterator[tuple[str, Column]]:
    """The SQL of each column, and the column. A struct gives one for each field: item.category."""
    for column in columns:
        path = [*parent, column.field]
        sql = database.dialect.quote(*path)
        if fields := _fields(database, relation, sql, column):
            yield from _leaves(database, relation, path, fields)
        else:
            yield sql, column


def _fields(database: DuckDatabase, relation: str, sql: str, column: Column) -> list[Column]:
    if not (column.type.startswith("STRUCT(") and column.type.endswith(")")):
        return []
    fields = database.describe(database.render("sources/fields", relation=relation, struct=sql))
    # DuckDB renames the second of `a` and `A`, and cannot fetch it. Such a struct stays whole.
    if any(field.name.replace('"', '""') not in column.type for field in fields):
        return []
    return [replace(field, name=f"{column.name}.{field.name}") for field in fields]
