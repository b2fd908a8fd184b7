"""All that a job found, as the terminal, the files, the page and the charts read it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa

from sqlobod.pipeline.blame import Violations
from sqlobod.pipeline.label import key_names
from sqlobod.pipeline.repair import condemned
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import bin_labels, number_text
from sqlobod.report.lookalikes import difference
from sqlobod.report.selects import Origin
from sqlobod.report.tables import Record, unchecked_notice
from sqlobod.rules import Rule
from sqlobod.rules.finding import Finding, Seen, plural
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

ROW_COLUMNS = ("column", "value", "expected", "score", "finding_id")

Told = Sequence[tuple[Rule, Finding]]  # findings, worst first, each with the rule that tells it


class Outcome:
    """It reads the table of violations and the rules, and needs no open database."""

    def __init__(
        self,
        model: Definition,
        source: Source,
        violations: Violations,
        sample: pa.Table | None = None,
    ) -> None:
        self.changes = 0  # the findings of a check that are about the whole load, and fail it
        self.sample = sample  # a scan has one, as `Sample.rows`
        self.model, self.violations, self.store = model, violations, violations.store
        self.source_name, self.source_reads = source.name, source.reads
        self.origin, self.inputs = Origin.of(source), source.files
        self.rows_checked = violations.rows_checked
        self.rows_unscored = violations.ranked.rows_unscored if violations.ranked else 0
        self._source_notices, self._condemned = source.notices, condemned(model)
        ((self.rows_flagged, self.findings_total),) = self.fetch("report/totals")

    @cached_property
    def rules(self) -> dict[int, Rule]:
        return {rule.id: rule for rule in self.model.rules}

    @cached_property
    def features(self) -> list[Feature]:
        """The columns whose values it has for the flagged rows."""
        parts = set(self.store.database.column_names(self.violations.rows))
        return [feature for feature in self.model.features if feature.text in parts]

    @property
    def headline(self) -> str:
        return (
            f"{self.rows_flagged:,} of {plural(self.rows_checked, 'row')} flagged, "
            f"in {plural(self.findings_total, 'finding')} from {plural(len(self.rules), 'rule')}"
        )

    @property
    def notices(self) -> list[str]:
        return [*self._source_notices, *self._gaps()]

    @property
    def key_names(self) -> dict[str, str]:
        """What `rows_query` calls each key of the violations."""
        keys = self.violations.keys
        return dict(zip(keys, key_names(keys, ROW_COLUMNS), strict=True))

    @property
    def rows_query(self) -> str:
        return self.render("report/rows", keys=self.key_names)

    def findings_query(self, most: int | None = None, most_per_rule: int | None = None) -> str:
        most = min(most or self.findings_total, self.model.settings.max_findings)
        return self.render("report/findings", most=most, most_per_rule=most_per_rule)

    def findings(self, most: int | None = None, **limits: int) -> list[tuple[Rule, Finding]]:
        """The worst first, each with the rule that tells it."""
        lines = self.store.database.arrow(self.findings_query(most, **limits)).to_pylist()
        return [self._finding(self.rules[line["rule_id"]], line) for line in lines]

    def record(self, rule: Rule, finding: Finding) -> Record:
        """A finding as `result.findings` and the JSON have it."""
        labels = {seen.feature.name: seen.label for seen in finding.shown}
        columns = tuple(name for name in self.model.in_order(rule) if name in labels)
        return {
            "id": finding.id,
            "kind": finding.kind,
            "columns": columns,
            "values": tuple(labels[name] for name in columns),
            "column": finding.blamed.name,
            "expected": finding.expected and finding.expected.label,
            "rows": finding.rows,
            "score": finding.score,
            "explanation": explain(rule, finding),
            "rule": rule.claim(),
            "decision": finding.decision,
        }

    def effect(self, rule: Rule, finding: Finding) -> str | None:
        """What it does to a verdict. Only a check has one."""
        return None

    def cells(self) -> dict[str, Record]:
        """For each finding, what a decision on it names. In a tie, it settles all its columns."""
        blamed = dict(self.fetch("report/blamed"))
        records = (self.record(*each) for each in self.findings())
        return {
            each["id"]: {
                "columns": each["columns"],
                "values": each["values"],
                "column": blamed[each["id"]],
            }
            for each in records
        }

    def decided_by(self, finding_id: str) -> list[Record] | None:
        """What the decisions on a finding name, if that is not simply its own values."""
        return None

    def render(self, template: str, **context: Any) -> str:
        """A query in which `lines` is the table of violations, and `flagged` has their rows."""
        tables = {"lines": self.violations.table, "flagged": self.violations.rows}
        return self.store.database.render(template, **tables | context)

    def fetch(self, template: str, **context: Any) -> list[tuple[Any, ...]]:
        return self.store.database.fetch(self.render(template, **context))

    def _gaps(self) -> Iterator[str]:
        """What could not be judged, or is not shown."""
        model = self.model
        if not self.rows_checked:
            yield "No rows were checked."
        searched = model.settings.discovers_combinations
        if searched and not any(rule.is_combination for rule in model.learnt):
            yield "No columns go together."
        for columns, reason in model.left_out[: -len(model.skipped) or None]:
            yield f"({', '.join(columns)}) was skipped: {reason}."
        if model.unchecked:
            yield unchecked_notice(model)
        for name, rows in self.violations.out_of_range.items():
            yield f"{name} is beyond the fitted range in {plural(rows, 'row')}."
        if self.findings_total > (most := model.settings.max_findings):
            yield f"Only the worst {most:,} of {self.findings_total:,} findings are listed."

    def _finding(self, rule: Rule, line: Record) -> tuple[Rule, Finding]:
        """`line` is one of report/findings.sql."""
        blamed, target = self.model.features[line["place"]], rule.target
        cause = zip(rule.cause, line["cause"], strict=True)
        low, high = (_seen(target.exact, None, line[f"usual_{end}"]) for end in ("low", "high"))
        return rule, Finding(
            id=line["finding_id"],
            kind=line["kind"],
            cause=tuple(Seen(feature, each["label"], each["is_text"]) for feature, each in cause),
            blamed=blamed,
            expected=_seen(blamed, line["expected_text"], line["expected_number"]),
            rows=line["rows"],
            score=line["score"],
            new_data=self.violations.new_data,
            decision="wrong" if line["is_decided"] or rule.id in self._condemned else None,
            n=line["n"] or 0,
            total=line["total"] or 0,
            usual=_seen(target, line["usual_text"], line["usual_number"]) or Seen(target, None),
            usual_n=line["usual_n"] or 0,
            usual_range=(low, high) if low and high else None,
            named=tuple(line["named"]),
            is_gathered=bool(rule.gathered and line["n"]),
        )


def explain(rule: Rule, finding: Finding) -> str:
    """The rule's sentence, with what the eye would miss in it."""
    remarks = [rule.explain(finding)]
    right, values = finding.expected or finding.usual, (seen.label for seen in finding.cause)
    if right and right.label:
        remarks += filter(None, (difference(value, right.label) for value in values if value))
    return " ".join([*remarks, *["It was decided wrong."] * bool(finding.decision)])


def _seen(feature: Feature, text: str | None, number: float | None) -> Seen | None:
    if text is not None:
        return Seen(feature, text, is_text=True)
    if number is None:
        return None
    if feature.binned:
        return Seen(feature, bin_labels(feature)[int(number)])
    return Seen(feature, number_text(feature.column, number))
