"""A few of each finding's rows, beside a normal one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sqlobod.pipeline.find import leading
from sqlobod.profiling import Feature
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome, Told
from sqlobod.report.tables import Record, shown
from sqlobod.rules import Counted, Rule
from sqlobod.rules.finding import Finding

MOST_COLUMNS = 12  # of a rule that reads whole rows

Row = dict[str, str | None]  # labels, by column


class Examples:
    """A row shows its key, the table's leading columns and those of the rule, and no others."""

    def __init__(self, outcome: Outcome, told: Told, most: int, mask: Mask) -> None:
        self.outcome, self.told, self.most, self.mask = outcome, told, most, mask
        self.keys = list(outcome.violations.keys.values()) if outcome.origin.has_key else []
        sampled = outcome.sample.column_names if outcome.sample else ()
        self.sampled = [feature for feature in outcome.features if feature.text in sampled]
        self.leading = leading(outcome.model, sampled or [f.text for f in outcome.features])

    def of(self, rule: Rule, finding: Finding) -> Record | None:
        if not self.most or not (flagged := self._flagged.get(finding.id)):
            return None
        own = [finding.blamed.name, *(finding.named or rule.columns)][:MOST_COLUMNS]
        names = [name for name in self.outcome.model.columns if name in own]
        names = [*(key.name for key in self.keys), *(f.name for f in self.leading), *names]
        names = [name for name in dict.fromkeys(names) if name in flagged[0]]
        normal = self._normal.get(finding.id)
        return {
            "columns": names,
            "rows": [self._cells(row, names) for row in flagged],
            "normal": normal and self._cells(normal, names),
        }

    def _cells(self, row: Row, names: Sequence[str]) -> list[str]:
        return [shown(self.mask.label(name, row[name])) if name in row else "" for name in names]

    @cached_property
    def _flagged(self) -> dict[str, list[Row]]:
        features, rows = self.outcome.features, defaultdict(list)
        context = {"ids": [finding.id for _, finding in self.told], "features": features}
        keys = list(self.outcome.violations.keys) if self.keys else []
        for finding_id, *labels in self.outcome.fetch(
            "report/example_rows", keys=keys, most=self.most, **context
        ):
            row = _row(features, labels[len(keys) :])
            rows[finding_id].append(
                row | dict(zip((k.name for k in self.keys), labels, strict=False))
            )
        return rows

    @cached_property
    def _normal(self) -> dict[str, Row]:
        """From the sample, so a check has none. It is as like the finding's rows as can be."""
        outcome, database = self.outcome, self.outcome.store.database
        if not self.sampled:
            return {}
        with database.registered(outcome.sample) as sample:  # type: ignore[attr-defined]
            query = outcome.render("report/normal_rows", sample=sample, features=self.sampled)
            normal = outcome.store.keep("normal_rows", query)
        sides: dict[tuple[int, Feature], list[str]] = defaultdict(list)
        for rule, finding in self.told:
            sides[rule.id, finding.blamed].append(finding.id)
        rows = {}
        for (rule_id, blamed), ids in sides.items():
            rule = outcome.rules[rule_id]
            others = [f.exact for f in rule.features if f.exact != blamed and f.is_exact]
            context = others if isinstance(rule, Counted) else []
            if {blamed, *context} <= set(self.sampled):
                sought = {"ids": ids, "blamed": blamed, "context": context, "normal": normal}
                for finding_id, *labels in outcome.fetch(
                    "report/nearest_rows", features=self.sampled, **sought
                ):
                    rows[finding_id] = _row(self.sampled, labels)
        database.execute(database.render("statements/empty", table=normal))
        return rows


def _row(features: Sequence[Feature], labels: Sequence[str | None]) -> Row:
    return {feature.name: label for feature, label in zip(features, labels, strict=True)}
