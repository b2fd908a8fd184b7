"""All that a fitted model knows, apart from its table of judged groups."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

from sqlobod.decision import Decision, folded
from sqlobod.profiling import Feature, Skipped
from sqlobod.rules import Condition, Counted, Ranking, Rule
from sqlobod.rules.decided import Decided, Ruling, ruling
from sqlobod.rules.seam import Table
from sqlobod.settings import Names, Settings

DRIFT = 2  # new loads may be this many times as odd as the training rows, and still be usual


@dataclass(frozen=True)
class Definition:
    settings: Settings
    columns: Names  # all that the source has
    features: list[Feature]  # those of them that can be read, whether or not a rule does
    learnt: list[Rule]  # each has its place here as its id
    binned: list[Feature] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    rows: int = 0
    extents: dict[str, tuple[float, float]] = field(default_factory=dict)  # by alias
    source: str | None = None  # the table or query that it was fitted on, if not a file
    source_name: str = ""
    usual_rate: float = 0.0  # the share of rows that it flags, among those that it has not seen
    decided_rows: dict[str, int] = field(default_factory=dict)  # by each decision's text

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def cut(self) -> float:
        """A row is an outlier when its score is above this."""
        own = (rule.cut for rule in self.learnt if rule.cut is not None)
        return next(own, 1 - self.settings.sensitivity)

    @property
    def ranking(self) -> Ranking | None:
        """Its only rule, if that is one which ranks rows."""
        return next((rule for rule in self.learnt if isinstance(rule, Ranking)), None)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self.settings.decisions or ()

    @cached_property
    def rulings(self) -> list[Ruling]:
        """The decisions that hold today."""
        if self.ranking:
            return []
        unexpired = (d for d in self.decisions if not d.expired and not self.gathering(d))
        return list(filter(None, (ruling(decision, self.features) for decision in unexpired)))

    @cached_property
    def rules(self) -> list[Rule]:
        """All that rows are tested by."""
        accepted = (d for d in self.decisions if d.verdict == "accepted" and not d.expired)
        waived = {rule.id for decision in accepted if (rule := self.gathering(decision))}
        learnt = [rule for rule in self.learnt if not rule.skipped and rule.id not in waived]
        return [*learnt, *Decided.of(self.rulings, first_id=len(self.learnt))]

    def gathering(self, decision: Decision) -> Rule | None:
        """The rule whose findings, gathered into one, the decision is about."""
        gathering = (rule for rule in self.learnt if rule.gathered)
        cells = ((r, dict.fromkeys(map(folded, r.columns), r.gathered)) for r in gathering)
        return next((rule for rule, cell in cells if cell == decision.cell), None)

    def with_tables(self, find: Callable[[Table], Table]) -> "Definition":
        """The model, with the other tables that its rules read where `find` says."""
        used = {rule.id for rule in self.rules}
        rules = [r.with_tables(find, self.settings) if r.id in used else r for r in self.learnt]
        return replace(self, learnt=rules)

    @property
    def counted(self) -> list[Counted]:
        return [rule for rule in self.rules if isinstance(rule, Counted)]

    @property
    def conditions(self) -> list[Condition]:
        return [rule for rule in self.rules if isinstance(rule, Condition)]

    @cached_property
    def read(self) -> list[Feature]:
        """The columns that its rules and decisions read."""
        aliases = {feature.alias for rule in self.rules for feature in rule.features}
        aliases |= {feature.alias for each in self.rulings for feature in each.matches}
        return [feature for feature in self.features if feature.alias in aliases]

    @property
    def unchecked(self) -> list[str]:
        """The columns that no rule watches."""
        watched = {name for rule in self.rules for name in rule.watched}
        return [name for name in self.columns if name not in watched]

    @property
    def left_out(self) -> list[Skipped]:
        by_verdict = (Skipped(self.in_order(r), r.skipped) for r in self.learnt if r.skipped)
        return [*dict.fromkeys(by_verdict), *self.skipped]

    def in_order(self, rule: Rule) -> Names:
        """The rule's columns as the user gave them, or else as the source has them."""
        own = {name.strip().casefold(): name for name in rule.columns}
        for given in (*(self.settings.combinations or ()), *self.settings.always):
            if sorted(names := [name.strip().casefold() for name in given]) == sorted(own):
                return tuple(own[name] for name in names)
        return tuple(name for name in self.columns if name in rule.columns)

    @property
    def drifted_rate(self) -> float:
        """The highest rate that is still usual. A rate cannot double as it nears 1."""
        return 1 - (1 - self.usual_rate) ** DRIFT

    @property
    def layout(self) -> int:
        """Tells apart models whose groups mean other things: other rules, or other bins."""
        observed = [
            [rule.id, *((f.name, f.edges, f.grid, f.presence) for f in rule.features)]
            for rule in self.learnt
            if isinstance(rule, Counted)
        ]
        return crc32(json.dumps(observed).encode())
