"""Of two dates, or two numbers of one scale, one never comes before the other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlobod.database import Kind
from sqlobod.profiling import Variable
from sqlobod.profiling.gaps import ALIKE, Cliff, stops_at_zero
from sqlobod.profiling.intervals import day_length
from sqlobod.profiling.rounding import unit_of
from sqlobod.profiling.variables import Flags, Floats
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.measurements import numbers_and_dates
from sqlobod.rules.seam import Condition
from sqlobod.rules.segments import is_segment

DATE_SCORE, NUMBER_SCORE = 0.92, 0.7
MOST_RULES = 50
NEIGHBOURS = 16
SCREEN_ROWS = 300
LEAST_ROWS = 30
LEAST_VALUES = 10  # in a column of numbers
MOST_BROKEN = 0.12  # a fifth of wrong values, of which half fall on the wrong side
FEW_DATES, FEW_NUMBERS = 0.02, 0.005  # more than these must look like errors
DATE_CLIFF, CROWD_CLIFF, NUMBER_CLIFF = Cliff(15, 6), Cliff(50, 6), Cliff(100, 20)
DATE_OVERLAP, NUMBER_OVERLAP = 0.02, 0.1  # the least share of unrelated rows that are out of order
RELATED = 0.5  # the rank correlation of two numbers of one scale
SCALE = 5  # the most that the typical one may be times the other
STRAY_ROWS = 2  # so few may miss by any amount
NARROW_STEPS = 2  # of the last decimal
MOST_TIES = 0.2  # columns that are often equal differ both ways by right
BIGGEST = 0.85  # the quantile that half of a random few rows all but never pass
COPY = 0.9  # numbers that are equal so often are one column twice
NOISE = 1e-9  # relative: two ways to compute one number may differ by this


@dataclass(frozen=True, kw_only=True)
class Order(Condition):
    """The second feature is never less than the first."""

    kind, finding, template = "order", "wrong_order", "rules/order"
    quotes_values = False

    # Where a time is compared with a date, each feature's number is cut to days of this length.
    days: tuple[float, ...] = (1, 1)
    slack: float = 0

    @classmethod
    @np.errstate(all="ignore")
    def propose(cls, learning: Learning) -> list["Order"]:
        numbers, dates = numbers_and_dates(learning)
        numbers = [each for each in numbers if each.distinct_numbers >= LEAST_VALUES]
        # That a total is no less than its part goes without saying.
        formulas = [set(rule.columns) for rule in learning.rules if rule.kind == "arithmetic"]
        rules: list[Order] = []
        for first, second in (*_screened(dates), *_screened(numbers)):
            if any({first.name, second.name} <= columns for columns in formulas):
                continue
            if learning.allows(first.feature, second.feature) and len(rules) < MOST_RULES:
                fit = _of_dates if first in dates else _of_numbers
                rules += fit(first, second, learning)
        return rules

    def claim(self) -> str:
        first, second = self.columns
        return f"{second} is never {self._less} {first}"

    def explain(self, finding: Finding) -> str:
        first, second = finding.cause
        return f"{finding.rows_have} {second.named}, which is {self._less} {first.named}."

    @property
    def _less(self) -> str:
        return "before" if self.target.column.kind.temporal else "less than"


def _screened(variables: list[Variable]) -> Iterator[tuple[Variable, Variable]]:
    """The neighbouring pairs that are seldom out of order, and less often than by chance."""
    heads = np.array([_head(each) for each in variables])
    for apart in range(1, min(NEIGHBOURS + 1, len(variables))):
        for left, right in (
            (slice(-apart), slice(apart, None)),
            (slice(apart, None), slice(-apart)),
        ):
            firsts, seconds = heads[left], heads[right]
            broken = np.sum(firsts > seconds, axis=1)
            by_chance = np.sum(firsts > np.roll(seconds, 1, axis=1), axis=1)
            known = np.sum(~np.isnan(firsts + seconds), axis=1)
            passed = (broken <= 1.5 * MOST_BROKEN * known) & (2 * broken < by_chance)
            for place in np.flatnonzero(passed):
                yield variables[left][place], variables[right][place]


def _head(variable: Variable) -> Floats:
    numbers, column = variable.numbers[variable.codes[:SCREEN_ROWS]], variable.feature.column
    return numbers // day_length(column) if column.kind.temporal else numbers


def _of_dates(first: Variable, second: Variable, learning: Learning) -> list[Order]:
    pair = first, second
    days = tuple(day_length(each.feature.column) for each in pair)
    are_days = [not np.any(each.numbers % day > 0) for each, day in zip(pair, days, strict=True)]
    days = days if any(are_days) else (1, 1)
    # A zoned time is read in UTC, where it may be another day.
    slack = int(any(are_days) and Kind.ZONED in {each.feature.column.kind for each in pair})
    starts, ends = first.row_numbers // days[0] - slack, second.row_numbers // days[1]
    gaps, overlap = _gaps(starts, ends)
    if overlap < DATE_OVERLAP:
        return []
    if np.sum(gaps < 0) <= max(1, FEW_DATES * len(gaps)):
        holds = stops_at_zero(gaps, DATE_CLIFF)
    else:
        holds = _are_slips(gaps, np.inf)
    features = first.feature, second.feature
    if not holds or is_segment(starts > ends, learning, *features):
        return []
    return [Order(features=features, score=DATE_SCORE, days=days, slack=slack)]


def _of_numbers(first: Variable, second: Variable, learning: Learning) -> list[Order]:
    lesser, greater = first.row_numbers, second.row_numbers
    telling = (lesser != 0) | (greater != 0)
    slack = NOISE * float(np.nanmedian(np.abs(greater[telling])))
    gaps, overlap = _gaps(lesser[telling], greater[telling])
    gaps[np.abs(gaps) <= slack] = 0
    if (
        overlap < NUMBER_OVERLAP
        or np.mean(gaps > 0) < 1 - COPY
        or not _have_one_scale(first, second)
    ):
        return []
    if _miss_narrowly(gaps):
        holds = False
    elif np.sum(gaps < 0) <= max(1, FEW_NUMBERS * len(gaps)):
        holds = stops_at_zero(gaps, NUMBER_CLIFF)
    else:
        holds = bool(np.mean(gaps == 0) < MOST_TIES) and _are_slips(gaps, ALIKE)
        holds &= not _are_the_biggest(lesser - slack > greater, np.minimum(lesser, greater))
    features = first.feature, second.feature
    if not holds or is_segment(lesser - slack > greater, learning, *features):
        return []
    return [Order(features=features, score=NUMBER_SCORE, slack=slack)]


def _gaps(firsts: Floats, seconds: Floats) -> tuple[Floats, float]:
    """Each row's difference, and how often the first of one row is above the second of another."""
    known = ~np.isnan(firsts + seconds)
    firsts, seconds = firsts[known], seconds[known]
    overlap = np.mean(firsts > np.roll(seconds, 1)) if len(firsts) >= LEAST_ROWS else 0
    return seconds - firsts, float(overlap)


