"""What a kind of rule is. All the steps know rules through these classes alone.

A rule is plain data. Its SQL is in its template, whose macros lie over those of its base class, as
a dialect's lie over standard.sql. No connection is needed to make it, so a job, a view and an
export run the same text.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from sqlobod.database import Kind, Workspace
from sqlobod.database.dialect import Dialect
from sqlobod.profiling import Feature
from sqlobod.rules.finding import Finding, percent, plural
from sqlobod.rules.learning import Learning
from sqlobod.settings import Names, Settings
from sqlobod.sources import paths, tables

if TYPE_CHECKING:
    from sqlobod.rules.decided import Ruling


class Observation(NamedTuple):
    """SQL over the exact values of one row."""

    sql: str
    kind: Kind = Kind.FLOAT
    note: str = ""  # a comment for whoever reads the SQL


class Key(NamedTuple):
    """The SQL names of a value by which groups are looked up. One that it lacks is None."""

    text: str | None
    number: str | None


class Lookups(NamedTuple):
    """The aliases under which a rule's SQL finds the judged groups of a row."""

    own: str  # the row's group
    context: str  # the usual group of its context
    value: str  # `value_n` and `home_n` of its target's value, in any context
    extents: Mapping[str, tuple[float, float]]  # the lowest and highest fitted number, by alias


@dataclass(frozen=True)
class Table:
    """Another table than the source, which a rule joins in its macro `stage`."""

    name: str  # a table or a file, named as a source is
    features: tuple[Feature, ...]
    relation: str  # what follows FROM. Each job and each export finds it anew

    @property
    def is_file(self) -> bool:
        return tables.names_a_file(self.name)

    @property
    def title(self) -> str:
        """Its bare name, which is the same in any folder or schema."""
        if tables.is_query(self.name):
            return "the query"
        if self.is_file:
            return paths.bare_name(PurePath(self.name))
        return str(tables.name_parts(self.name)[-1])


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    kind: ClassVar[str]  # as `result.rules` and the option `without` know it
    template: ClassVar[str] = "rules/rule"
    methods: ClassVar[Names] = ("adaptive",)
    is_combination: ClassVar[bool] = False  # with `combinations`, no other kind is discovered

    features: tuple[Feature, ...]  # the last is the target, which is blamed in a near tie
    id: int = 0
    rows: int = 0  # the fitted rows that it could judge
    obeyed: int = 0  # those of them that obey it
    skipped: str | None = None  # why it is not checked after all

    @classmethod
    def propose(cls, learning: Learning) -> Sequence["Rule"]:
        """The rules of this kind that the sample suggests."""
        return []

    @abstractmethod
    def claim(self) -> str:
        """What it says, such as "country decides currency"."""

    @abstractmethod
    def explain(self, finding: Finding) -> str:
        """A finding as one sentence."""

    @property
    def sentence(self) -> str:
        if not self.rows:
            return self.claim()
        return f"{self.claim()}, in {percent(self.obeyed, self.rows)} of {plural(self.rows, 'row')}"

    @property
    def target(self) -> Feature:
        return self.features[-1]

    @property
    def columns(self) -> Names:
        return tuple(feature.name for feature in self.features)

    @property
    def cause(self) -> tuple[Feature, ...]:
        """Violations with the same values in these are one finding. A decision names them."""
        return self.features

    @property
    def suspects(self) -> tuple[Feature, ...]:
        """Those that it may blame. If there is only one, no other rule can clear it."""
        return self.features

    @property
    def firmness(self) -> float:
        """From 0 to 1, how well its other columns tell its target. That settles a near tie."""
        return 1.0 if self.target.is_exact else 0.5

    @property
    def watched(self) -> Names:
        """The columns in which it would notice a wrong value."""
        return self.columns

    @property
    def quotes_values(self) -> bool:
        """Whether its words may hold values or bounds of its own, which a mask must then hide."""
        return not self.is_combination

    @property
    def measures(self) -> dict[str, float]:
        """Figures to show beside its sentence."""
        return {}

    @property
    def cut(self) -> float | None:
        """For a rule of a method with its own scale: the score above which a row is flagged."""
        return None

    @property
    def gathered(self) -> str | None:
        """If its findings become one when they are many, the label that stands for their values."""
        return None

    @property
    def tables(self) -> tuple[Table, ...]:
        return ()

    def with_tables(self, find: Callable[[Table], Table], settings: Settings) -> Self:
        """The rule, reading each of its `tables` where `find` says."""
        return self

    def under(self, rulings: Sequence["Ruling"]) -> Self:
        """The rule with the decisions that hold for it alone. Only those of format 1 have any."""
        return self

    def observations(self, dialect: Dialect) -> dict[str, Observation]:
        """What its SQL reads of a row besides the features, by names that hold a `__`."""
        return {}

    @classmethod
    def sql(cls, dialect: Dialect) -> Any:
        """The macros of its template, and of those of its base classes."""
        return _macros(cls, dialect)


@dataclass(frozen=True, kw_only=True)
class Condition(Rule):
    """A rule that a row obeys or breaks by itself. It needs no join: see rules/condition.sql."""

    template = "rules/condition"
    finding: ClassVar[str]  # the kind of its findings
    across_rows: ClassVar[bool] = False  # its test is a window, so it has a `tally` of its own

    score: float  # of a row that breaks it
    support: float = 0.0  # for a row that obeys it: the log of how seldom a wrong value would

    @property
    def flag(self) -> str:
        """The SQL name of its observation: 1 in a row that breaks it, 0 in one that obeys it."""
        return f"rule_{self.id}__broken"

    def observations(self, dialect: Dialect) -> dict[str, Observation]:
        return {self.flag: Observation(self.sql(dialect).broken(self), Kind.INTEGER, self.sentence)}

    def tallied(self, obeyed: int, broken: int) -> Self:
        """The rule, once every row has been counted."""
        return replace(self, rows=obeyed + broken, obeyed=obeyed)


@dataclass(frozen=True, kw_only=True)
class Counted(Rule):
    """A rule that counts up to three features, and judges their groups: see rules/counted.sql."""

    template = "rules/counted"
    # Whether a context with one value needs no judging, so that its macro `plain` will do.
    has_plain_contexts: ClassVar[bool] = False

    @property
    def context(self) -> tuple[Feature, ...]:
        return self.features[:-1]

    @property
    def context_keys(self) -> list[Key]:
        """What finds a row's context among the judged groups."""
        return [Key(feature.observed_text, feature.observed_number) for feature in self.context]

    @classmethod
    def fit(
        cls, rules: Sequence[Self], described: str, workspace: Workspace, settings: Settings
    ) -> Sequence[Self]:
        """The rules with their thresholds, from the table that their macro `describe` made."""
        return rules


@cache
def _macros(kind: type[Rule], dialect: Dialect) -> SimpleNamespace:
    macros = SimpleNamespace()
    for each in reversed(kind.__mro__):
        if template := vars(each).get("template"):
            vars(macros).update(dialect.macros(template))
    return macros
