"""How much memory DuckDB may take, and where it puts what does not fit."""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

import duckdb

from sqlobod.errors import SqlobodError

_OUT_OF_MEMORY = re.compile(r"Out of Memory Error|could not allocate block|failed to pin block")


@contextmanager
def limited(connection: duckdb.DuckDBPyConnection, size: str) -> Iterator[None]:
    """Hold the connection's database to `size`, and then give it back the limit that it had."""
    with connection.cursor() as other:  # it works even if a failure spoils the transaction
        before = _setting(other, "memory_limit")
        try:
            other.execute(f"SET memory_limit = '{size}'")
        except duckdb.Error as error:
            cause = shortage(error) or f"DuckDB refused the memory limit: {error}"
            raise SqlobodError(cause) from error
        try:
            yield
        finally:
            # DuckDB tells a limit rounded down. Half of its last digit keeps it from sinking.
            restored = re.sub(r"(\.\d) ", r"\g<1>5 ", before).replace("Unlimited", "-1")
            with suppress(duckdb.OutOfMemoryException):  # it holds more now than it then could
                other.execute(f"SET memory_limit = '{restored}'")


def shortage(error: Exception) -> str | None:
    """What to tell the user, if the error is that DuckDB ran out of room."""
    if "max_temp_directory_size" in str(error):
        return (
            "DuckDB has filled the folder that it spills to. Point TMPDIR at a larger disk, or "
            "raise --memory-limit (memory_limit in Python)."
        )
    if not _OUT_OF_MEMORY.search(str(error)):
        return None
    used = re.search(r" \([\d.]+ \w+/([\d.]+ \w+) used\)", str(error))
    return (
        f"DuckDB ran out of memory{f' at its limit of {used[1]}' if used else ''}. Set "
        "--memory-limit (memory_limit in Python) to as much as this machine has free, or read "
        "fewer rows or columns."
    )


def spill_folder() -> str:
    """A place for one database. DuckDB makes it when it first spills, and removes it on closing."""
    return str(_private_folder(os.getpid()) / uuid4().hex)


def spill_privately(connection: duckdb.DuckDBPyConnection) -> None:
    """By default DuckDB spills beside its file, where others may read and we may not write."""
    with suppress(duckdb.Error):  # the caller has the file open, and has spilt or locked it
        if _setting(connection, "temp_directory").endswith(".tmp"):
            folder = spill_folder().replace("'", "''")
            connection.execute(f"SET temp_directory = '{folder}'")


@cache
def _private_folder(process: int) -> Path:
    folder = tempfile.mkdtemp(prefix="sqlobod-")

    @atexit.register
    def remove() -> None:
        if os.getpid() == process:  # a fork inherits this, and must leave its parent's folder
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder)


def _setting(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    return str(connection.execute(f"SELECT current_setting('{name}')").fetchall()[0][0])
