"""How many rows a load has, and how often one comes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sqlobod.profiling.variables import Flags, Floats
from sqlobod.rules.loads.bands import REACH, Band, spread_of
from sqlobod.rules.loads.loads import Load, Loads

FEWEST_LOADS = 3  # to know a size or a rhythm
LEAST_CHANGE = 1.25  # in size. Holidays come near it
CHANCE = 3.5  # standard deviations: a load has one size, where its columns have many figures
WEEK = 7
WEEKS_READ = 8  # older loads say little of today's size
THURSDAY = 3  # 1970-01-01


@dataclass(frozen=True, kw_only=True)
class Size(Load):
    """It has a band for each weekday, from Monday, or only one."""

    growth: float = 0.0  # of the logarithm of the size, in a day
    last_day: float = 0.0  # on which the bands hold as they are

    @classmethod
    def of(cls, loads: Loads, days: Floats | None, rows: Floats, accepted: Flags) -> "Size":
        """`days`, if the loads have any, and the others have a place for each, oldest first."""
        recent = slice(-WEEK * WEEKS_READ, None)
        logs, usual_days = np.log(rows[recent]), days[recent] if days is not None else None
        by_weekday, growth, last_day = np.zeros(1), 0.0, 0.0
        if usual_days is not None and len(logs) >= 2 * WEEK and np.median(np.diff(usual_days)) == 1:
            last_day, growth = usual_days[-1], _growth(usual_days, logs)
            logs = logs - growth * (usual_days - last_day)
            weekdays = (usual_days.astype(int) + THURSDAY) % WEEK
            own = [logs[weekdays == day] if day in weekdays else logs for day in range(WEEK)]
            by_weekday = np.array([np.median(each) for each in own])
            logs = logs - by_weekday[weekdays]
        spread = spread_of(logs, 1 / np.sqrt(rows[recent]), accepted[recent])
        room = max(REACH * spread.between, math.log(LEAST_CHANGE))
        # However much loads differ, a tenth of the usual rows is a loss.
        ends = (np.median(logs), spread.lowest - min(room, math.log(10)), spread.highest + room)
        sizes = np.exp(by_weekday[:, None] + np.array(ends)).tolist()
        bands = tuple(
            Band("size", usual, low, high, slot, noise=CHANCE**2 * usual)
            for slot, (usual, low, high) in enumerate(sizes)
        )
        return cls(features=(loads.feature,), bands=bands, growth=growth, last_day=float(last_day))

    def claim(self) -> str:
        sizes = sorted(f"{round(band.usual):>15,}" for band in self.bands)
        fewest, most = sizes[0].strip(), sizes[-1].strip()
        if fewest == most:
            return f"a load has about {most} rows"
        return f"a load has about {fewest} to {most} rows, by its weekday"


@dataclass(frozen=True, kw_only=True)
class Rhythm(Load):
    @classmethod
    def of(cls, loads: Loads, days: Floats, age: float) -> Sequence["Rhythm"]:
        """`age` is the days since the table's newest load. A stale table has no rhythm to keep."""
        # A weekend is a gap in every week, and a holiday is not.
        gap = float(np.quantile(np.diff(np.unique(days)), 0.9, method="higher"))
        if not -1 <= age <= gap + 1:
            return []
        oldest = max(gap + (gap > 1), age)
        return [cls(features=(loads.feature,), bands=(Band("age", oldest, None, oldest),))]

    def claim(self) -> str:
        days = self.bands[0].usual
        return f"the newest load is at most {days:g} day{'s' * (days != 1)} old"


def _growth(days: Floats, logs: Floats) -> float:
    """The median change from a weekday to the same in the next week, if nearly all agree on it."""
    by_day = dict(zip(days, logs, strict=True))
    lag = WEEK * max(1, len(days) // (2 * WEEK))
    changes = np.array([by_day[day + lag] - by_day[day] for day in days if day + lag in by_day])
    is_steady = len(changes) >= WEEK and abs(np.sign(changes).mean()) >= 0.8
    return float(np.median(changes) / lag) if is_steady else 0.0
