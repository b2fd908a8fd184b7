"""Telling slips of the hand from values that are merely rare.

A rare value near a common one has two explanations. As a slip, it is as likely as the common value
has rows and the column has slips. As a real value, it is as likely as real values are that rare,
and as they lie that near each other. Each of these figures depends on which values are slips, so
they are worked out in turns.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from sqlobod.rules.spelling.edits import WORD, Change, Part, part_of, parts
from sqlobod.rules.spelling.neighbours import (
    COMMONER,
    PEERS,
    UNSPOILT,
    Flags,
    Neighbours,
    Numbers,
    is_unspoilt,
    neighbours,
)

TURNS = 8
SURE = 0.88  # that a value is a slip, to report it
SURE_SOURCE = 0.93  # that it is a slip of one value and no other, to name that one

# How many real values lie one edit from a real value, until the column shows otherwise.
CHANCE = np.array([
    # swap   drop   add    replace ending several
    [0.1,    0.3,   0.3,   1,      1,     1],     # a number
    [0.1,    0.3,   0.3,   1,      1,     1],     # a letter
    [0.03,   0.04,  0.04,  0.1,    1,     1],     # a code
    [0.001,  0.002, 0.002, 0.01,   0.02,  1],     # a short word
    [0.0003, 0.001, 0.001, 0.003,  0.01,  0.003], # a long word
    [0.001,  0.003, 0.003, 0.003,  1,     0.05],  # the pattern
])  # fmt: skip
CHANCE_WEIGHT = 0.3  # those figures count as this many pairs
SELDOM = 0.1  # with fewer chance neighbours than this, an edit of a word shows that hands slip here
CROWDED = 0.3  # with more than this by all edits together, words tell nothing: they are names
SHARE_OF_SLIPS = np.array([0.25, 0.25, 0.25, 0.25, 0.25, 0.05])  # by change
CLEAN_ROWS = 500  # every column starts with one slip in its rows and so many more
MOST_BORROWED = 0.02  # the highest rate that a column takes from the others, since it may be clean
EVENNESS = 1.5  # hands favour some slips, so their counts are negative binomial, of this shape

# A habit is one wrong spelling that is made again and again.
HABIT_SHARE = 0.5  # of wrong spellings, where a column has few
FEW_HABITS = 16
HABIT_COMMONER = 10  # times as common as a habit, the right spelling is at least

FEWEST_SYSTEMATIC = 5  # values with the same change of a code, and
SYSTEMATIC_SHARE = 0.25  # their share of the column's slips

TINY = 1e-300


class Slip(NamedTuple):
    like: str | None  # the value that it resembles
    score: float
    is_sure: bool = True  # that this is the right value

    @property
    def right(self) -> str | None:
        return self.like if self.is_sure else None


def slips(counts: Mapping[str, int], table_rate: float = 0.0) -> dict[str, Slip]:
    """The values that are slips of commoner ones. Other columns have slips at `table_rate`."""
    texts = sorted(counts, key=lambda text: (-counts[text], text))
    n = np.array([counts[text] for text in texts], float)
    if len(texts) < 2 or not len((pairs := neighbours(texts, n)).rare):
        return {}
    mixture = _Mixture(texts, n, pairs, table_rate)
    slipped = mixture.first_guess()
    for _ in range(TURNS):
        slipped = mixture.next_guess(slipped)
    shares, found = mixture.shares(1 - slipped), {}
    reported = np.flatnonzero(slipped[pairs.rare] >= SURE)
    for pair in reported[np.argsort(shares[reported], kind="stable")]:  # the likeliest source last
        score = float(slipped[pairs.rare[pair]])
        is_sure = bool(score * shares[pair] >= SURE_SOURCE)
        found[texts[pairs.rare[pair]]] = Slip(texts[pairs.usual[pair]], score, is_sure)
    return _unsystematic(found)


def _unsystematic(found: dict[str, Slip]) -> dict[str, Slip]:
    """Slips vary. One code in place of another, in value after value, is meant."""
    alike = defaultdict(list)
    for text, slip in found.items():
        changed = set(WORD.findall(text)) ^ set(WORD.findall(slip.like or ""))
        if len(changed) == 2 and max(map(part_of, changed)) <= Part.CODE:
            alike[frozenset(changed)].append(text)
    least = max(FEWEST_SYSTEMATIC, SYSTEMATIC_SHARE * len(found))
    meant = {text for texts in alike.values() if len(texts) >= least for text in texts}
    return {text: slip for text, slip in found.items() if text not in meant}


class _Mixture:
    """A guess gives each value the probability that it is a slip. `real` is the rest of it."""

    def __init__(self, texts: list[str], n: Numbers, pairs: Neighbours, table_rate: float) -> None:
        self.least_rate = min(table_rate, MOST_BORROWED)
        self.n, self.pairs, self.unspoilt = n, pairs, is_unspoilt(n)
        self.ratio = n[pairs.usual] / n[pairs.rare]
        self.doubling = np.log2(n).astype(np.intp)  # counts are alike within a factor of two
        self.has_part = np.zeros((pairs.sources, len(Part)))
        for place, text in enumerate(texts[: pairs.sources]):
            self.has_part[place, parts(text)] = 1
        length = np.array([len(text) for text in texts[: pairs.sources]]).clip(1)
        # How often each pair's edit would be made, if every row of the usual value had a slip.
        made = n[pairs.usual] * SHARE_OF_SLIPS[pairs.change] / (length[pairs.usual] * pairs.ways)
        self.made = made * (self.ratio >= COMMONER)

    def first_guess(self) -> Numbers:
        is_close = (self.pairs.change != Change.SEVERAL) | (self.pairs.part != Part.PATTERN)
        suspect = self._by_value((self.ratio >= PEERS) & is_close) > 0
        return np.asarray(suspect & ~self.unspoilt, float)

    def next_guess(self, slipped: Numbers) -> Numbers:
        pairs, real = self.pairs, 1 - slipped
        chance = self._chance(real)
        telling = self._telling(real) & (chance < SELDOM)
        rate = self._rate(slipped, telling & (pairs.change != Change.SEVERAL))
        made = self.made * real[pairs.usual]

        habits = self._by_value(made * (telling & (self.ratio >= HABIT_COMMONER)))
        habits *= HABIT_SHARE * np.sqrt(FEW_HABITS / max(FEW_HABITS, slipped.sum()))
        as_slip = _probability(self.n, rate * self._by_value(made))
        as_slip += rate * habits / (self.doubling + 1) / 2.0**self.doubling

        lands_here = np.zeros_like(real)
        by_pair = (self.made > 0) * real[pairs.usual] * chance / (pairs.span * pairs.ways)
        np.maximum.at(lands_here, pairs.rare, by_pair)
        return np.asarray(as_slip / (as_slip + lands_here * self._as_rare(real) + TINY))

    def shares(self, real: Numbers) -> Numbers:
        """For each pair, the probability that its usual value is the source of its rare one."""
        made = self.made * real[self.pairs.usual]
        return np.asarray(made / (self._by_value(made)[self.pairs.rare] + TINY))

    def _both_real(self, real: Numbers) -> Numbers:
        """For each pair. A much rarer value is left out, since that is the question."""
        usual, rare = self.pairs.usual, self.pairs.rare
        return real[usual] * np.where(self.unspoilt[rare], 1, real[rare] * (self.ratio < PEERS))

    def _telling(self, real: Numbers) -> Flags:
        """The pairs whose edit is of a kind that real values seldom differ by."""
        part, change = self.pairs.part, self.pairs.change
        in_word = (part >= Part.CODE) & (part <= Part.LONG_WORD)
        crowded = self._both_real(real) @ in_word > 1 + CROWDED * real[: self.pairs.sources].sum()
        least = Part.PATTERN if crowded else Part.CODE if self.least_rate else Part.SHORT_WORD
        return np.asarray((part >= least) & (change != Change.ENDING))

    def _chance(self, real: Numbers) -> Numbers:
        """For each pair, how many real values lie such an edit from a real value, itself aside."""
        pairs, both_real = self.pairs, self._both_real(real)
        kind = np.ravel_multi_index((pairs.part, pairs.change), CHANCE.shape)
        own = both_real * (1 + (pairs.rare < pairs.sources))  # two sources make the pair twice
        others = np.maximum(np.bincount(kind, both_real)[kind] - own, 0)
        values = (real[: pairs.sources] @ self.has_part)[pairs.part]
        return np.asarray((others + CHANCE_WEIGHT) / (values + CHANCE_WEIGHT / CHANCE.flat[kind]))

    def _rate(self, slipped: Numbers, telling: Flags) -> Numbers:
        """For each value, the share of rows that have some other slip.

        Codes and numbers lie so close that they could all pass for slips of each other. So slips
        count only as far as there are telling ones among them.
        """
        real = 1 - slipped
        told = slipped * self._by_value(self.shares(real) * telling)
        told = np.maximum(told.sum() - told, 0)
        most = 1 + self._by_value(self.made * real[self.pairs.usual]) * (1 - UNSPOILT)
        rows = slipped * np.minimum(self.n, most + 2)  # a habit is no sign of more slips
        right_rows = (self.n * real)[: self.pairs.sources].sum()
        others = np.minimum(rows.sum() - rows, told * (told + 1))
        return np.asarray((others + 1) / (right_rows + CLEAN_ROWS)).clip(self.least_rate)

    def _as_rare(self, real: Numbers) -> Numbers:
        """For each value, the share of the other real values that have its count."""
        alike = np.bincount(self.doubling, real)[self.doubling] - real + 1 / (self.doubling + 1)
        return np.asarray(alike / 2.0**self.doubling / (real.sum() - real + 1))

    def _by_value(self, by_pair: Numbers | Flags) -> Numbers:
        return np.asarray(np.bincount(self.pairs.rare, by_pair, len(self.n)), float)


def _probability(n: Numbers, mean: Numbers) -> Numbers:
    """Of exactly n slips. scipy.stats has this, but takes longer to import than a scan."""
    orders = gammaln(n + EVENNESS) - gammaln(EVENNESS) - gammaln(n + 1)
    p = mean / (mean + EVENNESS)
    return np.asarray(np.exp(orders + xlogy(n, p) + EVENNESS * np.log1p(-p)))
