"""A key never repeats, and no row is a copy of another."""

from dataclasses import dataclass, replace
from typing import Self

from sqlobod.profiling import Feature
from sqlobod.rules.finding import Finding, listed
from sqlobod.rules.learning import Learning
from sqlobod.rules.repeats import LEAST_SINGLE, are_copies, is_key
from sqlobod.rules.seam import Condition

SURE = 0.99  # the user has said that it is a key
LIKELY = 0.85  # it looks like one
COPY_SCORE = 0.7  # two equal purchases may both be real
MOST_COPY_COLUMNS = 200


@dataclass(frozen=True, kw_only=True)
class Unique(Condition):
    kind, finding, template = "unique", "duplicate", "rules/unique"
    across_rows = True
    quotes_values = False

    @classmethod
    def propose(cls, learning: Learning) -> list["Unique"]:
        sample = learning.sample
        given = [cls(features=tuple(learning.key), score=SURE)] if learning.key else []
        keys = [sample[each] for each in learning.features if is_key(sample[each], sample.share)]
        # Each costs a pass. Of those with no repeat in the sample, one stands in for a missing key.
        repeating = [key for key in keys if key.counts[~key.is_missing].max() > 1]
        chosen = [key for key in keys if key in repeating or (key is keys[0] and not given)]
        return given + [cls(features=(key.feature,), score=LIKELY) for key in chosen]

    def tallied(self, obeyed: int, broken: int) -> Self:
        rule = super().tallied(obeyed, broken)
        if self.score < SURE and obeyed < LEAST_SINGLE * rule.rows:
            return replace(rule, skipped="it repeats too often in the whole table to be a key")
        return rule

    def claim(self) -> str:
        return f"{listed(self.columns)} never repeat{' together' if self.columns[1:] else 's'}"

    def explain(self, finding: Finding) -> str:
        key = listed(seen.named for seen in finding.cause)
        return f"{finding.rows_have} {key}, which should be in one row only."


@dataclass(frozen=True, kw_only=True)
class Copies(Unique):
    """Its features are all the columns but the key. A copy is reported in the first of them."""

    @classmethod
    def propose(cls, learning: Learning) -> list["Unique"]:
        features = tuple(learning.features)
        # A column that is a key already shows each copy.
        has_key = any(isinstance(rule, Unique) and rule.score < SURE for rule in learning.rules)
        if has_key or len(features) > MOST_COPY_COLUMNS or not learning.allows(*features):
            return []
        found = are_copies([learning.sample[feature] for feature in features])
        return [cls(features=features, score=COPY_SCORE)] if found else []

    @property
    def suspects(self) -> tuple[Feature, ...]:
        return self.features[:1]

    @property
    def watched(self) -> tuple[str, ...]:
        return ()

    def claim(self) -> str:
        return "no row is a copy of another"

    def explain(self, finding: Finding) -> str:
        start = listed(seen.named for seen in finding.cause[:2])
        return f"{finding.rows_have} {start}, and are alike in all {len(self.features)} columns."
