"""A forest's charts: the scores by row, and scatters of the columns to blame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sqlobod.database import Column, Kind
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError, unknown
from sqlobod.report.charts.counts import MARKS
from sqlobod.report.charts.style import Chart, Spec, layout, plain
from sqlobod.report.masking import Mask
from sqlobod.rules.forest.blame import walkers_of
from sqlobod.rules.forest.sample import as_matrix
from sqlobod.rules.forest.trees import Floats

if TYPE_CHECKING:
    from sqlobod.report.forest import ForestResult

# Each kind has room of its own, so that a flood of outliers does not hide the inliers.
MOST_INLIERS = 2000
WORST_OUTLIERS = 250  # and up to twice as many of the others
HEIGHT = 420
INLIER = {"color": "#5b8fc2", "size": 5, "opacity": 0.5}


class ForestCharts:
    """A point is a row of: its place, the forest's numbers, its score."""

    def __init__(self, result: "ForestResult", mask: Mask) -> None:
        self.result, self.mask, self.forest = result, mask, result._forest
        forest, database = self.forest, result._store.database
        query = database.render("rules/forest/points", **result._context(), most=WORST_OUTLIERS)
        sampled = np.column_stack(result._isolated.sample)
        sampled = sampled[np.random.default_rng(0).permutation(len(sampled))[:MOST_INLIERS]]
        paths = sum(
            np.array(each.tree.lengths)[each.leaves(sampled[:, 1:])] for each in walkers_of(forest)
        )
        inliers = np.column_stack([sampled, paths])[paths >= forest.limit]
        self.points = np.vstack([inliers, as_matrix(database.arrow(query))])
        self.flagged = np.arange(len(self.points)) >= len(inliers)
        self.points[:, -1] = [round(forest.score(path), 4) for path in self.points[:, -1]]

    def chosen(self, columns: Sequence[str] | None) -> Chart:
        if columns == "scores":
            return self.scores()
        if columns is not None:
            return self.scatter(
                self._sides(columns.split(",") if isinstance(columns, str) else columns)
            )
        pairs = self.blamed_pairs()
        return _side_by_side(self.scores(), self.scatter(pairs[0])) if pairs else self.scores()

    def blamed_pairs(self) -> list[list[int]]:
        """Those of most rows first. A column that is blamed alone goes with another blamed one."""
        found = self.result._store.fetch("rules/forest/pairs", **self.result._context())
        ranked = [side for (sides,) in found for side in sides] + list(
            range(len(self.forest.features))
        )
        shown = [s for s in dict.fromkeys(ranked) if not self.mask.hides(self.forest.columns[s])]
        pairs = (
            sorted(list(dict.fromkeys([*sides, *shown]))[:2])
            for (sides,) in found or [([],)]
            if shown and set(sides) <= set(shown)
        )
        return list(map(list, dict.fromkeys(map(tuple, pairs))))

    def scores(self) -> Chart:
        key, places, scores = self.result._place, self.points[:, 0], self.points[:, -1]
        title = key.name if isinstance(key, Column) else "row"
        if key is None or self.mask.hides(title):
            title, places = "rows drawn, by score", scores.argsort().argsort() + 1.0
        figure = self._figure((_axis(title), places), (_axis("score"), scores))
        cut, line = self.forest.cut, {"color": "#d1242f", "dash": "dot", "width": 1}
        figure["layout"]["shapes"] = [
            {
                "type": "line",
                "xref": "x domain",
                "x0": 0,
                "x1": 1,
                "y0": cut,
                "y1": cut,
                "line": line,
            }
        ]
        note = f"A row is flagged when its score is above the dotted line, at {cut:.3f}."
        return Chart("Scores by row", [note, *self._left_out()], figure)

    def scatter(self, sides: list[int]) -> Chart:
        """One column alone is drawn against the score."""
        x, y, *_ = *map(self._along, sides), (_axis("score"), self.points[:, -1])
        notes = ["A cross marks a flagged row, which other columns may have set apart."]
        title = ", ".join(self.forest.columns[side] for side in sides)
        return Chart(title, notes + self._left_out(), self._figure(x, y))

    def _sides(self, names: Sequence[str]) -> list[int]:
        known = list(map(folded, self.forest.columns))
        for name in names:
            if folded(name) not in known:
                raise unknown("column of the forest", name, self.forest.columns)
        sides = [known.index(folded(name)) for name in names]
        if len(sides) not in (1, 2) or self.mask.hides(*(self.forest.columns[s] for s in sides)):
            raise SqlobodError("A scatter takes one or two columns, which are not masked.")
        return sides

    def _along(self, side: int) -> tuple[Spec, Floats]:
        column, numbers = self.forest.features[side].column, self.points[:, 1 + side]
        if not column.kind.temporal:
            return _axis(column.name), numbers
        milliseconds = numbers * (86_400_000 if column.kind == Kind.DATE else 0.001)
        return _axis(column.name) | {"type": "date"}, milliseconds

    def _figure(self, x: tuple[Spec, Floats], y: tuple[Spec, Floats]) -> Spec:
        name, cross = MARKS["outlier"]
        kinds = (("Not flagged", INLIER, ~self.flagged), (name, cross | {"size": 7}, self.flagged))
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "legendgroup": name,
                "marker": marker,
                "x": _listed(x[1][chosen]),
                "y": _listed(y[1][chosen]),
                "customdata": _listed(self.points[chosen, -1]),
                "hovertemplate": "%{x}, %{y}<br>score %{customdata}",
            }
            for name, marker, chosen in kinds
        ]
        return {"data": traces, "layout": layout(HEIGHT, xaxis=x[0], yaxis=y[0], showlegend=True)}

    def _left_out(self) -> list[str]:
        outliers, checked = self.result.rows_flagged, self.result.rows_checked
        drawn = int(self.flagged.sum())
        if len(self.points) == checked:
            return []
        return [
            f"It shows {drawn:,} of {outliers:,} flagged rows, the worst among them, and a sample "
            f"of {len(self.points) - drawn:,} of the other {checked - outliers:,}."
        ]


def _axis(title: str) -> Spec:
    text = {"text": f"<b>{plain(title, 60)}</b>", "standoff": 12}
    return {"title": text, "automargin": True, "zeroline": False, "gridcolor": "#e8ecf0"}


def _listed(numbers: Floats) -> list[float | None]:
    """JSON has no NaN, which is the place of a row with no key."""
    return [number if np.isfinite(number) else None for number in numbers.tolist()]


def _side_by_side(left: Chart, right: Chart) -> Chart:
    moved = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    first, second = left.figure["layout"], right.figure["layout"]
    axes = {
        "xaxis": first["xaxis"] | {"domain": [0, 0.46]},
        "xaxis2": second["xaxis"] | {"domain": [0.56, 1], "anchor": "y2"},
        "yaxis2": second["yaxis"] | {"anchor": "x2"},
    }
    traces = left.figure["data"] + [trace | moved for trace in right.figure["data"]]
    title = f"{left.title}, and the columns most to blame"
    return Chart(title, left.notes, {"data": traces, "layout": first | axes})
