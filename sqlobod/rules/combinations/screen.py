"""A quick estimate for every pair and triple, so that only the promising ones are measured.

For each variable, take a few thousand pairs of rows that share its value. How often the rows of a
pair differ on a target estimates what the variable tells about it. Keeping only the pairs that also
agree on a second variable estimates a triple, and one matrix product does that for all of them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from sqlobod.profiling.variables import Flags, Floats, Integers, Variable

ROW_PAIRS = 4000
FEWEST_ROW_PAIRS = 4
PAIRS_PER_TARGET = 10
TRIPLES_PER_TARGET = 6
SLACK = 0.15  # an estimate this far below the cut is still measured
# The work grows with the square of the variables for pairs, and with their cube for triples.
WIDE = 120  # variables. A table with more gets fewer pairs of rows,
LEAST_ROW_PAIRS = 2000  # down to so many,
TRIPLES_TRIED = 40_000  # and a variable is tried in so many triples, on its likeliest targets
LEAST_TARGETS = 16

Candidate = tuple[tuple[Variable, ...], Variable]
Places = tuple[int, tuple[int, ...]]  # of a target and its context


def promising(variables: list[Variable], cut: float) -> list[Candidate]:
    """The contexts, for each target, whose strength may reach `cut`."""
    distances = _Distances(variables)
    names = np.array([variable.name for variable in variables])
    apart = names[:, None] != names[None, :]
    apart[[variable.feature.presence for variable in variables]] = False  # never a context
    most = max(ROW_PAIRS * WIDE // max(len(variables), WIDE), LEAST_ROW_PAIRS)
    samples = [[_some(rows, most) for rows in _pairs_sharing(variable)] for variable in variables]
    # What is left of each distance, given each variable: 0 is nothing, and 1 is all of it.
    left = np.array([distances.left(*pairs) for pairs in samples])
    left[~apart[:, distances.owner]] = np.inf
    coverage = np.array([np.sum(v.counts[v.counts > 1]) / len(v.codes) for v in variables])

    pairs: dict[int, dict[tuple[int, ...], float]] = defaultdict(dict)
    for context, measure in zip(*np.nonzero(left <= 1 - cut + SLACK), strict=True):
        found = pairs[distances.owner[measure]]
        promise = (1 - left[context, measure]) * coverage[context]
        found[context,] = max(found.get((context,), 0), promise)

    triples: dict[int, dict[tuple[int, ...], float]] = defaultdict(dict)
    targets = max(TRIPLES_TRIED // len(variables), LEAST_TARGETS)
    for first, (rows, partners) in enumerate(samples):
        measures = np.sort(np.argsort(left[first], kind="stable")[:targets])
        together, support = distances.left_given_another(rows, partners, measures)
        doubt, alone = 1 / np.sqrt(support + 1), left[:, measures]
        better = together + doubt / 2 <= np.minimum(
            0.7 * np.minimum(alone[first], alone), 1 - cut + SLACK
        )
        better &= np.isfinite(alone[first]) & np.isfinite(alone) & apart[first][:, None]
        promises = 1 - together - 2 * doubt
        promises *= np.minimum(coverage[first], coverage)[:, None]
        for second, place in zip(*np.nonzero(better), strict=True):
            found = triples[distances.owner[measures[place]]]
            both = (min(first, second), max(first, second))
            found[both] = max(found.get(both, -np.inf), promises[second, place])

    hopeful = list(_best(triples, TRIPLES_PER_TARGET))
    flukes = set(_flukes(hopeful, variables, distances, 1 - cut + SLACK))
    return [
        (tuple(variables[place] for place in context), variables[target])
        for target, context in (*_best(pairs, PAIRS_PER_TARGET), *hopeful)
        if (target, context) not in flukes
    ]


def _flukes(
    triples: list[Places], variables: list[Variable], distances: "_Distances", most_left: float
) -> Iterator[Places]:
    """Among many columns, some triples look good by chance. All the row pairs tell which."""
    for first, own in groupby(sorted(triples, key=itemgetter(1)), lambda triple: triple[1][0]):
        rows, partners = _pairs_sharing(variables[first])
        for target, context in own:
            codes = variables[context[1]].codes
            agree = _some(np.flatnonzero(codes[rows] == codes[partners]), ROW_PAIRS // 8)
            left = distances.left(rows[agree], partners[agree])[distances.owner == target]
            if left.min() - 2 / np.sqrt(len(agree) + 1) > most_left:
                yield target, context


def _best(found: dict[int, dict[tuple[int, ...], float]], most: int) -> Iterator[Places]:
    for target, promises in sorted(found.items()):
        for context in sorted(promises, key=lambda context: -promises[context])[:most]:
            yield target, context


def _pairs_sharing(variable: Variable) -> tuple[Integers, Integers]:
    codes = variable.codes
    # The rows are shuffled, so neighbours are random partners. Small types sort faster.
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    ordered = codes[order]
    (starts,) = np.nonzero((ordered[1:] == ordered[:-1]) & ~variable.is_missing[ordered[1:]])
    return order[starts], order[starts + 1]


def _some(pairs: Integers, most: int) -> Integers:
    return pairs[:: 1 + len(pairs) // most].copy()


class _Distances:
    """Two measures of how rows differ: at all, and for ordered variables how far."""

    def __init__(self, variables: list[Variable]) -> None:
        ordered = [
            place
            for place, v in enumerate(variables)
            if v.feature.ordered and not (v.is_code or v.feature.presence)
        ]
        self.owner = np.array([*range(len(variables)), *ordered])
        self._count = len(variables)
        self._codes = np.array([v.codes for v in variables], np.uint16).T.copy()  # few will clash
        self._ranks = np.empty((len(self._codes), len(ordered)), np.float32)
        self._filled = np.array([~v.is_missing[v.codes] for v in variables]).T.copy()
        counts = (variable.counts * ~variable.is_missing for variable in variables)
        shares = (each / max(each.sum(), 1) for each in counts)
        baselines = [1 - float(share @ share) for share in shares]
        for slot, variable in enumerate(variables[place] for place in ordered):
            ranks = self._ranks[:, slot] = variable.ranks[variable.codes]
            known = ranks[~np.isnan(ranks)]
            baselines.append(2 * float(np.var(known)) if len(known) else 0)
        self._baselines = np.array(baselines)

    def left(self, first: Integers, second: Integers) -> Floats:
        filled, same, gaps = self._between(first, second)
        total = np.r_[_counted(filled & ~same), np.nansum(gaps, axis=0)]
        support = np.r_[_counted(filled), _counted(~np.isnan(gaps))]
        return self._relative(total, support, np.arange(len(self.owner)))

    def left_given_another(
        self, first: Integers, second: Integers, measures: Integers
    ) -> tuple[Floats, Floats]:
        """What is left among the pairs that agree on each variable, and on how much evidence."""
        filled, same, gaps = self._between(first, second)
        exact, far = measures[measures < self._count], measures[measures >= self._count]
        gaps, is_filled = gaps[:, far - self._count], filled[:, exact]
        distances = np.hstack([is_filled & ~same[:, exact], np.nan_to_num(gaps)], dtype=np.float32)
        known = np.hstack([is_filled, ~np.isnan(gaps)], dtype=np.float32)
        agree = (filled & same).astype(np.float32)
        total, support = agree.T @ distances, agree.T @ known
        # A target that hardly varies needs more pairs to show anything.
        telling = np.where(measures < self._count, self._baselines[measures], 1)
        return self._relative(total, support, measures), support * telling

    def _between(self, first: Integers, second: Integers) -> tuple[Flags, Flags, Floats]:
        """For each pair of rows: the variables that both have, those alike, and the ranks' gaps."""
        filled = self._filled[first] & self._filled[second]
        gaps = (self._ranks[first] - self._ranks[second]) ** 2
        return filled, self._codes[first] == self._codes[second], gaps

    def _relative(self, total: Floats, support: Floats, measures: Integers) -> Floats:
        expected = support * self._baselines[measures]
        usable = (support >= FEWEST_ROW_PAIRS) & (expected > 0)
        left: Floats = np.divide(total, expected, out=np.ones_like(expected), where=usable)
        left[..., measures >= self._count] **= 0.5
        return left


def _counted(flags: Flags) -> Floats:
    """Down each column. No more pairs are taken than this type holds, and a small one is quick."""
    return np.asarray(flags.view(np.uint8).sum(axis=0, dtype=np.uint16), float)
