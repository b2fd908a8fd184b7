"""Numbers and dates that stand for "none": well known for it, and apart from the real values."""

import re
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

MOST_SHARE = 0.3  # of the rows; a commoner value is part of what the column means
FEWEST_VALUES = 5  # real ones, for another to stand apart from
MANY_VALUES = 10  # for 0 or -1 not to be one more step of a scale
TAIL = 0.02  # of the rows at each end are left out of the real values' width
FAR = 0.5  # widths from them
NEAR = 0.1  # widths are enough for a value that is
CROWDED = 5  # times as common as its nearest neighbours
ZERO_FAR = 0.8  # widths, and twice that for a zero of MOST_SHARE: zero is often a real amount
STRAYS = 0.002  # of the rows may lie in the gap, being errors themselves
PRICED = 0.2  # of the values end in 9, where 99 and 9.99 are prices like the rest

_NINES = re.compile(r"-?(9{2,}(\.9+)?|9{2,}[78]|9\.9{2,}|8{4,})|-9")
_LIMITS = {2**15 - 1, -(2**15), 2**16 - 1, 2**31 - 1, -(2**31), 2**32 - 1}

# Where calendars start and end: Unix, Excel, SQL Server and their neighbours in other time zones.
_DAYS = (
    "0001-01-01", "1753-01-01", "1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01",
    "1901-01-01", "1904-01-01", "1969-12-31", "1970-01-01", "2099-12-31", "2999-12-31",
    "9999-01-01", "9999-09-09", "9999-12-31",
)  # fmt: skip
DAYS = np.array([(date.fromisoformat(day) - date(1970, 1, 1)) / timedelta(1) for day in _DAYS])


def placeholder_numbers(values: Numbers, n: Numbers) -> list[float]:
    """Values are distinct and in order, and n is their counts."""
    ends = np.r_[: min(len(values), 5), max(len(values) - 5, 0) : len(values)]
    looked_at = np.union1d(ends, np.argsort(-n, kind="stable")[:5])
    some = values[:: max(1, len(values) // 100)]
    priced = np.mean([f"{value:.12g}".endswith("9") for value in some]) > PRICED + 3 / len(some)
    suspect = np.zeros(len(values), bool)
    suspect[looked_at] = [_is_known(values[at], n[at], bool(priced)) for at in looked_at]
    # A suspect among the others is one of them, and so widens what is real.
    suspect &= n <= MOST_SHARE * n.sum()
    real = _Real(values[~suspect], n[~suspect])
    if len(real.values) < FEWEST_VALUES:
        return []
    return [float(v) for v, k in zip(values[suspect], n[suspect], strict=True) if real.lacks(v, k)]


def placeholder_days(days: Numbers, n: Numbers) -> list[float]:
    """Those of DAYS that stand apart from these days since 1970, or would if they came."""
    suspect = np.isin(days, DAYS)
    real = _Real(days[~suspect], n[~suspect])
    if len(real.values) < FEWEST_VALUES:
        return []
    rows = {day: n[days == day].sum() for day in DAYS.tolist()}
    return [
        day
        for day, k in rows.items()
        if k <= MOST_SHARE * n.sum() and (real.is_apart(day, FAR) or real.is_heap(day, k))
    ]


def _is_known(value: float, n: float, priced: bool) -> bool:
    if _NINES.fullmatch(f"{value:.12g}"):
        return value < 0 or not priced
    return value in (0, -1) or value in _LIMITS or (value < 0 and value % 100 == 0 and n >= CROWDED)


class _Real:
    """A column's values without the suspects."""

    def __init__(self, values: Numbers, n: Numbers) -> None:
        self.values, self.n = values, n

    def lacks(self, value: float, n: float) -> bool:
        """Whether a well-known number is none of these."""
        if value in (0, -1) and len(self.values) < MANY_VALUES:
            return False
        if value == 0:
            return self.is_apart(value, ZERO_FAR * (1 + n / MOST_SHARE / self.n.sum()))
        crowded = n >= CROWDED * self._nearby(value)
        if value < 0 <= self.values[0]:
            return value < -1 or self.values[0] > 0 or crowded
        if abs(value) < 100 or value % 100 == 0:  # 99 is an age, too
            return crowded and self.is_apart(value, NEAR if value % 100 else FAR)
        return self.is_apart(value, NEAR if crowded else FAR)

    def is_apart(self, value: float, widths: float) -> bool:
        """Whether it lies so far out, with next to nothing on its half of the way or beyond it."""
        shares = self.n.cumsum() / self.n.sum()
        low, high = self.values[np.searchsorted(shares, [TAIL, 1 - TAIL])]
        edge = min(max(value, low), high)
        near = abs(self.values - value) <= abs(edge - value) / 2
        alone = self.n[near].sum() <= STRAYS * self.n.sum() and near.sum() <= 2
        return bool(abs(edge - value) > widths * (high - low) and alone)

    def is_heap(self, value: float, n: float) -> bool:
        """Whether it has far more rows than any real value, as 1970-01-01 among birthdays."""
        return bool(n >= CROWDED * max(self.n.max(), 2))

    def _nearby(self, value: float) -> float:
        return float(self.n[np.argsort(abs(self.values - value))[:5]].mean())
