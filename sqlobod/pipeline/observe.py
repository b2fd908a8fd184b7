"""What a pass reads of each row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.profiling import Feature
from sqlobod.profiling.features import parts_of
from sqlobod.rules import Rule
from sqlobod.rules.decided import Decided, Ruling
from sqlobod.rules.seam import Observation
from sqlobod.storage.definition import Definition

LONGEST_NOTE = 140  # characters of a comment in SQL


@dataclass
class Observer:
    """Gathers what is needed of a row, and gives the SQL that reads it as the table `observed`."""

    model: Definition
    dialect: Dialect
    observations: dict[str, Observation] = field(default_factory=dict)
    _rules: dict[int, Rule] = field(default_factory=dict)
    _aliases: set[str] = field(default_factory=set)

    def add_features(self, features: Iterable[Feature]) -> "Observer":
        coarse = self.dialect.macros("macros/values")["coarse"]
        for feature in features:
            self._aliases.add(feature.alias)
            if not feature.is_exact and str(feature.observed_number) not in self.observations:
                self.observations[str(feature.observed_number)] = Observation(coarse(feature))
        return self

    def add_rules(self, rules: Iterable[Rule]) -> "Observer":
        for rule in rules:
            self.add_features(rule.features)
            self._rules[rule.id] = rule
            for name, each in rule.observations(self.dialect).items():
                self.observations[name] = each._replace(note=note(each.note))
        return self

    def add_rulings(self, name: str, rulings: Sequence[Ruling], comment: str = "") -> "Observer":
        """Observe whether one of these decisions covers the row."""
        self.add_features(feature for each in rulings for feature in each.matches)
        covered = Decided.sql(self.dialect).any_covers(rulings)
        self.observations[name] = Observation(covered, Kind.INTEGER, note(comment))
        return self

    @property
    def features(self) -> list[Feature]:
        """Exact, and as the source at hand has them."""
        return [feature for feature in self.model.features if feature.alias in self._aliases]

    @property
    def schema(self) -> dict[str, Kind]:
        own = {name: each.kind for name, each in self.observations.items()}
        return parts_of(self.features) | own

    def sql(self, rows: str, carried: Mapping[str, str] | None = None) -> str:
        """Common table expressions. `rows` follows FROM, and `carried` names more SQL over it."""
        observed = self.dialect.macros("macros/values")["observed"]
        return str(observed(rows, self.features, self.observations, carried or {}, self._stages()))

    def of_groups(self, table: str) -> str:
        """As `sql`, for a table of groups that has the parts of the features, and their `n`."""
        carried = {name: name for name in (*parts_of(self.features), "n")}
        observed = self.dialect.macros("macros/values")["observed"]
        return str(observed(table, [], self.observations, carried))

    def _stages(self) -> dict[str, str]:
        """Made only when they are needed, since one can be long."""
        stages: dict[str, str] = {}
        for rule in self._rules.values():
            earlier = next(reversed(stages), "source_values")
            if stage := rule.sql(self.dialect).stage(rule, earlier).strip():
                stages[f"stage_{rule.id}"] = stage
        return stages


def note(text: str) -> str:
    """Text that is safe after `--`. In Spark, a backslash would comment out the next line."""
    plain = "".join(each if each.isprintable() and each not in "\\$" else " " for each in text)
    return plain if len(plain) <= LONGEST_NOTE else f"{plain[: LONGEST_NOTE - 3]}..."
