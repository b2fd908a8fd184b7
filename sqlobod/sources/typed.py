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
    leaves = [
        leaf
        for column in stored
        for leaf in _leaves(
            database, relation, database.dialect.quote("stored", column.field), column
        )
    ]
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
    database: DuckDatabase, relation: str, sql: str, column: Column
) -> Iterator[tuple[str, Column]]:
    """The column with its SQL or else, if it is a struct, each of its fields: item.category."""
    if not (column.type.startswith("STRUCT(") and column.type.endswith(")")):
        yield sql, column
        return
    fields = database.describe(database.render("sources/fields", relation=relation, struct=sql))
    for place, field in enumerate(fields, 1):
        inner = database.render("sources/field", struct=sql, place=place)
        named = replace(field, name=f"{column.name}.{field.name}")
        yield from _leaves(database, relation, inner, named)
