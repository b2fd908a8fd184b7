"""Finding the ratios that a category fixes, such as each country's rate of tax."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import product

import numpy as np

from sqlobod.profiling.variables import Floats
from sqlobod.rules.arithmetic.formula import (
    DOUBLE_NOISE,
    HEAD_ROWS,
    LEAST_HELD,
    NEIGHBOURS,
    SCREEN_HELD,
    SCREEN_ROWS,
    SHORT_NOISE,
    TRIED,
    Formula,
    Numbers,
    fitted,
)

CATEGORY_ROWS = 8  # distinct numbers that fix a category's ratio
MOST_DIGITS = 9  # of a ratio
RATE_DECIMALS = 4  # of one that a person set
GROWTH_NOISE = 0.05  # relative: what rounding does to the growth of small amounts
DOUBTED_PAIRS = 10  # of rows, counted as misses, so that a few lucky ones pass no screen
FITTED_ROWS = 10_000
AS_OFTEN = 0.99

Pair = tuple[int, int]


def ratios(table: Floats, numbers: Numbers, found: list[Formula]) -> Iterator[Formula]:
    """`table` has the first rows of the columns, and `found` the sums and products."""
    for pair, categories in _screened(table, numbers).items():
        within = [each for each in found if each.columns.issuperset(pair)]
        if any(each.factors for each in within):
            continue
        formula = _best_ratio(pair, categories, numbers)
        # A tax is a round share of its amount. Its share of the total only follows from that.
        if formula and (not within or _are_round(np.array(formula.factors))):
            yield formula


def _screened(table: Floats, numbers: Numbers) -> dict[Pair, list[int]]:
    """Where a category fixes a ratio, both columns grow alike between two of its rows."""
    logs = np.log(np.abs(table))
    passed: dict[Pair, dict[int, float]] = {}
    for category, all_codes in enumerate(numbers.categories):
        codes = all_codes[:HEAD_ROWS]
        order = np.argsort(codes, kind="stable")
        (fellows,) = np.nonzero(np.diff(codes[order]) == 0)
        fellows = fellows[:: max(1, len(fellows) // (2 * SCREEN_ROWS))]
        growth = logs[:, order[fellows + 1]] - logs[:, order[fellows]]
        growth[np.isinf(growth) | (growth == 0)] = np.nan
        for apart in range(1, min(NEIGHBOURS // 2, len(table))):
            differences = np.abs(growth[apart:] / growth[:-apart] - 1)
            alike, known = (differences < GROWTH_NOISE).sum(axis=1), np.isfinite(differences)
            shares = alike / (known.sum(axis=1) + DOUBTED_PAIRS)
            for first in np.flatnonzero(shares >= SCREEN_HELD).tolist():
                passed.setdefault((first, first + apart), {})[category] = shares[first]
    # Categories with fewer values come first. Keep the first that passed, and the best.
    return {
        pair: sorted({min(own), *nlargest(TRIED, own, key=own.__getitem__)})
        for pair, own in passed.items()
    }


def _best_ratio(pair: Pair, categories: list[int], numbers: Numbers) -> Formula | None:
    """Of the formulas that hold about as often, the most exact, with the fewest ratios."""
    head, formulas = numbers.head(FITTED_ROWS), []
    for category, (term, result) in product(categories, (pair, pair[::-1])):
        codes = head.categories[category]
        factors = tuple(
            _factor(head.columns[result][rows], head.columns[term][rows], head.units[result])
            for rows in (codes == code for code in range(numbers.categories[category].max() + 1))
        )
        # Columns that are merely equal, or zero, are no arithmetic.
        known = {factor for factor in factors if not np.isnan(factor)}
        candidate = Formula(result, (term,), factors=factors, category=category)
        if known not in (set(), {0}, {1}) and (formula := fitted(candidate, head)):
            formulas.append(formula)
    most = max((each.held for each in formulas), default=0)
    best = (each for each in formulas if each.held >= AS_OFTEN * most)
    return min(best, key=lambda each: each.slack.fixed > numbers.units[each.result], default=None)


def _factor(results: Floats, terms: Floats, unit: float) -> float:
    """The shortest decimal that gives the most results, or NaN if none gives enough."""
    known = np.isfinite(results / terms)
    results, terms = results[known], terms[known]
    if len(np.unique(terms)) < CATEGORY_ROWS:
        return np.nan
    # Rounding disturbs the ratio of large numbers least.
    ratio = np.median((results / terms)[np.abs(terms) >= np.quantile(np.abs(terms), 0.75)])
    decimals = np.array([float(f"{ratio:.{digits}g}") for digits in range(1, MOST_DIGITS + 1)])
    allowed = unit / 2 + SHORT_NOISE * np.abs(results)
    hits = np.sum(np.abs(results - decimals[:, None] * terms) <= allowed, axis=1)
    return float(decimals[hits.argmax()]) if hits.max() >= LEAST_HELD * len(results) else np.nan


def _are_round(factors: Floats) -> bool:
    return np.allclose(
        factors, factors.round(RATE_DECIMALS), rtol=DOUBLE_NOISE, atol=0, equal_nan=True
    )
