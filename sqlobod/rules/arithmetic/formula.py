"""A formula, and whether a sample obeys it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sqlobod.profiling.variables import Flags, Floats, Integers

LEAST_ROWS = 30  # in which a formula says something
LEAST_HELD = 0.45  # three columns that are each a fifth wrong leave half of the rows whole
FEW_BROKEN = 0.02  # more rows than this must look like errors, and not like a missing term
ODD_ROWS = 2  # so few say nothing about a formula, however small the table
ONE_SIDED_BROKEN = 0.06  # a missing term errs to one side, and seldom in so few rows
MOST_CHANCE = 0.3  # that a formula holds with another row's result
CROWD_CHANCE = 0.05  # the same, where more than FEW_BROKEN break it
NEAR = 3  # times the slack: a miss by less suggests that the formula is only roughly right
MANY = 0.25  # of the rows or of the misses, for the slack to be too narrow
AS_MANY = 1.1  # times the misses of the widest slack
UNROUNDED = 0.005  # rounding would make a sum miss in more rows than this
AGREEING_AMOUNTS = 4  # a table may lack a few fees or rates
LOPSIDED = 0.3  # the most that the share of slips which are too high differs from a half
RESCALED = 1.02  # times a power of ten
FAR = 1.15  # times the right result
DOUBLE_NOISE, SHORT_NOISE = 1e-12, 1e-6  # relative, of 8-byte floats and of 7 digits

# What the searches share
NEIGHBOURS = 32  # columns of numbers around a result, among which its terms are looked for
HEAD_ROWS = 1000  # that the screens draw on, and that test a formula first
SCREEN_ROWS = 40
SCREEN_HELD = 0.35  # LEAST_HELD, less the chance in so few rows
TRIED = 2  # of the best that pass a screen, for each result


class Slack(NamedTuple):
    """How far rounding can take a result from its formula."""

    fixed: float
    of_result: float
    of_terms: tuple[float, ...]


NO_SLACK = Slack(0, 0, ())


@dataclass(frozen=True)
class Formula:
    """A column that is the signed sum of some others, or their product times a factor.

    Columns are places in `Numbers`. With a category, each of its codes has a factor, or NaN.
    """

    result: int
    terms: tuple[int, ...]
    signs: tuple[int, ...] = ()
    factors: tuple[float, ...] = ()
    category: int | None = None
    slack: Slack = NO_SLACK
    held: int = 0  # rows of the sample
    broken: int = 0

    @property
    def columns(self) -> frozenset[int]:
        return frozenset((self.result, *self.terms))


@dataclass(frozen=True)
class Numbers:
    """Sampled rows in random order: columns of numbers, and categories as codes from 0."""

    columns: Sequence[Floats]
    categories: Sequence[Integers]
    units: Sequence[float]  # what each column is rounded to

    def head(self, rows: int) -> "Numbers":
        columns = [each[:rows] for each in self.columns]
        return Numbers(columns, [each[:rows] for each in self.categories], self.units)

    def computed(self, formula: Formula) -> Floats:
        terms = np.array([self.columns[term] for term in formula.terms])
        if formula.signs:
            return np.asarray(np.array(formula.signs) @ terms)
        codes = 0 if formula.category is None else self.categories[formula.category]
        return np.asarray(np.array(formula.factors)[codes] * terms.prod(axis=0))

    def allowed(self, formula: Formula, slack: Slack) -> Floats:
        allowed = slack.fixed + slack.of_result * np.abs(self.columns[formula.result])
        for share, term in zip(slack.of_terms, formula.terms, strict=True):
            allowed += share * np.abs(self.columns[term])
        return allowed

    def breaks(self, formula: Formula) -> Flags:
        off = self.columns[formula.result] - self.computed(formula)
        return np.abs(off) > self.allowed(formula, formula.slack)


def fitted(formula: Formula, numbers: Numbers) -> Formula | None:
    """The formula with its slack, if it holds in so many rows that it is no accident."""
    result, computed = numbers.columns[formula.result], numbers.computed(formula)
    off = np.abs(result - computed)
    known = np.isfinite(off)
    if known.sum() < LEAST_ROWS:
        return None

    def narrowest(slacks: list[Slack]) -> tuple[int, Slack]:
        counts = [int(np.sum(off > numbers.allowed(formula, slack))) for slack in slacks]
        # A wider slack must earn its width. In an exact sum, a few misses by one are errors.
        most = AS_MANY * min(counts) + (known.sum() * UNROUNDED if formula.signs else 0)
        return next(each for each in zip(counts, slacks, strict=True) if each[0] <= most)

    broken, slack = narrowest(_slacks(formula, numbers.units))
    if broken > MANY * known.sum() and (loose := _loose_slacks(formula, numbers.units)):
        fewer, looser = narrowest(loose)
        broken, slack = (fewer, looser) if fewer < MANY * broken else (broken, slack)
    formula = replace(formula, slack=slack, held=int(known.sum()) - broken, broken=broken)
    allowed = numbers.allowed(formula, slack)
    for telling in _telling_rows(formula, numbers, allowed):
        rows = known & telling
        if not rows.any() or np.mean(off[rows] <= allowed[rows]) < LEAST_HELD:
            return None
    return formula


def is_rule(formula: Formula, numbers: Numbers) -> bool:
    """Whether a fitted formula is exact, and what breaks it looks like errors."""
    result, computed = numbers.columns[formula.result], numbers.computed(formula)
    allowed, off = numbers.allowed(formula, formula.slack), result - computed
    known = np.isfinite(off)
    broken = np.abs(off) > allowed
    # Rows where at most one term counts obey many formulas.
    telling = np.sum(_telling_rows(formula, numbers, allowed), axis=0) >= min(2, len(formula.terms))
    rows = np.flatnonzero(known & telling & ((result != 0) | broken))
    if len(rows) < LEAST_ROWS:
        return False
    if formula.category is not None:
        rows = rows[np.argsort(numbers.categories[formula.category][rows], kind="stable")]
    chance = float(np.mean(np.abs(result[rows] - np.roll(computed[rows], 1)) <= allowed[rows]))
    share = max(broken[rows].mean(), broken[known].mean())
    near = np.sum(broken & (np.abs(off) <= NEAR * allowed))
    is_rough = near > max(MANY * broken.sum(), ODD_ROWS)
    if chance > MOST_CHANCE or is_rough or share > 1 - LEAST_HELD:
        return False
    if share <= FEW_BROKEN or broken.sum() <= ODD_ROWS:
        return True
    return chance <= CROWD_CHANCE and _are_slips(result[broken], computed[broken], share)


def _are_slips(results: Floats, computed: Floats, share: float) -> bool:
    """Slips differ from each other, and go far and both ways. A fee or a second rate does not."""
    off, powers = results - computed, np.log10(np.abs(results / computed))
    if np.mean(is_rescaled(powers) & (np.abs(powers) > 0.5)) > 0.5:
        return True
    if _agree(np.abs(off).astype(np.float32)) or _agree(powers.round(2)):
        return False
    go_both_ways = abs(np.mean(off > 0) - 0.5) <= LOPSIDED
    go_far = np.median(np.abs(powers)) > np.log10(FAR)
    return bool(share <= ONE_SIDED_BROKEN or (go_both_ways and go_far))


def is_rescaled(powers: Floats) -> Flags:
    """Whether these logarithms of ratios are those of a power of ten, give or take rounding."""
    return np.asarray(np.abs(powers - np.round(powers)) < np.log10(RESCALED))


def _agree(misses: Floats) -> bool:
    """Whether a few amounts make up half of the misses."""
    counts = np.sort(np.unique(misses, return_counts=True)[1])[-AGREEING_AMOUNTS:]
    return bool(counts[counts > ODD_ROWS].sum() > len(misses) / 2)


def _telling_rows(formula: Formula, numbers: Numbers, allowed: Floats) -> list[Flags]:
    """For each term, the rows whose result would differ if it had its usual, idle value."""
    terms = [numbers.columns[term] for term in formula.terms]
    if formula.signs:
        return [np.abs(term) > 2 * allowed for term in terms]
    is_large = np.abs(numbers.computed(formula)) > 2 * allowed
    return [is_large & (np.log10(np.abs(term)) % 1 != 0) for term in terms]


def _slacks(formula: Formula, units: Sequence[float]) -> list[Slack]:
    """The ways in which a formula's columns may have been rounded, the narrowest first."""
    unit, term_units = units[formula.result], [units[term] for term in formula.terms]
    count = len(term_units)
    if formula.signs:
        exact, rounded = min(unit, *term_units) / 2, (unit + sum(term_units)) / 2
        ways = [(exact, DOUBLE_NOISE), (exact, SHORT_NOISE), (rounded, SHORT_NOISE)]
        return [Slack(fixed, noise, (noise,) * count) for fixed, noise in ways]
    factor = float(np.nanmax(np.abs(formula.factors)))
    # Whole numbers are counts, and exact, unless nothing else fits.
    fractions = [each if each < 1 else 0 for each in term_units]
    slacks = [Slack(unit, noise, (0,) * count) for noise in (DOUBLE_NOISE, SHORT_NOISE)]
    if count == 1:
        return [*slacks, Slack(unit + factor * fractions[0], SHORT_NOISE, (0,))]
    return [
        *slacks,
        Slack(unit, SHORT_NOISE, (factor * fractions[1] / 2, factor * fractions[0] / 2)),
    ]


def _loose_slacks(formula: Formula, units: Sequence[float]) -> list[Slack]:
    """For a product with a term that was rounded to a whole number."""
    if formula.signs or len(formula.terms) != 2:
        return []
    first, second = (formula.factors[0] * units[term] / 2 for term in formula.terms)
    return [Slack(units[formula.result], SHORT_NOISE, way) for way in ((0, first), (second, 0))]
