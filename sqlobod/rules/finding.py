"""A finding as a rule gets it to word, and the pieces of its sentence."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlobod.profiling import Feature

LONGEST_VALUE = 80  # characters in a sentence


class Seen(NamedTuple):
    """One column's value."""

    feature: Feature
    label: str | None  # as people read it, and as a decision names it; None is a missing value
    is_text: bool = False

    def __str__(self) -> str:
        """'Lyon', 12.5, in (250, 300] or none."""
        if self.label is None:
            return "none"
        if self.is_text:
            return quoted(self.label)
        if self.feature.binned and self.label[0] in "([":
            return f"in {self.label}"
        return self.feature.column.written(self.label)

    @property
    def named(self) -> str:
        """city 'Lyon', or no city."""
        name = self.feature.name
        return f"no {name}" if self.label is None else f"{name} {self}"


@dataclass(frozen=True)
class Finding:
    """The violations that have one cause. Where a column is masked, so are its labels here."""

    id: str
    kind: str
    cause: tuple[Seen, ...]  # one for each feature of its rule's `cause`
    blamed: Feature
    expected: Seen | None  # if all its rows should have this one value
    rows: int
    score: float
    new_data: bool  # the counts below are then those of the fitted rows
    decision: str | None = None  # "wrong", once the owner has said so
    # For a counted rule: its group, its context, and the usual value there with its rows.
    n: int = 0
    total: int = 0
    usual: Seen | None = None
    usual_n: int = 0
    usual_range: tuple[Seen, Seen] | None = None
    named: tuple[str, ...] = ()  # for a ranking: the columns to blame, the worst first
    is_gathered: bool = False  # it stands for `n` findings, and `usual` is the commonest's value

    @property
    def shown(self) -> tuple[Seen, ...]:
        """The values that tell it."""
        by_name = {seen.feature.name: seen for seen in self.cause}
        return tuple(by_name[name] for name in self.named) or self.cause

    @property
    def value(self) -> Seen:
        """Of the blamed column."""
        return next(seen for seen in self.cause if seen.feature.name == self.blamed.name)

    @property
    def rows_have(self) -> str:
        """1 row has, or 1,200 rows have."""
        return f"{plural(self.rows, 'row')} {have(self.rows)}"


def quoted(text: str) -> str:
    return f"'{text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + '…'}'"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def have(rows: int) -> str:
    return "has" if rows == 1 else "have"


def listed(words: Iterable[str], link: str = "and") -> str:
    """a, b and c."""
    *first, last = words
    return f"{', '.join(first)} {link} {last}" if first else last


def percent(part: int, whole: int) -> str:
    """Rounded down, so that only all is "all"."""
    return "all" if part == whole else f"{math.floor(1000 * part / whole) / 10:g}%"
