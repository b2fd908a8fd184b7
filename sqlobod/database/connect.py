"""Whatever a user passes as `db` becomes a Database."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import duckdb

from sqlobod.database.base import Database
from sqlobod.database.doctor import admit
from sqlobod.database.duck import DuckDatabase, scratch_limited
from sqlobod.database.spark import SparkDatabase
from sqlobod.database.watch import watching
from sqlobod.errors import SqlobodError
from sqlobod.names import Address
from sqlobod.settings import Settings

# The driver that each extra installs, for a URL that names none.
DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
    "clickhouse": "clickhousedb",
    "athena": "awsathena+rest",
    "redshift": "redshift+redshift_connector",
}
MOTHERDUCK = ("md:", "motherduck:")
# A connection string, or a mistyped URL. Either may hold a password.
_NOT_A_PATH = re.compile(r"(password|pwd)\s*=|^[^/\\]*@|^[\w+/]{2,}[^/\\]*:.*@", re.I)


@contextmanager
def session(
    db: object, settings: Settings | None = None, writes: bool = False
) -> Iterator[Database]:
    """A connection and one transaction on it, for the length of a job."""
    memory_limit = settings.memory_limit if settings else None
    with (
        watching(settings.timeout if settings else None),
        _opened(db, writes) as database,
        scratch_limited(memory_limit),
        database.memory_limited(memory_limit),
        database.transaction(writes),
        database.undoing(),
    ):
        admit(database)
        if settings and settings.max_bytes:
            database.cap_bytes(settings.max_bytes)
        if writes and not database.dialect.sql.keeps_tables:
            title = database.dialect.sql.title
            raise SqlobodError(
                f"sqlobod makes no tables in {title}. Keep them in another database."
            )
        database.show_sql = bool(settings and settings.show_sql)
        yield database


@contextmanager
def _opened(db: object, writes: bool) -> Iterator[Database]:
    """A job that fails leaves no database file of its own making: its name may be mistyped."""
    file = _file_of(db)
    new = file if file and not file.exists() else None
    is_empty = False
    try:
        with connect(db, writes) as database:
            try:
                yield database
            except BaseException:
                with suppress(SqlobodError):
                    is_empty = bool(new) and not database.table_names()
                raise
    finally:
        if new and is_empty:
            new.unlink(missing_ok=True)


def _file_of(db: object) -> Path | None:
    """The DuckDB or SQLite file that a path or a URL names."""
    text = os.fspath(db) if isinstance(db, str | os.PathLike) else ""
    if found := re.fullmatch(r"sqlite(?:\+\w+)?:///(?:file:)?([^?]*)(\?.*)?", text):
        text = "" if "mode=memory" in text else unquote(found[1])
    else:
        text = text.removeprefix("duckdb:///")
    is_file = text and not (
        text.startswith(MOTHERDUCK)
        or ":memory:" in text
        or "://" in text
        or _NOT_A_PATH.search(text)
    )
    return Path(text) if is_file else None


def connect(db: object, writes: bool = False) -> Database:
    """Open `db`. Only a job that `writes` may create a database file."""
    if not writes and (file := _file_of(db)) and not file.exists():
        raise SqlobodError(f"There is no database file {str(file)!r}.")
    if db is None or db in (":memory:", "duckdb://", "duckdb:///:memory:"):
        return DuckDatabase.local() if writes else DuckDatabase.scratch()
    if isinstance(db, duckdb.DuckDBPyConnection):
        return DuckDatabase(db, owned=False)
    arguments = db.arguments if isinstance(db, Address) else {}
    if isinstance(db, os.PathLike):
        return DuckDatabase.from_file(os.fspath(db), writes, arguments)
    if isinstance(db, str) and db.startswith(("duckdb:///", *MOTHERDUCK)):
        return DuckDatabase.from_file(db.removeprefix("duckdb:///"), writes, arguments)
    if isinstance(db, str) and "://" not in db:
        if not db or _NOT_A_PATH.search(db):
            raise _not_a_database()
        return DuckDatabase.from_file(db, writes, arguments)
    if any(each.__name__ == "SparkSession" for each in type(db).__mro__):
        return SparkDatabase(db)
    return _through_sqlalchemy(db, arguments)


def _through_sqlalchemy(db: object, arguments: Mapping[str, Any]) -> Database:
    # Imported here, so that a job in DuckDB does not wait for it.
    import sqlalchemy as sa

    from sqlobod.database.alchemy import AlchemyDatabase, missing_driver

    if not isinstance(db, sa.Engine | sa.Connection):
        try:
            db = sa.make_url(db)  # type: ignore[arg-type]
        except (sa.exc.ArgumentError, ValueError):
            raise _not_a_database() from None
        if db.password is not None and "@" in f"{db.host}{db.database}{list(db.query)}":
            # Part of the password was taken for the host, and any other error would show it.
            raise SqlobodError("The URL has more than one @. In a password, write it as %40.")
        db = db.set(drivername=DRIVERS.get(db.drivername, db.drivername))
    url = db if isinstance(db, sa.URL) else db.engine.url
    if url.get_backend_name() != "bigquery":
        return AlchemyDatabase(db, arguments)
    try:
        from sqlobod.database.bigquery import BigQueryDatabase
    except ImportError as error:
        raise SqlobodError(missing_driver(url, error)) from None
    return BigQueryDatabase(db, arguments)


def _not_a_database() -> SqlobodError:
    # The message does not repeat `db`, which may hold a password.
    return SqlobodError(
        "db must be a URL such as postgresql://user:password@host/database, a SQLAlchemy engine "
        "or connection, a DuckDB connection, the path of a DuckDB file, or a SparkSession."
    )
