"""A context decides its target: all its rows have one value, but for errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sqlobod.database import Workspace
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.combinations.discovery import links_of
from sqlobod.rules.combinations.noise import (
    LIMITS,
    PRESENCE_LIMITS,
    Dissent,
    Histogram,
    Limits,
    Noise,
    histograms,
)
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.segments import reason_for
from sqlobod.settings import Settings

DECISIVE = 0.95  # of the rows have their usual value or are wrong, in a rule that is said to decide
# Among a few values, a missing one is often one more of them, and so may be common.
SPECIFIC, MOST_MISSING_OF_FEW = 0.8, 0.1


@dataclass(frozen=True, kw_only=True)
class Decides(Combination):
    template = "rules/combinations/decides"
    has_plain_contexts = True

    misspelt: bool = False  # its stray values look like the usual ones
    gaps_have_a_reason: bool = False  # another column tells where its target is missing
    noise: dict[Dissent, Noise] = field(default_factory=dict)
    is_decisive: bool = True  # or else its contexts have a few values each

    @classmethod
    def propose(cls, learning: Learning) -> list["Decides"]:
        links = (link for link in links_of(learning) if not link.measured)
        return [
            cls(
                **cls.fields_of(link, link.strength),
                misspelt=link.misspelt,
                gaps_have_a_reason=bool(
                    reason_for(link.rows_lacking, learning, link.target.feature)
                ),
            )
            for link in links
        ]

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> list[Self]:
        database = workspace.database
        lines = database.arrow(database.render("rules/combinations/dissent", described=described))
        by_rule = histograms(lines)
        return [rule._fitted(by_rule[rule.id]) if rule.id in by_rule else rule for rule in rules]

    def _fitted(self, histogram: Histogram) -> Self:
        limits = PRESENCE_LIMITS if self.target.presence else LIMITS
        if self.context[1:]:  # among so many triples, some are strict by chance
            limits = {kind: own._replace(strict=0.0) for kind, own in limits.items()}
        if self.gaps_have_a_reason and not self.misspelt:
            limits = limits | {Dissent.MISSING: Limits(scattered=0.0, repeated=0.0)}
        kinds = (Dissent.SWAPPED, Dissent.STRAY)
        fitted = {kind: histogram.fit(kind, self.misspelt, limits[kind]) for kind in kinds}
        filled = histogram.filled @ histogram.contexts
        usual = histogram.n @ (histogram.groups * (histogram.dissent == "usual"))
        wrong = sum(rows for _, rows in fitted.values())
        is_decisive = bool(usual + wrong >= DECISIVE * filled)
        # Where a context has several real values, a rare or a missing one is no sign by itself.
        missing = limits[Dissent.MISSING]
        if not (is_decisive or self.misspelt):
            missing = missing._replace(scattered=0.0)
            stray = limits[Dissent.STRAY]._replace(scattered=0.0)
            wrong -= fitted[Dissent.STRAY][1]
            fitted[Dissent.STRAY] = histogram.fit(Dissent.STRAY, False, stray)
        elif (histogram.filled * histogram.others) @ histogram.contexts < SPECIFIC * filled:
            missing = missing._replace(scattered=MOST_MISSING_OF_FEW)
        fitted[Dissent.MISSING] = histogram.fit(Dissent.MISSING, self.misspelt, missing)
        return replace(
            self,
            noise={kind: noise for kind, (noise, _) in fitted.items()},
            is_decisive=is_decisive,
            rows=int(filled + fitted[Dissent.MISSING][1]),
            obeyed=int(usual if is_decisive else filled - wrong),
        )

    @property
    def new_odds(self) -> float:
        """That a group which was never seen is wrong, whichever kind of value it has."""
        return min((noise.odds for noise in self._of_values), default=0.0)

    @property
    def noise_rate(self) -> float:
        return float(sum(noise.rate for noise in self._of_values))

    @property
    def _of_values(self) -> list[Noise]:
        return [noise for kind, noise in self.noise.items() if kind != Dissent.MISSING]

    @staticmethod
    def noise_rows(rules: Sequence["Decides"]) -> list[tuple[Any, ...]]:
        return [(rule.id, str(kind), *own) for rule in rules for kind, own in rule.noise.items()]

    def claim(self) -> str:
        if self.target.presence:
            return f"{self.subject('decide')} whether {self.target.name} is filled"
        return f"{self.subject('decide' if self.is_decisive else 'narrow')} {self.target.name}"

    def usual(self, finding: Finding, have: str) -> str:
        if not self.target.presence:
            return super().usual(finding, have)
        other = "one" if finding.cause[-1].label is None else "none"
        return f"; {finding.usual_n:,} {have} {other}"
