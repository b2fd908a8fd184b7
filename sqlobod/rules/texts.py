"""What the kinds of rule on one column's text share: its sampled texts, and patterns for SQL."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np

from sqlobod.database import Kind
from sqlobod.profiling import Feature
from sqlobod.profiling.variables import Variable


@dataclass(frozen=True)
class Pattern:
    """What `sql.matches` tests a text with. Both forms say the same."""

    regex: str  # in the syntax that all engines share
    globs: tuple[str, ...]  # for an engine that has no regular expressions; any one must match
    any_numbers: bool = False  # the globs are for the text with one digit in place of each number

    def fits(self, text: str) -> bool:
        return bool(re.search(self.regex, text))


def is_text(feature: Feature) -> bool:
    return feature.column.kind in (Kind.TEXT, Kind.LABEL)


def text_counts(variable: Variable, rows: int | None = None) -> dict[str, int]:
    """Each text with its rows, in the sample or in so many rows of it."""
    counts = variable.counts if rows is None else np.bincount(variable.codes[:rows])
    first = len(variable.numbers) - len(variable.words)
    counts = (counts * ~variable.is_missing[: len(counts)])[first:]
    texts = compress(variable.texts[first:], counts.tolist())
    return dict(zip(map(str, texts), counts[counts > 0].tolist(), strict=True))
