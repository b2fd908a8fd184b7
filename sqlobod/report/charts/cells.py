"""The cells that a chart draws, and the choice among them where there are too many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pyarrow.compute as pc

from sqlobod.report.masking import Mask
from sqlobod.report.tables import Record, rounded, shown, slots

if TYPE_CHECKING:
    from sqlobod.report.result import Result

FINDINGS_DRAWN = 5000
INLIERS_ROOM = 0.25  # of each axis


class Value(NamedTuple):
    label: str | None
    position: float | None  # of a number, a date or a bin

    def __str__(self) -> str:
        return shown(self.label) if self.position is None else rounded(shown(self.label))


class Cell(NamedTuple):
    values: tuple[Value, ...]
    rows: int
    score: float
    verdict: str


def cells_of(
    result: "Result", numbers: Sequence[int], mask: Mask
) -> Iterator[tuple[int, list[Cell]]]:
    """The notable cells of each of these combinations, biggest first."""
    if not numbers:
        return
    database, found = result._store.database, _cells_found(result)
    query = result._cells_query(positions=True)
    table = database.arrow(database.render("report/chart_cells", cells=query, numbers=numbers))
    for number in numbers:
        columns = result._model.combinations[number].columns
        rows = table.filter(pc.field("combination_id") == number).to_pylist()
        cells = {cell.values: cell for cell in (_cell(row, len(columns)) for row in rows)}
        if result._flagged.new_data:  # the fitted outliers need not be among the checked rows
            cells = {values: _unflagged(cell) for values, cell in cells.items()}
        for cell in found[number]:
            if cell.verdict == "outlier" or cell.values not in cells:
                cells[cell.values] = cell
        yield number, [_masked(cell, columns, mask) for cell in cells.values()]


def choose(cells: list[Cell], limits: Sequence[int]) -> list[set[Value]]:
    """Up to so many values of each column: those of the worst outliers and of the cells that they
    should probably be in, then those of the local clusters and the biggest cells.

    The biggest inliers come first, in a part of the room, or a flood of outliers would hide them.
    """
    chosen: list[set[Value]] = [set() for _ in limits]
    inliers = sorted((c for c in cells if c.verdict == "inlier"), key=lambda cell: -cell.rows)
    _fill(chosen, inliers, [int(limit * INLIERS_ROOM) for limit in limits])
    _fill(chosen, _by_interest(cells), limits)
    return chosen


def _fill(chosen: list[set[Value]], cells: Iterable[Cell], limits: Sequence[int]) -> None:
    for cell in cells:
        axes = list(zip(cell.values, chosen, limits, strict=True))
        if all(value in values or len(values) < limit for value, values, limit in axes):
            for value, values, _ in axes:
                values.add(value)


def _by_interest(cells: list[Cell]) -> Iterator[Cell]:
    by_size = sorted(cells, key=lambda cell: -cell.rows)
    usual = {context: cell for cell in reversed(by_size) for context in _contexts(cell)}
    outliers = (cell for cell in by_size if cell.verdict == "outlier")
    for outlier in sorted(outliers, key=lambda cell: -cell.score):
        yield outlier
        yield from (usual[context] for context in _contexts(outlier))
    yield from (cell for cell in by_size if cell.verdict == "local_cluster")
    yield from by_size


def _contexts(cell: Cell) -> Iterable[tuple[int, tuple[Value, ...]]]:
    values = cell.values
    return ((side, values[:side] + values[side + 1 :]) for side in range(len(values)))


def _cells_found(result: "Result") -> dict[int, list[Cell]]:
    """The findings' cells and their usual ones, which need not be among the notable cells."""
    found = defaultdict(list)
    for rule, row in result._finding_cells(FINDINGS_DRAWN):
        values = tuple(Value(row[f"{slot}_label"], row[f"{slot}_number"]) for slot in slots(rule))
        found[rule.combination].append(Cell(values, row["n"], row["score"], "outlier"))
        if row["usual_n"] > row["n"]:
            usual = Value(row["usual_label"], row["usual_number"])
            values = (*values[: rule.side], usual, *values[rule.side + 1 :])
            found[rule.combination].append(Cell(values, row["usual_n"], 0, "inlier"))
    return found


def _cell(row: Record, width: int) -> Cell:
    values = (Value(row[f"value_{n}"], row[f"position_{n}"]) for n in range(1, width + 1))
    return Cell(tuple(values), row["count"], row["score"], row["verdict"])


def _unflagged(cell: Cell) -> Cell:
    return cell._replace(verdict="inlier") if cell.verdict == "outlier" else cell


def _masked(cell: Cell, columns: Sequence[str], mask: Mask) -> Cell:
    if not mask.hides(*columns):
        return cell
    pairs = zip(columns, cell.values, strict=True)
    values = (value._replace(label=mask.label(column, value.label)) for column, value in pairs)
    return cell._replace(values=tuple(values))