def _are_slips(gaps: Floats, most_times: float) -> bool:
    """Whether many rows out of order are errors: they miss by as much as the others clear it.

    Exchanged values do. Real exceptions lie close to the line or, past midnight, very far.
    """
    below, above = -gaps[gaps < 0], gaps[gaps > 0]
    if len(below) > MOST_BROKEN * (len(below) + len(above)):
        return False
    times = np.quantile(below, [0.25, 0.75]) / np.quantile(above, [0.25, 0.75])
    are_alike = times.min() >= 1 / ALIKE and times.max() <= most_times
    return bool(are_alike) and stops_at_zero(gaps[gaps != 0], CROWD_CLIFF)


def _are_the_biggest(broken: Flags, sizes: Floats) -> bool:
    """Errors fall on rows of all sizes. Only the best players have more hits than games."""
    return bool(np.median(sizes[broken]) > np.nanquantile(sizes, BIGGEST))


def _miss_narrowly(gaps: Floats) -> bool:
    """Whether several rows are out of order, and most only just: the tail of a mere tendency."""
    below, above = -gaps[gaps < 0], gaps[gaps > 0]
    narrow = max(NARROW_STEPS * min(unit_of(gaps), 1), float(np.median(above)) / ALIKE)
    return len(below) > STRAY_ROWS and bool(np.median(below) <= narrow)


def _have_one_scale(first: Variable, second: Variable) -> bool:
    known = ~np.isnan(first.row_numbers + second.row_numbers)
    ranks = [each.ranks[each.codes[known]] for each in (first, second)]
    sizes = [np.abs(each.row_numbers[known]) for each in (first, second)]
    with np.errstate(all="ignore"):
        return bool(
            np.min(np.corrcoef(ranks)) >= RELATED
            and np.quantile(sizes[1], 0.75) <= SCALE * np.quantile(sizes[0], 0.75)
            and min(unit_of(sizes[0]), 1) == min(unit_of(sizes[1]), 1)
        )
