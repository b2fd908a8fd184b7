"""Parquet files become one relation, which DuckDB reads in place."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from sqlobod.database import Column, DuckDatabase, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import paths
from sqlobod.sources.frames import open_frame
from sqlobod.sources.names import Fitted, check_width
from sqlobod.sources.sheets import aside
from sqlobod.sources.typed import renamed

_POSITIONS = {"file_index", "file_row_number"}  # DuckDB's own, unless a column hides them


def read(
    database: DuckDatabase,
    workspace: Workspace,
    given: str,
    files: Sequence[Path],
    settings: Settings,
    fitted: Fitted,
) -> tuple[str, list[Column]]:
    """The relation over the files, and its columns."""
    named = Path(given).expanduser()
    literals = [paths.literal(file) for file in files]
    relation = database.render("sources/parquet", paths=literals, alone=named.is_file())
    try:
        footers = [pq.read_metadata(file) for file in files]
        with aside(database) as second:
            stored = second.describe(relation)
    except (SqlobodError, pa.ArrowException, OSError) as error:
        raise SqlobodError(f"Could not read {given} as Parquet. {error}") from None
    check_width(given, len(stored))
    if named.is_dir():
        _check_one_table(named, files, footers)
    if any(map(_has_periods, footers)):
        import pandas as pd

        rows = pd.read_parquet(list(files))  # type: ignore[call-overload]
        with open_frame(database, rows, settings, fitted) as frame:
            return workspace.step("statements/all_rows", source=frame.relation), frame.columns
    starts = list(accumulate((footer.num_rows for footer in footers[:-1]), initial=1))
    hidden = any(column.name.lower() in _POSITIONS for column in stored)
    number = database.render("sources/parquet_row", starts=starts, hidden=hidden)
    return renamed(database, relation, number, stored, settings.null, fitted)


def _check_one_table(
    folder: Path, files: Sequence[Path], footers: Sequence[pq.FileMetaData]
) -> None:
    for file, footer in zip(files, footers, strict=True):
        if set(footer.schema.names) != set(footers[0].schema.names):
            raise SqlobodError(
                f"{files[0]} and {file} have different columns. Name one file or, if they are "
                f"one table, all of them: '{folder / '**' / '*.parquet'}'."
            )


def _has_periods(footer: pq.FileMetaData) -> bool:
    """A month of pandas is stored as a number, such as 652, which only pandas can name."""
    return b'"numpy_type": "period[' in (footer.metadata or {}).get(b"pandas", b"")
