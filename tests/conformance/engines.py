"""An engine under test, and what the tests must say differently to each."""

from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import sqlalchemy as sa

from sqlobod.database import Kind, connect, session

KINDS = {
    pa.types.is_boolean: Kind.BOOLEAN,
    pa.types.is_integer: Kind.INTEGER,
    pa.types.is_floating: Kind.FLOAT,
    pa.types.is_decimal: Kind.DECIMAL,
    pa.types.is_date: Kind.DATE,
    pa.types.is_timestamp: Kind.TIMESTAMP,
}


@dataclass
class Engine:
    """`db` is what sqlobod gets."""

    name: str
    db: object

    def __post_init__(self):
        with connect(self.db) as database:
            self.sql = database.dialect.sql

    def put(self, name, frame):
        """Make a table of a frame. Returns its name."""
        rows = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        schema = {field.name: _kind(field.type) for field in rows.schema}
        self.run(f"DROP TABLE IF EXISTS {name}")
        with session(self.db, writes=True) as database:
            is_slow = self.name == "snowflake"  # fakesnow takes a second for 1,000 literals
            database.load(name, iter([] if is_slow else [rows]), schema, lasting=True)
            if is_slow:
                database._driver._duck_conn.execute(f"INSERT INTO {name} SELECT * FROM rows")
        return name

    def run(self, *statements):
        with session(self.db, writes=True) as database:
            for statement in statements:
                database.execute(statement)

    @contextmanager
    def after(self, *statements):
        """A connection of its own to the same database, on which these have been run."""
        if self.name == "spark":
            other = self.db.newSession()
            for statement in statements:
                other.sql(statement)
            yield other
        elif self.name == "duckdb":
            with self.db.cursor() as other:
                yield other.execute("; ".join(statements))
        else:
            with sa.create_engine(self.db, poolclass=sa.NullPool).connect() as other:
                for statement in statements:
                    other.exec_driver_sql(statement)
                other.commit()
                yield other

    def fetch(self, query):
        with session(self.db) as database:
            return database.fetch(query)

    def tables(self):
        with session(self.db) as database:
            return set(database.table_names())


def _kind(arrow_type):
    if getattr(arrow_type, "tz", None):
        return Kind.ZONED
    return next((kind for holds, kind in KINDS.items() if holds(arrow_type)), Kind.TEXT)
