"""Whether the rows that break a rule are simply another kind of row."""

import numpy as np

from sqlobod.profiling import Feature, Variable
from sqlobod.profiling.variables import Flags
from sqlobod.rules.learning import Learning

LEAST_ROWS = 5  # fewer are not a kind of their own
MOST = 0.8
NEIGHBOURS = 30  # on each side, so that a wide table costs no more for each column
LEAST_REASONED, REASON_ROWS = 10, 200  # fewer rows agree by chance, and more would tell no more
UNCOMMON = 0.25  # a value in more of the table's rows explains nothing


def is_segment(odd: Flags, learning: Learning, *own: Feature) -> bool:
    """Whether another column's values pick out the odd rows: a capital city, the unsent orders.

    Errors fall on rows of any kind. A date excuses nothing, since a bad day is no kind of row.
    """
    (rows,) = np.nonzero(odd)
    if len(rows) < LEAST_ROWS:
        return False
    for other in neighbours(learning, *own):
        theirs = other.codes[rows]
        if other.feature.column.kind.temporal and not other.is_missing[theirs].all():
            continue
        _, places, odd_counts = np.unique(theirs, return_inverse=True, return_counts=True)
        # A row that is alone with its value says nothing.
        fellows, odd_fellows = other.counts[theirs] - 1, odd_counts[places] - 1
        telling = fellows > 0
        if telling.mean() > 0.5 and np.mean((odd_fellows >= MOST * fellows)[telling]) >= MOST:
            return True
    return False


def neighbours(learning: Learning, *own: Feature) -> list[Variable]:
    """The other columns around the first of these."""
    features = learning.features + learning.named
    aliases = [feature.alias for feature in features]
    place = aliases.index(own[0].alias)
    near = features[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1]
    return [learning.sample[feature] for feature in near if feature not in own]


def reason_for(
    rows: Flags, learning: Learning, feature: Feature, most: float = MOST
) -> Variable | None:
    """Another column in which `most` of these few rows have one uncommon value, or a gap."""
    places = np.flatnonzero(rows)[:REASON_ROWS]
    for other in neighbours(learning, feature) if len(places) >= LEAST_REASONED else []:
        # A value that most of the rows have is their middle one.
        code = np.sort(other.codes[places])[len(places) // 2]
        has_it, usual_share = np.sum(other.codes[places] == code), other.counts[code] / len(rows)
        is_bad_day = other.feature.column.kind.temporal and not other.is_missing[code]
        if has_it >= most * len(places) and usual_share <= UNCOMMON and not is_bad_day:
            return other
    return None
