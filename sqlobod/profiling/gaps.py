"""Where a column's numbers end: at a wide gap, or at zero. A long tail is no gap."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlobod.profiling.rounding import unit_of
from sqlobod.profiling.variables import Floats

MOST_WRONG = 0.25  # of a column: a fifth, with room for chance
FEW_WRONG = 0.005  # more than this is a crowd, which may be a population of its own
REACH = 3.0  # a wrong number is so many times as far from the middle as the last right one
WALL_REACH = 1.6  # is enough where the rows stop at once, as ages and percentages do
WALL_GROWTH = 1.2  # the most that such a tail could grow by
SHRINK = 20.0  # or so many times smaller than it
TAIL_LENGTHS = 9.0  # a tail leaves a gap of so many of its own lengths once in 8,000 columns
TAIL_ROWS = 30  # that measure a tail's length
LAST_STEPS = 10  # between distinct numbers. They measure a tail whose rows come in clusters
FAR_SIDE = 0.05  # of the numbers, at the other end, which may be wrong themselves
STEP_WIDTHS = 10.0  # a gap is so many times the widest of those steps
AWAY_FROM_ZERO = 0.2  # of the middle number. A column with smaller ones may go on to zero
RARER = 3  # a crowd's numbers each repeat so many times less often than the right ones
ALIKE = 1.5  # times: the most that the middles differ, of two samples of one column
LEAST_RESCALED = 10  # distinct numbers that show a change of unit

# Whether a crowd is wrong, given the numbers before a gap and those beyond it.
CrowdTest = Callable[[Floats, Floats], bool]


class Cliff(NamedTuple):
    """A tail that merely crosses zero has few rows just above it, and about as many just below."""

    rows: int  # a cliff has so many just above
    ratio: int  # and so many more for each one just below


class End(NamedTuple):
    last: float  # the last right number
    limit: float  # all beyond this are wrong


@dataclass(frozen=True)
class Gaps:
    """Finds the ends of ascending numbers."""

    is_wrong: CrowdTest
    unsampled: float = 1  # the table has so many times as many numbers, whose tail goes further
    least_spread: float = 0
    least_gap: float = 0

    def upper_end(self, numbers: Floats) -> End:
        return self._end(numbers, 1)

    def lower_end(self, numbers: Floats) -> End:
        return self._end(-numbers[::-1], -1)

    def small_end(self, positives: Floats) -> End:
        """The lower end on a logarithmic scale, for numbers that keep well away from zero."""
        middle = positives[len(positives) // 2]
        (cuts,) = np.nonzero(positives[1:] > SHRINK * positives[:-1])
        for cut in [*cuts[::-1] + 1, 0]:
            right, others = positives[cut:], positives[:cut]
            if not middle * AWAY_FROM_ZERO <= right[0] <= middle:
                continue
            limit = right[0] / max(SHRINK, self._growth(1 / right[::-1]))
            if not cut or (others[-1] < limit and self._are_wrong(right, others)):
                return End(float(right[0]), float(limit))
        return End(float(positives[0]), 0)

    def _end(self, numbers: Floats, sign: int) -> End:
        middle = numbers[len(numbers) // 2]
        # Where one number fills the middle, the spread is looked for further out.
        spreads = (middle - numbers[int(len(numbers) * share)] for share in (MOST_WRONG, FAR_SIDE))
        spread = max(self.least_spread, next(filter(None, spreads), 0))
        distances = np.maximum(numbers[numbers > middle] - middle, spread)
        distances = np.insert(distances, 0, spread) if spread else distances
        if not len(distances):
            return End(sign * float(middle), sign * math.inf)
        (cuts,) = np.nonzero(distances[1:] > WALL_REACH * distances[:-1])
        for cut in [*cuts + 1, len(distances)]:
            right, others = np.split(numbers, [len(numbers) - len(distances) + cut])
            last = np.unique(right[int(len(right) * FAR_SIDE) :])[-LAST_STEPS:]
            step = np.diff(last).max(initial=0)
            gap = max(self.least_gap, STEP_WIDTHS * step)
            limit = max(middle + self._fence(distances[:cut]), right[-1] + gap)
            if len(others) and others[0] > limit and self._are_wrong(sign * right, sign * others):
                break
        return End(sign * float(right[-1]), sign * float(limit))

    def _are_wrong(self, right: Floats, others: Floats) -> bool:
        rows = len(right) + len(others)
        if len(others) <= max(1, FEW_WRONG * rows):
            return True
        return len(others) <= MOST_WRONG * rows and self.is_wrong(right, others)

    def _fence(self, distances: Floats) -> float:
        """How far from the middle a number must lie, to be beyond this tail."""
        growth = self._growth(distances)
        return float(distances[-1] * (WALL_REACH if growth <= WALL_GROWTH else max(REACH, growth)))

    def _growth(self, sizes: Floats) -> float:
        """How many times the largest size the next could be, if the tail is Pareto's."""
        tail = np.log(sizes[-min(TAIL_ROWS, max(len(sizes) // 2, 2)) :])
        length = np.mean(tail - tail[0])  # Hill's estimate
        return float(np.exp(length * (TAIL_LENGTHS + math.log(self.unsampled))))


def stops_at_zero(numbers: Floats, cliff: Cliff) -> bool:
    """Whether the numbers end at zero as at a cliff, so that those below it are no mere tail."""
    below, above = -numbers[numbers < 0], numbers[numbers >= 0]
    if len(above) <= len(below):
        return False
    # The stretch in which the nearest quarter of those below lie, and one as wide above.
    depth = np.quantile(below, 0.25, method="lower") if len(below) else np.median(above) / 2
    rows_above = np.sum(above <= 2 * above.min() + depth)
    return bool(rows_above >= cliff.rows + cliff.ratio * np.sum(below <= depth))


def are_rare(right: Floats, others: Floats) -> bool:
    """Slips scatter over many numbers. A block of codes repeats as much as any other block."""
    return _repeats(others) <= max(2, _repeats(right) / RARER)


def are_mistyped(right: Floats, others: Floats) -> bool:
    """Among close numbers that repeat, such as years, wrong digits throw single rows very far."""
    middle, width = np.median(right), np.ptp(np.quantile(right, [0.1, 0.9]))
    are_far = np.median(np.abs(others - middle)) > SHRINK * width > 0
    return bool(are_far and width < abs(middle) / 2 and _repeats(others) * RARER <= _repeats(right))


def power_of_ten(right: Floats, others: Floats) -> float | None:
    """The power of ten, or the change of sign, that brings most others among the right numbers."""
    low, middle, high = np.quantile(right, [0.1, 0.5, 0.9])
    ratio = middle / (np.quantile(others, 0.5, method="lower") or math.inf)
    if not 0 < abs(ratio) < math.inf:
        return None
    factor = 10.0 ** round(math.log10(ratio)) if ratio > 0 else -1.0
    # Right numbers that span more than the factor would take in anything.
    if low * high <= 0 or abs(math.log10(high / low)) >= (abs(math.log10(abs(factor))) or 1):
        return None
    landed = np.mean((low <= others * factor) & (others * factor <= high))
    return factor if landed > 0.5 and 1 / ALIKE < ratio / factor < ALIKE else None


def change_of_unit(right: Floats, others: Floats) -> float | None:
    """The factor that mends the others. A dropped or doubled digit would leave other decimals."""
    if len(np.unique(others)) < LEAST_RESCALED or not (factor := power_of_ten(right, others)):
        return None
    return factor if unit_of(others * factor) == unit_of(right) else None


def _repeats(numbers: Floats) -> float:
    """How often the typical row's number occurs."""
    _, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return float(np.median(counts[places]))
