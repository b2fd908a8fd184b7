"""Finding the ratios that a category fixes, such as each country's rate of tax."""

from collections.abc import Iterator

import numpy as np

from sqlobod.profiling.variables import Floats
from sqlobod.rules.arithmetic.formula import (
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


def ratios(table: Floats, numbers: Numbers, found: list[Formula]) -> Iterator[Formula]:
    """Where a category fixes a ratio, both columns grow alike between two of its rows."""
    logs = np.log(np.abs(table))
    best: dict[tuple[int, int], list[tuple[float, int]]] = {}
    for category, all_codes in enumerate(numbers.categories):
        codes = all_codes[:HEAD_ROWS]
        order = np.argsort(codes, kind="stable")
        (fellows,) = np.nonzero(np.diff(codes[order]) == 0)
        fellows = fellows[:: max(1, len(fellows) // (2 * SCREEN_ROWS))]
        growth = logs[:, order[fellows + 1]] - logs[:, order[fellows]]
        growth[np.isinf(growth) | (growth == 0)] = np.nan
        for apart in range(1, min(NEIGHBOURS // 2, len(table))):
            differences = np.abs(growth[apart:] / growth[:-apart] - 1)
            shares = (differences < 0.05).sum(axis=1) / (np.isfinite(differences).sum(axis=1) + 10)
            for first in np.flatnonzero(shares >= SCREEN_HELD).tolist():
                best.setdefault((first, first + apart), []).append((-shares[first], category))
    for pair, passed in best.items():
        within = [each for each in found if each.columns.issuperset(pair)]
        if any(each.factors for each in within):
            continue
        categories = sorted({passed[0][1], *(category for _, category in sorted(passed)[:TRIED])})
        for formula in _best_ratio(pair, categories, numbers):
            # A tax is a round share of its amount. Its share of the total only follows from that.
            if not within or not any(abs(round(x, RATE_DECIMALS) - x) > 0 for x in formula.factors):
                yield formula


def _best_ratio(pair: tuple[int, int], categories: list[int], numbers: Numbers) -> list[Formula]:
    """Of the formulas that hold about as often, the first: the one with the fewest ratios."""
    head = numbers.head(10 * HEAD_ROWS)
    tried = [
        fitted(Formula(result, (term,), factors=factors, category=category), head)
        for category in categories
        for term, result in (pair, pair[::-1])
        for factors in [
            _factors(head, result, term, category, numbers.categories[category].max() + 1)
        ]
        if any(abs(x - 1) > 0 for x in factors) and any(abs(x) > 0 for x in factors)
    ]
    formulas = sorted(
        filter(None, tried), key=lambda each: each.slack.fixed > numbers.units[each.result]
    )
    most = max((each.held for each in formulas), default=0)
    return [each for each in formulas if each.held >= 0.99 * most][:1]


def _factors(
    numbers: Numbers, result: int, term: int, category: int, code_count: int
) -> tuple[float, ...]:
    """For each code, the shortest decimal that gives the most results."""
    results, terms, codes = (
        numbers.columns[result],
        numbers.columns[term],
        numbers.categories[category],
    )
    factors = [np.nan] * code_count
    for code in range(len(factors)):
        rows = (codes == code) & np.isfinite(results / terms)
        these, bases = results[rows], terms[rows]
        if len(np.unique(bases)) < CATEGORY_ROWS:
            continue
        # Rounding disturbs the ratio of large numbers least.
        ratio = np.median((these / bases)[np.abs(bases) >= np.quantile(np.abs(bases), 0.75)])
        decimals = np.array([float(f"{ratio:.{digits}g}") for digits in range(1, MOST_DIGITS + 1)])
        allowed = numbers.units[result] / 2 + SHORT_NOISE * np.abs(these)
        hits = np.sum(np.abs(these - decimals[:, None] * bases) <= allowed, axis=1)
        if hits.max() >= LEAST_HELD * len(these):
            factors[code] = float(decimals[hits.argmax()])
    return tuple(factors)
