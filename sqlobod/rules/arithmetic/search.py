"""Finding the sums, products and ratios that nearly all rows obey.

Each search screens neighbouring columns on a few rows, and only what passes meets the whole sample.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sqlobod.profiling.variables import Flags, Floats
from sqlobod.rules.arithmetic.formula import (
    FEW_BROKEN,
    HEAD_ROWS,
    LEAST_ROWS,
    NEIGHBOURS,
    SCREEN_HELD,
    SCREEN_ROWS,
    SHORT_NOISE,
    TRIED,
    Formula,
    Numbers,
    fitted,
    is_rescaled,
    is_rule,
)
from sqlobod.rules.arithmetic.ratios import ratios

REGRESSION_ROWS = 250
REWEIGHTINGS = 12
WEIGHT_NOISE = 0.2
DISTRUST = 1.5  # the power of its miss by which a row loses weight


def find_formulas(numbers: Numbers) -> list[Formula]:
    head = numbers.head(HEAD_ROWS)
    table = np.array(head.columns)
    found: list[Formula] = []

    def keep(candidates: Iterable[Formula]) -> None:
        for candidate in candidates:
            if any(each.columns == candidate.columns for each in found):
                continue
            formula = _confirmed(candidate, head, numbers)
            if formula and all(each.columns != formula.columns for each in found):
                found.append(formula)

    with np.errstate(all="ignore"):
        keep(_sums(table, numbers.units))
        keep(_long_sums(table, range(len(table)), found))
        keep(_long_sums(table, range(len(table))[::-1], found))
        keep(_products(table))
        keep(ratios(table, numbers, found))
    return [formula for formula in found if not _is_outdone(formula, found)]


def _is_outdone(formula: Formula, found: list[Formula]) -> bool:
    """Many rows break it, and hardly any break another formula for the same result."""
    return formula.broken > FEW_BROKEN * formula.held and any(
        each.result == formula.result and each.broken <= FEW_BROKEN * each.held / 10
        for each in found
    )


def _confirmed(candidate: Formula, head: Numbers, numbers: Numbers) -> Formula | None:
    formula = fitted(candidate, head) and fitted(candidate, numbers)
    while formula and formula.signs and (longer := _with_missing_term(formula, numbers)):
        formula = longer
    return formula if formula and is_rule(formula, numbers) else None


def _with_missing_term(formula: Formula, numbers: Numbers) -> Formula | None:
    """A term that is mostly zero, such as a discount, shows only in the rows that break a sum."""
    rows = np.flatnonzero(numbers.breaks(formula))[:HEAD_ROWS]
    off = (numbers.columns[formula.result] - numbers.computed(formula))[rows]
    allowed = numbers.allowed(formula, formula.slack)[rows]
    matches = [
        (np.sum(np.abs(off - sign * numbers.columns[term][rows]) <= allowed), term, sign)
        for term in _near(formula.result, len(numbers.columns)).tolist()
        for sign in (1, -1)
        if term not in formula.terms
    ]
    count, term, sign = max(matches, default=(0, 0, 0))
    if count < max(2, len(rows) / 10):
        return None
    longer = replace(formula, terms=(*formula.terms, term), signs=(*formula.signs, sign))
    better = fitted(longer, numbers)
    return better if better and better.broken < formula.broken else None


def _near(place: int, count: int) -> NDArray[np.intp]:
    """A result more often follows its terms than leads them."""
    start = max(0, min(place - NEIGHBOURS * 3 // 4, count - NEIGHBOURS))
    places = np.arange(start, min(count, start + NEIGHBOURS))
    return np.delete(places, place - start)


def _screens(table: Floats) -> Iterator[tuple[int, Floats, NDArray[np.intp], Floats]]:
    """For each result: its place, a few of its numbers, and the same of its neighbours."""
    for place, column in enumerate(table):
        rows = np.flatnonzero(np.isfinite(column) & (column != 0))[:SCREEN_ROWS]
        near = _near(place, len(table))
        yield place, column[rows], near, table[np.ix_(near, rows)]


def _best_pairs(hits: Flags, telling: Flags) -> Iterator[tuple[int, int]]:
    """Both have a place for each pair of columns and each row."""
    shares = np.triu((hits & telling).sum(axis=2) / (telling.sum(axis=2) + 2), 1)
    firsts, seconds = np.nonzero(shares >= SCREEN_HELD)
    for best in np.argsort(-shares[firsts, seconds], kind="stable")[:TRIED]:
        yield firsts[best], seconds[best]


def _sums(table: Floats, units: Iterable[float]) -> Iterator[Formula]:
    halves = np.array(units) / 2
    for result, numbers, near, terms in _screens(table):
        each = halves[near, None] + SHORT_NOISE * np.abs(terms) + halves[result] / 2
        allowed = each[:, None] + each
        counts = np.abs(terms) > each
        hits = np.abs(terms[:, None] + terms - numbers) <= allowed
        for first, second in _best_pairs(hits, counts[:, None] & counts):
            yield Formula(result, (int(near[first]), int(near[second])), signs=(1, 1))


def _products(table: Floats) -> Iterator[Formula]:
    """The factor is a power of ten, as with a percentage or a rate per 100,000."""
    for result, numbers, near, terms in _screens(np.log10(np.abs(table))):
        powers = numbers - terms[:, None] - terms
        hits = is_rescaled(powers)
        counts = terms % 1 > 0
        for first, second in _best_pairs(hits, counts[:, None] & counts):
            power = np.round(np.median(powers[first, second][hits[first, second]]))
            yield Formula(result, (int(near[first]), int(near[second])), factors=(10.0**power,))


def _long_sums(table: Floats, order: range, found: list[Formula]) -> Iterator[Formula]:
    """Regress each column on those before it, and look for weights of 1 and -1.

    The last column of each sum in `found` is left out, since it would make the weights ambiguous.
    """
    free: list[int] = []
    for place in order:
        if len(before := free[-NEIGHBOURS * 3 // 4 :]) >= 3 and not _ends_a_sum(
            place, order, found
        ):
            rows = np.flatnonzero(np.isfinite(table[place]))[:REGRESSION_ROWS]
            weights = _robust_weights(np.nan_to_num(table[[*before, place]][:, rows]))
            signs = {
                term: int(np.sign(weight))
                for term, weight in zip(before, weights, strict=True)
                if abs(abs(weight) - 1) < WEIGHT_NOISE
            }
            if len(signs) >= 3:
                yield _as_sum(place, signs)
        if not _ends_a_sum(place, order, found):
            free.append(place)


def _ends_a_sum(place: int, order: range, found: list[Formula]) -> bool:
    return any(each.signs and max(each.columns, key=order.index) == place for each in found)


def _as_sum(last: int, signs: dict[int, int]) -> Formula:
    """A total may stand before its parts: then the last part is the total less the others."""
    added = [term for term, sign in signs.items() if sign > 0]
    if len(added) != 1:
        return Formula(last, tuple(signs), tuple(signs.values()))
    parts = (*(term for term in signs if term not in added), last)
    return Formula(added[0], parts, (1,) * len(parts))


def _robust_weights(columns: Floats) -> Floats:
    """Least squares for the last column, reweighted until only the rows that fit best count."""
    if columns.shape[1] < LEAST_ROWS:
        return np.zeros(len(columns) - 1)
    sizes = np.quantile(np.abs(columns), 0.75, axis=1)
    sizes = np.where(sizes > 0, sizes, np.abs(columns).max(axis=1) + SHORT_NOISE)
    scaled = columns / sizes[:, None]
    # Rows of one length, so that a huge wrong number has no more pull than any other.
    scaled /= np.linalg.norm(scaled, axis=0) + SHORT_NOISE
    terms, result = scaled[:-1], scaled[-1]
    trust, ridge = np.ones(len(result)), SHORT_NOISE**2 * np.eye(len(terms))
    for _ in range(REWEIGHTINGS):
        weights = np.linalg.solve(terms * trust @ terms.T + ridge, terms * trust @ result)
        misses = np.abs(result - weights @ terms)
        usual = np.partition(misses, len(misses) // 3)[len(misses) // 3] + SHORT_NOISE
        trust = (usual / np.maximum(misses, usual)) ** DISTRUST
    return np.asarray(weights * sizes[-1] / sizes[:-1])
