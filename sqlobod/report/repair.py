"""The changes that would mend a source, and the copies and scripts that make them."""

import json
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlobod.errors import SqlobodError, unknown
from sqlobod.pipeline.label import SOURCE_ROW, key_names
from sqlobod.pipeline.repair import changes
from sqlobod.report.outcome import Outcome
from sqlobod.report.scripts import SCRIPTS, Scripts, fits
from sqlobod.report.tables import Record, frame
from sqlobod.rules.finding import plural
from sqlobod.sources import frames, paths
from sqlobod.sources.rewriting import check_copy, write_copy
from sqlobod.sources.rewriting.edit import Cell, Edit, Edits
from sqlobod.sources.rewriting.frames import edited_frame
from sqlobod.writing import check_output, replacing

if TYPE_CHECKING:
    import pandas as pd

CHANGE_COLUMNS = ("column", "old", "new", "finding_id")


class Repair:
    """It never changes the source."""

    def __init__(self, outcome: Outcome, source: object, decided_only: bool) -> None:
        self.outcome, self._source = outcome, source
        found = changes(outcome.violations, outcome.model, decided_only)
        self._changes = [
            each for each in found if not outcome.origin.in_database or fits(each.edit)
        ]
        ((self._cells,),) = outcome.fetch("statements/row_count", rows=outcome.violations.table)

    @property
    def cells_mended(self) -> int:
        return len(self._changes)

    @property
    def cells_left(self) -> int:
        """The suspect cells that a person must look at, since their right value is not sure."""
        return int(self._cells) - self.cells_mended

    @property
    def changes(self) -> "pd.DataFrame":
        """One row for each cell: its row's key, its column, and its old and new value."""
        return frame(self.records(), self.columns)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*key_names(self.outcome.violations.keys, CHANGE_COLUMNS), *CHANGE_COLUMNS)

    @property
    def headline(self) -> str:
        cells = plural(self.cells_mended, "cell")
        return f"{cells} to mend, and {self.cells_left:,} left for a person"

    def records(self) -> list[Record]:
        columns = self.columns
        lines = (
            (*each.key, each.edit.column.name, each.edit.old, each.edit.new, each.finding_id)
            for each in self._changes
        )
        return [dict(zip(columns, line, strict=True)) for line in lines]

    def to_json(self) -> str:
        counts = {"cells_mended": self.cells_mended, "cells_left": self.cells_left}
        report = counts | {"notices": self.outcome.notices, "changes": self.records()}
        return json.dumps(report, default=str)

    def check_copy(self, out: str | Path, is_part: bool) -> None:
        """Refuse now a copy that could not be written."""
        check_copy(self._file(), Path(out), is_part)
        check_output(out, self.outcome.inputs)
        if is_part and self.outcome.origin.where:
            raise SqlobodError("A file cannot be split with `where`: some rows would be neither.")

    def write(self, out: str | Path) -> None:
        """Write a mended copy of the file, in which every other cell is as it was typed."""
        settings, inputs = self.outcome.model.settings, self.outcome.inputs
        self._leave(write_copy(self._file(), Path(out), settings, inputs, self._edits()))

    def write_part(self, out: str | Path, flagged: bool) -> None:
        """Write the file's flagged rows, or else its good ones, as they are."""
        self.check_copy(out, is_part=True)
        outcome, path = self.outcome, self._file()
        context = {"columns": [SOURCE_ROW], "source": outcome.violations.rows}
        rows = {row for (row,) in outcome.fetch("statements/columns", **context)}

        def keep(row: int) -> bool:  # a line of totals comes after the rows
            return (row in rows) == flagged and row <= outcome.rows_checked

        write_copy(path, Path(out), outcome.model.settings, outcome.inputs, {}, keep)

    def mended(self) -> Any:
        """A mended copy of the frame that was the source."""
        if self.outcome.source_name != frames.NAME:
            raise SqlobodError("Only a frame has a mended frame. Use `write` or `write_sql`.")
        copy, left = edited_frame(self._source, self._edits())
        self._leave(left)
        return copy

    def sql(self, script: str = "view") -> str:
        """A mended "view", each "update" that mends the table, or two views that "split" it."""
        if script not in SCRIPTS:
            raise unknown("script", script, SCRIPTS)
        if not self.outcome.origin.in_database:
            raise SqlobodError("A script mends a table in a database. For a file, give --out.")
        return Scripts(self.outcome).write(script, self._changes)

    def write_sql(self, path: str | Path, script: str = "view") -> None:
        text = self.sql(script)
        with replacing(path, self.outcome.inputs) as file:
            file.write(text.encode())

    def __repr__(self) -> str:
        return f"<sqlobod.Repair: {self.headline}>"

    def _file(self) -> Path:
        name = self.outcome.source_name
        if self.outcome.origin.in_database:
            raise SqlobodError(f"A copy is made of a file, and {name} is none. Give --sql.")
        if name == frames.NAME:
            raise SqlobodError("A copy is made of a file. For a frame, call `mended()`.")
        first, *others = paths.find(name)
        if others:
            raise SqlobodError(
                f"{name} is {len(others) + 1:,} files, and a copy is made of one. "
                "Fit a model on them all, and fix each with its --name."
            )
        return first

    def _edits(self) -> Edits:
        edits: dict[int, dict[str, Edit]] = defaultdict(dict)
        for each in self._changes:
            edits[each.source_row or 0][each.edit.column.name] = each.edit
        return dict(edits)

    def _leave(self, cells: set[Cell]) -> None:
        """For a person, since they could not take their new value."""
        self._changes = [
            each for each in self._changes if (each.source_row, each.edit.column.name) not in cells
        ]
