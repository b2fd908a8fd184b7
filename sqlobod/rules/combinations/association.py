"""How well some columns tell another, measured on the sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from sqlobod.profiling import Sample
from sqlobod.profiling.variables import Flags, Floats, Integers, Variable
from sqlobod.rules.combinations.slips import mostly_slips, nearer_than_chance

# The rows that a context needs before one of them can stand out.
ROWS_TO_OUTVOTE = 3
ROWS_FOR_A_RANGE = 10
ALL_BUT_EXACT = 0.995  # past this gain, a near miss is as wrong as any other
STRAYS_TO_READ = 100  # of a link, to tell whether they are misspellings
LEAST_SPOILT_GAIN = 0.25  # below this, no more than half of the rows could be right
CARELESS = 0.1  # of a column is missing where its context has a value, and a weaker sign will do


def joint_codes(variables: tuple[Variable, ...]) -> Integers:
    """One code for each tuple of values. They are not consecutive."""
    codes = variables[0].codes.astype(np.int64)
    for variable in variables[1:]:
        codes = codes * len(variable.numbers) + variable.codes
    return codes


def _tally(codes: Integers) -> tuple[Integers, Integers]:
    """The different codes in order, and how often each occurs."""
    if codes.max() > len(codes):
        return np.unique(codes, return_counts=True)
    counts = np.bincount(codes)
    (groups,) = np.nonzero(counts)
    return groups, counts[groups]


@dataclass(frozen=True)
class Agreement:
    """What two different rows of one context have in common, against any two rows."""

    gain: float  # 0 when the context tells nothing, and 1 when it tells all
    coverage: float  # the share of rows in contexts big enough to judge
    spread: float  # what is left: disagreeing rows, or the sum of their squared distances
    baseline: float  # the same without the context


class Link:
    """A context of one or two variables, and the target that it may tell."""

    def __init__(self, context: tuple[Variable, ...], target: Variable, sample: Sample) -> None:
        self.context, self.target = context, target
        self.variables = (*context, target)
        self.source_rows, self._sampled = sample.source_rows, sample.share
        self._groups, self._counts = _tally(joint_codes(self.variables))
        contexts, self._value = np.divmod(self._groups, len(target.numbers))
        self._context = np.cumsum(np.diff(contexts, prepend=contexts[0]) != 0)
        # A missing value is no vote for its target, and no evidence as a context.
        filled = ~target.is_missing[self._value]
        for variable in reversed(context):
            contexts, codes = np.divmod(contexts, len(variable.numbers))
            filled &= ~variable.is_missing[codes]
        self._n = self._counts * filled
        self._filled_rows = target.counts @ ~target.is_missing

    @property
    def context_codes(self) -> Integers:
        return joint_codes(self.context)

    @cached_property
    def exactness(self) -> Agreement:
        """Goodman and Kruskal's tau, leaving one out, so that a unique context cannot fake it."""
        return self._exactness(self._n)

    def _exactness(self, n: Integers) -> Agreement:
        size = self._per_group(n)
        paired, rows = size > 1, n.sum()
        value_n = np.bincount(self._value, weights=n)[self._value]
        spread = np.sum((n * (size - n))[paired] / (size[paired] - 1))
        baseline = np.sum((n * (rows - value_n))[paired]) / max(rows - 1, 1)
        gain = 1 - spread / baseline if baseline else 0.0
        return Agreement(gain, self._coverage(n, size, ROWS_TO_OUTVOTE), spread, baseline)

    @cached_property
    def closeness(self) -> Agreement:
        """By how much the context narrows the distance between the target's ranks."""
        ranks = self.target.ranks[self._value]
        n = np.where(np.isnan(ranks), 0, self._n)
        size = self._per_group(n)
        paired = (size > 1) & (n > 0)
        if not paired.any():
            return Agreement(0.0, 0.0, 0.0, 0.0)
        coverage = self._coverage(n, size, ROWS_FOR_A_RANGE)
        centre = self._per_group(n * np.nan_to_num(ranks))[paired] / size[paired]
        n, size, ranks = n[paired], size[paired], ranks[paired]
        spread = np.sum(n * (ranks - centre) ** 2 * size / (size - 1))
        baseline = np.sum(n * (ranks - np.average(ranks, weights=n)) ** 2)
        gain = 1 - np.sqrt(spread / baseline) if baseline > 1e-9 else 0.0
        return Agreement(gain, coverage, spread, baseline)

    @cached_property
    def measured(self) -> bool:
        """Whether the target is a measurement here, so that a near miss is no error."""
        exact = self.exactness
        if self.target.feature.binned:
            return True
        if np.count_nonzero(~np.isnan(self.target.numbers)) <= 2:
            return False
        if exact.gain < 0.5:
            return not self.target.is_code
        if exact.gain > ALL_BUT_EXACT:
            return False
        # Errors land anywhere. Several dissenters, all close to the usual value, are natural.
        exact = self._exactness(np.where(np.isnan(self.target.numbers[self._value]), 0, self._n))
        return exact.spread >= 10 and (1 - self.closeness.gain) ** 2 < 0.25 * (1 - exact.gain)

    @cached_property
    def best(self) -> Agreement:
        return self.closeness if self.measured else self.exactness

    @property
    def strength(self) -> float:
        gain = max(float(self.best.gain), 0.0)
        # Two rows agree only if neither has a slip, so one is right as often as the root of that.
        is_spoilt = gain >= LEAST_SPOILT_GAIN and not self.measured and self.misspelt
        return round(gain**0.5 if is_spoilt else gain, 9)

    @cached_property
    def _usual(self) -> Integers:
        """For each group, the biggest one of its context."""
        order = np.lexsort((self._n, self._context))
        return np.asarray(
            order[np.flatnonzero(np.diff(self._context[order], append=-1))][self._context]
        )

    @cached_property
    def _is_stray(self) -> Flags:
        """For each group, whether it is a small part of its context, and most of its value."""
        n = self._n
        return (n > 0) & (2 * n <= n[self._usual]) & (self.target.counts[self._value] <= 2 * n)

    @cached_property
    def _is_lacking(self) -> Flags:
        """For each group, whether its value is missing where the context has one."""
        return np.asarray(self.target.is_missing[self._value] & (self._n[self._usual] > 0))

    @property
    def stray_rows(self) -> Flags:
        return self._rows_of(self._is_stray)

    @property
    def rows_lacking(self) -> Flags:
        return self._rows_of(self._is_lacking)

    def _rows_of(self, groups: Flags) -> Flags:
        if not groups.any():
            return np.zeros(len(self.target.codes), bool)
        return np.isin(joint_codes(self.variables), self._groups[groups])

    @cached_property
    def misspelt(self) -> bool:
        """Whether the values that belong to no context mostly look like the usual value there."""
        target, (strays,) = self.target, np.nonzero(self._is_stray)
        strays = strays[:: 1 + len(strays) // STRAYS_TO_READ]
        codes = zip(self._value[strays], self._value[self._usual[strays]], strict=True)
        pairs = [(target.label(stray), target.label(usual)) for stray, usual in codes]
        lacking = self._counts @ self._is_lacking
        is_careless = lacking >= CARELESS * len(target.codes) and not target.feature.ordered
        return mostly_slips(pairs) or bool(is_careless and nearer_than_chance(pairs))

    @property
    def power(self) -> float:
        """How much of the target this link can vouch for. Rounded, so that ties are true ties."""
        return round(float(self.best.gain * self.best.coverage), 9)

    @cached_property
    def _table(self) -> tuple[float, int, int, int]:
        """Phi squared, and the numbers of rows, contexts and values."""
        n = self._counts.astype(float)
        phi = np.sum(n * n / (self._per_group(n) * self.target.counts[self._value])) - 1
        values = int(np.count_nonzero(self.target.counts))
        return max(float(phi), 0.0), int(n.sum()), int(self._context[-1]) + 1, values

    @property
    def cramers_v(self) -> float:
        phi, _, contexts, values = self._table
        return _root(phi, min(contexts, values) - 1)

    @property
    def corrected_v(self) -> float:
        """Cramér's V without its bias on sparse tables (Bergsma, 2013)."""
        phi, rows, contexts, values = self._table
        others = max(rows - 1, 1)
        free = min(k - 1 - (k - 1) ** 2 / others for k in (contexts, values))
        return _root(phi - (contexts - 1) * (values - 1) / others, free)

    @cached_property
    def p_value(self) -> float:
        phi, rows, contexts, values = self._table
        freedom = (contexts - 1) * (values - 1)
        return float(chdtrc(freedom, phi * rows)) if freedom else 1.0

    def _per_group(self, amounts: Integers | Floats) -> Floats:
        """For each group, the sum of `amounts` over its context."""
        sums = np.bincount(self._context, weights=amounts)
        return np.asarray(sums[self._context], float)

    def _coverage(self, n: Integers, size: Floats, enough: int) -> float:
        """The share of the source's rows whose context has `enough` rows, sampled or not."""
        partners = (size - 1) / self._sampled
        covered = np.sum(n[partners >= enough - 1])
        # Good and Turing: the pairs in the sample tell how many partners its lone rows have.
        lone = np.sum(n[size == 1])
        unseen = np.sum(n[size == 2]) / max(lone, 1) * (1 / self._sampled - 1)
        return float((covered + lone * min(1, unseen / enough)) / max(self._filled_rows, 1))


def _root(phi: float, free: float) -> float:
    return round(float(np.sqrt(np.clip(phi / free, 0, 1))), 12) if free > 0 else 0.0
