"""What discovery hands on: features, their combinations, and what was left out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlobod.database import Column
from sqlobod.settings import Names


class Edge(NamedTuple):
    value: float
    closed: bool = True  # whether the value itself belongs to the bin below


@dataclass(frozen=True)
class Feature:
    """A column as it is compared: by its exact values, or by their bins."""

    place: int  # of the column in the source that the model was fitted on
    column: Column
    edges: tuple[Edge, ...] | None = None
    step: float = 1.0  # the usual distance between neighbouring numbers

    @property
    def id(self) -> int:
        return 2 * self.place + self.binned

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def ordered(self) -> bool:
        return self.column.kind.ordered

    @property
    def binned(self) -> bool:
        return self.edges is not None

    @property
    def parts(self) -> list[str]:
        """The SQL names that hold its value."""
        return [f"text_{self.id}", f"number_{self.id}"][: 1 + self.ordered]

    @property
    def measure(self) -> str:
        """The SQL name of its number before any binning."""
        return f"{'measure' if self.binned else 'number'}_{self.id}"

    def can_stay(self, raw_kinds: Collection[str]) -> bool:
        """Whether rows can be grouped by the column itself, and their parts be made afterwards."""
        return self.column.kind in raw_kinds and not self.binned and not self.column.typed_as

    def keys(self, raw_kinds: Collection[str]) -> list[str]:
        """The SQL names that a scan groups by."""
        return [f"raw_{self.id}"] if self.can_stay(raw_kinds) else self.parts

    def __hash__(self) -> int:
        return self.id


@dataclass(frozen=True)
class Combination:
    features: tuple[Feature, ...]
    # For each feature: is a number near the usual one normal, or is any other value a dissent?
    measured: tuple[bool, ...]
    strengths: tuple[float, ...]  # for each feature, how well the others tell it
    cramers_v: float
    p_value: float
    strength: float

    @property
    def columns(self) -> Names:
        return tuple(feature.name for feature in self.features)


class Skipped(NamedTuple):
    columns: Names
    reason: str
