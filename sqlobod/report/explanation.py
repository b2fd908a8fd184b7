"""Why a row was flagged, or was not: each rule's word on it."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sqlobod.pipeline.explain import Examined
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import number_text
from sqlobod.report.outcome import Outcome, explain
from sqlobod.report.tables import Record, frame, shown, unchecked_notice
from sqlobod.rules import Counted, Rule
from sqlobod.rules.finding import Seen, have, listed, plural

if TYPE_CHECKING:
    import pandas as pd

VERDICTS = {
    "broken": "Broken",
    "accepted": "Silenced by a decision",
    "unable": "Unable to judge",
    "obeyed": "Obeyed",
}
WORD_COLUMNS = ("kind", "columns", "sentence", "verdict", "score", "reason")


class Explanation:
    """A key that repeats has several rows. `row` and `rules` are then those of the first."""

    def __init__(self, outcome: Outcome, key: Sequence[str], rows: list[Examined]) -> None:
        self.outcome, self.key, self._rows = outcome, key, rows
        self.row = rows[0].values
        self.unchecked = outcome.model.unchecked
        told = {finding.id: explain(rule, finding) for rule, finding in outcome.findings()}
        keys = dict(zip(outcome.violations.keys, key, strict=True))
        self.findings: list[Record] = [
            {"id": each, "column": column, "expected": expected, "explanation": told.get(each, "")}
            for each, column, expected in outcome.fetch("report/row_findings", key=keys)
        ]

    @property
    def flagged(self) -> bool:
        return bool(self.findings)

    @property
    def rules(self) -> "pd.DataFrame":
        """Each rule, its `verdict` on the row and the `reason` for that."""
        return frame(self.records(), WORD_COLUMNS)

    def records(self, row: Examined | None = None) -> list[Record]:
        model, row = self.outcome.model, row or self._rows[0]
        words = (
            (rule.kind, model.in_order(rule), rule.sentence, *self._word(rule, row))
            for rule in model.rules
            if rule.id in row.said
        )
        records = [dict(zip(WORD_COLUMNS, word, strict=True)) for word in words]
        order = list(VERDICTS)  # and within each, those with most to say
        return sorted(
            records, key=lambda each: (order.index(each["verdict"]), -len(each["columns"]))
        )

    def to_json(self) -> str:
        first, *others = ({"row": row.values, "rules": self.records(row)} for row in self._rows)
        report = {"flagged": self.flagged, "findings": self.findings} | first
        return json.dumps(report | {"unchecked": self.unchecked, "same_key": others})

    def lines(self) -> Iterator[str]:
        names = (
            key.name.replace("row_number", "row") for key in self.outcome.violations.keys.values()
        )
        title = ", ".join(f"{name} {part}" for name, part in zip(names, self.key, strict=True))
        columns = list(dict.fromkeys(finding["column"] for finding in self.findings))
        verdict = f"flagged, in {listed(columns)}" if columns else "not flagged"
        yield f"{self.outcome.source_name}, {title}: {verdict}."
        for each in self.findings:
            advice = f" It should be {shown(each['expected'])}." * (each["expected"] is not None)
            yield f"  {each['column']}: {each['explanation']}{advice} (id {each['id']})"
        for place, row in enumerate(self._rows):
            yield from ["", "Another row has the same key:"] if place else [""]
            width = max(map(len, row.values), default=0)
            yield from (f"  {name:{width}}  {shown(value)}" for name, value in row.values.items())
            records = self.records(row)
            for verdict, heading in VERDICTS.items():
                if own := [record for record in records if record["verdict"] == verdict]:
                    yield from ("", f"{heading} ({len(own)}):")
                for record in own:
                    yield f"  {record['sentence']}"
                    yield from [f"      {record['reason']}"] * bool(record["reason"])
        if self.unchecked:
            yield from ("", unchecked_notice(self.outcome.model))

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__

    def _word(self, rule: Rule, row: Examined) -> tuple[str, float | None, str]:
        """Its verdict, its score and its reason."""
        line, cut = row.said[rule.id], self.outcome.model.cut
        score, fitted = line["score"], "fitted " * self.outcome.violations.new_data
        values = [_seen(feature, row) for feature in rule.features]
        counts = _counts(rule, values, line, fitted) if isinstance(rule, Counted) else ""
        if score is not None and score > cut:
            return "broken", score, counts or f"It has {listed(seen.named for seen in values)}."
        if accepted := [feature.name for feature in rule.features if feature.alias in row.accepted]:
            return "accepted", score, f"The owner has accepted its {listed(accepted)}."
        if score is None and (missing := [seen.named for seen in values if seen.label is None]):
            return "unable", None, f"It has {listed(missing)}."
        if isinstance(rule, Counted) and rule.context and (line["total"] or 0) <= (not fitted):
            context = listed(seen.named for seen in values[:-1])
            return "unable", None, f"No {fitted or 'other '}row has {context}."
        if score is None:
            return "unable", None, f"It does not apply to {listed(seen.named for seen in values)}."
        doubt = f" Its score, {score:.2f}, is not above {cut:.2g}." * (round(score, 2) > 0)
        return "obeyed", score, (counts + doubt).strip()


def _seen(feature: Feature, row: Examined) -> Seen:
    text, number = row.observed[feature.text], row.observed.get(feature.number)
    if number is None:
        return Seen(feature.exact, text, is_text=True)
    return Seen(feature.exact, number_text(feature.column, number))


def _counts(rule: Counted, values: list[Seen], line: Record, fitted: str) -> str:
    *context, own = values
    n, total, target = line["n"] or 0, line["total"] or 0, rule.target
    has = own.named if target.is_exact or own.label is None else f"{own.named} or the like"
    if not context:
        return f"{plural(n, f'{fitted}row')} {have(n)} {has}."
    where = listed(seen.named for seen in context)
    counts = f"{n:,} of {plural(total, f'{fitted}row')} with {where} {have(n)} {has}"
    if target.is_exact and (line["usual_n"] or 0) > n:
        number = line["usual_number"]
        label = line["usual_text"] if number is None else number_text(target.column, number)
        counts += (
            f"; {line['usual_n']:,} {have(line['usual_n'])} {Seen(target, label, number is None)}"
        )
    return f"{counts}."
