"""What each rule says of each cell that it may blame."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.pipeline.testing import Tests, choices
from sqlobod.profiling import Feature
from sqlobod.rules import Rule
from sqlobod.rules.decided import Decided
from sqlobod.storage.definition import Definition

TARGET_LEAN = 0.7  # the log odds that a target is wrong, rather than a column which decides it
# The macros of rules/rule.sql, by the columns that they fill.
SAID = {
    "against": ("against", Kind.FLOAT),
    "expected_text": ("expected_text", Kind.TEXT),
    "expected_number": ("expected_number", Kind.FLOAT),
    "sureness": ("sureness", Kind.FLOAT),
    "kind": ("finding", Kind.TEXT),
}


class Cell(NamedTuple):
    """A column that a rule may blame."""

    id: int
    rule: Rule
    feature: Feature
    place: int  # of the column, among the model's features
    column_set: int  # the same for rules on the same columns

    @property
    def rule_id(self) -> int:
        return self.rule.id

    @property
    def width(self) -> int:
        return len(self.rule.suspects)

    @property
    def is_target(self) -> bool:
        return self.feature == self.rule.suspects[-1]

    @property
    def lean(self) -> float:
        return TARGET_LEAN * self.is_target * self.rule.firmness

    @property
    def is_decided(self) -> bool:
        return isinstance(self.rule, Decided)


def cells_of(model: Definition, rules: Iterable[Rule]) -> list[Cell]:
    places = {feature.alias: place for place, feature in enumerate(model.features)}
    sets: dict[frozenset[str], int] = {}
    pairs = [(rule, feature) for rule in rules for feature in rule.suspects]
    return [
        Cell(n, rule, each, places[each.alias], sets.setdefault(frozenset(rule.columns), len(sets)))
        for n, (rule, each) in enumerate(pairs)
    ]


def evidence(
    tests: Tests,
    dialect: Dialect,
    cells: list[Cell],
    suspects: str,
    groups: str,
    said: Iterable[str] = SAID,
    **context: object,
) -> str:
    """pipeline/evidence.sql. On `new_data`, a row's group may never have been seen.

    If the suspects are a table of `few` rows, they are read twice, to look up only their values.
    """
    tests = Tests(tests.model, dialect, [test.rule for test in tests.all])
    at = tests.at(value="known" if context.get("new_data") else None)
    chosen = {
        name: (
            kind,
            choices(
                (c.id, getattr(c.rule.sql(dialect), macro)(c.rule, c.feature, at)) for c in cells
            ),
        )
        for name, (macro, kind) in SAID.items()
        if name in said
    }
    defaults = {"new_data": False, "few": False, "carried": ["flagged_row"]}
    context = defaults | context | {"suspects": suspects, "groups": groups}
    return dialect.render("pipeline/evidence", tests=tests, cells=cells, said=chosen, **context)
