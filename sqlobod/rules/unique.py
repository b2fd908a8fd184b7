"""The key never repeats."""

from dataclasses import dataclass

from sqlobod.rules.finding import Finding, listed
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Condition

SURE = 0.99  # the user has said that it is a key


@dataclass(frozen=True, kw_only=True)
class Unique(Condition):
    kind, finding, template = "unique", "duplicate", "rules/unique"
    across_rows = True

    @classmethod
    def propose(cls, learning: Learning) -> list["Unique"]:
        return [cls(features=tuple(learning.key), score=SURE)] if learning.key else []

    def claim(self) -> str:
        return f"{listed(self.columns)} never repeat{' together' if self.columns[1:] else 's'}"

    def explain(self, finding: Finding) -> str:
        key = listed(seen.named for seen in finding.cause)
        return f"{finding.rows_have} {key}, which should be in one row only."
