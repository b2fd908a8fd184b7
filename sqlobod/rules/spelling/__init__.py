"""Each of a column's values is written one way."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    garbled,
)
from sqlobod.rules.spelling.slips import Slip, slips
from sqlobod.rules.spelling.variants import SURE_OF_FORM, case_counts, variants
from sqlobod.rules.texts import is_text, text_counts
from sqlobod.settings import Settings

__all__ = ["Garbled", "Spelling", "misspellings"]

MOST_VALUES = 30_000  # of a column are compared
LONGEST = 200  # characters in a value that is compared; a longer one is prose
ALONE_SHARE = 0.1  # if more of the sampled rows have a value to themselves, it is no vocabulary
MOST_USUAL = 200  # values are written into the SQL, to know them in another case or spacing
FEWEST_USUAL = 3  # rows of such a value
SURE_OF_SLIP = 0.96  # the score of a certain slip; it is still a guess at what was meant
FREE_SHARE = 0.5  # of the rows have a value to themselves, in free text
FREE_WEIGHT = 0.75  # on the scores there, since nobody means to write it one way
SURENESS = 0.95  # that a spelling which is named is the right one


@dataclass(frozen=True, kw_only=True)
class Spelling(Counted):
    kind, finding, template = "spelling", "misspelling", "rules/spelling"
    garbled, sureness = GARBLED, SURENESS
    garbled_score, respelt_score = SURE_OF_GARBLED, SURE_OF_FORM  # of a value that was never seen

    wrong: dict[str, Slip] = field(default_factory=dict)
    usual: tuple[str, ...] = ()

    @classmethod
    def propose(cls, learning: Learning) -> list["Spelling"]:
        rules, mended = [], learning.shared.setdefault("mended", {})
        for feature in filter(is_text, learning.features):
            variable = learning.sample[feature]
            if len(variable.words) > MOST_VALUES or not (counts := text_counts(variable)):
                continue
            repeats = np.mean(variable.counts[variable.codes] == 1) <= ALONE_SHARE
            rule = cls(features=(feature,))._fitted(counts)
            if repeats or rule.wrong:
                rules.append(rule)
            if rule.wrong:
                mended[feature.alias] = _mended_codes(variable, rule.wrong)
        return rules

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

    def _fitted(self, counts: Mapping[str, int], rows: int | None = None) -> Self:
        wrong, rows = misspellings(counts), rows or sum(counts.values())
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


def misspellings(counts: Mapping[str, int]) -> dict[str, Slip]:
    """The wrong values among these. Each step counts what the last one mended as mended."""
    wrong = garbled(counts)
    short = {text: n for text, n in counts.items() if len(text) <= LONGEST}
    for find, most in ((variants, 1.0), (slips, SURE_OF_SLIP)):
        mended: Counter[str] = Counter()
        for text, n in short.items():
            if (right := wrong[text].right if text in wrong else text) is not None:
                mended[right] += n
        found = {
            text: slip._replace(score=most * slip.score) for text, slip in find(mended).items()
        }
        for text, slip in wrong.items():
            if slip.right in found and found[slip.right].is_sure:
                wrong[text] = slip._replace(like=found[slip.right].like)
        wrong |= {text: slip for text, slip in found.items() if text in counts}
    is_free = sum(n == 1 for n in counts.values()) > FREE_SHARE * sum(counts.values())
    return {
        text: slip._replace(score=round(slip.score * (FREE_WEIGHT if is_free else 1), 4))
        for text, slip in sorted(wrong.items())
    }


def _mended_codes(variable: Variable, wrong: Mapping[str, Slip]) -> Integers:
    """For each code, that of its right spelling."""
    codes = {text: code for code, text in enumerate(variable.texts)}
    mended = np.arange(len(variable.texts))
    for text, slip in wrong.items():
        if slip.right is not None:
            mended[codes[text]] = codes.get(slip.right, codes[text])
    return mended
