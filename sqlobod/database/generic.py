"""An engine with no dialect file. SQLAlchemy knows its syntax, and values tell their types."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from sqlobod.database.base import Database
from sqlobod.database.columns import Kind
from sqlobod.database.dialect import TITLES

_TYPES: dict[Kind, sa.types.TypeEngine[Any]] = {
    **dict.fromkeys((Kind.TEXT, Kind.LABEL, Kind.OTHER), sa.Text()),
    **dict.fromkeys((Kind.INTEGER, Kind.BIG), sa.BigInteger()),
    Kind.BOOLEAN: sa.Boolean(),
    Kind.DECIMAL: sa.Numeric(38, 9),
    Kind.FLOAT: sa.Double(),
    Kind.DATE: sa.Date(),
    Kind.TIMESTAMP: sa.DateTime(),
    Kind.ZONED: sa.DateTime(timezone=True),
}
# A bool is an int and a datetime is a date, so the order matters.
_TYPE_NAMES = {
    str: "text",
    bool: "boolean",
    int: "bigint",
    float: "double",
    Decimal: "decimal",
    datetime: "timestamp",
    date: "date",
    time: "time",
    UUID: "uuid",
    type(None): "null",
}


class Native:
    """What dialects/generic.sql reaches as `native`."""

    def __init__(self, dialect: sa.Dialect) -> None:
        self._dialect = dialect
        self.title = TITLES.get(dialect.name, dialect.name)
        self.types = {kind: each.compile(dialect) for kind, each in _TYPES.items()}
        self.no_table = self._write(sa.select(sa.literal_column("1"))).removeprefix("SELECT 1")

    def quote(self, name: str) -> str:
        return self._verbatim(self._dialect.identifier_preparer.quote_identifier(name))

    def field(self, name: str) -> str:
        folds = getattr(self._dialect, "requires_name_normalize", False)
        return self.quote(self._dialect.denormalize_name(name) if folds else name)

    def string(self, text: str) -> str:
        return self._write(sa.literal(text, sa.Unicode()))

    def cast(self, expression: str, kind: Kind) -> str:
        return self._write(sa.cast(sa.literal_column("x"), _TYPES[kind])).replace(
            "x", expression, 1
        )

    def first_row(self, query: str) -> str:
        limited = sa.select(sa.text("*")).select_from(sa.text("ROWS_")).limit(1)
        return self._write(limited).replace("ROWS_", query)

    def _write(self, element: sa.ClauseElement) -> str:
        options = {"literal_binds": True}
        return self._verbatim(str(element.compile(dialect=self._dialect, compile_kwargs=options)))

    def _verbatim(self, text: str) -> str:
        """SQLAlchemy doubles % for some drivers, but our statements reach them untouched."""
        doubles = "%%" in self._dialect.identifier_preparer.quote_identifier("%")
        return text.replace("%%", "%") if doubles else text


def type_name(database: Database, source: str, field: str) -> str:
    """A column's type, from one of its values."""
    sql = database.dialect.sql
    (value,) = next(iter(database.fetch(sql.any_value(source, field))), (None,))
    if isinstance(value, datetime) and value.tzinfo:
        return "timestamptz"
    # `doctor` proves the default collation, and a column can have its own.
    if isinstance(value, str) and database.fetch(sql.merged_spellings(source, field)):
        return "text whose collation takes different spellings for one"
    names = (name for python, name in _TYPE_NAMES.items() if isinstance(value, python))
    return next(names, type(value).__name__)
