"""What a page must not show: the values of masked columns."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlobod.errors import unknown
from sqlobod.report.outcome import explain
from sqlobod.rules import Rule
from sqlobod.rules.finding import Finding, Seen, listed, percent, plural


class Hidden(Seen):
    """An alias, which takes neither quotes nor a unit."""

    def __str__(self) -> str:
        return str(self.label)


class Mask:
    """Gives each value of a masked column an alias, which is the same all over one page."""

    def __init__(self, names: str | Iterable[str], known: Iterable[str]) -> None:
        known = list(known)
        self.columns: list[str] = []
        for name in [names] if isinstance(names, str) else names:
            matches = [each for each in known if each.strip().casefold() == name.strip().casefold()]
            if not matches:
                raise unknown("column to mask", name, known)
            self.columns += [each for each in matches if each not in self.columns]
        self._aliases: dict[str, dict[str, str]] = defaultdict(dict)

    def hides(self, *columns: str) -> bool:
        return any(column in self.columns for column in columns)

    def may_be_quoted_in(self, words: str) -> bool:
        """A notice can quote a row of a file, a decision, or a figure of a column that it names."""
        named = (re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) for name in self.columns)
        return bool(self.columns and {"'", '"'} & set(words)) or any(named)

    def label(self, column: str, label: str | None) -> str | None:
        if label is None or not self.hides(column):
            return label
        aliases = self._aliases[column]
        return aliases.setdefault(label, f"hidden #{len(aliases) + 1}")

    def finding(self, finding: Finding) -> Finding:
        """With aliases for its values, and its counts as they are."""
        return replace(finding, **{name: self._within(v) for name, v in vars(finding).items()})

    def claim(self, rule: Rule) -> str:
        if self._silences(rule):
            return f"{listed(rule.columns)}: a rule on {rule.kind}, whose terms are hidden"
        return rule.claim()

    def sentence(self, rule: Rule) -> str:
        if not self._silences(rule):
            return rule.sentence
        share = (
            rule.rows and f", in {percent(rule.obeyed, rule.rows)} of {plural(rule.rows, 'row')}"
        )
        return self.claim(rule) + (share or "")

    def explain(self, rule: Rule, finding: Finding) -> str:
        finding = self.finding(finding)
        if not self._silences(rule):
            return explain(rule, finding)
        values = listed([seen.named for seen in finding.cause] or [finding.blamed.name])
        decided = " It was decided wrong." * bool(finding.decision)
        return f"{finding.rows_have} {values}, against a rule on {rule.kind}.{decided}"

    def _silences(self, rule: Rule) -> bool:
        return rule.quotes_values and self.hides(*rule.columns)

    def _within(self, value: Any) -> Any:
        """A field of a finding, with every value in it masked."""
        if isinstance(value, Seen):
            name = value.feature.name
            if value.label is None or not self.hides(name):
                return value
            return Hidden(value.feature, self.label(name, value.label), value.is_text)
        return tuple(map(self._within, value)) if isinstance(value, tuple) else value
