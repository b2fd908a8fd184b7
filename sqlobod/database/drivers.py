"""What DB-API leaves to each driver: its state, its secrets, and how to stop it."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from sqlobod.passwords import SECRET


def autocommits(connection: sa.Connection) -> bool:
    driver: Any = connection.connection.dbapi_connection
    if hasattr(driver, "get_autocommit"):  # MySQL
        return bool(driver.get_autocommit())
    is_sqlite = connection.dialect.name == "sqlite"
    return getattr(driver, "autocommit", None) is True or (
        is_sqlite and driver.isolation_level is None
    )


def has_begun(connection: sa.Connection) -> bool | None:
    """Whether the engine is in a transaction, whatever SQLAlchemy believes. None if unknown."""
    driver: Any = connection.connection.dbapi_connection
    if hasattr(driver, "server_status"):  # PyMySQL
        return bool(driver.server_status & 1)
    if hasattr(getattr(driver, "info", None), "transaction_status"):  # psycopg
        return bool(driver.info.transaction_status)
    return getattr(driver, "in_transaction", None)


def interrupt(*handles: object) -> None:
    """Stop a statement through the first of a driver's objects that has a way to."""
    ways = ("interrupt", "cancel_safe", "cancel")
    for stop in (getattr(each, way) for each in handles for way in ways if hasattr(each, way)):
        stop()
        return


def arrow_inserter(driver: Any) -> Callable[[str, pa.Table], object] | None:
    """ClickHouse's driver takes Arrow, many times as fast as the same rows in a statement."""
    return getattr(getattr(driver, "client", None), "insert_arrow", None)


def lend_hashes(connection: sa.Connection) -> None:
    """SQLite has no hash function of its own, for the sample's draw."""
    if connection.dialect.name != "sqlite":
        return
    driver: Any = connection.connection.dbapi_connection
    with suppress(driver.OperationalError):  # it has it already, and a cursor is open
        driver.create_function("sqlobod_digest", 1, _digest)
        driver.create_function("floor", 1, _floor, deterministic=True)


def _floor(number: float | None) -> float | None:
    """SQLAlchemy puts Python's own in place of SQLite's, and that one fails on NULL."""
    return number if number is None or not abs(number) < 2**53 else math.floor(number)


def _digest(text: str | None) -> int | None:
    return None if text is None else int.from_bytes(sha256(text.encode()).digest()[:4])


@contextmanager
def unprepared(driver: Any) -> Iterator[None]:
    """psycopg prepares a statement that repeats, on a server that a pooler then gives to others."""
    if not hasattr(driver, "prepare_threshold"):
        yield
        return
    before, driver.prepare_threshold = driver.prepare_threshold, None
    try:
        yield
    finally:
        driver.prepare_threshold = before


def without_secrets(message: str, url: sa.URL, arguments: Mapping[str, Any]) -> str:
    given = {**url.normalized_query, **{key: (value,) for key, value in arguments.items()}}
    named = (each for key, of in given.items() if SECRET.search(key) for each in of)
    for secret in filter(None, (url.password, *named)):
        message = message.replace(str(secret), "***")
    return message


def keep_odd_dates(cursor: Any) -> None:
    """psycopg fails on a date that Python has not, such as infinity. Let it arrive as text."""
    if type(cursor).__module__.split(".")[0] == "psycopg":
        for name, loader in _lenient_loaders().items():
            cursor.adapters.register_loader(name, loader)


@cache
def _lenient_loaders() -> dict[str, type]:
    from psycopg import DataError
    from psycopg.types.datetime import DateLoader, TimestampLoader, TimestamptzLoader

    def lenient(strict: Any) -> type:
        def load(self: object, data: bytes) -> object:
            with suppress(DataError, NotImplementedError):
                return strict.load(self, data)
            return bytes(data).decode()

        return type(strict.__name__, (strict,), {"load": load})

    loaders = {"date": DateLoader, "timestamp": TimestampLoader, "timestamptz": TimestamptzLoader}
    return {name: lenient(loader) for name, loader in loaders.items()}
