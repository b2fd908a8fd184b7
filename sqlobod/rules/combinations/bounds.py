"""A context narrows a measurement: its numbers lie close together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sqlobod.database import Workspace
from sqlobod.profiling import Feature
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.combinations.discovery import links_of
from sqlobod.rules.combinations.grids import grid_for
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.settings import Settings

BANDS = 2  # in the histogram, for each doubling of a distance
FIRST_BAND = 3  # nearly three widths from the middle, which only a long tail reaches
DOUBT = 5.0  # far rows are flagged when they are this many times the real ones expected there
SLOWEST_DECAY = 0.8  # of a real tail, from one doubling to the next
FEW, MOST_FAR = 10, 0.002  # rows, and of a rule's rows. More far ones are a second pattern,
MOST_APART = 0.25  # unless a gap sets them apart:
EMPTY = 30  # they are this many times the rows just short of them,
WIDE = 16  # and this many widths away, or
COLUMN_WIDTHS = 3  # this many times the width of the whole column


@dataclass(frozen=True, kw_only=True)
class Bounds(Combination):
    """Distances are in widths: that of the middle half of the context's numbers, plus `padding`."""

    template = "rules/combinations/bounds"

    padding: float = 1.0  # in steps of the grid. It steadies the width of a small context
    column_width: float = 0.0  # in steps: the middle half of all the target's numbers
    max_distance: float = 0.0  # from the middle half, at which a number is as likely wrong as right
    far_rate: float = 0.0  # of numbers past that, in a context where they are errors
    most_odds: float = 12.0  # a far number may yet be true, so it ranks below a broken mapping

    @classmethod
    def propose(cls, learning: Learning) -> list["Bounds"]:
        rules = []
        for link in (link for link in links_of(learning) if link.measured):
            rule, target = cls(**cls.fields_of(link, link.strength)), link.target.feature.exact
            grid, padding = grid_for(link.context_codes, learning.sample[target])
            features = (*rule.context, replace(target, grid=grid))
            low, high = np.nanquantile(learning.sample[features[-1]].row_numbers, [0.25, 0.75])
            rules.append(
                replace(rule, features=features, padding=padding, column_width=float(high - low))
            )
        return rules

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> list[Self]:
        histograms = defaultdict(list)
        for rule_id, *line in workspace.fetch(
            "rules/combinations/distances", described=described, bands=BANDS
        ):
            histograms[rule_id].append(line)
        return [rule._fitted(histograms[rule.id]) for rule in rules]

    def _fitted(self, histogram: list[Any]) -> Self:
        band, n = np.array(histogram, float).reshape(-1, 2).T

        def rows(start: int, stop: float = np.inf) -> float:
            return float(n[(band >= start) & (band < stop)].sum())

        cut = FIRST_BAND
        while far := rows(cut):
            # Real numbers thin out with distance, so carry on their last two doublings.
            last, before = rows(cut - BANDS, cut), rows(cut - 2 * BANDS, cut - BANDS)
            decay = min((last + 0.5) / (before + 1), SLOWEST_DECAY)
            distance = 2 ** (cut / BANDS)
            columns = distance * self.padding / max(self.column_width, 1)
            is_apart = EMPTY * last <= far and (columns >= COLUMN_WIDTHS or distance >= WIDE)
            most = (MOST_APART if is_apart else MOST_FAR) * n.sum() + FEW
            if DOUBT * last * decay / (1 - decay) <= far <= most:
                break
            cut += 1
        total = int(n.sum())
        counted = replace(self, rows=total, obeyed=total - int(far))
        return replace(counted, max_distance=2 ** (cut / BANDS), far_rate=far / max(total, 1))

    @property
    def first_open(self) -> int | None:
        return _last_bin(self.context[:1])

    @property
    def second_open(self) -> int | None:
        return _last_bin(self.context[1:])

    def claim(self) -> str:
        return f"{self.subject('set')} the range of {self.target.name}"

    def usual(self, finding: Finding, have: str) -> str:
        if not finding.usual_range:
            return f"; {finding.usual_n:,} {have} a number"
        ends = " to ".join(dict.fromkeys(map(str, finding.usual_range)))
        return f"; nearly all {have} {ends}"


def _last_bin(slot: Sequence[Feature]) -> int | None:
    """The number of the bin that has no upper end, if the slot's feature has bins."""
    return next((len(feature.edges) for feature in slot if feature.edges), None)
