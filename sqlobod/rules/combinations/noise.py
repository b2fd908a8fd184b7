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
PRIOR_GROUPS = 3.0  # the weight, in groups, of what the rate of dissent alone says
EVEN_RATE = 0.1  # with nothing else to go by, dissent at this rate is as likely real as wrong
MOST_RATE = 0.35  # past this, the context does not decide the target
MISSPELT_CHANCE = 0.25  # that two misspellings of one value are the same one, at most
SHARES_TO_TRY = 30
ROUNDS = 8


class Dissent(StrEnum):
    """How a group differs from the usual value of its context."""

    SWAPPED = "swapped"  # its value is at home in other contexts
    STRAY = "stray"  # its value is at home nowhere
    MISSING = "missing"


# The most of its context that one repeated error can be. A stray value that repeats is a cluster,
# and values go missing together for ordinary reasons.
LARGEST_SHARE = {Dissent.SWAPPED: 0.11, Dissent.STRAY: 0.0, Dissent.MISSING: 0.01}


class Noise(NamedTuple):
    """What a rule has fitted for one kind of dissent."""

    rate: float  # of scattered errors, for each row of a context
    chance: float | None  # that a scattered error has a given value; None: that value's share
    odds: float  # that a group which scatter explains is wrong, for each row of its context
    max_share: float  # of its context, below which any other group is wrong


def most_by_chance(mean: Floats) -> Floats:
    """The most errors that a place with this mean can have. decides.sql gets it from here."""
    return 1 + 1.25 * mean + 3 * np.sqrt(mean)


@dataclass
class Histogram:
    """One rule's lines of dissent.sql. Each stands for `groups` groups."""

    dissent: np.ndarray
    is_usual: Flags
    total: Floats
    others: Floats
    dissent_n: Floats
    n: Floats
    share: Floats
    is_minor: Flags
    groups: Floats

    @property
    def rows(self) -> int:
        return int(self.total @ (self.groups * self.is_usual))

    @property
    def obeyed(self) -> int:
        return int(self.n @ (self.groups * (self.dissent == "usual")))

    def fit(self, misspelt: bool, is_presence: bool) -> dict[Dissent, Noise]:
        chances = {
            Dissent.SWAPPED: None,
            Dissent.STRAY: MISSPELT_CHANCE * misspelt,
            Dissent.MISSING: 1.0,
        }
        return {kind: self._fit(kind, chance) for kind, chance in chances.items()}

    def _fit(self, kind: Dissent, chance: float | None) -> Noise:
        own, contexts = self.groups * (self.dissent == kind), self.groups * self.is_usual
        exposed = self.total * (self.others if kind == Dissent.SWAPPED else 1)
        chances = self.share if chance is None else chance
        rate = self.n @ own / max(exposed @ contexts, 1)
        for _ in range(ROUNDS):
            crowded = self.dissent_n > most_by_chance(rate * exposed)
            scattered = ~crowded & (self.n <= most_by_chance(rate * self.total * chances))
            calm = exposed @ contexts - (exposed * self.n / np.maximum(self.dissent_n, 1)) @ (
                own * crowded
            )
            rate = self.n @ (own * scattered) / max(calm, 1)
        max_share = self._max_share(own * ~scattered, LARGEST_SHARE[kind])
        real = own @ (~scattered & (self.n > max_share * self.total))
        room = self._room(1, self.total / 2) / max(contexts @ (self.total > 1), 1)
        prior = (rate + 1 / max(self.rows, 1)) / (rate + EVEN_RATE)
        real_share = (real + PRIOR_GROUPS * prior) / (own @ scattered * room + PRIOR_GROUPS)
        real_share = max(real_share, self._unevenness(rate * exposed, own, crowded))
        odds = max(1 / real_share - 1, 0) / DOUBT * (rate <= MOST_RATE)
        return Noise(round(float(rate), 12), chance, round(float(odds), 12), round(max_share, 12))

    def _unevenness(self, means: Floats, own: Floats, crowded: Flags) -> float:
        """How much the rate of dissent varies among the contexts that are not crowded.

        It is the squared coefficient of variation, less what chance could give. Errors have none.
        """
        part = self.n / np.maximum(self.dissent_n, 1)  # of its context, so that each counts once
        calm = self.groups * self.is_usual - own * part * crowded
        expected = means**2 @ calm
        excess = (self.dissent_n * (self.dissent_n - 1) - 2 * self.dissent_n * means) @ (own * part * ~crowded)
        return float(1 + (excess - 2 * np.sqrt(2 * expected)) / expected) if expected > 0 else 0.0

    def _max_share(self, own: Floats, largest: float) -> float:
        """The share of its context below which a group that repeats is one error, made many times."""
        shares = self.n / self.total
        best, most = 0.0, 0.0
        for share in np.geomspace(1e-5, largest, SHARES_TO_TRY) if largest else ():
            above, nearby = shares > share, (shares > share) & (shares <= 4 * share)
            sizes = np.maximum(np.floor(share * self.total), 1)
            # Real groups of k rows are 1/k as common as those of one row.
            variety = max(
                (own @ above + 0.1) / (self._room(sizes, self.total / 2) + 1),
                own @ nearby / (self._room(sizes, min(4 * share, 0.5) * self.total) + 1),
            )
            real = variety * np.floor(share * self.total) @ (self.groups * self.is_usual)
            gain = self.n @ (own * ~above) - DOUBT * real
            if gain > most:
                best, most = float(share), gain
        return best

    def _room(self, above: Floats | int, up_to: Floats) -> float:
        """Over all contexts, the sum of 1/k for the sizes k that a group could have in this span."""
        sums = np.log(np.maximum((np.floor(up_to) + 0.5) / (above + 0.5), 1))
        return float(sums @ (self.groups * self.is_usual))


def histograms(lines: pa.Table) -> dict[int, Histogram]:
    """By rule id. `lines` are in the order of their rules."""
    ids = as_array(lines["rule_id"].cast(pa.int64()))
    columns = {
        name: as_array(lines[name].cast(pa.float64(), safe=False))
        for name in lines.column_names[2:]
    }
    columns |= {name: columns[name] == 1 for name in ("is_usual", "is_minor")}
    columns["dissent"] = np.array(lines["dissent"].to_pylist())
    rules, starts = np.unique(ids, return_index=True)
    spans = zip(rules, starts, [*starts[1:], len(ids)][: len(rules)], strict=True)
    return {
        int(rule): Histogram(**{name: values[start:end] for name, values in columns.items()})
        for rule, start, end in spans
    }
