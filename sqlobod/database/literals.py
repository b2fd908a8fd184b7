"""Rows on their way into a statement."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeVar

import pyarrow as pa

Row = TypeVar("Row", bound=Sequence[Any])


def tuples(rows: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.to_pylist() for column in rows.columns), strict=True)


def fit_json(rows: pa.Table) -> bool:
    """Whether JSON holds every value exactly."""
    plain = (pa.string(), pa.large_string(), pa.float64(), pa.bool_())
    return all(kind in plain or pa.types.is_integer(kind) for kind in rows.schema.types)


def bindable(value: object) -> object:
    """SQLite's driver takes no decimal, and every engine reads one from its text."""
    return format(value, "f") if isinstance(value, Decimal) else value


def in_runs(rows: Iterable[Row], most: int) -> Iterator[list[Row]]:
    """The rows in runs whose literals take about `most` characters."""
    run: list[Row] = []
    size = 0
    for row in rows:
        length = len(ascii(row))
        if run and size + length > most:
            yield run
            run, size = [], 0
        run.append(row)
        size += length
    if run:
        yield run
