"""The rules that the sample suggests, before every row is counted."""

import json
from typing import TYPE_CHECKING

from sqlobod.report import tables
from sqlobod.report.tables import Record, frame
from sqlobod.storage.definition import Definition

if TYPE_CHECKING:
    import pandas as pd

DISCOVERED_COLUMNS = (*tables.COMBINATION_COLUMNS, "chosen", "reason")


class Discovered:
    def __init__(
        self, model: Definition, rejected: dict[frozenset[str], str], notices: list[str]
    ) -> None:
        self.model, self.notices, self._rejected = model, notices, rejected

    @property
    def rules(self) -> "pd.DataFrame":
        return frame(self.records(), (*tables.RULE_COLUMNS, "chosen", "reason"))

    @property
    def combinations(self) -> "pd.DataFrame":
        """Each combination with its scores, and why discovery would or would not choose it."""
        return frame(self.combination_records(), DISCOVERED_COLUMNS)

    @property
    def skipped(self) -> "pd.DataFrame":
        return frame(tables.skipped_records(self.model), tables.SKIPPED_COLUMNS)

    def to_json(self) -> str:
        report = {
            "rules": self.records(),
            "combinations": self.combination_records(),
            "skipped": tables.skipped_records(self.model),
            "unchecked": self.model.unchecked,
            "notices": self.notices,
        }
        return json.dumps(report, allow_nan=False)

    def records(self) -> list[Record]:
        return list(map(self._with_verdict, tables.rule_records(self.model)))

    def combination_records(self) -> list[Record]:
        return list(map(self._with_verdict, tables.combination_records(self.model)))

    def __repr__(self) -> str:
        return f"<sqlobod.Discovered: {[rule.claim() for rule in self.model.rules]}>"

    def _with_verdict(self, record: Record) -> Record:
        scored = record["p_value"] is not None
        objection = self._rejected.get(frozenset(record["columns"])) if scored else None
        return record | {"chosen": not objection, "reason": objection or "strong and significant"}
