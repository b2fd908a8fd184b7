"""What a check found, and its verdict."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from sqlobod.passwords import without_passwords
from sqlobod.report.check_outcome import CheckOutcome
from sqlobod.report.figures import FIGURE_COLUMNS, figure_records
from sqlobod.report.result import FINDING_COLUMNS, Result
from sqlobod.report.tables import Record, frame
from sqlobod.rules.finding import listed, plural
from sqlobod.rules.loads import Size
from sqlobod.rules.loads.loads import in_order
from sqlobod.storage import history
from sqlobod.storage.store import Store

if TYPE_CHECKING:
    import pandas as pd

RULES_NAMED = 3  # in the verdict


class CheckResult(Result):
    """A Result with a verdict. With `history`, each finding has a status too."""

    outcome: CheckOutcome
    finding_columns = (*FINDING_COLUMNS, "fails")

    def __init__(self, outcome: CheckOutcome, limit: int, is_newest: bool) -> None:
        super().__init__(outcome)
        self.limit = limit  # on the flagged rows. It is 0 for a load that is unusual as a whole
        self.passed = not any(figure.fails for figure in outcome.figures)
        self._is_newest = is_newest
        self._told: list[Record] | None = None  # the findings, and those resolved, with statuses

    @cached_property
    def findings(self) -> "pd.DataFrame":
        """One row for each cause. `fails` says whether it fails the check, or is only news."""
        status = () if self._told is None else ("status",)
        return frame(self.records(), (*self.finding_columns, *status))

    @property
    def figures(self) -> "pd.DataFrame":
        """Each rule's figures in each load that was checked, beside their usual bands."""
        return frame(figure_records(self.outcome.model, self.outcome.figures), FIGURE_COLUMNS)

    @property
    def loads(self) -> list[str]:
        """The loads that were checked, if the model has a load column."""
        loads = self.outcome.model.loads
        ids = sorted({f.load for f in self.outcome.figures if f.load is not None}, key=in_order)
        return list(map(loads.label, ids)) if loads and loads.is_given else []

    @property
    def resolved(self) -> "pd.DataFrame":
        """The findings of the last recorded check that this one does not have."""
        return frame(self._with_status("resolved"), ("id", "columns", "values", "explanation"))

    @property
    def verdict(self) -> str:
        """In one line, which starts with Passed or Failed."""
        model, flagged = self.outcome.model, f"{plural(self.rows_flagged, 'row')} flagged"
        if not self.rows_checked + self.rows_unscored:
            return "Failed: there are no rows."
        if pooled := [f for f in self.outcome.figures if f.name == "flagged"]:
            basis = f"the usual rate of {100 * model.usual_rate:.2g}%"
            basis = f"fail_above {limit}" if (limit := model.settings.fail_above) else basis
            flagged += f"; the limit is {int((pooled[0].most or 0) + 1e-9):,}, from {basis}"
        elif self.passed:
            flagged += ", and no rule is over its limit"
        return f"{'Passed' if self.passed else 'Failed'}: {'; '.join([*self._faults(), flagged])}."

    @property
    def notices(self) -> list[str]:
        notices = [*super().notices, *self._scope()]
        if self._told is not None:
            counts = (f"{len(self._with_status(each)):,} {each}" for each in history.STATUSES)
            notices.append(f"Findings since the last check: {', '.join(counts)}.")
        return [*notices, self.verdict] if self.rows_checked + self.rows_unscored else notices

    def records(self, most: int | None = None) -> list[Record]:
        if self._told is None:
            return super().records(most)
        most = min(most or self.findings_total, self.outcome.model.settings.max_findings)
        return [each for each in self._told if each["status"] != "resolved"][:most]

    def to_json(self) -> str:
        own: Record = {"passed": self.passed, "verdict": self.verdict, "limit": self.limit}
        own |= {"usual_rate": self.outcome.model.usual_rate, "loads": self.loads}
        if self._told is not None:
            own["resolved"] = self._with_status("resolved")
        return json.dumps(own | json.loads(super().to_json()), allow_nan=False)

    def record(self, store: Store, same_source: bool) -> None:
        outcome, where = self.outcome, self.outcome.origin.where
        summary = {
            "source": self.source_name,
            "filter": where and without_passwords(where),
            "rows_checked": self.rows_checked,
            "rows_flagged": self.rows_flagged,
            "rows_allowed": self.limit,
            "passed": int(self.passed),
        }
        # A finding that is not listed is not resolved, so all are recorded.
        model = outcome.model
        most = max(model.settings.max_findings, type(model.settings)().max_findings)
        outcome.model = replace(model, settings=replace(model.settings, max_findings=most))
        findings, outcome.model = super().records(), model
        figures = figure_records(model, outcome.figures)
        self._told = history.record(store, summary, findings, figures, same_source, self._is_newest)

    def _faults(self) -> Iterator[str]:
        outcome = self.outcome
        failing = [figure for figure in outcome.figures if figure.fails]
        if outcome.causes:
            yield f"the load is unusual in {plural(len(outcome.causes), 'way')}"
        for figure in (figure for figure in failing if figure.name == "judged"):
            yield f"the model can judge only {figure.part:,.0f} of {figure.whole:,.0f} rows"
        over = sorted((f for f in failing if f.name == "broken"), key=lambda f: -f.part)
        if over and not outcome.causes:
            named = [
                f'"{outcome.rules[f.rule_id].claim()}" ({f.part:,.0f}, limit {int(f.most or 0):,})'
                for f in over[:RULES_NAMED]
            ]
            more = [f"{len(over) - RULES_NAMED:,} more"] if over[RULES_NAMED:] else []
            yield f"more rows than are allowed break {listed([*named, *more])}"

    def _scope(self) -> Iterator[str]:
        model = self.outcome.model
        if model.loads and self._is_newest and self.loads:
            yield f"The newest load is {model.loads.feature.name} {self.loads[0]}."
        if not any(isinstance(rule, Size) for rule in model.load_rules):
            cure = "more loads" if model.settings.load_column else "a load column"
            yield f"The size of the load is not watched. For that, fit with {cure}."

    def _with_status(self, status: str) -> list[Record]:
        return [each for each in self._told or () if each["status"] == status]
