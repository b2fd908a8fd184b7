"""Each of a column's values is written one way."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Any, Self

import numpy as np

from sqlobod.database import Workspace
from sqlobod.profiling.variables import Integers, Variable
from sqlobod.rules.finding import Finding, have
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Counted
from sqlobod.rules.spelling.garbled import (
    GARBLED,
    SURE_OF_GARBLED,
    Garbled,
    explain_garbled,
)
from sqlobod.rules.spelling.rows import in_their_own_right
from sqlobod.rules.spelling.slips import Slip
from sqlobod.rules.spelling.variants import SURE_OF_FORM, case_counts
from sqlobod.rules.spelling.wrong import LONGEST, Found, misspellings
from sqlobod.rules.texts import is_text, text_counts
from sqlobod.settings import Settings

__all__ = ["Garbled", "Spelling"]

MOST_VALUES = 30_000  # of a column are compared
ALONE_SHARE = 0.1  # if more of the filled rows have a value to themselves, it is no vocabulary
LEAST_SAMPLED = 0.1  # of the table, for such a column to have few enough values to count
MOST_USUAL = 200  # values are written into the SQL, to know them in another case or spacing
FEWEST_USUAL = 3  # rows of such a value
CARELESS = 0.003  # different slips for each row, in a column that was typed by hand
FEWEST_CARELESS = 3  # such columns, and a third of all, show that the others were too
SURENESS = 0.95  # that a spelling which is named is the right one


@dataclass(frozen=True, kw_only=True)
class Spelling(Counted):
    kind, finding, template = "spelling", "misspelling", "rules/spelling"
    quotes_values = False
    garbled, sureness = GARBLED, SURENESS
    garbled_score, respelt_score = SURE_OF_GARBLED, SURE_OF_FORM  # of a value that was never seen

    wrong: dict[str, Slip] = field(default_factory=dict)
    usual: tuple[str, ...] = ()
    meant: tuple[str, ...] = ()  # these look like slips, but the other columns cleared them
    slips: int = 0  # how many the sample has
    table_rate: float = 0.0  # of misspelt rows in the table's other columns, if that is high

    @classmethod
    def propose(cls, learning: Learning) -> list["Spelling"]:
        sample = learning.sample
        features = (f for f in learning.features if is_text(f))
        rules = [
            cls(features=(feature,))._sampled(learning)
            for feature in features
            if len(sample[feature].words) <= MOST_VALUES and not sample[feature].is_missing.all()
        ]
        repeating = {rule.target for rule in rules if _repeats(sample[rule.target])}
        rates = [rate for rule in rules if (rate := rule.slips / rule.rows) >= CARELESS]
        if len(rates) >= max(FEWEST_CARELESS, len(repeating) / 3):
            rules = [replace(r, table_rate=median_low(rates))._sampled(learning) for r in rules]
        learning.shared["mended"] = {
            rule.target.alias: _mended_codes(sample[rule.target], rule.wrong)
            for rule in rules
            if rule.wrong
        }
        is_small = sample.share >= LEAST_SAMPLED
        return [rule for rule in rules if rule.target in repeating or (rule.wrong and is_small)]

    def _sampled(self, learning: Learning) -> Self:
        variable = learning.sample[self.target]
        meant: list[str] = []
        slipped: list[str] = []
        others = (f for f in learning.features if f != self.target)

        def cleared(slips: Found) -> list[str]:
            meant.extend(in_their_own_right(variable, slips, (learning.sample[f] for f in others)))
            slipped.extend(slips.keys() - set(meant))
            return meant

        counts = text_counts(variable)
        rule = self._with(misspellings(counts, self.table_rate, cleared), counts)
        return replace(rule, meant=tuple(sorted(meant)), slips=len(slipped))

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> list[Self]:
        """A rule whose sample held all the rows is fitted already."""
        rows = dict(workspace.fetch("rules/spelling_rows", described=described))
        counts: dict[int, dict[str, int]] = defaultdict(dict)
        if stale := [rule.id for rule in rules if rows.get(rule.id) != rule.rows]:
            context = {"described": described, "ids": stale, "most": MOST_VALUES}
            for rule_id, text, n in workspace.fetch("rules/spelling_counts", **context):
                counts[rule_id][text] = int(n)
        return [
            rule._fitted(counts[rule.id], int(rows.get(rule.id, 0))) if rule.id in stale else rule
            for rule in rules
        ]

    def _fitted(self, counts: Mapping[str, int], rows: int) -> Self:
        return self._with(misspellings(counts, self.table_rate, lambda _: self.meant), counts, rows)

    def _with(self, wrong: Found, counts: Mapping[str, int], rows: int | None = None) -> Self:
        rows = rows or sum(counts.values())
        right = (t for t, n in counts.items() if n >= FEWEST_USUAL and t.strip() and t not in wrong)
        usual = sorted(right, key=lambda text: (-counts[text], text))[:MOST_USUAL]
        return replace(
            self,
            wrong=wrong,
            usual=() if case_counts(counts) else tuple(t for t in usual if len(t) <= LONGEST),
            rows=rows,
            obeyed=rows - sum(counts[text] for text in wrong),
        )

    @staticmethod
    def wrong_rows(rules: Sequence["Spelling"]) -> list[tuple[Any, ...]]:
        return [
            (rule.id, text, slip.like, slip.score, SURENESS * slip.is_sure)
            for rule in rules
            for text, slip in rule.wrong.items()
        ]

    def claim(self) -> str:
        return f"each {self.target.name} is written one way"

    def explain(self, finding: Finding) -> str:
        if GARBLED.fits(finding.value.label or ""):
            return explain_garbled(finding)
        start = f"{finding.rows_have} {finding.value.named}"
        if finding.usual_n and finding.usual:
            fitted = " fitted" * finding.new_data
            return f"{start}; {finding.usual_n:,}{fitted} {have(finding.usual_n)} {finding.usual}."
        return f"{start}, which is usually written {finding.expected or 'another way'}."


def _repeats(variable: Variable) -> bool:
    counts = variable.counts[~variable.is_missing]
    return bool(np.sum(counts == 1) <= ALONE_SHARE * counts.sum())


def _mended_codes(variable: Variable, wrong: Mapping[str, Slip]) -> Integers:
    """For each code, that of its right spelling."""
    codes = {text: code for code, text in enumerate(variable.texts)}
    mended = np.arange(len(variable.texts))
    for text, slip in wrong.items():
        if slip.right is not None:
            mended[codes[text]] = codes.get(slip.right, codes[text])
    return mended
