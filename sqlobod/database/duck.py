"""DuckDB, through its own Python API."""

import glob
import os
import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
import pyarrow as pa

from sqlobod.database import memory
from sqlobod.database.arrays import fits
from sqlobod.database.base import BATCH_ROWS, Database
from sqlobod.database.columns import Column, Kind, Schema
from sqlobod.database.declared import Declared
from sqlobod.database.dialect import dialect
from sqlobod.errors import SqlobodError
from sqlobod.link import Link
from sqlobod.names import written

# A comment, or what may name a file: a text, a quoted name, or a bare one such as orders.csv.
_NAME = re.compile(
    r"""--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"(?:[^"]|"")*"|\$\$.*?\$\$|\w+(?:\.\w+)+""", re.S
)


class DuckDatabase(Database):
    driver_errors = (duckdb.Error, OSError)  # an Arrow stream reports DuckDB's errors as its own

    def __init__(self, connection: duckdb.DuckDBPyConnection, owned: bool) -> None:
        self.connection = connection
        self.owned = owned
        self.dialect = dialect("duckdb")

    @classmethod
    def local(cls) -> "DuckDatabase":
        """A private database in memory, which spills to the system's temporary folder."""
        spill = memory.spill_folder()
        return cls._open(":memory:", temp_directory=spill, autoinstall_known_extensions=False)

    @classmethod
    def scratch(cls) -> "DuckDatabase":
        """A connection for temporary tables alone. It opens far sooner than a database does."""
        database = cls._quiet(_shared(os.getpid()).connection.cursor())
        database.is_scratch = True
        return database

    @classmethod
    def from_file(cls, path: str, writes: bool, config: Mapping[str, Any]) -> "DuckDatabase":
        try:
            database = cls._open(path, read_only=not writes, **config)
        except SqlobodError as error:
            # One process cannot open a file in two modes, so join the mode that it has.
            if not isinstance(error.__cause__, duckdb.ConnectionException):
                raise
            database = cls._open(path, read_only=writes, **config)
        if "temp_directory" not in config:
            memory.spill_privately(database.connection)
        return database

    @classmethod
    def _open(cls, path: str, read_only: bool = False, **config: Any) -> "DuckDatabase":
        try:
            connection = duckdb.connect(path, read_only=read_only, config=config)
        except duckdb.Error as error:
            raise SqlobodError(f"Could not open {path!r}: {error}") from error
        return cls._quiet(connection)

    @classmethod
    def _quiet(cls, connection: duckdb.DuckDBPyConnection) -> "DuckDatabase":
        connection.execute("SET enable_progress_bar = false")  # it would draw on standard output
        return cls(connection, owned=True)

    def execute(self, statement: str) -> None:
        with self.running(statement):
            self.connection.execute(statement)

    def fetch(self, query: str) -> list[tuple[Any, ...]]:
        with self.running(query):
            return self.connection.execute(query).fetchall()

    def stream(self, query: str) -> Generator[pa.Table]:
        with self.running(query):
            reader = self.connection.sql(query).to_arrow_reader(BATCH_ROWS)
            yield pa.Table.from_batches([], reader.schema)
            for batch in reader:
                yield pa.Table.from_batches([batch])

    def append(self, table: str, rows: pa.Table) -> None:
        if rows.num_rows:
            with self.registered(rows) as name:
                self.execute(self.render("statements/append", table=table, source=name))

    def load(
        self, table: str, batches: Iterator[pa.Table], schema: Schema, lasting: bool = False
    ) -> None:
        first = next(batches)
        if pa.null() in first.schema.types:
            self._create(table, lasting, schema=schema)
            batches = self._making_room(table, chain([first], batches), dict(schema))
        else:  # The stream has its own types, which hold any key exactly.
            with self.registered(first) as name:
                self._create(table, lasting, query=self.render("statements/all_rows", source=name))
        for rows in batches:
            self.append(table, rows)

    def _making_room(
        self, table: str, batches: Iterator[pa.Table], kinds: dict[str, Kind]
    ) -> Iterator[pa.Table]:
        """The batches. A column turns to text before it gets a value that its type cannot hold."""
        for rows in batches:
            for name, values in zip(kinds, rows.columns, strict=True):
                if not fits(values, kinds[name]):
                    self.execute(self.render("statements/widen", table=table, column=name))
                    kinds[name] = Kind.TEXT
            yield rows

    @contextmanager
    def registered(self, frame: object) -> Iterator[str]:
        """A frame in Python's memory, as a view for the time being."""
        name = f"sqlobod_frame_{uuid4().hex[:8]}"
        self.connection.register(name, frame)
        try:
            yield name
        finally:
            with suppress(duckdb.Error):  # a spoilt transaction takes the view with it
                self.connection.unregister(name)

    def describe(self, source: str) -> list[Column]:
        described = self.fetch(self.dialect.sql.columns(source))
        return [Column.of(name, type_name) for name, type_name, *_ in described]

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        # DuckDB has no savepoints, and a second BEGIN would spoil the caller's transaction.
        # Outside one, each statement has an id of its own.
        ask = partial(self.connection.execute, "SELECT txid_current()")
        if self.is_scratch or ask().fetchall() == ask().fetchall():
            yield
            return
        try:
            self.execute("BEGIN")
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(duckdb.TransactionException):
                self.connection.rollback()
            raise

    def exists(self, *name: str) -> bool:
        # Any failed statement spoils a transaction, so ask the catalog instead of trying.
        return bool(self.fetch(self.dialect.sql.table_types(name)))

    def row_id(self, *name: str) -> str | None:
        types = {table_type for (table_type,) in self.fetch(self.dialect.sql.table_types(name))}
        return None if "VIEW" in types else "rowid"

    def default_schema(self) -> str | None:
        return str(self.fetch("SELECT current_schema()")[0][0])

    def tables_in(self, schema: str | None) -> list[str]:
        return [name for (name,) in self.fetch(self.dialect.sql.tables_in(schema))]

    def declared(self, schema: str | None, table: str) -> Declared:
        keys = self.fetch(self.dialect.sql.declared_keys(schema, table))
        primary = next((tuple(columns) for columns, parent, _ in keys if not parent), ())
        links = (
            Link(tuple(own), written(parent), tuple(key)) for own, parent, key in keys if parent
        )
        return Declared(primary, tuple(links))

    def files_named_in(self, sql: str) -> list[Path]:
        # A view can read a file too. To guard a file too many does no harm.
        stored = (text for (text,) in self.fetch(self.dialect.sql.stored_sql()))
        found = (_NAME.finditer(text) for text in (sql, *stored))
        names = {_unquoted(match[0]) for match in chain.from_iterable(found)}
        paths = [os.path.expanduser(name.removeprefix("file://")) for name in names]
        globs = [path for path in paths if "*" in path and re.search(r"[./]", path)]
        globs += [path for path in paths if re.search(r"[?\[].*\.\w+$", path)]
        paths += [match for each in globs for match in glob.glob(each, recursive=True)]
        return [Path(path) for path in paths if os.path.isfile(path)]

    def allows_temporary(self, table: str) -> bool:
        return True

    def memory_limited(self, size: str | None) -> AbstractContextManager[None]:
        return memory.limited(self.connection, size) if size else super().memory_limited(size)

    def message_of(self, error: Exception) -> str:
        return memory.shortage(error) or super().message_of(error)

    def cancel(self) -> None:
        self.connection.interrupt()

    def close(self) -> None:
        if self.owned:
            self.connection.close()


def _unquoted(token: str) -> str:
    if token.startswith(("--", "/*")):
        return ""
    if token[0] in "'\"":
        return token[1:-1].replace(token[0] * 2, token[0])
    return token.strip("$")


def scratch_limited(size: str | None) -> AbstractContextManager[None]:
    """Limit the memory of the one database that all scratch connections share."""
    return _shared(os.getpid()).memory_limited(size) if size else nullcontext()


@cache
def _shared(process: int) -> DuckDatabase:
    """One for each process, since a fork does not inherit its threads."""
    return DuckDatabase.local()
