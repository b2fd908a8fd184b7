"""The scale on which to measure how far a number lies from the others of its context."""

import numpy as np

from sqlobod.profiling import Grid, Variable
from sqlobod.profiling.variables import Floats, Integers, scaled

STEPS_IN_A_GAP = 2  # the usual gap between two numbers of one context is at least so many steps
WIDTH_OF_A_GAP = 1.4  # under a normal spread, the middle half is this many such gaps wide
LEAST_PADDING = 2.0  # steps. The next number up or down is never far
SMALL = 0.05  # the quantile of the numbers' sizes below which a logarithm would only magnify noise
COARSE = 4  # and so it would within this many of their smallest steps of zero


def grid_for(contexts: Integers, target: Variable) -> tuple[Grid, float]:
    """The grid, and the usual width of a context in its steps. `contexts` has a code for each row.

    It is over the numbers or their logarithms, whichever makes the contexts more alike in spread.
    """
    numbers = target.row_numbers
    (known,) = np.nonzero(~np.isnan(numbers))
    order = known[np.argsort(contexts[known], kind="stable")]
    paired = contexts[order[1:]] == contexts[order[:-1]]
    ones, others = numbers[order[1:]][paired], numbers[order[:-1]][paired]
    distinct = target.numbers[~np.isnan(target.numbers)]
    finest = float(np.diff(distinct).min()) if len(distinct) > 1 else 1.0

    units: list[float | None] = [None]
    if not target.feature.column.kind.temporal and (sizes := np.abs(ones[ones != 0])).size:
        units.append(_power_of_two(max(np.quantile(sizes, SMALL) / COARSE, COARSE * finest)))
    gaps = {unit: np.abs(scaled(ones, unit) - scaled(others, unit)) for unit in units}
    unit = min(units, key=lambda unit: _unevenness(gaps[unit]))

    usual = float(np.median(gaps[unit])) if len(ones) else 0.0
    resolution = np.diff(scaled(distinct, unit)) if len(distinct) > 1 else np.ones(1)
    step = _power_of_two(max(usual / STEPS_IN_A_GAP, float(np.median(resolution))))
    return Grid(step, unit), max(LEAST_PADDING, round(WIDTH_OF_A_GAP * usual / step, 1))


def _unevenness(gaps: Floats) -> float:
    """How many times wider the wide gaps are than the narrow ones."""
    if not (gaps := gaps[gaps > 0]).size:
        return 0.0
    narrow, wide = np.quantile(gaps, [0.2, 0.8])
    return round(float(wide / narrow), 6)


def _power_of_two(number: float) -> float:
    """Dividing by one is exact, and rules with like spreads then share their counts."""
    return float(2 ** np.floor(np.log2(number)))
