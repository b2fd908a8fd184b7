"""A number or a date lies near the others, and has their sign."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sqlobod.profiling import Feature, Variable
from sqlobod.profiling.gaps import (
    FEW_WRONG,
    LAST_STEPS,
    LEAST_RESCALED,
    STEP_WIDTHS,
    Cliff,
    End,
    Gaps,
    are_mistyped,
    are_rare,
    change_of_unit,
    power_of_ten,
    stops_at_zero,
)
from sqlobod.profiling.intervals import day_length, number_text
from sqlobod.profiling.rounding import unit_of
from sqlobod.profiling.variables import Floats
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.measurements import numbers_and_dates
from sqlobod.rules.seam import Condition
from sqlobod.rules.segments import MOST, is_segment

SCORE = 0.9
LEAST_ROWS = 30  # with a number other than zero
SIGN_CLIFF = Cliff(rows=50, ratio=20)
DAYS_BEFORE, DAYS_AFTER = 365, 5 * 365  # the narrowest gaps among dates: later ones are to come
CROWD_DAYS = 20 * 365  # many dates are wrong only if they lie so far from the rest
CODE_DIGITS = 5  # whole numbers of one length, and so long, may be codes, which come in blocks
ID_VALUES = 500  # whole numbers that are so many and evenly spread are likely to go on rising
RISING = 0.9  # the rank correlation with a date, of a number that moves with time
RISING_ROWS = 300
UNIQUE = 0.9
SHOWN_DIGITS = 7


@dataclass(frozen=True, kw_only=True)
class Range(Condition):
    kind, finding, template = "range", "out_of_range", "rules/range"

    least: float  # of the right numbers in the sample
    greatest: float
    low: float | None  # the limits, which lie in the gaps beyond those
    high: float | None
    allows_zero: bool  # though it is beyond a limit, since zero often means "none"
    # What mends the numbers beyond a limit, if they are in another unit.
    low_factor: float | None = None
    high_factor: float | None = None
    decimals: int = 0

    @classmethod
    @np.errstate(all="ignore")
    def propose(cls, learning: Learning) -> list["Range"]:
        numbers, dates = numbers_and_dates(learning)
        rules = (_fit(variable, dates, learning) for variable in numbers + dates)
        return [rule for rule in rules if rule and (rule.low, rule.high) != (None, None)]

    def claim(self) -> str:
        name, zero = self.target.name, "0, or " * self.allows_zero
        least, greatest = self._ends
        if self.high is None or self.low is None:
            side = f"below {least}" if self.high is None else f"above {greatest}"
            return f"{name} is {zero}never far {side}"
        return f"{name} is {zero}within or near {least} to {greatest}"

    def explain(self, finding: Finding) -> str:
        least, greatest = self._ends
        span = f"are {least}" if least == greatest else f"lie between {least} and {greatest}"
        return f"{finding.rows_have} {finding.value.named}, though nearly all {span}."

    @property
    def _ends(self) -> list[str]:
        column = self.target.column
        ends = (
            x if x % 1 == 0 else float(f"{x:.{SHOWN_DIGITS}g}") for x in (self.least, self.greatest)
        )
        return [column.written(number_text(column, end)) for end in ends]


def _fit(variable: Variable, dates: list[Variable], learning: Learning) -> Range | None:
    feature, is_number = variable.feature, ~np.isnan(variable.numbers)
    numbers = np.repeat(variable.numbers[is_number], variable.counts[is_number])
    if np.count_nonzero(numbers) < LEAST_ROWS:
        return None
    if feature.column.kind.temporal:
        return _between(feature, numbers, *_date_ends(numbers, feature, learning))
    if variable.distinct_numbers == 1:
        return None

    low, high = _number_ends(numbers, variable, learning)
    low, high = (
        _past_a_segment(low, -1, variable, learning),
        _past_a_segment(high, 1, variable, learning),
    )
    right = numbers[(low.last <= numbers) & (numbers <= high.last)]
    if np.all(right % 1 == 0):
        low, high = _for_whole_numbers(low, high, right)
        # Where a number moves with time, only a gap that has been seen is sure to stay one.
        if _moves_with_time(variable, dates):
            low, high = _seen_only(low, numbers, -1), _seen_only(high, numbers, 1)
        elif _is_like_ids(right):
            high = _seen_only(high, numbers, 1)
    return _with_units(_between(feature, numbers, low, high), right, numbers)


def _past_a_segment(end: End, sign: int, variable: Variable, learning: Learning) -> End:
    """Far numbers that another column accounts for, such as one long route, are no errors."""
    numbers = variable.row_numbers
    beyond = (sign * numbers > sign * end.limit) & (numbers != 0)
    if beyond.sum() < LEAST_ROWS or not is_segment(beyond, learning, variable.feature):
        return end
    last = sign * float(np.quantile(sign * numbers[beyond], MOST, method="nearest"))
    return End(last, last + (end.limit - end.last))


def _between(feature: Feature, numbers: Floats, low: End, high: End) -> Range:
    right = numbers[(low.limit <= numbers) & (numbers <= high.limit)]
    spans_zero = low.limit <= 0 <= high.limit
    return Range(
        features=(feature,),
        score=SCORE,
        least=float(right[0]),
        greatest=float(right[-1]),
        low=low.limit if math.isfinite(low.limit) else None,
        high=high.limit if math.isfinite(high.limit) else None,
        allows_zero=not (
            feature.column.kind.temporal or spans_zero or _is_zero_far(numbers, right)
        ),
    )


def _is_zero_far(numbers: Floats, right: Floats) -> bool:
    """Whether zero is rare, and further from the rest than they are from their middle."""
    sizes = np.abs(right)
    first = np.unique(sizes)[:LAST_STEPS]
    gap = max(2 * (np.median(sizes) - first[0]), STEP_WIDTHS * np.diff(first).max(initial=0))
    return bool(len(first) > 1 and first[0] > gap and np.mean(numbers == 0) <= FEW_WRONG)


def _date_ends(dates: Floats, feature: Feature, learning: Learning) -> tuple[End, End]:
    day = day_length(feature.column)

    def is_wrong(right: Floats, others: Floats) -> bool:
        return (
            are_rare(right, others) and np.abs(others - np.median(right)).min() > CROWD_DAYS * day
        )

    gaps = Gaps(is_wrong, 1 / learning.sample.share, least_spread=day)
    return (
        replace(gaps, least_gap=DAYS_BEFORE * day).lower_end(dates),
        replace(gaps, least_gap=DAYS_AFTER * day).upper_end(dates),
    )


def _number_ends(numbers: Floats, variable: Variable, learning: Learning) -> tuple[End, End]:
    """Zeros are left out of the tails: a column may be mostly zero, and any size elsewhere."""
    sizes = numbers[numbers != 0]
    sign = 1 if sizes[len(sizes) // 2] > 0 else -1
    numbers, sizes = sign * numbers[::sign], sign * sizes[::sign]

    def is_wrong(right: Floats, others: Floats) -> bool:
        are_scattered = len(np.unique(others)) >= LEAST_RESCALED or are_rare(right, others)
        if not ((are_scattered and power_of_ten(right, others)) or are_mistyped(right, others)):
            return False
        return not is_segment(
            np.isin(sign * variable.row_numbers, others), learning, variable.feature
        )

    gaps = Gaps(is_wrong, 1 / learning.sample.share)
    low, high = gaps.lower_end(sizes), gaps.upper_end(sizes)
    kept, small = numbers[numbers >= low.limit], gaps.small_end(sizes[sizes > 0])
    has_one_sign = np.sum(kept < 0) <= max(1, FEW_WRONG * len(numbers))
    if has_one_sign and (small.limit > 0 or stops_at_zero(kept, SIGN_CLIFF)):
        low = max(low, small, key=lambda end: end.limit)
    return (low, high) if sign > 0 else (End(-high.last, -high.limit), End(-low.last, -low.limit))


def _for_whole_numbers(low: End, high: End, right: Floats) -> tuple[End, End]:
    """Codes and ids have gaps of any width, so only another length or sign is wrong."""
    digits = len(str(int(right[0])))
    if right[0] > 0 and digits >= CODE_DIGITS and right[-1] < 10**digits:
        shortest, longest = 10.0 ** (digits - 1), 10.0**digits - 1
        return End(low.last, min(low.limit, shortest)), End(high.last, max(high.limit, longest))
    if _is_like_ids(right) and len(np.unique(right)) > UNIQUE * len(right):
        return End(low.last, min(low.limit, 0)), End(high.last, math.inf)
    return low, high


def _is_like_ids(numbers: Floats) -> bool:
    """Many values, which thin out no more towards the top than in the middle."""
    lower, upper, top = np.quantile(numbers, [0.25, 0.75, 1])
    return bool(top - upper < upper - lower) and len(np.unique(numbers)) >= ID_VALUES


def _moves_with_time(variable: Variable, dates: list[Variable]) -> bool:
    def ranks(each: Variable) -> Floats:
        return np.asarray(np.nan_to_num(each.ranks[each.codes[:RISING_ROWS]] - 0.5))

    own = ranks(variable)
    return any(
        own @ other > RISING * np.linalg.norm(own) * np.linalg.norm(other)
        for other in map(ranks, dates)
    )


def _seen_only(end: End, numbers: Floats, sign: int) -> End:
    """The limit moved out to just before the nearest wrong number, if there is one."""
    beyond = sign * numbers[(sign * numbers > sign * end.limit) & (numbers != 0)]
    return End(end.last, sign * (float(beyond.min(initial=math.inf)) - 0.5))


def _with_units(rule: Range, right: Floats, numbers: Floats) -> Range:
    sizes = numbers[numbers != 0]
    low, high = (
        change_of_unit(right, sizes[beyond])
        for beyond in (sizes < rule.least, sizes > rule.greatest)
    )
    if not (low or high) or not (unit := unit_of(right)):
        return rule
    return replace(
        rule, low_factor=low, high_factor=high, decimals=max(0, round(-math.log10(unit)))
    )
