"""All that a fitted model knows, apart from its table of judged groups."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

from sqlobod.decision import Decision, folded
from sqlobod.profiling import Feature, Skipped
from sqlobod.rules import Condition, Counted, Ranking, Rule
from sqlobod.rules.decided import Decided, Ruling, ruling
from sqlobod.rules.loads import Band, Load, Loads, Steady
from sqlobod.rules.seam import Table
from sqlobod.settings import Names, Settings


@dataclass(frozen=True)
class Definition:
    settings: Settings
    columns: Names  # all that the source has
    features: list[Feature]  # those of them that can be read, whether or not a rule does
    learnt: list[Rule]  # in the order of their ids
    binned: list[Feature] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    rows: int = 0
    extents: dict[str, tuple[float, float]] = field(default_factory=dict)  # by alias
    source: str | None = None  # the table or query that it was fitted on, if not a file
    source_name: str = ""
    usual_rate: float = 0.0  # the share of rows that it flags, among those that it has not seen
    decided_rows: dict[str, int] = field(default_factory=dict)  # by each decision's text
    loads: Loads | None = None
    limits: dict[int, Band] = field(default_factory=dict)  # on the rows that break each rule
    # The texts of the decisions that came with format 1. Each holds for its own combination alone.
    confined: list[str] = field(default_factory=list)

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
        return self._rulings(
            d for d in self.decisions if not (self._is_confined(d) or self.gathering(d))
        )

    def confined_to(self, rule: Rule) -> list[Ruling]:
        """The decisions that hold today for this rule, and not for all that read their cells."""
        return self._rulings(self._confined.get(frozenset(map(folded, rule.columns)), ()))

    @cached_property
    def _confined(self) -> dict[frozenset[str], list[Decision]]:
        by_columns = defaultdict(list)
        for decision in filter(self._is_confined, self.decisions):
            by_columns[frozenset(decision.cell)].append(decision)
        return by_columns

    def _is_confined(self, decision: Decision) -> bool:
        return not decision.column and str(decision) in self.confined

    def _rulings(self, decisions: Iterable[Decision]) -> list[Ruling]:
        unexpired = (decision for decision in decisions if not decision.expired)
        return list(filter(None, (ruling(decision, self.features) for decision in unexpired)))

    @cached_property
    def rules(self) -> list[Rule]:
        """All that rows are tested by."""
        accepted = (d for d in self.decisions if d.verdict == "accepted" and not d.expired)
        waived = {rule.id for decision in accepted if (rule := self.gathering(decision))}
        learnt = [
            rule
            for rule in self.learnt
            if not (rule.skipped or isinstance(rule, Load)) and rule.id not in waived
        ]
        learnt = [rule.under(self.confined_to(rule)) for rule in learnt]
        first_id = self.learnt[-1].id + 1 if self.learnt else 0
        return [*learnt, *Decided.of(self.rulings, first_id)]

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
    def load_rules(self) -> list[Load]:
        return [rule for rule in self.learnt if isinstance(rule, Load) and not rule.skipped]

    @property
    def all_rules(self) -> list[Rule]:
        return [*self.rules, *self.load_rules]

    @cached_property
    def rules_by_id(self) -> dict[int, Rule]:
        return {rule.id: rule for rule in self.all_rules}

    @property
    def read_by_loads(self) -> list[Feature]:
        """The columns that a check reads for its rules on loads."""
        aliases = {rule.target.alias for rule in self.load_rules}
        is_dated = any(isinstance(rule, Steady) and rule.from_load for rule in self.load_rules)
        if self.loads and aliases and (self.loads.is_given or is_dated):
            aliases.add(self.loads.feature.alias)
        return [feature for feature in self.features if feature.alias in aliases]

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
        watched = {name for rule in self.all_rules for name in rule.watched}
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
    def layout(self) -> int:
        """Tells apart models whose groups mean other things: other rules, or other bins."""
        observed = [
            [rule.id, *((f.name, f.edges, f.grid, f.presence) for f in rule.features)]
            for rule in self.learnt
            if isinstance(rule, Counted)
        ]
        return crc32(json.dumps(observed).encode())
