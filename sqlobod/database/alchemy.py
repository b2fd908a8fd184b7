"""Every engine but DuckDB and Spark, through SQLAlchemy."""

import json
import math
import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any
from uuid import uuid4

import pyarrow as pa
import sqlalchemy as sa

from sqlobod.database import drivers, generic, reflection
from sqlobod.database.arrays import array_of
from sqlobod.database.base import BATCH_ROWS, Database, cause_of
from sqlobod.database.columns import Column, Kind
from sqlobod.database.declared import Declared
from sqlobod.database.dialect import LAYERS, TITLES, Dialect, dialect
from sqlobod.database.literals import bindable, fit_json, in_runs, tuples
from sqlobod.database.watch import seconds_left
from sqlobod.errors import SqlobodError
from sqlobod.names import Quoted

FETCH_ROWS = 2000  # few enough to stay in the processor's cache while they are transposed
# Without this, drivers read a % in a user's value as a parameter.
VERBATIM = {"no_parameters": True}


class AlchemyDatabase(Database):
    driver_errors = (Exception,)  # drivers that speak HTTP let their libraries' errors through

    def __init__(
        self, db: sa.URL | sa.Engine | sa.Connection, arguments: Mapping[str, Any]
    ) -> None:
        self._opened = ExitStack()
        url = db if isinstance(db, sa.URL) else db.engine.url
        self.address = sha256(url.render_as_string(hide_password=False).encode()).hexdigest()
        self.connection = db if isinstance(db, sa.Connection) else self._connect(db, url, arguments)
        native = self.connection.dialect
        name = "mariadb" if getattr(native, "is_mariadb", False) else native.name
        known = name in LAYERS
        self.dialect = dialect(name) if known else Dialect("generic", native=generic.Native(native))

        self._driver: Any = self.connection.connection.dbapi_connection
        drivers.lend_hashes(self.connection)
        self._cursor: object = None
        self._session: object = f"sqlobod-{uuid4().hex}"  # what `sql.kill` finds our statement by
        self._fragile = False  # a cancelled write would undo the caller's transaction
        self._writing = False
        sa.event.listen(self.connection, "before_cursor_execute", self._note_cursor)
        self._opened.callback(
            sa.event.remove, self.connection, "before_cursor_execute", self._note_cursor
        )
        self._is_own = isinstance(db, sa.URL)
        self._prepare()

    def _prepare(self) -> None:
        self._opened.enter_context(drivers.unprepared(self._driver))

    def _connect(
        self, db: sa.URL | sa.Engine, url: sa.URL, arguments: Mapping[str, Any]
    ) -> sa.Connection:
        try:
            if isinstance(db, sa.URL):
                db = sa.create_engine(db, poolclass=sa.NullPool, connect_args=dict(arguments))
            return self._opened.enter_context(db.connect())
        except (ImportError, sa.exc.NoSuchModuleError) as error:
            message = missing_driver(url, error)
        except Exception as error:
            cause = drivers.without_secrets(cause_of(error), url, arguments)
            message = f"Could not connect to {url.set(query={})}: {cause}"
        raise SqlobodError(message)  # out here, it does not carry the driver's error

    def _note_cursor(self, _: object, cursor: object, statement: str, *others: object) -> None:
        self._cursor, self._writing = cursor, not statement.startswith(("SELECT", "WITH"))
        drivers.keep_odd_dates(cursor)

    def _run(self, statement: str, **options: Any) -> sa.CursorResult[Any]:
        sql = self.dialect.sql
        if len(statement) > sql.max_literals:
            options |= sql.long_statement_options
        statement = sql.statement(statement, self._session)
        return self.connection.exec_driver_sql(statement, execution_options=VERBATIM | options)

    def execute(self, statement: str) -> None:
        with self.running(statement), self._run(statement) as result:
            if result.returns_rows:  # Trino has not finished until its answer is read
                result.all()

    def fetch(self, query: str) -> list[tuple[Any, ...]]:
        with self.running(query):
            return [tuple(row) for row in self._run(query)]

    def stream(self, query: str) -> Generator[pa.Table]:
        with self.running(query), self._run(query, stream_results=True) as result:
            yield from tables_of(self._names(result), result.partitions(BATCH_ROWS))

    def arrow(self, query: str) -> pa.Table:
        # A cursor on the server would keep the query to one process, and Row objects are slow.
        with self.running(query), self._run(query) as result:
            batches = iter(lambda: list(result.cursor.fetchmany(FETCH_ROWS)), [])
            tables = tables_of(self._names(result), batches)
            return pa.concat_tables(tables, promote_options="permissive")

    def append(self, table: str, rows: pa.Table) -> None:
        sql = self.dialect.sql
        if insert := drivers.arrow_inserter(self._driver):
            named = rows.rename_columns(self.column_names(table))
            with self.running(f"-- Adding {rows.num_rows:,} rows to {table}"):
                insert(table, named)
        elif sql.unpacks_json and fit_json(rows):
            types = [column.type for column in self.describe(table)]
            for run in in_runs(tuples(rows), sql.max_literals):
                source = sql.json_rows(json.dumps(run), types)
                self.execute(self.render("statements/append", table=table, source=source))
        elif not sql.binds_in_bulk:
            for run in in_runs(tuples(rows), sql.max_literals):
                self.execute(self.render("statements/append", table=table, rows=run))
        elif rows.num_rows:
            slots = [f"value_{place}" for place in range(rows.num_columns)]
            # text() reads a colon as the start of a parameter.
            statement = self.render(
                "statements/append", table=table.replace(":", r"\:"), slots=slots
            )
            values = [dict(zip(slots, map(bindable, row), strict=True)) for row in tuples(rows)]
            with self.running(statement):
                self.connection.execute(sa.text(statement), values)

    def _names(self, result: sa.CursorResult[Any]) -> list[str]:
        """Where an engine folds names to upper case, users know those names in lower case."""
        names = list(map(str, result.keys()))
        if not self.dialect.sql.folds_to_upper:
            return names
        # SQLAlchemy has lowered all but the reserved words.
        return [name.lower() if re.fullmatch("[A-Z_]+", name) else name for name in names]

    def _header(self, source: str) -> tuple[list[str], list[Any]]:
        query = self.render("statements/no_rows", source=source)
        with self.running(query), self._run(query) as result:
            header = self._names(result), list(result.cursor.description)
            result.all()
        return header

    def column_names(self, source: str) -> list[str]:
        return self._header(source)[0]

    def describe(self, source: str) -> list[Column]:
        sql, (names, fields) = self.dialect.sql, self._header(source)
        if self.dialect.name == "generic":
            types = tuple(generic.type_name(self, source, field[0]) for field in fields)
        elif sql.described(fields[0]):
            types = tuple(map(sql.described, fields))
        else:
            (types,) = self.fetch(sql.describe(source, fields))
        return [
            replace(Column.of(name, type_name, sql.kinds), field=Quoted(field[0]))
            for name, field, type_name in zip(names, fields, types, strict=True)
        ]

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        connection, sql = self.connection, self.dialect.sql
        autocommits, is_callers = drivers.autocommits(connection), connection.in_transaction()
        with ExitStack() as stack:
            if not is_callers:
                stack.enter_context(connection.begin())
            begun = drivers.has_begun(connection)
            if not begun and (autocommits or not is_callers):
                stack.enter_context(self._own_transaction(autocommits))
            elif writes and sql.snapshot and not sql.transactional:
                raise SqlobodError(
                    f"{sql.title} commits the open transaction when a table is made. "
                    "Commit it or roll it back first."
                )
            elif sql.transactional:
                self._fragile = sql.cancel_rolls_back
                if writes and self._fragile and not begun:  # or RELEASE would commit
                    self.execute("BEGIN")
                stack.enter_context(self.attempt())
            if self._is_own and (setup := sql.own_session(math.ceil(seconds_left() or 0))):
                self.execute(setup)
            if query := sql.session_id():
                ((self._session,),) = self.fetch(query)
            with self.tuned(sql.job_tuning):
                yield

    @contextmanager
    def _own_transaction(self, autocommits: bool) -> Iterator[None]:
        """A driver that autocommits neither begins nor ends a transaction, so say both in SQL."""
        sql = self.dialect.sql
        by_hand = autocommits and sql.snapshot
        try:
            for statement in ["BEGIN"] * (autocommits and sql.transactional) + sql.snapshot:
                self.execute(statement)
            yield
            if by_hand:
                self.execute("COMMIT")
        except BaseException:
            if by_hand and not self.connection.invalidated:
                with suppress(SqlobodError):
                    self.execute("ROLLBACK")
            raise

    @contextmanager
    def attempt(self) -> Iterator[None]:
        if not self.dialect.sql.transactional:
            yield
            return
        savepoint = self.connection.begin_nested()
        try:
            yield
        except BaseException:
            with suppress(sa.exc.SQLAlchemyError):  # the engine may have undone more already
                savepoint.rollback()
            raise
        savepoint.commit()

    def exists(self, *name: str) -> bool:
        if self.dialect.name == "generic":  # a failed statement might spoil the transaction
            with self.running(f"-- Is there a table {'.'.join(name)}?"):
                return sa.inspect(self.connection).has_table(name[-1], ".".join(name[:-1]) or None)
        if query := self.dialect.sql.listed(name):
            return bool(self.fetch(query))
        return self._accepts(self.render("statements/no_rows", source=self.dialect.quote(*name)))

    def default_schema(self) -> str | None:
        return self.connection.dialect.default_schema_name

    def tables_in(self, schema: str | None) -> list[str]:
        return reflection.tables_in(self, schema)

    def declared(self, schema: str | None, table: str) -> Declared:
        return reflection.declared(self, schema, table)

    def allows_temporary(self, table: str) -> bool:
        if self._fragile or not self.dialect.sql.temporary_tables:
            return False
        return self._accepts(
            self.render("statements/create", table=table, schema={"probe": Kind.INTEGER}),
            self.render("statements/drop", table=table),
        )

    def _accepts(self, *statements: str) -> bool:
        try:
            with self.attempt():
                for statement in statements:
                    self.execute(statement)
        except SqlobodError:
            return False
        return True

    def cancel(self) -> None:
        if kill := self.dialect.sql.kill(self._session):
            # A pool of its own, since the caller's may have no connection to spare.
            pool = self.connection.engine.pool.recreate()
            with closing(pool.connect()) as other:
                other.cursor().execute(kill)
            pool.dispose()
        elif not (self._fragile and self._writing):
            drivers.interrupt(self._driver, self._cursor)

    def close(self) -> None:
        self._opened.close()


def missing_driver(url: sa.URL, error: Exception) -> str:
    backend = url.get_backend_name()
    if title := TITLES.get(backend):
        return (
            f"sqlobod has no dialect for {title}, and runs there only if `sqlobod doctor` passes. "
            f"That needs a driver ({error}). Or export the table to a file, and scan that."
        )
    layers = LAYERS.get(backend)
    fix = f"sqlobod with its [{layers[-1]}] extra" if layers else "its SQLAlchemy dialect"
    return f"The driver for {url.drivername} is not installed ({error}). Install {fix}."


def tables_of(names: list[str], batches: Iterable[Sequence[Any]]) -> Iterator[pa.Table]:
    yield pa.table([pa.nulls(0)] * len(names), names)
    for rows in batches:
        yield pa.table([array_of(values) for values in zip(*rows, strict=True)], names)
