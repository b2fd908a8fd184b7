"""Telling a rule's errors from its real variety, by the form of its dissent.

Errors are scattered: each context has its part of them, and two of them agree only by chance. Real
variety sits in some contexts, agrees with itself, and comes in all sizes. So the dissent that is
plainly real says how much of the rest is real too.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlobod.profiling.variables import Flags, Floats, as_array

DOUBT = 4.0  # dissent is flagged when it is this many times the real variety expected among it
STRICT = 0.005  # a rule with less dissent may flag as many real exceptions as errors, to miss none
PRIOR_GROUPS = 3.0  # the weight, in groups, of what the rate of dissent alone says
EVEN_RATE = 0.1  # with nothing else to go by, dissent at this rate is as likely real as wrong
MISSPELT_CHANCE = 0.25  # that two misspellings of one value are the same one, at most
MOST_MISSPELT = 0.35  # of a context, for one misspelling
FEW_REPEATS = 10  # rows of one misspelling, which need no others to be believed
SECOND_SIGN = 0.25  # dissent is this much less likely real if it is missing, or among slips
UNSEEN_GROUPS = 0.3  # of real variety, that a rule is taken to have beyond those that were seen
MOST_REPEATED = 0.04  # of a rule's rows; more that agree with each other are a pattern
MOST_ODDS = 100.0
NEARBY = 4  # groups up to this many times as big say most about those below them
SHARES_TO_TRY = 30
ROUNDS = 8  # for the rate of scatter to settle


class Dissent(StrEnum):
    """How a group differs from the usual value of its context."""

    SWAPPED = "swapped"  # its value is at home in other contexts
    STRAY = "stray"  # its value is at home nowhere
    MISSING = "missing"


class Limits(NamedTuple):
    """How much of a context one kind of dissent can be, and still be wrong."""

    scattered: float  # past this rate, the context does not decide the target
    repeated: float  # one error that was made many times
    always: float = 0.0  # a context with less of it is wrong there, whatever the others have
    strict: float = STRICT


LIMITS = {
    Dissent.SWAPPED: Limits(
        scattered=0.35, repeated=0.11, always=0.002
    ),  # more is a second pattern
    Dissent.STRAY: Limits(scattered=0.35, repeated=0.0),  # one that repeats is a local cluster
    Dissent.MISSING: Limits(scattered=0.45, repeated=0.01, always=0.004),
}
# Values go missing for ordinary reasons, so whether there is one must be all but decided.
PRESENCE_LIMITS = dict.fromkeys(Dissent, Limits(scattered=0.01, repeated=0.01, always=0.004))


class Noise(NamedTuple):
    """What a rule has fitted for one kind of dissent."""

    rate: float  # of scattered errors, for each row of a context
    chance: float | None  # that a scattered error has a given value; None: that value's share
    odds: float  # that a group which scatter explains is wrong
    max_share: float  # of its context, below which any other group is wrong
    always: float  # as in Limits


def _sum(values: Floats, weights: Floats) -> float:
    return float(values @ weights)


def most_by_chance(mean: Floats) -> Floats:
    """The most errors that a place with this mean can have."""
    return np.asarray(1 + 1.25 * mean + 3 * np.sqrt(mean))


@dataclass
class Histogram:
    """One rule's lines of dissent.sql, which says what they hold."""

    dissent: np.ndarray
    is_usual: Flags
    total: Floats
    filled: Floats
    others: Floats
    dissent_n: Floats
    n: Floats
    share: Floats
    groups: Floats

    @property
    def contexts(self) -> Floats:
        return self.groups * self.is_usual

    def fit(self, kind: Dissent, misspelt: bool, limits: Limits) -> tuple[Noise, float]:
        """The noise, and how many rows it takes for wrong."""
        own = self.groups * (self.dissent == kind)
        sizes = self.total if kind == Dissent.MISSING else self.filled
        chance = {Dissent.STRAY: MISSPELT_CHANCE * misspelt, Dissent.MISSING: 1.0}.get(kind)
        scatter = _Scatter(self, own, sizes, kind == Dissent.SWAPPED, chance)
        rest = own * ~scatter.explains
        max_share = self._max_share(rest, sizes, limits.repeated)
        if misspelt and kind == Dissent.STRAY:
            max_share = self._most_misspelt(own, sizes)
        odds = 0.0
        if scatter.rate <= limits.scattered:
            real = rest[self.n >= max_share * sizes].sum()
            odds = self._odds(scatter, own, sizes, real, misspelt, kind, limits)
        if odds <= 1:  # what did not pass for scatter may yet be one error, made many times
            max_share = max(max_share, self._max_share(own, sizes, limits.repeated))
        is_wrong = (self.n < max_share * sizes) | (scatter.explains & (odds > 1))
        fitted = (round(scatter.rate, 12), chance, round(odds, 9), round(max_share, 12))
        return Noise(*fitted, limits.always), _sum(self.n, own * is_wrong)

    def _odds(
        self,
        scatter: "_Scatter",
        own: Floats,
        sizes: Floats,
        real: float,
        misspelt: bool,
        kind: Dissent,
        limits: Limits,
    ) -> float:
        """That a scattered group is wrong, given the `real` groups that are too big for scatter."""
        is_missing = kind == Dissent.MISSING
        rows = max(_sum(sizes, self.contexts), 1)
        prior = (scatter.rate + 1 / rows) / (scatter.rate + EVEN_RATE)
        sign = SECOND_SIGN if misspelt or is_missing else 1
        # Had all the scatter been real, each of its groups would have come with so many big ones.
        room = self._room(scatter.largest, sizes / 2) / max(self.contexts[sizes > 1].sum(), 1)
        if_all_real = own[scatter.explains].sum() * (1 if is_missing else room)
        # Each sign says what share of the scatter is real. The worst of them counts.
        real_share = max(
            (real + PRIOR_GROUPS * prior * sign) / (if_all_real + PRIOR_GROUPS),
            scatter.unevenness(),
            scatter.crowded_share,
            prior / max((scatter.telling_contexts() - 2) / sign, 1),  # any two may look alike
        )
        doubt = 1 if is_missing or _sum(self.n, own) <= limits.strict * rows else DOUBT
        return float(min(max(1 / real_share - 1, 0) / doubt, MOST_ODDS))

    def _max_share(self, own: Floats, sizes: Floats, largest: float) -> float:
        """The share of its context below which a group is one error, made many times.

        Real groups of k rows are 1/k as common as those of one row. How common that is comes from
        the bigger groups, from those just bigger, or from all but one, whichever says most.
        """
        if not (largest and own.any()):
            return 0.0
        shares, best, most = self.n / np.maximum(sizes, 1), 0.0, 0.0
        of_all = (own.sum() - 1 + UNSEEN_GROUPS) / (self._room(1, sizes / 2) + 1)
        smallest = min(float(shares[own > 0].min()), largest)
        for share in np.geomspace(smallest, largest, SHARES_TO_TRY).tolist():
            above, below = shares > share, np.floor(share * sizes)
            top, least = min(NEARBY * share, 0.5), np.maximum(below, 1)
            variety = max(
                (own[above].sum() + UNSEEN_GROUPS) / (self._room(least, sizes / 2) + 1),
                own[above & (shares <= top)].sum() / (self._room(least, top * sizes) + 1),
                of_all,
            )
            found = _sum(self.n, own * ~above)
            gain = found - DOUBT * variety * _sum(below, self.contexts)
            if gain > most and found <= MOST_REPEATED * _sum(sizes, self.contexts):
                # A margin makes the groups below it sure, short of the next one.
                next_up = shares[above & (own > 0)].min(initial=np.inf)
                best, most = float(min(np.sqrt(share * next_up), NEARBY * share, largest)), gain
        return best

    def _most_misspelt(self, own: Floats, sizes: Floats) -> float:
        """A slip is often made again, but one that outnumbers all the lesser ones is meant."""
        groups = np.flatnonzero(own)
        groups = groups[np.argsort(self.n[groups], kind="stable")]
        n = self.n[groups]
        lesser = np.r_[0, np.cumsum(n * own[groups])][np.searchsorted(n, n)]
        meant = groups[n > FEW_REPEATS + lesser]
        shares = (self.n[meant] - 0.5) / sizes[meant]  # half a row short, to leave them out
        return float(shares.min(initial=MOST_MISSPELT))

    def _room(self, above: Floats | int, up_to: Floats) -> float:
        """Over all contexts, the sum of 1/k for the sizes k that a group could have in a span."""
        sums = np.log(np.maximum((np.floor(up_to) + 0.5) / (above + 0.5), 1))
        return float(sums @ self.contexts)


