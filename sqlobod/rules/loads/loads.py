"""What tells one load from the next, and the base of every rule on a load."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from sqlobod.database import Column, Kind
from sqlobod.errors import SqlobodError
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import number_text
from sqlobod.profiling.variables import Variable
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.loads.bands import Band
from sqlobod.rules.seam import Rule

if TYPE_CHECKING:
    from sqlobod.rules.loads.change import Change

DAY = 86_400e6  # microseconds
SHORTEST_GAP = 300e6  # timestamps that lie closer than five minutes are of rows, not of loads
LoadId = float | str


@dataclass(frozen=True)
class Loads:
    """A load's id is its column's text or number or, `by_day`, its days since 1970."""

    feature: Feature
    is_given: bool  # or else it is a date that stands in, only to learn how much days differ
    by_day: bool = False
    last: LoadId | None = None  # the newest that the fit saw
    left_out: tuple[LoadId, ...] = ()  # of the fit, because they failed

    @classmethod
    def of(cls, learning: Learning) -> "Loads | None":
        readable, given = learning.features + learning.named, learning.settings.load_column
        if given:
            name = learning.source.column(given).name
            feature = next((each for each in readable if each.name == name), None)
            if not feature or feature.column.kind == Kind.BOOLEAN:
                raise SqlobodError(f"Column {name!r} cannot tell one load from the next.")
            variable = learning.sample[feature]
            return cls(feature, True, _is_time(feature) and _is_of_rows(variable))
        dates = [each for each in readable if _is_full_of_dates(learning.sample[each])]
        words = re.findall(r"\w+", (learning.settings.where or "").casefold())
        dates.sort(key=lambda each: each.name.casefold() not in words)
        return cls(dates[0], False, _is_time(dates[0])) if dates else None

    @property
    def has_days(self) -> bool:
        return self.feature.column.kind.temporal

    @property
    def unit(self) -> float:
        """Of an id, in a day."""
        return DAY if _is_time(self.feature) and not self.by_day else 1.0

    def label(self, load: LoadId) -> str:
        if isinstance(load, str):
            return load
        column = replace(self.feature.column, kind=Kind.DATE) if self.by_day else None
        return number_text(column or self.feature.column, load)

    def value(self, load: LoadId) -> str:
        """What a decision on all its rows names."""
        if self.by_day and not isinstance(load, str):
            return f"[{self.label(load)}, {self.label(load + 1)})"
        return self.label(load)

    def places(self, variable: Variable) -> np.ndarray:
        """For each sampled row, a number that grows from load to load."""
        if not self.feature.ordered:
            texts = [text or "" for text in variable.texts]
            order = sorted(range(len(texts)), key=lambda code: in_order(texts[code]))
            return np.argsort(order)[variable.codes].astype(float)
        numbers = variable.row_numbers
        return np.nan_to_num(np.floor(numbers / DAY) if self.by_day else numbers, nan=-1)


def in_order(load: LoadId) -> tuple[int, LoadId]:
    """As rules/loads/loads.sql orders them: batch_10 comes after batch_9."""
    return len(load) if isinstance(load, str) else 0, load


@dataclass(frozen=True, kw_only=True)
class Load(Rule):
    """It tests no row, so `fit` adds it once the rules on rows are known."""

    kind = "load"
    quotes_values = False

    bands: tuple[Band, ...] = ()

    def explain(self, finding: Finding) -> str:
        change: Change = finding  # type: ignore[assignment]
        return change.sentence


def unknown_column(name: str) -> Feature:
    return Feature(Column.of(name, "text"), "unknown")


def _is_time(feature: Feature) -> bool:
    return feature.column.kind in (Kind.TIMESTAMP, Kind.ZONED)


def _is_of_rows(variable: Variable) -> bool:
    numbers = variable.numbers[~np.isnan(variable.numbers)]
    is_sparse = 2 * len(numbers) > len(variable.codes)
    return is_sparse or (len(numbers) > 1 and bool(np.median(np.diff(numbers)) < SHORTEST_GAP))


def _is_full_of_dates(variable: Variable) -> bool:
    is_date = variable.feature.column.kind.temporal
    return is_date and not np.isnan(variable.row_numbers).any() and variable.distinct_numbers > 1
