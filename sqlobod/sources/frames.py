"""A pandas, Polars or Arrow frame becomes a source. DuckDB reads it as an Arrow table."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from sqlobod.database import Column, DuckDatabase, Kind
from sqlobod.database.arrays import ARROW_TYPES
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources.names import ROW_NUMBER, Fitted, check_width
from sqlobod.sources.source import Source
from sqlobod.sources.typed import renamed

if TYPE_CHECKING:
    import pandas as pd

NAME = "the frame"
_EMPTY_TYPES = ARROW_TYPES | {Kind.BOOLEAN: pa.bool_(), Kind.INTEGER: pa.int32()}


@contextmanager
def open_frame(
    database: DuckDatabase, frame: object, settings: Settings, fitted: Fitted
) -> Iterator[Source]:
    header, arrays = _columns(frame)
    if not header:
        raise SqlobodError("The frame has no columns.")
    arrays = [
        _readable(array, fitted.get(name.strip().casefold()))
        for name, array in zip(header, arrays, strict=True)
    ]
    fields = [f"c{place}" for place in range(len(arrays))]
    numbers = np.arange(1, len(arrays[0]) + 1, dtype=np.int64)
    with database.registered(pa.table([numbers, *arrays], [ROW_NUMBER.field, *fields])) as view:
        described = zip(database.describe(view)[1:], header, strict=True)
        stored = [replace(column, name=name) for column, name in described]
        relation, columns = renamed(database, view, ROW_NUMBER.field, stored, settings.null, fitted)
        yield Source(database, NAME, relation, columns, ROW_NUMBER, ROW_NUMBER.field)


def _columns(frame: Any) -> tuple[list[str], list[Any]]:
    # A library that is not imported yet cannot have made the frame.
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        return _pandas_columns(frame)
    if polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        frame = _from_polars(polars, frame.lazy().collect())
    try:
        table = pa.table(frame) if hasattr(frame, "__arrow_c_stream__") else None
    except pa.ArrowException:  # a single column
        table = None
    if table is None:
        raise SqlobodError(
            "The source must be the name of a table or file, a SELECT, or a pandas, Polars or "
            f"Arrow frame, not a {type(frame).__name__}."
        )
    check_width("The frame", table.num_columns)
    return table.column_names, table.columns


def _from_polars(polars: Any, frame: Any) -> pa.Table:
    """Arrow has no type for Python objects or 128-bit integers, so those go as text."""
    as_text = [
        polars.Series(each.name, [None if v is None else str(v) for v in each], polars.String)
        for each in frame
        if str(each.dtype) in ("Object", "Int128", "UInt128")
    ]
    return frame.with_columns(as_text).to_arrow()


def _pandas_columns(frame: "pd.DataFrame") -> tuple[list[str], list[Any]]:
    check_width("The frame", frame.shape[1])
    columns: list[tuple[object, Any]] = [
        (name, frame.index.get_level_values(level))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    columns += frame.items()
    return [_label(name) for name, _ in columns], [_from_pandas(values) for _, values in columns]


def _label(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _from_pandas(values: "pd.Series[Any]") -> pa.Array:
    """The column in Arrow's own types or, where its values share none, as their text."""
    import pandas as pd

    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(np.asarray(values))
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        array = pa.array(values, from_pandas=True)
        stored = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        # Arrow would make True the number 1, and a period the number that pandas stores.
        mixed = pd.api.types.infer_dtype(values) == "mixed" and not pa.types.is_nested(stored)
        if not mixed and not isinstance(stored, pa.ExtensionType):
            return array
    texts = (
        None if missing else str(value).encode(errors="backslashreplace")
        for value, missing in zip(values, values.isna(), strict=True)
    )
    return pa.array(texts, pa.large_string())


def _readable(array: Any, fitted: Column | None) -> Any:
    """The column in a type that DuckDB reads. One without values takes the model's kind."""
    if pa.types.is_null(array.type) or (fitted and array.null_count == len(array)):
        return pa.nulls(
            len(array), _EMPTY_TYPES.get(fitted.kind if fitted else Kind.TEXT, pa.string())
        )
    if pa.types.is_float16(array.type):
        return array.cast(pa.float32())
    if pa.types.is_decimal256(array.type):
        return array.cast(pa.string()).cast(pa.float64())
    if pa.types.is_string_view(array.type):
        return array.cast(pa.large_string())  # Arrow cannot filter views
    return array
