"""The published verdict, exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlobod.database import Workspace
from sqlobod.decision import folded
from sqlobod.profiling import Feature
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.combinations.discovery import links_of
from sqlobod.rules.learning import Learning
from sqlobod.settings import Names, Settings


@dataclass(frozen=True, kw_only=True)
class Classic(Combination):
    """Every side of a combination is a rule, and all give a group the same verdict."""

    template, methods = "rules/combinations/classic", ("classic",)

    new_context_score: float | None = 1.0
    tau: float = 1.0  # unlike V, it tells the sides apart
    outlier_threshold: float = Settings.outlier_threshold
    local_cluster_threshold: float = Settings.local_cluster_threshold
    jump_threshold: float = Settings.jump_threshold

    @classmethod
    def propose(cls, learning: Learning) -> list["Classic"]:
        for columns in (
            *learning.settings.local_cluster_exceptions,
            *_own_options(learning.settings),
        ):
            learning.source.names(columns)  # refuses one that is misspelt
        return [
            cls(**cls.fields_of(link, link.corrected_v), tau=link.strength)
            for link in links_of(learning)
        ]

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> list[Self]:
        options = [_options(settings, rule.columns) for rule in rules]
        rules = [
            replace(
                rule,
                outlier_threshold=own.outlier_threshold,
                local_cluster_threshold=own.local_cluster_threshold,
                jump_threshold=own.jump_threshold,
            )
            for rule, own in zip(rules, options, strict=True)
        ]
        judged = cls.sql(workspace.database.dialect).judge(rules, described)
        found = workspace.fetch("rules/combinations/jumps", judged=judged, rules=rules)
        jumps = {rule_id: rest for rule_id, *rest in found}
        return [
            rule._fitted(own, *jumps.get(rule.id, (0, 0, None)))
            for rule, own in zip(rules, options, strict=True)
        ]

    def _fitted(self, options: Settings, rows: int, inliers: int, below_jump: Any) -> Self:
        wrong = (d for d in options.decisions or () if d.verdict == "wrong" and not d.expired)
        exceptions = (*options.local_cluster_exceptions, *(each.columns for each in wrong))
        objection = _objection(below_jump, options)
        if any(_same(self.columns, columns) for columns in exceptions):
            objection = None
        skipped = objection and f"{objection}; list it in local_cluster_exceptions to check it"
        return replace(self, rows=int(rows), obeyed=int(inliers), skipped=skipped)

    @property
    def cause(self) -> tuple[Feature, ...]:
        return self.features

    @property
    def firmness(self) -> float:
        return self.tau

    @property
    def lows_needed(self) -> int:
        """One of a pair's two shares, or two of a triple's three."""
        return len(self.context)

    @property
    def cut(self) -> float:
        """Its verdict is yes or no, so no sensitivity moves it."""
        return 0.5

    def claim(self) -> str:
        return f"{self.subject('narrow')} {self.target.name}"


def _own_options(settings: Settings) -> dict[Names, Any]:
    return dict(settings.per_combination or {})


def _options(settings: Settings, columns: Names) -> Settings:
    own = (options for named, options in _own_options(settings).items() if _same(named, columns))
    return settings.updated(**next(own, {}))


def _same(one: Names, other: Names) -> bool:
    return set(map(folded, one)) == set(map(folded, other))


def _objection(below_jump: float | None, options: Settings) -> str | None:
    if below_jump is None:
        return f"its inlier counts never jump by more than {options.jump_threshold:g} times"
    if below_jump > options.local_cluster_ratio:
        return (
            f"its small clusters hold {below_jump:.1%} of the inlier rows, "
            f"more than {options.local_cluster_ratio:.1%}"
        )
    return None
