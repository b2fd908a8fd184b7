"""The third base of a kind of rule, beside those of seam.py: one that ranks rows."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import pyarrow as pa

from sqlobod.database import Kind, Workspace
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Rule
from sqlobod.sources import Source


class Reading(NamedTuple):
    """The rows to rank."""

    source: Source
    workspace: Workspace
    carried: dict[str, str]  # SQL over the source, by the name that it has in a flagged row
    kinds: dict[str, Kind]  # of those


class Ranked(NamedTuple):
    """What a ranking found. Its tables are in a private DuckDB."""

    rule: "Ranking"  # with its cut
    store: Workspace
    # The flagged rows. Each has a `flagged_row`, what was carried, the parts of the features,
    # a `row_score`, its finding's id as `row_finding`, and `row_named`: the names of the columns
    # to blame, the worst first.
    rows: str
    rows_checked: int
    rows_unscored: int
    drawn: pa.Table  # some of the scored rows, for pictures


@dataclass(frozen=True, kw_only=True)
class Ranking(Rule):
    """It scores rows on a scale of its own, so it has its own `cut` and runs alone.

    It flags a share of the rows, right or wrong. So it finds and blames them itself, and takes no
    decisions. Its template gives the `score` and the `stage` of rules/rule.sql.
    """

    finding: ClassVar[str]  # the kind of its findings
    refusal: ClassVar[str]  # the message for a step that it lacks, whose name fills the {}

    @abstractmethod
    def rank(self, reading: Reading, learning: Learning | None = None) -> Ranked:
        """With the `learning` that proposed it, these rows also set its cut."""

    @abstractmethod
    def usual(self) -> list[str]:
        """For each feature, the `expected` of a cell that it blames. That is no value to write."""
