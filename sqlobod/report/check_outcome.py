"""All that a check found: the changes in the load, with the rows' findings under or after them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sqlobod.errors import SqlobodError
from sqlobod.pipeline.blame import Violations
from sqlobod.pipeline.verdict import Figure
from sqlobod.report.changes import causes_of, news_of
from sqlobod.report.gather import gather
from sqlobod.report.outcome import Outcome
from sqlobod.report.tables import Record
from sqlobod.rules import Rule
from sqlobod.rules.finding import Finding
from sqlobod.rules.loads.change import Change
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

MOST_DRAWN = 8
MOST_DECISIONS = 200  # for one finding. With more, the decision is on its load


class CheckOutcome(Outcome):
    def __init__(
        self,
        model: Definition,
        source: Source,
        violations: Violations,
        figures: list[Figure],
        new_columns: Sequence[str],
    ) -> None:
        super().__init__(model, source, violations)
        self.figures = figures
        self.earlier: list[Record] = []  # the figures that the history has of earlier loads
        failing = [figure for figure in figures if figure.fails]
        self._over = {figure.rule_id for figure in failing if figure.name == "broken"}
        self._is_over_all = any(figure.name == "flagged" for figure in failing)
        self.causes = causes_of(model, figures)
        self._by_row = Outcome(model, source, violations)
        if model.load_rules:
            table = gather(self._by_row, self.causes, failing)
            self.violations = replace(violations, table=table)
            self.findings_total -= sum(len(cause.members) for cause in self.causes)
        blamed = {name for name, _, _ in self.fetch("report/trouble", by="column_name")}
        told = blamed.union(*(cause.columns for cause in self.causes))
        news = news_of(model, figures, new_columns)
        self.news = [cause for cause in news if not told.intersection(cause.columns)]
        self.changes = len(self.causes)
        self.findings_total += len(self.causes) + len(self.news)

    @cached_property
    def rules(self) -> dict[int, Rule]:
        rules = (*self.model.all_rules, *(cause.rule for cause in (*self.causes, *self.news)))
        return {rule.id: rule for rule in rules}

    @property
    def failing(self) -> list[Figure]:
        """The first of the figures that tell its findings."""
        over = [figure for figure in self.figures if figure.fails and figure.name == "broken"]
        told = [cause.figure for cause in self.causes if cause.figure]
        return list(dict.fromkeys([*told, *over]))[:MOST_DRAWN]

    def findings_query(self, most: int | None = None, most_per_rule: int | None = None) -> str:
        """Of the rows' findings that lie under no change."""
        most = min(most or self.findings_total, self.model.settings.max_findings)
        lines = self.render("report/own_lines", ids=[cause.change.id for cause in self.causes])
        return self.render("report/findings", lines=lines, most=most, most_per_rule=most_per_rule)

    def findings(self, most: int | None = None, **limits: int) -> list[tuple[Rule, Finding]]:
        """The changes, then the rows' findings with those that fail first, and then the news."""
        by_row = sorted(super().findings(most, **limits), key=lambda each: not self.fails(*each))
        changes, news = ([(c.rule, c.change) for c in own] for own in (self.causes, self.news))
        most = min(most or self.findings_total, self.model.settings.max_findings)
        return [*changes, *by_row, *news][:most]

    def fails(self, rule: Rule, finding: Finding) -> bool:
        if isinstance(finding, Change):
            return finding.fails
        return self._is_over_all or finding.blamed.name in self._columns_over(rule.id)

    def effect(self, rule: Rule, finding: Finding) -> str:
        if self.fails(rule, finding):
            return "fails the check"
        return "only news" if isinstance(finding, Change) else "within the limit"

    def record(self, rule: Rule, finding: Finding) -> Record:
        record = super().record(rule, finding) | {"fails": self.fails(rule, finding)}
        if not isinstance(finding, Change):
            return record
        value = finding.values[0].label if finding.values else None
        record |= {"columns": (finding.blamed.name, *finding.alike)}
        record |= {"values": (value, *[None] * len(finding.alike))}
        is_of_size = finding.figure in ("size", "age")
        return record | ({"column": None, "columns": (), "values": ()} if is_of_size else {})

    def decided_by(self, finding_id: str) -> list[Record] | None:
        """What the decisions on a change name: its values where that will do, or else its loads."""
        cause = next((c for c in (*self.causes, *self.news) if c.change.id == finding_id), None)
        if not cause:
            return None
        values = cause.gone if cause.change.fails else cause.change.values
        cells = [{"columns": [seen.feature.name], "values": [seen.label]} for seen in values]
        if cause.is_lasting and len(cause.members) <= MOST_DECISIONS:
            known = self._by_row.cells()
            cells += [known[each] | {"column": None} for each in cause.members if each in known]
        elif cause.change.fails and (loads := self.model.loads) and loads.is_given:
            name = loads.feature.name
            cells += [{"columns": [name], "values": [loads.value(k)]} for k in cause.loads]
        elif cause.change.fails:
            cells = []
        if not cells:
            raise SqlobodError(
                f"Finding {finding_id} names no values or load to decide on. To learn what it "
                "tells, fit the model again. To accept single loads, give that fit a load_column."
            )
        return cells

    def _columns_over(self, rule_id: int) -> set[str]:
        """The columns of the rules that are over their limit, and read what this rule reads."""
        rules = [self.rules[each] for each in self._over]
        own = set(self.rules[rule_id].columns)
        return {name for rule in rules if own & set(rule.columns) for name in rule.columns}
