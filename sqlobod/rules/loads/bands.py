"""What is usual for a figure, from how the fitted loads differed.

A figure is a `part` of a `whole`: rows among rows, or a sum over them. Its band is for that ratio
in an endless load. pipeline/verdict.sql widens it by what chance does to a load of a given size.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlobod.profiling.variables import Flags, Floats

# Standard deviations. A table has a hundred figures or more, and all must stay quiet together.
REACH = 4.5
ENOUGH_LOADS = 12  # with fewer, one bad load would be more than a tenth of them
LIMIT_REACH = 3.5  # for a rule on rows: most are never broken, so few can fail by chance
DRIFT = 2  # new loads may break a rule this many times as often as the fitted ones
LATEST = 0.25  # of the fitted rows stand in for loads that the model has not seen
FEW_ROWS = 10  # fewer do not tell a rate
# What so many loads have, and a fiftieth of them, is weather and not a fault. More of it will come.
STORMS, LOADS_FOR_A_TAIL, TAIL_REACH = 3, 60, 2
RECENT_LOADS = 5  # what most of the last so many have is usual, however new it is


@dataclass(frozen=True)
class Band:
    figure: str
    usual: float
    low: float | None  # None leaves that side open
    high: float | None
    slot: int = 0  # which value, or which weekday
    noise: float = 0.0  # what each row of the whole adds to the square of the room for chance
    slack: float = 0.0  # rows more, since chance is lopsided where few are expected
    drifted: float | None = None  # up to this it passes anyway, however little room chance needs


class Series(NamedTuple):
    """One figure of each fitted load, the oldest first."""

    parts: Floats
    wholes: Floats
    accepted: Flags

    def where(self, chosen: Flags) -> "Series":
        return Series(self.parts[chosen], self.wholes[chosen], self.accepted[chosen])


class Spread(NamedTuple):
    """Of a figure on a scale where chance is the same size everywhere."""

    ordinary: Flags  # the loads that do not stand apart
    between: float  # the standard deviation from load to load, less that of chance
    lowest: float  # of the middle load, the recent ones and those accepted
    highest: float


def spread_of(values: Floats, chance: Floats, accepted: Flags) -> Spread:
    """`chance` is each value's standard deviation by chance alone."""
    middle = float(np.median(values))
    distances = np.abs(values - middle)
    # Nine tenths see a weekday that differs, and a long tail. The divisors are a normal curve's.
    enough = len(values) >= ENOUGH_LOADS
    scale = np.quantile(distances, 0.9) / 1.645 if enough else np.median(distances) / 0.674
    if len(values) >= LOADS_FOR_A_TAIL:
        far = np.sort(distances)[-max(STORMS, len(values) // 50)]
        scale = max(scale, far * TAIL_REACH / REACH)
    between = math.sqrt(max(0.0, scale**2 - np.median(chance) ** 2))
    ordinary = distances <= REACH * np.maximum(scale, chance)
    known = [middle, *values[accepted]]
    if len(values) > RECENT_LOADS:
        recent = float(np.median(values[-RECENT_LOADS:]))
        known += [recent] * int(abs(recent - middle) > 2 * np.median(chance[-RECENT_LOADS:]))
    return Spread(ordinary, between, min(known), max(known))


class Shares(NamedTuple):
    usual: float
    lowest: float  # the shares that loads are known to have
    highest: float
    low: float  # and those that they may reach
    high: float
    ordinary: Flags
    between: float  # as an angle


def shares_of(series: Series, least_between: float = 0) -> Shares:
    """As an angle, a share varies by chance as much near 0 as near a half."""
    angles = np.arcsin(np.sqrt(series.parts / series.wholes))
    spread = spread_of(angles, 0.5 / np.sqrt(series.wholes), series.accepted)
    usual = float(series.parts[spread.ordinary].sum() / series.wholes[spread.ordinary].sum())
    middle, reach = math.asin(math.sqrt(usual)), REACH * max(spread.between, least_between)
    lowest, highest = min(spread.lowest, middle), max(spread.highest, middle)
    ends = np.sin(np.clip([lowest, highest, lowest - reach, highest + reach], 0, math.pi / 2)) ** 2
    lowest, highest, low, high = ends.tolist()
    return Shares(usual, lowest, highest, low, high, spread.ordinary, spread.between)


def share_band(figure: str, series: Series, odds: float, points: float, between: float) -> Band:
    """A change is unusual only if it also multiplies the `odds`, and is of so many `points`."""
    own = shares_of(series, between)
    low = min(own.low, _with_odds(own.lowest, 1 / odds))
    high = max(own.high, _with_odds(own.highest, odds), own.highest + points)
    # The usual share is itself an estimate, and never as sure as 0 or 1.
    doubt = 1 / series.wholes.sum()
    known = (own.usual, own.lowest, own.highest)
    variance = max(doubt, *(each * (1 - each) for each in known)) * (
        1 + np.median(series.wholes) * doubt
    )
    return Band(figure, own.usual, low, high, 0, REACH**2 * float(variance), slack_for(REACH))


def mean_band(figure: str, series: Series, deviation: float, least: float) -> Band:
    """`deviation` is that of one row, and `least` the smallest change that is unusual."""
    means = series.parts / series.wholes
    spread = spread_of(means, deviation / np.sqrt(series.wholes) + 1e-9, series.accepted)
    usual = float(np.average(means[spread.ordinary], weights=series.wholes[spread.ordinary]))
    room = max(REACH * spread.between, least)
    low, high = min(spread.lowest, usual) - room, max(spread.highest, usual) + room
    return Band(figure, usual, low, high, noise=(REACH * deviation) ** 2)


def limit_of(series: Series, broken: int, rows: int, unseen: float) -> Band:
    """For the sampled rows that break a rule. Of all the fitted `rows`, so many are `broken`."""
    own = shares_of(series)
    kept, so_far = series.where(own.ordinary), np.cumsum(series.wholes[own.ordinary])
    latest = kept.where(so_far > (1 - LATEST) * so_far[-1])
    rates = [own.usual]
    if latest.parts.sum() >= FEW_ROWS:
        rates.append(latest.parts.sum() / latest.wholes.sum())
    if series.parts.sum() < FEW_ROWS:
        rates.append(broken / rows)
    usual = float(max(rates)) + unseen / rows
    doubt = float(np.median(series.wholes) / series.wholes.sum()) if series.parts[1:].size else 0
    return limit_band(usual, own.high, own.highest, doubt)


def limit_band(usual: float, high: float = 0, highest: float = 0, doubt: float = 0) -> Band:
    """`doubt` is the size of a load, over that of the rows which gave the rate."""
    usual = min(usual, 1.0)
    drifted = 1 - (1 - max(usual, highest)) ** DRIFT  # a rate cannot double as it nears 1
    noise = LIMIT_REACH**2 * usual * (1 - usual) * (1 + doubt)
    return Band("broken", usual, None, max(usual, high), 0, noise, slack_for(LIMIT_REACH), drifted)


def slack_for(deviations: float) -> float:
    """The Cornish-Fisher term for the skew of a Poisson count."""
    return (deviations**2 - 1) / 6


def _with_odds(share: float, times: float) -> float:
    return share * times / (1 - share + share * times)
