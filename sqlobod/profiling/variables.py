"""A feature's sampled values as an array of small integers, which NumPy counts quickly."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlobod.profiling.features import Edge, Feature
from sqlobod.profiling.intervals import number_text

Integers = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Variable:
    """Each distinct value has a code: first the numbers, ascending, and then the texts."""

    feature: Feature
    codes: Integers  # for each sampled row
    numbers: Floats  # for each code; NaN for a text and for a missing value
    words: pa.Array  # the text of each code that has no number; null for a missing value
    is_code: bool = False  # it has bins too, so here its numbers count as mere labels

    @property
    def name(self) -> str:
        return self.feature.name

    @cached_property
    def counts(self) -> Integers:
        """For each code, its sampled rows. It may be 0."""
        return np.bincount(self.codes, minlength=len(self.numbers))

    @cached_property
    def texts(self) -> list[str | None]:
        """For each code, its text. None for a number and for a missing value."""
        return [None] * (len(self.numbers) - len(self.words)) + list(self.words.to_pylist())

    @cached_property
    def is_missing(self) -> Flags:
        """For each code."""
        missing = np.zeros(len(self.numbers), bool)
        missing[len(missing) - len(self.words) :] = as_array(self.words.is_null().cast(pa.int8()))
        return missing

    @cached_property
    def row_numbers(self) -> Floats:
        """For each sampled row, its number or NaN."""
        return self.numbers[self.codes]

    @cached_property
    def distinct_numbers(self) -> int:
        return int(np.count_nonzero(self.counts[~np.isnan(self.numbers)]))

    @cached_property
    def ranks(self) -> Floats:
        """For each code, the share of the numbers that lie below it."""
        counts = np.where(np.isnan(self.numbers), 0, self.counts)
        middle = (np.cumsum(counts) - counts / 2) / max(counts.sum(), 1)
        return np.where(np.isnan(self.numbers), np.nan, middle)

    def label(self, code: int) -> str:
        """A value as people read it; empty if it is missing."""
        if (place := code - (len(self.numbers) - len(self.words))) >= 0:
            return str(self.words[place].as_py() or "")
        return number_text(self.feature.column, float(self.numbers[code]))

    def quantile_edges(self, bins: int, spikes: bool) -> tuple[Edge, ...]:
        """The numbers at which the running count passes a multiple of a bin's share.

        With `spikes`, a number that would fill a bin has one to itself.
        """
        known = ~np.isnan(self.numbers)
        numbers, counts = self.numbers[known], self.counts[known]
        so_far, total = np.cumsum(counts), counts.sum()
        edges = []
        for code in np.flatnonzero(so_far * bins % total < counts * bins):
            number, n = float(numbers[code]), counts[code]
            if spikes and n * bins >= total and n > 1:
                edges += [Edge(number, closed=False), Edge(number)]
            elif so_far[code] < total:
                edges.append(Edge(number))
        return tuple(edges)

    def observed_as(self, feature: Feature) -> "Variable":
        """These exact values in the feature's coarser form, as macros/values.sql observes them."""
        if feature.presence:
            codes = (~self.is_missing).astype(np.int32)[self.codes]
            return Variable(feature, codes, np.arange(2.0), self.words[:0])
        numbers = self.numbers[: len(self.numbers) - len(self.words)]
        if feature.grid:
            places = np.floor(scaled(numbers, feature.grid.unit) / feature.grid.step + 0.5)
        elif feature.edges is not None:
            tops = [e.value if e.closed else np.nextafter(e.value, -np.inf) for e in feature.edges]
            places = np.searchsorted(tops, numbers).astype(float)
        else:
            return replace(self, feature=feature)
        distinct, recoded = np.unique(places, return_inverse=True)
        recoded = np.concatenate([recoded, len(distinct) + np.arange(len(self.words))])
        numbers = np.concatenate([distinct, np.full(len(self.words), np.nan)])
        return Variable(feature, recoded.astype(np.int32)[self.codes], numbers, self.words)


def scaled(numbers: Floats, unit: float | None) -> Floats:
    """The numbers on the scale of a `Grid` with this unit."""
    return numbers if unit is None else np.sign(numbers) * np.log1p(np.abs(numbers) / unit)


def exact_variable(feature: Feature, rows: pa.Table) -> Variable:
    """`rows` has the feature's parts."""
    texts = rows[feature.text].combine_chunks().dictionary_encode("encode")
    codes, numbers = as_array(texts.indices), np.full(len(texts.dictionary), np.nan)
    if feature.ordered:
        values = rows[feature.number]
        distinct, places = np.unique(as_array(values.drop_null()), return_inverse=True)
        codes = codes + len(distinct)
        codes[as_array(values.is_valid().cast(pa.int8())) == 1] = places
        numbers = np.concatenate([distinct, numbers])
    return Variable(feature, codes, numbers, texts.dictionary)


def as_array(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Arrow's own `to_numpy` would import pandas, which takes longer than a small scan."""
    chunks = getattr(column, "chunks", [column])
    return np.concatenate([np.from_dlpack(each) for each in chunks if len(each)] or [np.empty(0)])
