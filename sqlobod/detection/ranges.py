"""From a value as people read it back to the text, or the range of numbers, that it stands for."""

import math
import re
import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from sqlobod.database import Column, Kind
from sqlobod.discovery import Edge, Feature
from sqlobod.discovery.intervals import bin_bounds

_INTERVAL = re.compile(r"([(\[])\s*([^,]+?)\s*,\s*([^,]+?)\s*([)\]])")


class Match(NamedTuple):
    """A cell's value matches if it has this text, and a number from low to high."""

    text: str | None = None
    low: float | None = None
    high: float | None = None


def matches(feature: Feature, value: str | None) -> list[Match]:
    """What `value` covers. Of a binned feature, that is each bin wholly inside it."""
    if not (ends := ends_of(feature.column, value)):
        return [Match(value)]
    low, high = ends
    if feature.binned:
        bounds = enumerate(bin_bounds(feature))
        return [Match(None, n, n) for n, (start, end) in bounds if low <= start and end <= high]
    first = math.nextafter(low.value, math.inf) if low.closed else low.value
    last = high.value if high.closed else math.nextafter(high.value, -math.inf)
    # The neighbours of zero are too small for some engines to read.
    first, last = (
        math.copysign(max(abs(x), sys.float_info.min), x) if x else x for x in (first, last)
    )
    return [Match(None, first, last)]


def pinned_edges(feature: Feature, values: list[str | None]) -> tuple[Edge, ...]:
    """The feature's edges, moved so that each of these ranges is exactly some of its bins."""
    ranges = filter(None, (ends_of(feature.column, value) for value in values))
    pins = {edge for ends in ranges for edge in ends if math.isfinite(edge.value)}
    edges = set(feature.edges or ())
    for pin in sorted(pins - edges):
        # To keep the nearest edge as well would leave a sliver of a bin, whose rows look rare.
        loose = sorted(edge for edge in edges - pins if Edge(edge.value, False) not in edges)
        if loose:
            edges.remove(loose[np.argmin([abs(edge.value - pin.value) for edge in loose])])
        edges.add(pin)
    return tuple(sorted(edges))


def ends_of(column: Column, value: str | None) -> tuple[Edge, Edge] | None:
    """The edges around an interval or a single number. None if the value is compared as text."""
    if value is None or not column.kind.ordered:
        return None
    try:
        if interval := _INTERVAL.fullmatch(value):
            opening, low, high, closing = interval.groups()
            return (
                Edge(_number(column, low), opening == "(" or low == "-inf"),
                Edge(_number(column, high), closing == "]" and high != "inf"),
            )
        number = _number(column, value)
        is_odd = not math.isfinite(number) or (
            not column.kind.temporal and column.is_too_long(Decimal(value))
        )
    except (ValueError, ArithmeticError):
        return None
    return None if is_odd else (Edge(number, closed=False), Edge(number))


def _number(column: Column, text: str) -> float:
    """The reverse of `number_text`."""
    if column.kind.temporal and text not in ("inf", "-inf"):
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        elapsed = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
        return elapsed / (timedelta(1) if column.kind == Kind.DATE else timedelta(microseconds=1))
    return float(np.float32(text) if column.is_short_float and column.plain_cast else text)
