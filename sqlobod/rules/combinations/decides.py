"""A context decides its target: all its rows have one value, but for errors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sqlobod.database import Workspace
from sqlobod.profiling.intervals import number_text
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.combinations.discovery import links_of
from sqlobod.rules.combinations.noise import Dissent, Histogram, Noise, histograms
from sqlobod.rules.combinations.spelling import mostly_misspelt
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.settings import Settings

STRAYS_TO_READ = 100  # of each rule, to tell whether they are misspellings


@dataclass(frozen=True, kw_only=True)
class Decides(Combination):
    template = "rules/combinations/decides"

    noise: dict[Dissent, Noise] = field(default_factory=dict)

    @classmethod
    def propose(cls, learning: Learning) -> list["Decides"]:
        links = (link for link in links_of(learning) if not link.measured)
        return [cls(**cls.fields_of(link, link.strength)) for link in links]

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> list[Self]:
        strays = defaultdict(list)
        context = {"described": described, "most": STRAYS_TO_READ}
        for rule_id, *pair in workspace.fetch("rules/combinations/strays", **context):
            strays[rule_id].append(pair)
        database = workspace.database
        lines = database.arrow(database.render("rules/combinations/dissent", described=described))
        by_rule = histograms(lines)
        return [
            rule._fitted(by_rule[rule.id], strays[rule.id]) if rule.id in by_rule else rule
            for rule in rules
        ]

    def _fitted(self, histogram: Histogram, strays: list[Any]) -> Self:
        def text(word: str | None, number: float | None) -> str:
            return (word or "") if number is None else number_text(self.target.column, number)

        misspelt = mostly_misspelt([(text(*pair[:2]), text(*pair[2:])) for pair in strays])
        fitted = histogram.fit(misspelt, is_presence=self.target.presence)
        return replace(self, noise=fitted, rows=histogram.rows, obeyed=histogram.obeyed)

    @staticmethod
    def noise_rows(rules: Sequence["Decides"]) -> list[tuple[Any, ...]]:
        return [(rule.id, str(kind), *own) for rule in rules for kind, own in rule.noise.items()]

    def claim(self) -> str:
        if self.target.presence:
            return f"{self.subject('decide')} whether there is a {self.target.name}"
        return f"{self.subject('decide')} {self.target.name}"

    def usual(self, finding: Finding, have: str) -> str:
        if not self.target.presence:
            return super().usual(finding, have)
        other = "one" if finding.cause[-1].label is None else "none"
        return f"; {finding.usual_n:,} {have} {other}"
