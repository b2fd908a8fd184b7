"""What a scan or a check found."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlobod.database import Kind, session
from sqlobod.detection import Definition
from sqlobod.detection.blame import Suspects
from sqlobod.detection.definition import Rule
from sqlobod.detection.labels import Flagged, key_kind, key_names
from sqlobod.errors import SqlobodError
from sqlobod.output.masking import Mask
from sqlobod.output.selects import Origin
from sqlobod.output.sentences import explain, plural
from sqlobod.output.tables import (
    COMBINATION_COLUMNS,
    SKIPPED_COLUMNS,
    Record,
    combination_records,
    frame,
    skipped_records,
    slots,
)
from sqlobod.sources import Source
from sqlobod.sources.tables import name_parts
from sqlobod.writing import replacing

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

    from sqlobod.output.html.page import Parts

FINDING_COLUMNS = (
    "id",
    "kind",
    "columns",
    "values",
    "column",
    "expected",
    "rows",
    "score",
    "explanation",
)
ROW_COLUMNS = ("column", "value", "expected", "score", "finding_id")


class Result:
    """The findings, worst first, and the rows behind them. It needs no open database."""

    def __init__(
        self, model: Definition, source: Source, flagged: Flagged, suspects: Suspects
    ) -> None:
        self.source_name = source.name
        self.rows_checked: int = flagged.rows_checked
        self.source_reads = source.reads
        self._model, self._flagged, self._suspects = model, flagged, suspects
        self._source_notices, self._origin = source.notices, Origin.of(source)
        self._inputs = source.files
        self._store = suspects.store
        self._lines = self._worded()
        ((self.rows_flagged, self.findings_total),) = self._store.fetch(
            "output/totals", lines=self._lines
        )

    @cached_property
    def findings(self) -> "pd.DataFrame":
        """One row for each suspicious combination of values, worst first."""
        return frame(self._findings(), FINDING_COLUMNS)

    def rows(self) -> "pd.DataFrame":
        """One row for each suspect cell: its row's key, its column and value, the likely value."""
        return self._store.database.frame(self._rows_query())

    @property
    def combinations(self) -> "pd.DataFrame":
        """What was checked, how strong each association is, and the rows it could not judge."""
        return frame(self._combinations(), (*COMBINATION_COLUMNS, "rows_unjudged"))

    @property
    def skipped(self) -> "pd.DataFrame":
        """Each column or combination that was left out, and why."""
        return frame(skipped_records(self._model.left_out), SKIPPED_COLUMNS)

    @property
    def local_clusters(self) -> "pd.DataFrame":
        """Rare values with too many rows to be errors, listed for review."""
        query = self._cells_query(verdicts=["local_cluster"])
        clusters = self._store.database.frame(query).drop(columns=["score", "verdict"])
        return clusters.sort_values(list(clusters.columns), ignore_index=True)

    @property
    def notices(self) -> list[str]:
        """What a reader should know beside the findings."""
        notices = list(self._source_notices)
        if not self.rows_checked:
            notices.append("No rows were checked.")
        notices += self._gaps()
        if self.findings_total > (most := self._model.settings.max_findings):
            notices.append(
                f"Only the worst {most:,} of {self.findings_total:,} findings are listed."
            )
        return notices

    def write_rows(self, path: str | Path) -> None:
        """Stream `rows()` to a .csv or .parquet file."""
        from sqlobod.output.spreadsheet import write_rows

        write_rows(self._store.database.stream(self._rows_query()), Path(path), self._inputs)

    def write_rows_table(self, name: str, db: object) -> None:
        """Keep `rows()` in a table. It replaces only a table that has the same columns."""
        schema = dict(
            zip(self._key_names(), map(key_kind, self._suspects.keys.values()), strict=True)
        )
        schema |= dict.fromkeys(ROW_COLUMNS, Kind.TEXT) | {"score": Kind.FLOAT}
        with session(db, writes=True) as database:
            table = database.dialect.quote(*name_parts(name))
            if database.exists(*name_parts(name)):
                if database.column_names(table) != list(schema):
                    raise SqlobodError(f"{table} exists, with other columns. Choose another name.")
                database.refill(table, self._store.database, self._rows_query(), schema)
            else:
                database.copy(table, self._store.database, self._rows_query(), schema, lasting=True)

    def to_json(self) -> str:
        report = {
            "rows_checked": self.rows_checked,
            "rows_flagged": self.rows_flagged,
            "findings_total": self.findings_total,
            "source_reads": self.source_reads,
            "notices": self.notices,
            "combinations": self._combinations(),
            "skipped": skipped_records(self._model.left_out),
            "findings": self._findings(),
        }
        return json.dumps(report, allow_nan=False)

    def to_html(self, path: str | Path | None = None, mask: Iterable[str] = ()) -> str | None:
        """Write the report: one page that opens offline. Without a path, return it.

        The values of the columns in `mask` are nowhere in it.
        """
        from sqlobod.output.html.page import page

        text = page(self, Mask(mask, self._origin.columns))
        if path is None:
            return text
        with replacing(path, self._inputs) as file:
            file.write(text.encode(errors="replace"))
        return None

    def plot(self, columns: Sequence[str] | None = None, mask: Iterable[str] = ()) -> "Figure":
        """A Plotly figure of a combination's counts: by default, that of the worst finding.

        `plot("map")` shows how the columns go together.
        """
        from sqlobod.output.charts import plot

        return plot(self, columns, Mask(mask, self._origin.columns))

    def __repr__(self) -> str:
        return f"<sqlobod.Result: {self._headline()}>"

    def _repr_html_(self) -> str:
        from sqlobod.output.notebook import result_html

        return result_html(self)

    def _worded(self) -> str:
        """Makes the table that has a line for each suspect cell."""
        return self._store.step("output/lines", model=self._model, suspects=self._suspects.table)

    def _gaps(self) -> Iterator[str]:
        """Notices of what could not be judged."""
        if not self._model.combinations:
            yield "No columns go together, so there is no pattern to check."
        for number, reason in self._model.unchecked.items():
            columns = ", ".join(self._model.combinations[number].columns)
            yield f"({columns}) was skipped: {reason}."
        for name, rows in self._flagged.out_of_range.items():
            yield f"{name} is beyond the fitted range in {plural(rows, 'row')}."

    def _page_parts(self, mask: Mask) -> "Parts":
        from sqlobod.output.html.counts import parts

        return parts(self, mask)

    def _headline(self) -> str:
        return (
            f"{self.rows_flagged:,} of {plural(self.rows_checked, 'row')} flagged, "
            f"in {plural(self.findings_total, 'finding')} "
            f"from {plural(len(self._model.checked), 'combination')}"
        )

    def _combinations(self) -> list[Record]:
        model = self._model
        records = combination_records(model.combinations[number] for number in model.checked)
        return [
            record | {"rows_unjudged": self._flagged.unjudged.get(number, 0)}
            for number, record in zip(model.checked, records, strict=True)
        ]

    def _findings(self, most: int | None = None) -> list[Record]:
        return [self._finding(rule, cell) for rule, cell in self._finding_cells(most)]

    def _finding_cells(self, most: int | None = None) -> list[tuple[Rule, Record]]:
        """The rows of output/findings.sql, each with the rule that tells it."""
        database, rules = self._store.database, {rule.id: rule for rule in self._model.rules}
        most = min(most or self.findings_total, self._model.settings.max_findings)
        query = database.render("output/findings", lines=self._lines, most=most)
        return [(rules[cell["rule_id"]], cell) for cell in database.arrow(query).to_pylist()]

    def _finding(self, rule: Rule, cell: Record) -> Record:
        surest = self._model.rules_of(rule.combination)[cell["surest_rule"] % 3]
        return {
            "id": cell["finding_id"],
            "kind": cell["kind"],
            "columns": self._model.combinations[rule.combination].columns,
            "values": tuple(cell[f"{slot}_label"] for slot in slots(rule)),
            "column": rule.target.name,
            "expected": cell["expected"],
            "rows": cell["rows"],
            "score": cell["score"],
            "explanation": explain(rule, surest, cell, self._flagged.new_data),
        }

    def _key_names(self) -> list[str]:
        return key_names(list(self._suspects.keys.values()), ROW_COLUMNS)

    def _rows_query(self) -> str:
        names = dict(zip(self._suspects.keys, self._key_names(), strict=True))
        return self._store.database.render("output/rows", lines=self._lines, keys=names)

    def _cells_query(self, **context: Any) -> str:
        return self._store.database.render(
            "detection/cells", model=self._model, cells=self._suspects.notable_cells, **context
        )
