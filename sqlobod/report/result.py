"""What a scan or a check found."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sqlobod.database import Kind, session
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.label import key_kind
from sqlobod.pipeline.readable import readable
from sqlobod.report import tables
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import ROW_COLUMNS, Outcome
from sqlobod.report.tables import Record, frame
from sqlobod.sources.tables import name_parts
from sqlobod.writing import replacing

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

FINDING_COLUMNS = (
    *("id", "kind", "columns", "values", "column", "expected", "rows", "score", "explanation"),
    *("rule", "decision"),
)


class Result:
    """The findings, worst first, and the rows behind them. It needs no open database."""

    finding_columns: tuple[str, ...] = FINDING_COLUMNS

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.source_name, self.source_reads = outcome.source_name, outcome.source_reads
        self.rows_checked: int = outcome.rows_checked
        self.rows_unscored: int = outcome.rows_unscored
        self.rows_flagged: int = outcome.rows_flagged
        self.findings_total: int = outcome.findings_total

    @cached_property
    def findings(self) -> "pd.DataFrame":
        """One row for each cause, worst first."""
        return frame(self.records(), FINDING_COLUMNS)

    def records(self, most: int | None = None) -> list[Record]:
        """The findings as dictionaries."""
        return [self.outcome.record(*each) for each in self.outcome.findings(most)]

    def rows(self) -> "pd.DataFrame":
        """One row for each suspect cell: its row's key, its column and value, the likely value."""
        return self.outcome.store.database.frame(self.outcome.rows_query)

    @property
    def rules(self) -> "pd.DataFrame":
        """What was checked, each rule as a sentence, and the rows that it could not judge."""
        return frame(self._rules(), (*tables.RULE_COLUMNS, "rows_unjudged"))

    @property
    def unchecked(self) -> list[str]:
        """The columns that no rule watches."""
        return self.outcome.model.unchecked

    @property
    def combinations(self) -> "pd.DataFrame":
        """The columns that were checked together, and how strongly they go together."""
        return frame(self._combinations(), (*tables.COMBINATION_COLUMNS, "rows_unjudged"))

    @property
    def skipped(self) -> "pd.DataFrame":
        """Each column or combination that was left out, and why."""
        return frame(tables.skipped_records(self.outcome.model), tables.SKIPPED_COLUMNS)

    @property
    def local_clusters(self) -> "pd.DataFrame":
        """Rare values with too many rows to be errors, listed for review."""
        database, groups = self.outcome.store.database, self.outcome.violations.notable_groups
        query = readable(self.outcome.model, database.dialect, groups, ["local_cluster"])
        clusters = database.frame(query).drop(columns=["score", "verdict"])
        return clusters.sort_values(list(clusters.columns), ignore_index=True)

    @property
    def notices(self) -> list[str]:
        """What a reader should know beside the findings."""
        return self.outcome.notices

    def write_rows(self, path: str | Path) -> None:
        """Stream `rows()` to a .csv or .parquet file, or to an .xlsx with colours and reasons."""
        from sqlobod.report.spreadsheet import write_rows

        write_rows(self.outcome, Path(path))

    def write_rows_table(self, name: str, db: object) -> None:
        """Keep `rows()` in a table. It replaces only a table that has the same columns."""
        keys, names = self.outcome.violations.keys, self.outcome.key_names
        schema = {names[field]: key_kind(key) for field, key in keys.items()}
        schema |= dict.fromkeys(ROW_COLUMNS, Kind.TEXT) | {"score": Kind.FLOAT}
        with session(db, writes=True) as database:
            table = database.dialect.quote(*name_parts(name))
            if database.exists(*name_parts(name)):
                if database.column_names(table) != list(schema):
                    raise SqlobodError(f"{table} exists, with other columns. Choose another name.")
                database.refill(table, self.outcome.store.database, self.outcome.rows_query, schema)
            else:
                database.copy(
                    table,
                    self.outcome.store.database,
                    self.outcome.rows_query,
                    schema,
                    lasting=True,
                )

    def to_json(self) -> str:
        report = {
            "rows_checked": self.rows_checked,
            "rows_flagged": self.rows_flagged,
            "rows_unscored": self.rows_unscored,
            "cut": self.outcome.model.cut,
            "findings_total": self.findings_total,
            "source_reads": self.source_reads,
            "notices": self.notices,
            "rules": self._rules(),
            "unchecked": self.unchecked,
            "combinations": self._combinations(),
            "skipped": tables.skipped_records(self.outcome.model),
            "findings": self.records(),
        }
        return json.dumps(report, allow_nan=False)

    def to_html(
        self, path: str | Path | None = None, mask: Iterable[str] = (), example_rows: int = 3
    ) -> str | None:
        """Write the report: one page that opens offline. Without a path, return it.

        The values of the columns in `mask` are nowhere in it. Each finding shows up to
        `example_rows` of its rows, beside a normal one.
        """
        from sqlobod.report.html.page import page

        text = page(
            self.outcome, self.notices, Mask(mask, self.outcome.origin.columns), example_rows
        )
        if path is None:
            return text
        with replacing(path, self.outcome.inputs) as file:
            file.write(text.encode(errors="replace"))
        return None

    def plot(self, columns: Sequence[str] | None = None, mask: Iterable[str] = ()) -> "Figure":
        """A Plotly figure of the rule on these columns: by default, that of the worst finding.

        `plot("map")` shows how the columns go together.
        """
        from sqlobod.report.charts import plot

        return plot(self.outcome, columns, Mask(mask, self.outcome.origin.columns))

    def __repr__(self) -> str:
        return f"<sqlobod.Result: {self.outcome.headline}>"

    def _repr_html_(self) -> str:
        from sqlobod.report.notebook import result_html

        return result_html(self.outcome, self.notices)

    def _rules(self) -> list[Record]:
        return tables.rule_records(self.outcome.model, self.outcome.violations.unjudged)

    def _combinations(self) -> list[Record]:
        return tables.combination_records(self.outcome.model, self.outcome.violations.unjudged)
