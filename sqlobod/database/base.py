"""What sqlobod needs of an engine. Statements are plain text by the time they get here."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import pyarrow as pa

from sqlobod.database.columns import Column, Schema
from sqlobod.database.declared import Declared
from sqlobod.database.dialect import Dialect
from sqlobod.database.watch import cancellable
from sqlobod.errors import SqlobodError
from sqlobod.passwords import holds_password, without_passwords

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 50_000
LABEL = "sqlobod"  # on each query, for those who pay for it

T = TypeVar("T")


class Database(ABC):
    dialect: Dialect
    driver_errors: tuple[type[Exception], ...]
    show_sql = False
    is_scratch = False  # its tables are private and go with it: no transaction, and no tidying up
    address = ""  # tells apart servers, and ways to connect to one
    _made: tuple[str, ...] = ()
    _record: list[str] | None = None

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    @abstractmethod
    def fetch(self, query: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def stream(self, query: str) -> Generator[pa.Table]:
        """The query's rows in batches: at least one, which may be empty."""

    @abstractmethod
    def append(self, table: str, rows: pa.Table) -> None:
        """Add rows to a table that has their columns, in their order."""

    @abstractmethod
    def describe(self, source: str) -> list[Column]:
        """The columns of `SELECT * FROM source`."""

    @abstractmethod
    def transaction(self, writes: bool = False) -> AbstractContextManager[None]:
        """One snapshot for a whole job, undone if it fails. The caller's own is left open."""

    @abstractmethod
    def exists(self, *name: str) -> bool:
        """Whether there is a table or view to read. The name may start with its schema."""

    @abstractmethod
    def allows_temporary(self, table: str) -> bool:
        """Whether this user may keep counts here, under a name such as `table`."""

    @abstractmethod
    def cancel(self) -> None:
        """Stop the running statement. It is called from another thread."""

    @abstractmethod
    def close(self) -> None:
        """Release what sqlobod opened, and nothing that the caller passed in."""

    def render(self, template: str, /, **context: Any) -> str:
        return self.dialect.render(template, **context)

    def copy(
        self, table: str, origin: "Database", query: str, schema: Schema, lasting: bool = False
    ) -> None:
        """Make a table of a query's rows. From another database they stream in, as `schema`."""
        if origin is self:
            self._create(table, lasting, query=query)
        else:
            with closing(origin.stream(query)) as batches:
                self.load(table, batches, schema, lasting)

    def refill(self, table: str, origin: "Database", query: str, schema: Schema) -> None:
        """Replace the rows of a lasting table by a query's, which are as `schema` says."""
        types = self.dialect.sql.types
        if self.dialect.sql.refills_in_place and all(
            types[column.kind] == types[kind]
            for column, kind in zip(self.describe(table), schema.values(), strict=True)
        ):
            self.execute(self.render("statements/empty", table=table))
            with closing(origin.stream(query)) as batches:
                for rows in batches:
                    self.append(table, rows)
        else:
            self.execute(self.render("statements/drop", table=table))
            self.copy(table, origin, query, schema, lasting=True)

    def load(
        self, table: str, batches: Iterator[pa.Table], schema: Schema, lasting: bool = False
    ) -> None:
        """Make a table from another database's stream."""
        self._create(table, lasting, schema=schema)
        for rows in batches:
            self.append(table, rows)

    def _create(self, table: str, lasting: bool, **content: Any) -> None:
        statement = self.render("statements/create", table=table, lasting=lasting, **content)
        made, self._made = self._made, (*self._made, table)
        try:
            self.execute(statement)
        except SqlobodError:  # it may be someone else's
            self._made = made
            raise

    @contextmanager
    def undoing(self) -> Iterator[None]:
        """Where no rollback takes a table back, drop those that a failed job made."""
        try:
            yield
        except BaseException:
            for table in () if self.dialect.sql.transactional else self._made:
                with suppress(SqlobodError):
                    self.execute(self.render("statements/drop", table=table))
            raise

    @contextmanager
    def tuned(self, settings: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
        """Run with other settings. Gives the old ones, which a rollback restores too."""
        sql, before = self.dialect.sql, {}
        if settings:
            before = dict(zip(settings, self.fetch(sql.tuning_now(settings))[0], strict=True))
            self.fetch(sql.tune(settings))
        yield before
        if settings:
            self.fetch(sql.tune(before))

    def attempt(self) -> AbstractContextManager[object]:
        """Wraps statements that may be refused, so that the transaction outlives that."""
        return nullcontext()

    def batches(self, items: Sequence[T], size: int | None = None) -> list[Sequence[T]]:
        """The items in runs of `size`, or else as long as one UNION ALL can be."""
        size = size or self.dialect.sql.max_unions
        return [items[start : start + size] for start in range(0, len(items), size)]

    def arrow(self, query: str) -> pa.Table:
        return pa.concat_tables(self.stream(query), promote_options="permissive")

    def column_names(self, source: str) -> list[str]:
        """Unlike `describe`, this never reads values, and so never runs a view."""
        return [column.name for column in self.describe(source)]

    def row_id(self, *name: str) -> str | None:
        """SQL for a whole number that tells the rows of this table apart, if it has one."""
        return None

    def frame(self, query: str) -> "pd.DataFrame":
        rows = self.arrow(query)
        try:
            frame: pd.DataFrame = rows.to_pandas()
        except ValueError:  # a date that Python has not, such as infinity
            frame = rows.to_pandas(date_as_object=False)
        return frame

    def table_names(self) -> list[str]:
        """Each table and view, as a user would name it."""
        return [name for (name,) in self.fetch(self.dialect.sql.table_names())]

    @abstractmethod
    def default_schema(self) -> str | None:
        """The one that bare names are in."""

    @abstractmethod
    def tables_in(self, schema: str | None) -> list[str]:
        """The bare names of a schema's tables and views. None is the default schema."""

    def declared(self, schema: str | None, table: str) -> Declared:
        """A table's primary and foreign keys, where the engine has such."""
        return Declared()

    def cap_bytes(self, most: int) -> None:
        """Have the engine refuse the statement that would take the job past so many bytes."""
        raise SqlobodError(
            f"{self.dialect.sql.title} cannot cap the bytes that a job reads. Give a timeout."
        )

    def memory_limited(self, size: str | None) -> AbstractContextManager[None]:
        """Hold the engine to so much memory for a while, if it is one that sqlobod can limit."""
        return nullcontext()

    def estimate(self, query: str) -> int | None:
        """The bytes that the engine expects the query to read, if it can tell."""
        sql = self.dialect.sql
        if not (explain := sql.estimate(query)) or holds_password(query):  # which is starred out
            return None
        plan = "\n".join(str(row[-1]) for row in self.fetch(explain))
        sizes = re.findall(sql.estimated, plan)
        total = sum(float(size) * 1024 ** " KMGTP".index(unit or " ") for size, unit in sizes)
        return round(total) if sizes else None

    def files(self) -> list[Path]:
        """The files that hold this database, and those attached to it."""
        query = self.dialect.sql.files()
        paths = [row[-1] for row in self.fetch(query) if row[-1]] if query else []
        return [Path(path + ending) for path in paths for ending in self.dialect.sql.file_endings]

    def files_named_in(self, sql: str) -> list[Path]:
        """The files on this machine that a piece of SQL may read."""
        return []

    @contextmanager
    def recording(self) -> Iterator[list[str]]:
        """Gives a list that gains each statement as it is sent."""
        self._record = []
        try:
            yield self._record
        finally:
            self._record = None

    @contextmanager
    def running(self, statement: str) -> Iterator[None]:
        """Wraps each call to the driver."""
        self.dialect.check_length(statement)
        if self.show_sql:
            print(f"{without_passwords(statement)};\n", file=sys.stderr)
        if self._record is not None:
            self._record.append(without_passwords(statement))
        try:
            with cancellable(self.cancel):
                yield
        except self.driver_errors as error:
            cause = None if holds_password(statement) else error  # which may repeat the statement
            raise SqlobodError(self.message_of(error)) from cause

    def message_of(self, error: Exception) -> str:
        return f"{self.dialect.sql.title}: {cause_of(error)}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def cause_of(error: Exception) -> str:
    """A driver's message in one line, without the statement, plan or stack that may follow it."""
    cause = getattr(error, "orig", None) or error
    message = str(getattr(cause, "message", None) or cause)
    return " ".join(
        re.split(r"\nLINE |;\n|\n+== SQL|\n+JVM stacktrace|\n\tat ", message)[0].split()
    )
