"""What a forest found, as a result like any other."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sqlobod.database import Column
from sqlobod.detection import Definition
from sqlobod.detection.blame import Suspects
from sqlobod.detection.labels import Flagged
from sqlobod.profiling.intervals import number_text
from sqlobod.report.check import CheckResult
from sqlobod.report.masking import Mask
from sqlobod.report.result import Result
from sqlobod.report.sentences import plural
from sqlobod.report.tables import COMBINATION_COLUMNS, Record, frame, rounded
from sqlobod.rules.forest.flagging import Isolated
from sqlobod.rules.forest.sample import place_in
from sqlobod.rules.forest.scoring import key_columns
from sqlobod.rules.forest.trees import Forest
from sqlobod.sources import Source

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

    from sqlobod.report.html.page import Parts

HIDDEN = "hidden"


class ForestResult(Result):
    """A finding is one tuple of the forest's numbers, told by the columns that isolated it."""

    def __init__(self, model: Definition, source: Source, isolated: Isolated) -> None:
        assert model.forest
        self._forest, self._isolated, self._place = model.forest, isolated, place_in(source)
        self.rows_unscored = isolated.tally.rows - isolated.tally.complete
        keys = {f"key_{n}": key for n, key in enumerate(key_columns(model.forest, source))}
        flagged = Flagged(isolated.table, isolated.tally.complete, isolated.new_data)
        super().__init__(model, source, flagged, Suspects(isolated.store, isolated.table, keys, ""))

    @property
    def local_clusters(self) -> "pd.DataFrame":
        """A forest has none."""
        return frame([], ("combination", "count"))

    def to_json(self) -> str:
        own = {"rows_unscored": self.rows_unscored, "cut": self._forest.cut}
        return json.dumps(json.loads(super().to_json()) | own, allow_nan=False)

    def plot(self, columns: Sequence[str] | None = None, mask: Iterable[str] = ()) -> "Figure":
        """A Plotly figure: the scores by row, beside a scatter of the columns most to blame.

        `plot("scores")` gives the first alone, and `plot(["a", "b"])` any scatter.
        """
        from sqlobod.report.charts import figure_of
        from sqlobod.report.charts.forest import ForestCharts

        return figure_of(ForestCharts(self, Mask(mask, self._origin.columns)).chosen(columns))

    def _worded(self) -> str:
        usual = [
            (side, feature.id, feature.name, usual_range(self._forest, side))
            for side, feature in enumerate(self._forest.features)
        ]
        return self._store.step("rules/forest/lines", **self._context(), usual=usual)

    def _gaps(self) -> Iterator[str]:
        if rows := self.rows_unscored:
            tally, names = self._isolated.tally, self._forest.columns
            gaps = (name for name, n in zip(names, tally.numbers, strict=True) if n < tally.rows)
            yield (
                f"{plural(rows, 'row')} {'was' if rows == 1 else 'were'} not scored, for a "
                f"missing value in {', '.join(gaps)}."
            )

    def _page_parts(self, mask: Mask) -> "Parts":
        from sqlobod.report.html.forest import parts

        return parts(self, mask)

    def _headline(self) -> str:
        return (
            f"{self.rows_flagged:,} of {plural(self.rows_checked, 'row')} flagged "
            f"by a forest on {plural(len(self._forest.features), 'column')}"
        )

    def _combinations(self) -> list[Record]:
        return [forest_record(self._forest) | {"rows_unjudged": self.rows_unscored}]

    def _findings(self, most: int | None = None) -> list[Record]:
        return [self._told_finding(row, Mask((), ())) for row in self._finding_rows(most)]

    def _findings_query(self, most: int | None) -> str:
        most = min(most or self.findings_total, self._model.settings.max_findings)
        context = self._context() | {"lines": self._lines, "most": most}
        return self._store.database.render("rules/forest/findings", **context)

    def _finding_rows(self, most: int | None) -> list[Record]:
        return list(self._store.database.arrow(self._findings_query(most)).to_pylist())

    def _told_finding(self, row: Record, mask: Mask) -> Record:
        """`row` is one of forest/findings.sql."""
        forest, blamed, numbers = self._forest, row["blamed"], row["numbers"]
        names, worst = forest.columns, blamed[0]
        hidden = {side for side in blamed if mask.hides(names[side])}
        values = {
            side: HIDDEN
            if side in hidden
            else number_text(forest.features[side].column, numbers[side])
            for side in sorted(blamed)
        }
        reasons = (
            f"{names[side]} ({HIDDEN}) is unusual"
            if side in hidden
            else _reason(forest, side, numbers[side])
            for side in blamed
        )
        rows = row["rows"]
        lead = f"{plural(rows, 'row')} {'stands' if rows == 1 else 'stand'} apart"
        return {
            "id": row["finding_id"],
            "kind": "isolated",
            "columns": tuple(names[side] for side in values),
            "values": tuple(values.values()),
            "column": names[worst],
            "expected": None if worst in hidden else usual_range(forest, worst),
            "rows": rows,
            "score": row["score"],
            "explanation": f"{lead}: {'; '.join(reasons)}.",
        }

    def _context(self) -> dict[str, Any]:
        keys = self._suspects.keys
        return {"forest": self._forest, "flagged": self._isolated.table, "keys": keys}


class ForestCheckResult(CheckResult, ForestResult):
    """A forest's result with a verdict."""


def forest_record(forest: Forest) -> Record:
    """The forest as its one combination, which has no measure of association."""
    return dict.fromkeys(COMBINATION_COLUMNS) | {"columns": forest.columns}


def usual_range(forest: Forest, side: int) -> str:
    column, (low, _, high) = forest.features[side].column, forest.spreads[side]
    return " to ".join(dict.fromkeys(short_text(column, end) for end in (low, high)))


def short_text(column: Column, number: float) -> str:
    return rounded(number_text(column, number))


def _reason(forest: Forest, side: int, number: float) -> str:
    feature, (low, _, high) = forest.features[side], forest.spreads[side]
    where = "below" if number < low else "above" if number > high else "odd here, though within"
    value = short_text(feature.column, number)
    return f"{feature.name} {value} is {where} the usual {usual_range(forest, side)}"
