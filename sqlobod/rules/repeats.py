"""Telling values and rows that should not repeat from those that repeat by chance."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sqlobod.profiling import Variable
from sqlobod.profiling.variables import Floats, Integers

LEAST_ROWS = 30
LEAST_SINGLE = 0.7  # of a key's rows, when a fifth have been given another's value
AVOIDED = 6  # times fewer pairs than chance would give
SURPRISE = 10  # times more than it would give
FEW_PAIRS = 0.01  # of the rows
MOST_PAIRS = 0.1
TESTED_TEXTS = 500
DENSITY_STEPS = 10  # between neighbouring numbers, over which their density is measured
MOST_COPIES = 0.25
LEAST_COLUMNS = 4  # fewer may be a trial that was repeated on purpose
_CODE = re.compile(r"\S*[\d@]\S*")  # one word, with a digit or an at sign


def is_key(variable: Variable, sampled: float) -> bool:
    """Whether nearly all its values are ids of one row. `sampled` is the sample's share."""
    counts = variable.counts[~variable.is_missing]
    rows = int(counts.sum())
    single, pairs, triples = (int(np.sum(counts == n)) for n in (1, 2, 3))
    if rows < LEAST_ROWS or single < LEAST_SINGLE * rows:
        return False
    if (by_chance := _pairs_by_chance(variable, rows)) is None:
        return False
    repeated = int(np.sum(counts > 1))
    is_avoided = by_chance >= AVOIDED * max(pairs, 1)
    is_accident = not variable.feature.ordered and by_chance * SURPRISE <= repeated
    # A sample holds both rows of a pair less often than it holds one.
    share = pairs / sampled / rows
    # Values that really have several rows have three at times, if they often have two.
    are_slips = share <= MOST_PAIRS and triples <= 1 + 2 * pairs**2 / rows
    if is_avoided:
        return share <= FEW_PAIRS or pairs == 1 or are_slips
    return is_accident and (share <= FEW_PAIRS or pairs == 1)


def are_copies(variables: Sequence[Variable]) -> bool:
    """Whether some whole rows are equal, and far more of them than chance would make so."""
    mixers = np.random.default_rng(0).integers(2**62, size=len(variables)) * 2 + 1
    mixed = (each.codes * mixer for each, mixer in zip(variables, mixers, strict=True))
    rows = sum(mixed, np.zeros(1, np.int64))
    if len(variables) < LEAST_COLUMNS or not 0 < (copies := _repeats(rows)) <= MOST_COPIES * len(
        rows
    ):
        return False
    # A name or a time that repeats mostly in the equal rows would tell any others apart.
    if any(_is_label(each) and _repeats(each.codes) <= 2 * copies for each in variables):
        return True

    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    copied, sizes = firsts[counts > 1], counts[counts > 1]
    by_chance = 0.0
    for variable, mixer in sorted(
        zip(variables, mixers, strict=True), key=lambda x: -len(x[0].counts)
    ):
        others = rows - variable.codes * mixer
        # Rows that are equal by chance have many fellows that differ from them in one column.
        if near_copies := _repeats(others) - copies:
            same = np.mean(variable.counts[variable.codes[copied]] - sizes) / len(rows)
            by_chance = max(by_chance, float(near_copies * same / (1 - same)))
        else:
            rows = others  # the column follows from the rest, and would hide their fellows
    return len(copied) >= SURPRISE * by_chance


def _repeats(codes: Integers) -> int:
    return int(np.count_nonzero(np.diff(np.sort(codes)) == 0))


def _is_label(variable: Variable) -> bool:
    return variable.feature.column.kind.temporal or not variable.feature.ordered


def _pairs_by_chance(variable: Variable, rows: int) -> float | None:
    """How many values would repeat if they were drawn at random. None unless they are like ids."""
    if variable.feature.column.kind.temporal:
        return None
    if variable.distinct_numbers:
        numbers = variable.numbers[: variable.distinct_numbers]
        # A column that is zero in many rows has a default, and is no key.
        has_default = np.any(variable.counts[: len(numbers)][numbers <= 0] > 2)
        is_id = len(numbers) >= LEAST_ROWS and not has_default and np.all(numbers % 1 == 0)
        return _among_numbers(numbers) if is_id else None
    texts = [text for text in variable.words[:TESTED_TEXTS].to_pylist() if text]
    if np.mean([bool(_CODE.fullmatch(text)) for text in texts]) < LEAST_SINGLE:
        return None
    return _among_texts(texts) * rows**2 / 2


def _among_numbers(numbers: Floats) -> float:
    densities = DENSITY_STEPS / (numbers[DENSITY_STEPS:] - numbers[:-DENSITY_STEPS])
    return float(densities.sum() / 2)


def _among_texts(texts: list[str]) -> float:
    """The chance that two texts of the usual length agree in every place."""
    ((length, count),) = Counter(map(len, texts)).most_common(1)
    places = zip(*(text for text in texts if len(text) == length), strict=True)
    agreements = [sum((n / count) ** 2 for n in Counter(place).values()) for place in places]
    return float(np.prod(agreements)) * (count / len(texts)) ** 2
