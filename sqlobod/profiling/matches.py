"""From a value as people read it back to the text, or the range of numbers, that it stands for."""

import math
import re
import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from sqlobod.database import Column, Kind
from sqlobod.profiling import Edge, Feature
from sqlobod.profiling.intervals import bin_labels

_INTERVAL = re.compile(r"([(\[])\s*([^,]+?)\s*,\s*([^,]+?)\s*([)\]])")


class Match(NamedTuple):
    """A text, the numbers from low to high or, with neither, a missing value."""

    text: str | None = None
    low: float | None = None
    high: float | None = None


def match(column: Column, value: str | None) -> Match:
    if not (ends := ends_of(column, value)):
        return Match(value)
    low, high = ends
    first = math.nextafter(low.value, math.inf) if low.closed else low.value
    last = high.value if high.closed else math.nextafter(high.value, -math.inf)
    # The neighbours of zero are too small for some engines to read.
    first, last = (
        math.copysign(max(abs(x), sys.float_info.min), x) if x else x for x in (first, last)
    )
    return Match(None, first, last)


def whole_bins(feature: Feature, numbers: Match) -> Match | None:
    """The bins that lie wholly within these numbers, if there are any."""
    if numbers.low is None or numbers.high is None:
        return numbers
    bins = (match(feature.column, label) for label in bin_labels(feature))
    inside = [
        float(place)
        for place, (_, low, high) in enumerate(bins)
        if low is not None and high is not None and numbers.low <= low and high <= numbers.high
    ]
    return Match(None, inside[0], inside[-1]) if inside else None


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
