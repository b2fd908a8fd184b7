"""Rows and findings as files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from sqlobod.errors import SqlobodError
from sqlobod.report.outcome import Outcome
from sqlobod.report.tables import Record
from sqlobod.report.workbook import write_workbook
from sqlobod.writing import replacing

# A spreadsheet runs text that starts like this, unless it is a plain number.
FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^[+-]?\d*[.,]?\d+([eE][+-]?\d+)?$"


def check_rows_path(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet", ".xlsx"):
        raise SqlobodError(
            f"The file for the rows must end in .csv, .parquet or .xlsx, not {path.name!r}."
        )


def write_rows(outcome: Outcome, path: Path) -> None:
    """Stream the suspect cells to a file."""
    check_rows_path(path)
    with replacing(path, outcome.inputs) as file:
        if path.suffix.lower() == ".xlsx":
            write_workbook(outcome, file)
        else:
            batches = outcome.store.database.stream(outcome.rows_query)
            (write_csv if path.suffix.lower() == ".csv" else _write_parquet)(batches, file)


def write_csv(batches: Iterator[pa.Table], file: BinaryIO) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    from pyarrow import csv

    for place, rows in enumerate(batches):
        names = _defused(pa.chunked_array([rows.column_names])).to_pylist()
        safe = pa.table([_defused(column) for column in rows.columns], names)
        csv.write_csv(safe, file, csv.WriteOptions(include_header=place == 0))


def write_records(records: list[Record], columns: Sequence[str], file: BinaryIO) -> None:
    """As CSV. A field that holds several names or values holds them as a JSON list."""
    fields = {name: [_flat(record[name]) for record in records] for name in columns}
    write_csv(iter([pa.table(fields)]), file)


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else value


def _defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    live = pc.and_not(*(pc.match_substring_regex(column, each) for each in (FORMULA, NUMBER)))
    return pc.if_else(live, pc.utf8_replace_slice(column, 0, 0, "'"), column)


def _write_parquet(batches: Iterator[pa.Table], file: BinaryIO) -> None:
    from pyarrow import parquet

    first = next(batches)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for rows in batches:
            writer.write_table(rows)
