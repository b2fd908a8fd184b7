"""All that a fitted model knows, apart from its table of judged cells."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from zlib import crc32

from sqlobod.decision import Decision
from sqlobod.discovery import Combination, Feature, Skipped
from sqlobod.discovery.intervals import bin_labels
from sqlobod.forest.trees import Forest
from sqlobod.settings import Settings

DRIFT = 2  # new loads may be this many times as odd as the training rows, and still be usual


@dataclass(frozen=True)
class Thresholds:
    """What a rule fitted for itself. The odds of an error are even at each limit."""

    max_share: float = 0.0  # of a cell in its context
    misspelt: bool = False  # the rule's rare values look like its usual ones
    new_share: float = 0.0  # like max_share, for a cell that the model never saw
    max_distance: float = 1.0  # of a number from its context's bulk, in widths of that bulk
    padding: float = 1.0  # added to each such width
    most_odds: float = 0.0  # however far that is
    new_contexts: bool = False  # contexts that the model never saw are routine


@dataclass(frozen=True)
class Rule:
    """One side of a combination: a target, given the other features as its context."""

    combination: int
    side: int
    target: Feature
    context: tuple[Feature, ...]
    measured: bool
    thresholds: Thresholds

    @property
    def id(self) -> int:
        return 3 * self.combination + self.side


@dataclass(frozen=True)
class Definition:
    settings: Settings
    combinations: list[Combination]  # a combination's number is its place here
    binned: list[Feature]
    skipped: list[Skipped]
    rows: int = 0
    extents: dict[int, tuple[float, float]] = field(default_factory=dict)  # by feature id
    thresholds: dict[int, Thresholds] = field(default_factory=dict)  # by rule id
    unchecked: dict[int, str] = field(default_factory=dict)  # why the verdict skips a combination
    source: str | None = None  # the table or query that it was fitted on, if not a file
    source_name: str = ""
    usual_rate: float = 0.0  # the share of rows that it flags, among those that it has not seen
    decided_rows: dict[int, int] = field(default_factory=dict)  # by the place of each decision
    forest: Forest | None = None  # in place of combinations

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self.settings.decisions or ()

    @property
    def drifted_rate(self) -> float:
        """The highest rate that is still usual. A rate cannot double as it nears 1."""
        return 1 - (1 - self.usual_rate) ** DRIFT

    @property
    def layout(self) -> int:
        """Tells apart models whose cells mean other things: other combinations, or other bins."""
        cells = [[(f.name, f.edges) for f in each.features] for each in self.combinations]
        return crc32(json.dumps(cells).encode())

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def cut(self) -> float:
        """A row is an outlier when its score is above this."""
        if self.forest:
            return self.forest.cut
        return 1 - self.settings.sensitivity if self.method == "adaptive" else 0.5

    @cached_property
    def checked(self) -> list[int]:
        return [number for number in range(len(self.combinations)) if number not in self.unchecked]

    @cached_property
    def features(self) -> list[Feature]:
        if self.forest:
            return self.forest.features
        used = {f for number in self.checked for f in self.combinations[number].features}
        return sorted(used, key=lambda feature: feature.id)

    def features_in(self, slot: int) -> list[Feature]:
        """The features that come first, second or third in a combination that is checked."""
        used = {f for n in self.checked for f in self.combinations[n].features[slot - 1 : slot]}
        return [feature for feature in self.features if feature in used]

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for number in self.checked for rule in self.rules_of(number)]

    def rules_of(self, number: int) -> list[Rule]:
        features, measured = self.combinations[number].features, self.combinations[number].measured
        return [
            Rule(
                number,
                side,
                target,
                features[:side] + features[side + 1 :],
                measured[side],
                self.thresholds.get(3 * number + side, Thresholds()),
            )
            for side, target in enumerate(features)
        ]

    @property
    def parts(self) -> list[str]:
        """The SQL names of the features' values, and of the measurements behind their bins."""
        values = [part for feature in self.features for part in feature.parts]
        return values + [f"measure_{feature.id}" for feature in self.features if feature.binned]

    @property
    def bin_labels(self) -> list[tuple[int, int, str]]:
        return [
            (feature.id, number, label)
            for feature in self.features
            if feature.binned
            for number, label in enumerate(bin_labels(feature))
        ]

    @property
    def left_out(self) -> list[Skipped]:
        by_verdict = [
            Skipped(self.combinations[n].columns, why) for n, why in self.unchecked.items()
        ]
        return by_verdict + self.skipped
