"""A copy of a Parquet file or a frame. Each column keeps its type."""

import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sqlobod.settings import Settings
from sqlobod.sources.names import unique_names
from sqlobod.sources.rewriting.edit import Cell, Edit, Edits, Keep


def copy(
    path: Path, settings: Settings, file: BinaryIO, edits: Edits, keep: Keep | None
) -> set[Cell]:
    table, left = _edited_table(pq.ParquetFile(path).read(), edits)
    if keep:
        table = table.filter(pa.array(map(keep, range(1, len(table) + 1)), pa.bool_()))
    pq.write_table(table, file)
    return left


def edited_frame(frame: Any, edits: Edits) -> tuple[Any, set[Cell]]:
    """A copy, of the same library as the frame, and the cells that could not take their value."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        table, left = _edited_table(frame.lazy().collect().to_arrow(), edits)
        return polars.from_arrow(table), left
    if not (pandas and isinstance(frame, pandas.DataFrame)):
        return _edited_table(pa.table(frame), edits)
    frame, left = frame.copy(), _cells(edits)
    for place, name, own in _by_column(list(map(str, frame.columns)), edits):
        column, kind = frame.iloc[:, place].copy(), pa.string()
        with suppress(pa.ArrowException):  # values that share no type were read as text
            kind = pa.array(column, from_pandas=True).type
        values = {row: array[0].as_py() for row, array in _values(own, kind).items()}
        if isinstance(column.dtype, pandas.CategoricalDtype):
            new = set(values.values()) - {*column.cat.categories, None}
            column = column.cat.add_categories(sorted(new))
        for row, value in values.items():
            column.iloc[row - 1] = value
            left.remove((row, name))
        frame.isetitem(place, column)
    return frame, left


def _edited_table(table: pa.Table, edits: Edits) -> tuple[pa.Table, set[Cell]]:
    left = _cells(edits)
    for place, name, own in _by_column(table.column_names, edits):
        field = table.field(place)
        plain = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        plain = pa.large_string() if pa.types.is_string_view(plain) else plain
        values, order = _values(own, plain), np.arange(len(table))
        order[[row - 1 for row in values]] = len(table) + np.arange(len(values))
        column = pa.chunked_array([*table[place].cast(plain).chunks, *values.values()], plain)
        table = table.set_column(place, field, column.take(order).cast(field.type))
        left -= {(row, name) for row in values}
    return table, left


def _cells(edits: Edits) -> set[Cell]:
    return {(row, name) for row, own in edits.items() for name in own}


def _by_column(header: list[str], edits: Edits) -> list[tuple[int, str, dict[int, Edit]]]:
    own: dict[str, dict[int, Edit]] = defaultdict(dict)
    for row, by_name in edits.items():
        for name, edit in by_name.items():
            own[name][row] = edit
    return [(n, name, own[name]) for n, name in enumerate(unique_names(header)) if name in own]


def _values(edits: dict[int, Edit], kind: pa.DataType) -> dict[int, pa.Array]:
    """Each as an array of one value, less those that the type cannot hold."""
    values = {}
    for row, edit in edits.items():
        text = edit.standard.replace(" UTC", "Z") if edit.standard else edit.new
        with suppress(pa.ArrowException):
            values[row] = pa.array([text or None], pa.string()).cast(kind)
    return values
