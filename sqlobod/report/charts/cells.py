"""The groups that a chart draws, and the choice among them where there are too many."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import bin_labels, number_text, rounded
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome
from sqlobod.report.tables import shown
from sqlobod.rules import Rule

FLAGGED_DRAWN = 5000  # groups of one rule
INLIERS_ROOM = 0.25  # of each axis
PRESENCE = (None, "(filled)")


class Value(NamedTuple):
    label: str | None
    position: float | None  # of a number, a date, a bin or a step

    def __str__(self) -> str:
        return shown(self.label) if self.position is None else rounded(shown(self.label))


@dataclass
class Cell:
    """A group, with its values in the order of the chart's columns."""

    values: tuple[Value, ...]
    rows: int
    verdict: str
    findings: list[str] = field(default_factory=list)  # the ids of those that lie in it


def cells_of(outcome: Outcome, rules: Sequence[Rule], mask: Mask) -> list[Cell]:
    """The notable and the flagged groups of rules on the same features."""
    order = outcome.model.in_order(rules[0])
    cells: dict[tuple[Value, ...], Cell] = {}
    for rule in rules:
        slots = sorted(enumerate(rule.features), key=lambda each: order.index(each[1].name))
        context = {"rule": rule, "cut": outcome.model.cut, "most": FLAGGED_DRAWN}
        groups = outcome.violations.notable_groups
        for texts, numbers, n, verdict, ids in outcome.fetch(
            "report/groups", groups=groups, **context
        ):
            values = tuple(value_of(f, texts[slot], numbers[slot], mask) for slot, f in slots)
            cell = cells.setdefault(values, Cell(values, n, verdict))
            cell.rows = max(cell.rows, n)
            cell.findings += ids or ()
            if verdict == "outlier" or cell.verdict == "inlier":
                cell.verdict = verdict
    return list(cells.values())


def value_of(feature: Feature, text: str | None, number: float | None, mask: Mask) -> Value:
    if feature.presence:
        return Value(PRESENCE[bool(number)], None)
    if number is not None:
        is_bin = feature.binned
        text = bin_labels(feature)[int(number)] if is_bin else number_text(feature.column, number)
    return Value(mask.label(feature.name, text), number)


def choose(cells: list[Cell], wanted: Sequence[Cell], limits: Sequence[int]) -> list[set[Value]]:
    """Up to so many values of each column: those of the `wanted` cells and of the cells that they
    should probably be in, then those of the local clusters and the biggest cells.

    The biggest inliers come first, in a part of the room, or a flood of outliers would hide them.
    """
    chosen: list[set[Value]] = [set() for _ in limits]
    inliers = sorted((c for c in cells if c.verdict == "inlier"), key=lambda cell: -cell.rows)
    _fill(chosen, inliers, [int(limit * INLIERS_ROOM) for limit in limits])
    _fill(chosen, _by_interest(cells, wanted), limits)
    return chosen


def _fill(chosen: list[set[Value]], cells: Iterable[Cell], limits: Sequence[int]) -> None:
    for cell in cells:
        axes = list(zip(cell.values, chosen, limits, strict=True))
        if all(value in values or len(values) < limit for value, values, limit in axes):
            for value, values, _ in axes:
                values.add(value)


def _by_interest(cells: list[Cell], wanted: Sequence[Cell]) -> Iterator[Cell]:
    by_size = sorted(cells, key=lambda cell: -cell.rows)
    usual = {context: cell for cell in reversed(by_size) for context in _contexts(cell)}
    for cell in wanted:
        yield cell
        yield from (usual[context] for context in _contexts(cell))
    yield from (cell for cell in by_size if cell.verdict == "local_cluster")
    yield from by_size


def _contexts(cell: Cell) -> Iterable[tuple[int, tuple[Value, ...]]]:
    values = cell.values
    return ((side, values[:side] + values[side + 1 :]) for side in range(len(values)))
