"""What tells which of a formula's columns is the wrong one."""

from typing import NamedTuple, Self

import numpy as np

from sqlobod.profiling.variables import Flags, Floats, scaled
from sqlobod.rules.arithmetic.formula import FAR, Formula, Numbers, is_rescaled

INDEPENDENT = 0.2  # a correlation
LEAST_BROKEN = 15  # rows, to show a correlation
CORRELATION_ROWS = 300
DEVIATIONS = 3  # of a correlation that is there by chance


class Operand(NamedTuple):
    """What a column holds in the rows that obey, to tell whether another value could mend a row."""

    alias: str
    per_unit: float | None  # how many of its last decimal make one; None if it is not rounded
    least: float
    greatest: float
    # Its mean and deviation on a scale that is logarithmic beyond `small`.
    small: float
    mean: float
    deviation: float

    @classmethod
    def of(cls, alias: str, numbers: Floats, unit: float) -> Self:
        numbers = numbers[~np.isnan(numbers)]
        sizes = np.abs(numbers[numbers != 0])
        small = float(np.quantile(sizes, 0.1)) / 2 if len(sizes) else 1.0
        logs = scaled(numbers, small)
        per_unit = float(round(1 / unit)) if unit else None
        ends = float(numbers.min()), float(numbers.max())
        return cls(alias, per_unit, *ends, small, float(logs.mean()), float(logs.std()) or 1.0)


def culprit(formula: Formula, numbers: Numbers) -> tuple[int, bool | None]:
    """The column to blame where a row does not tell, and whether the broken rows bear that out."""
    computed, spoilt = _computed_column(formula, numbers), _spoilt_columns(formula, numbers)
    if spoilt is None:
        return computed, None
    return (spoilt[0], True) if len(spoilt) == 1 else (computed, computed in spoilt)


def _computed_column(formula: Formula, numbers: Numbers) -> int:
    """Tables tend to have a computed column after the others, or a total before its parts."""
    first, *_, last = sorted(formula.columns)
    if len(formula.terms) == 1:
        return formula.result
    if formula.result != first or not formula.signs:
        return last
    # A difference, as in gross, discount, net, shows by unrelated terms.
    pair = np.array([numbers.columns[place] for place in (first, min(formula.terms))])
    pair = pair[:, ~np.isnan(pair).any(axis=0) & ~numbers.breaks(formula)]
    is_difference = len(formula.terms) == 2 and abs(np.corrcoef(pair)[0, 1]) < INDEPENDENT
    return last if is_difference else first


def _spoilt_columns(formula: Formula, numbers: Numbers) -> list[int] | None:
    """The columns that alone could have spoilt the rows that are far off. None if few are.

    A column that was overwritten no longer goes with any of the others there.
    """
    powers = np.log10(np.abs(numbers.columns[formula.result] / numbers.computed(formula)))
    broken = numbers.breaks(formula)
    odd = broken & ~is_rescaled(powers)
    if odd.sum() < LEAST_BROKEN or np.median(np.abs(powers[odd])) < np.log10(FAR**2):
        return None
    places = sorted(formula.columns)

    def are_related(rows: Flags) -> Flags:
        values = (numbers.columns[place][rows][:CORRELATION_ROWS] for place in places)
        ranks = [np.unique(each, return_inverse=True)[1] for each in values]
        others = np.abs(np.corrcoef(ranks)) - np.eye(len(places))
        return np.asarray(
            others.max(axis=1) > DEVIATIONS / np.sqrt(min(odd.sum(), CORRELATION_ROWS))
        )

    parted = are_related(~broken & ~np.isnan(powers)) & ~are_related(odd)
    return [place for place, has in zip(places, parted, strict=True) if has]
