"""A column as rules observe it: by its exact values, or by something coarser."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from sqlobod.database import Column, Kind
from sqlobod.settings import Names

LONGEST_ALIAS = 32  # with its endings, it must fit PostgreSQL's 63 bytes


class Edge(NamedTuple):
    value: float
    closed: bool = True  # whether the value itself belongs to the bin below


class Grid(NamedTuple):
    """Even steps over a number or, well beyond `unit` from zero, over its logarithm."""

    step: float
    unit: float | None = None


class Skipped(NamedTuple):
    columns: Names
    reason: str


@dataclass(frozen=True)
class Feature:
    """In SQL, its value is a pair: see macros/values.sql. At most one coarser form is set."""

    column: Column = field(compare=False)  # it may be read from another source than the fitted one
    alias: str  # the column's name, made safe for SQL. Its parts are ALIAS__text and so on
    edges: tuple[Edge, ...] | None = None  # a number is observed as its quantile bin
    grid: Grid | None = None  # a number is observed as its step of this grid
    presence: bool = False  # all that is observed is 1 for a value, and 0 for a missing one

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
    def is_exact(self) -> bool:
        return not (self.binned or self.grid or self.presence)

    @property
    def exact(self) -> "Feature":
        return Feature(self.column, self.alias)

    @property
    def text(self) -> str:
        """The SQL name of the column's value, where that is a text."""
        return f"{self.alias}__text"

    @property
    def number(self) -> str:
        """The SQL name of the column's value, where that is a number. Only ordered ones have it."""
        return f"{self.alias}__number"

    @property
    def typed(self) -> str:
        """The SQL name of a number or date as its file has it, in a row that was found."""
        return f"{self.alias}__typed"

    @property
    def observed_text(self) -> str | None:
        return None if self.presence else self.text

    @property
    def observed_number(self) -> str | None:
        """The SQL name of the number, bin or step that is counted."""
        if self.presence:
            return f"{self.alias}__filled"
        if self.grid:
            return f"{self.alias}__step_{crc32(repr(tuple(self.grid)).encode()):08x}"
        return f"{self.alias}__bin" if self.binned else self.number if self.ordered else None

    @property
    def parts(self) -> dict[str, Kind]:
        """The SQL names of what is observed."""
        parts = {self.observed_text: Kind.TEXT, self.observed_number: Kind.FLOAT}
        return {name: kind for name, kind in parts.items() if name}


def features_of(columns: Iterable[Column]) -> list[Feature]:
    """A feature for each column, each with an alias of its own."""
    features: dict[str, Feature] = {}
    for place, column in enumerate(columns, 1):
        plain = unicodedata.normalize("NFKD", column.name).encode("ascii", "ignore").decode()
        alias = "_".join(re.findall("[a-z0-9]+", plain.lower()))[:LONGEST_ALIAS].rstrip("_")
        if not alias[:1].isalpha():
            alias = f"column_{alias or place}"
        while alias in features:
            alias += f"_{place}"
        features[alias] = Feature(column, alias)
    return list(features.values())


def parts_of(features: Iterable[Feature]) -> dict[str, Kind]:
    return {name: kind for feature in features for name, kind in feature.parts.items()}
