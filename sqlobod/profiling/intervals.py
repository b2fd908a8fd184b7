"""Bins as people read them."""

import math
import re
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from sqlobod.database import Column, Kind
from sqlobod.profiling.features import Edge, Feature


def bin_bounds(feature: Feature) -> list[tuple[Edge, Edge]]:
    return list(pairwise([Edge(-math.inf), *(feature.edges or ()), Edge(math.inf, closed=False)]))


def bin_labels(feature: Feature) -> list[str]:
    """Each bin as an interval, such as (250, 300], or as the one value that it holds."""
    labels = []
    for low, high in bin_bounds(feature):
        start, end = (number_text(feature.column, edge.value) for edge in (low, high))
        interval = f"{'(' if low.closed else '['}{start}, {end}{']' if high.closed else ')'}"
        labels.append(start if low.value == high.value else interval)
    return labels


def number_text(column: Column, number: float) -> str:
    """The value that a number stands for: dates count days since 1970, and times microseconds."""
    if math.isinf(number):
        return str(number)
    if column.kind.temporal:
        unit = timedelta(days=1) if column.kind == Kind.DATE else timedelta(microseconds=1)
        try:
            moment = datetime(1970, 1, 1) + unit * int(number)
        except OverflowError:
            return str(math.copysign(math.inf, number))
        zone = " UTC" if column.kind == Kind.ZONED else ""
        return str(moment.date()) if column.kind == Kind.DATE else f"{moment}{zone}"
    is_short = column.is_short_float and column.plain_cast
    return str(np.float32(number) if is_short else number + 0.0).removesuffix(".0")


def day_length(column: Column) -> float:
    """How much a day adds to the number of a date or a timestamp."""
    return 1.0 if column.kind == Kind.DATE else 86_400e6


def rounded(numbers: str) -> str:
    """A text of numbers, such as an interval, with its endless fractions cut short."""

    def short(found: re.Match[str]) -> str:
        number = float(found[0])
        return f"{number:.6g}" if number < 1000 else f"{number:.2f}"

    return re.sub(r"\d+\.\d{7,}(e[+-]\d+)?", short, numbers)