class _Scatter:
    """The rate at which one kind of dissent falls on all contexts alike, and what that explains."""

    def __init__(
        self, lines: Histogram, own: Floats, sizes: Floats, is_swap: bool, chance: float | None
    ) -> None:
        self._lines = lines
        exposed = sizes * (lines.others if is_swap else 1)
        chances = lines.share if chance is None else chance
        # A context is shared among its groups, so that it counts once.
        parts = own * lines.n / np.maximum(lines.dissent_n, 1)
        self.rate = _sum(lines.n, own) / max(_sum(exposed, lines.contexts), 1)
        for _ in range(ROUNDS):
            crowded = lines.dissent_n > most_by_chance(self.rate * exposed)
            self.explains = ~crowded & (lines.n <= most_by_chance(self.rate * sizes * chances))
            self._calm, self._dissenting = lines.contexts - parts * crowded, parts * ~crowded
            self.rate = _sum(lines.n, own * self.explains) / max(_sum(exposed, self._calm), 1)
        self._means = self.rate * exposed
        self.crowded_share = _sum(exposed, parts * crowded) / max(_sum(exposed, lines.contexts), 1)
        dissenters = own * self.explains
        usual_chance = (dissenters * chances).sum() / max(dissenters.sum(), 1)
        self.largest = np.floor(most_by_chance(self.rate * sizes * usual_chance))  # of one group

    def unevenness(self) -> float:
        """The squared coefficient of variation of the contexts' rates, less what chance gives."""
        found, means = self._lines.dissent_n, self._means
        if (expected := _sum(means**2, self._calm)) <= 0:
            return 0.0
        excess = (found * (found - 1) - 2 * found * means) @ self._dissenting + expected
        return float((excess - 2 * np.sqrt(2 * expected)) / max(expected, _sum(means, self._calm)))

    def telling_contexts(self) -> float:
        """How many contexts show that it falls on all alike. One that dwarfs the rest is alone."""
        spread = _sum(self._means**2, self._calm)
        return max(_sum(self._means, self._calm) ** 2 / spread, 1.0) if spread > 0 else 1.0


def histograms(lines: pa.Table) -> dict[int, Histogram]:
    """By rule id. `lines` are in the order of their rules."""
    ids = as_array(lines["rule_id"].cast(pa.int64()))
    columns = {
        name: as_array(lines[name].cast(pa.float64(), safe=False))
        for name in lines.column_names[2:]
    }
    columns["is_usual"] = columns["is_usual"] == 1
    columns["dissent"] = np.array(lines["dissent"].to_pylist())
    rules, starts = np.unique(ids, return_index=True)
    spans = zip(rules, starts, [*starts[1:], len(ids)][: len(rules)], strict=True)
    return {
        int(rule): Histogram(**{name: values[start:end] for name, values in columns.items()})
        for rule, start, end in spans
    }
