"""What SQLAlchemy can tell of a schema's tables."""

from contextlib import suppress
from typing import TYPE_CHECKING

import sqlalchemy as sa

from sqlobod.database.declared import Declared
from sqlobod.errors import SqlobodError
from sqlobod.link import Link
from sqlobod.names import written

if TYPE_CHECKING:
    from sqlobod.database.alchemy import AlchemyDatabase


def tables_in(database: "AlchemyDatabase", schema: str | None) -> list[str]:
    inspector, names = sa.inspect(database.connection), []
    with database.running(f"-- Which tables are in {schema or 'the default schema'}?"):
        if schema and schema not in inspector.get_schema_names():
            return []
        names += inspector.get_table_names(schema)
        for listing in (inspector.get_view_names, inspector.get_materialized_view_names):
            with suppress(NotImplementedError):
                names += listing(schema)
    query = database.dialect.sql.partitions(schema)
    parts = {name for (name,) in database.fetch(query)} if query else set()
    bare = (str(name).removeprefix(f"{schema}.") for name in names)  # as BigQuery lists them
    return [name for name in dict.fromkeys(bare) if name not in parts]


def declared(database: "AlchemyDatabase", schema: str | None, table: str) -> Declared:
    """An engine or a user that cannot see keys has none: references are then found by name."""
    inspector = sa.inspect(database.connection)
    try:
        with database.attempt(), database.running(f"-- Which keys does {table} declare?"):
            primary = inspector.get_pk_constraint(table, schema)["constrained_columns"]
            foreign = inspector.get_foreign_keys(table, schema)
    except SqlobodError:
        return Declared()
    links = (
        Link(
            tuple(each["constrained_columns"]),
            written(*filter(None, [each["referred_schema"]]), each["referred_table"]),
            tuple(each["referred_columns"]),
        )
        for each in foreign
        if len(each["referred_columns"]) == len(each["constrained_columns"])
    )
    is_unique = database.dialect.sql.has_primary_keys
    return Declared(tuple(primary or ()) if is_unique else (), tuple(links))
