"""What a check found, and whether that is more than is allowed."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

from sqlobod.passwords import without_passwords
from sqlobod.report.result import FINDING_COLUMNS, Result
from sqlobod.report.tables import Record, frame
from sqlobod.rules.finding import plural
from sqlobod.storage import history
from sqlobod.storage.store import Store

if TYPE_CHECKING:
    import pandas as pd


class CheckResult(Result):
    """A Result with a verdict. With `history`, each finding has a status too."""

    _told: list[Record] | None = None  # the findings, and those resolved, with their statuses

    @cached_property
    def limit(self) -> int:
        """The most rows that may be flagged."""
        ((rows,),) = self.outcome.fetch(
            "pipeline/limit", model=self.outcome.model, rows=self.rows_checked
        )
        return int(rows)

    @property
    def passed(self) -> bool:
        """Whether there were rows, and no more of them are flagged than the limit."""
        return self.rows_checked > 0 and self.rows_flagged <= self.limit

    @cached_property
    def findings(self) -> "pd.DataFrame":
        """One row for each suspicious combination of values, worst first."""
        status = () if self._told is None else ("status",)
        return frame(self.records(), (*FINDING_COLUMNS, *status))

    @property
    def resolved(self) -> "pd.DataFrame":
        """The findings of the last recorded check that this one does not have."""
        return frame(self._with_status("resolved"), ("id", "columns", "values", "explanation"))

    @property
    def notices(self) -> list[str]:
        notices = super().notices
        if self._told is not None:
            counts = (f"{len(self._with_status(each)):,} {each}" for each in history.STATUSES)
            notices.append(f"Findings since the last check: {', '.join(counts)}.")
        return [*notices, self._verdict()] if self.rows_checked else notices

    def to_json(self) -> str:
        own: Record = {"passed": self.passed, "limit": self.limit}
        own["usual_rate"] = self.outcome.model.usual_rate
        if self._told is not None:
            own["resolved"] = self._with_status("resolved")
        return json.dumps(own | json.loads(super().to_json()), allow_nan=False)

    def _verdict(self) -> str:
        settings, rate = self.outcome.model.settings, self.outcome.model.usual_rate
        basis = f"fail_above {settings.fail_above}" if settings.fail_above else None
        return (
            f"{'Passed' if self.passed else 'Failed'}: {plural(self.rows_flagged, 'row')} flagged; "
            f"the limit is {self.limit:,}, from {basis or f'the usual rate of {100 * rate:.2g}%'}."
        )

    def record(self, store: Store, same_source: bool) -> None:
        where = self.outcome.model.settings.where
        summary = {
            "source": self.source_name,
            "filter": where and without_passwords(where),
            "rows_checked": self.rows_checked,
            "rows_flagged": self.rows_flagged,
            "rows_allowed": self.limit,
            "passed": int(self.passed),
        }
        self._told = history.record(store, summary, self.records(), same_source)

    def _with_status(self, status: str) -> list[Record]:
        return [each for each in self._told or () if each["status"] == status]

    def records(self, most: int | None = None) -> list[Record]:
        if self._told is None:
            return super().records(most)
        return [each for each in self._told if each["status"] != "resolved"][:most]
