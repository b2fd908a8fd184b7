"""Each rule's test of a row, as the pieces of SQL that labels.sql and evidence.sql put together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.pipeline.observe import Observer, note
from sqlobod.profiling import Feature
from sqlobod.rules import Counted, Rule
from sqlobod.rules.decided import Decided
from sqlobod.rules.seam import Key, Lookups
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import KEYS, SLOTS

TERMS_OF_GREATEST = 50  # SQLite's functions take 127 arguments
Choices = dict[str, list[int]]  # SQL, with the ids that choose it


class Join(NamedTuple):
    alias: str
    is_context: bool
    keys: list[tuple[str, str, str]]  # for `sql.join_on`
    absent: list[str]  # the columns of the groups that are NULL for this rule


@dataclass
class Test:
    rule: Rule
    tests: "Tests"

    @property
    def id(self) -> int:
        return self.rule.id

    @property
    def name(self) -> str:
        return f"score_{self.id}"

    @property
    def note(self) -> str:
        return note(self.rule.sentence)

    @property
    def score(self) -> str:
        """With the rule's own joins."""
        return self.score_at(self.tests.at(f"group_{self.id}", f"context_{self.id}"))

    def score_at(self, at: Lookups) -> str:
        """An accepted cell silences every rule that reads it."""
        score = str(self.rule.sql(self.tests.dialect).score(self.rule, at)).strip()
        flags = filter(None, (self.tests.accepted.get(f.alias) for f in self.rule.features))
        accepted = " OR ".join(f"{flag} = 1" for flag in flags)
        if not accepted or isinstance(self.rule, Decided):
            return score
        return f"CASE WHEN {accepted} THEN 0 ELSE {score} END"

    @cached_property
    def probes(self) -> dict[str, str]:
        """For each key column of the groups, the row's own value."""
        if not isinstance(rule := self.rule, Counted):
            return {}
        target = Key(rule.target.observed_text, rule.target.observed_number)
        slots = [*zip(SLOTS, rule.context_keys, strict=False), ("value", target)]
        pairs = (
            (f"{slot}_{part}", own) for slot, key in slots for part, own in key._asdict().items()
        )
        return {column: own for column, own in pairs if own}

    @property
    def lookups(self) -> list[Join]:
        group, context = f"group_{self.id}", f"context_{self.id}"
        # The key of the second join is NULL for the many rows whose group is known.
        unseen = (f"CASE WHEN {group}.score IS NULL THEN {self.id} END", f"{context}.rule_id", "id")
        in_context = [column for column in KEYS if not column.startswith("value")]
        joins = [self._join(group, False, list(KEYS), [])]
        if f"{context}." in self.score:
            joins.append(self._join(context, True, in_context, [unseen]))
        return joins

    def _join(
        self, alias: str, is_context: bool, columns: list[str], keys: list[tuple[str, str, str]]
    ) -> Join:
        keys = keys + [
            (self.probes[column], f"{alias}.{column}", column.split("_")[1])
            for column in columns
            if column in self.probes
        ]
        return Join(alias, is_context, keys, [c for c in columns if c not in self.probes])


class Tests:
    """The tests of some of a model's rules, and what they observe."""

    def __init__(self, model: Definition, dialect: Dialect, rules: Sequence[Rule]) -> None:
        self.model, self.dialect = model, dialect
        self.observer = Observer(model, dialect).add_rules(rules)
        self.all = [Test(rule, self) for rule in rules]
        self.counted = [test for test in self.all if isinstance(test.rule, Counted)]
        self.conditions = [test for test in self.all if not isinstance(test.rule, Counted)]
        self.accepted: dict[str, str] = {}  # by alias, the flag of the rows with that cell accepted
        settled: dict[Feature, list] = defaultdict(list)  # type: ignore[type-arg]
        for ruling in (ruling for ruling in model.rulings if not ruling.is_wrong):
            for feature in ruling.settles:
                settled[feature].append(ruling)
        for feature, rulings in settled.items():
            flag = self.accepted[feature.alias] = f"{feature.alias}__accepted"
            self.observer.add_rulings(flag, rulings, f"the owner has accepted this {feature.name}")

    def at(self, own: str = "own", context: str = "context", value: str | None = None) -> Lookups:
        return Lookups(own, context, value or own, self.model.extents)

    @property
    def joins(self) -> int:
        return sum(len(test.lookups) for test in self.counted)

    @property
    def highest_score(self) -> str:
        if self.model.ranking:  # 0 is not on its scale, so a row that it cannot judge has no score
            return self.all[0].name
        sql, terms = self.dialect.sql, [f"COALESCE({test.name}, 0)" for test in self.all]
        runs = (terms[i : i + TERMS_OF_GREATEST] for i in range(0, len(terms), TERMS_OF_GREATEST))
        return str(sql.double(sql.greatest([0, *(sql.greatest([0, *run]) for run in runs)])))

    @property
    def probes(self) -> dict[str, tuple[Kind, Choices]]:
        """In long form, for each key column of the groups, the value that each rule looks up."""
        return {
            column: (kind, choices((t.id, t.probes.get(column, "")) for t in self.counted))
            for column, kind in KEYS.items()
        }

    def line_scores(self, tests: Iterable[Test]) -> Choices:
        return choices((test.id, test.score_at(self.at())) for test in tests)


def choices(pairs: Iterable[tuple[int, str]]) -> Choices:
    """Ids by their SQL, less those that have none."""
    found = defaultdict(list)
    for number, expression in pairs:
        if expression := str(expression).strip():
            found[expression].append(number)
    return dict(found)
