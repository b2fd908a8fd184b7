"""A column is always filled."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from sqlobod.profiling import Variable
from sqlobod.profiling.variables import Flags, Integers
from sqlobod.rules.finding import Finding, percent
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Condition
from sqlobod.rules.segments import is_segment, neighbours, reason_for

# A gap is plain to see, and often known, so these rank below a wrong value.
LONE_SCORE, SCORE = 0.7, 0.6
LEAST_ROWS = 100
LONE = 0.001
FEW = 0.01
MOST_LOST = 0.25  # a fifth, with room for chance
LEAST_LOST = 80  # rows, in which a reason for being empty would show
CATEGORY_ROWS = 15  # for each value, on average
CLASSES = 12  # that a column is reduced to, to be compared with another
TEST_ROWS = 20_000
CHANCE = 0.001
RELATED = 0.2  # Cramér's V


@dataclass(frozen=True, kw_only=True)
class Required(Condition):
    kind, finding, template = "required", "missing", "rules/required"
    quotes_values = False

    @classmethod
    def propose(cls, learning: Learning) -> list["Required"]:
        if learning.sample.size < LEAST_ROWS:
            return []
        scores = {each: _score(learning.sample[each], learning) for each in learning.features}
        return [cls(features=(each,), score=score) for each, score in scores.items() if score]

    def claim(self) -> str:
        return f"{self.target.name} is filled"

    def explain(self, finding: Finding) -> str:
        usual = f"{percent(self.obeyed, self.rows)}{' of the fitted rows' * finding.new_data}"
        return f"{finding.rows_have} no {self.target.name}, though {usual} have one."


def _score(variable: Variable, learning: Learning) -> float | None:
    missing = variable.is_missing[variable.codes]
    share = missing.mean()
    if share > FEW:
        return SCORE if share <= MOST_LOST and _are_lost(missing, variable, learning) else None
    if is_segment(missing, learning, variable.feature) or reason_for(
        missing, learning, variable.feature
    ):
        return None
    return LONE_SCORE if share <= LONE else SCORE


def _are_lost(missing: Flags, variable: Variable, learning: Learning) -> bool:
    """Whether a category's many gaps are losses, and not the choice that an optional column leaves.

    An optional column is empty for a reason, which shows in other columns, or it has nothing to do
    with them at all. Here the values go with another column, and yet the gaps go with none.
    """
    missing = missing[:TEST_ROWS]
    is_measurement = variable.distinct_numbers > CLASSES
    is_category = len(variable.counts) * CATEGORY_ROWS <= len(variable.codes)
    if missing.sum() < LEAST_LOST or is_measurement or not is_category:
        return False
    others = neighbours(learning, variable.feature)
    own, strongest = _classes(variable)[~missing], 0.0
    for other in map(_classes, others):
        if _association(missing.astype(int), other)[1] < CHANCE / len(others):
            return False
        strongest = max(strongest, _association(own, other[~missing])[0])
    return strongest >= RELATED


def _classes(variable: Variable) -> Integers:
    """A class for each row: its number's quantile, or one of the commonest texts, or the rest."""
    by_count = np.argsort(np.argsort(-variable.counts, kind="stable"))
    texts = CLASSES + np.minimum(by_count, 2 * CLASSES)
    classes = np.where(np.isnan(variable.ranks), texts, variable.ranks * CLASSES).astype(int)
    return np.where(variable.is_missing, 3 * CLASSES + 1, classes)[variable.codes[:TEST_ROWS]]


def _association(first: Integers, second: Integers) -> tuple[float, float]:
    """Cramér's V, less what chance gives, and the p-value."""
    width = second.max() + 1
    table = np.bincount(first * width + second, minlength=(first.max() + 1) * width).reshape(
        -1, width
    )
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0, 1
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    chi_squared, freedom = (
        np.sum((table - expected) ** 2 / expected),
        np.prod(np.array(table.shape) - 1),
    )
    excess = max(chi_squared - freedom, 0) / len(first) / (min(table.shape) - 1)
    return float(np.sqrt(excess)), float(chdtrc(freedom, chi_squared))
