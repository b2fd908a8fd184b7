"""A forest's charts: the scores by row, and scatters of the columns to blame."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sqlobod.database import Kind
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError, unknown
from sqlobod.profiling.matches import match
from sqlobod.report.charts.painter import Painter
from sqlobod.report.charts.style import CROSS, Chart, Spec, Spot, layout, plain
from sqlobod.report.outcome import Told
from sqlobod.rules.finding import Finding
from sqlobod.rules.forest import Isolation
from sqlobod.rules.forest.blame import walkers_of
from sqlobod.rules.forest.sample import as_matrix
from sqlobod.rules.forest.trees import Floats
from sqlobod.rules.ranking import Ranked

# Each kind has room of its own, so that a flood of outliers does not hide the inliers.
MOST_INLIERS = 2000
WORST_OUTLIERS = 250  # and up to twice as many of the others
MOST_SCATTERS = 8
HEIGHT = 420
INLIER = {"color": "#5b8fc2", "size": 5, "opacity": 0.5}


class ForestPainter(Painter):
    """A side is the place of a column in the forest."""

    def charts(self, findings: Told) -> Iterator[Chart]:
        """A scatter for each pair of columns that is often to blame."""
        for sides in self._blamed_pairs()[:MOST_SCATTERS]:
            names = {self._rule.columns[side] for side in sides}
            own = (finding for _, finding in findings if set(finding.named[:2]) <= names)
            spots = {finding.id: self._spot(finding, sides) for finding in own}
            yield self._scatter(sides)._replace(spots=spots)

    def overview(self) -> Chart:
        return self._scores()

    def chosen(self, columns: Sequence[str] | None) -> Chart:
        if columns == "scores":
            return self._scores()
        if columns is not None:
            names = columns.split(",") if isinstance(columns, str) else columns
            return self._scatter(self._sides(names))
        pairs = self._blamed_pairs()
        return _side_by_side(self._scores(), self._scatter(pairs[0])) if pairs else self._scores()

    @property
    def _rule(self) -> Isolation:
        (rule,) = self.rules
        assert isinstance(rule, Isolation)
        return rule

    @property
    def _ranked(self) -> Ranked:
        assert self.outcome.violations.ranked
        return self.outcome.violations.ranked

    @cached_property
    def _drawn(self) -> tuple[Floats, int]:
        """Rows of a place, the forest's numbers and a score. So many of the first are inliers."""
        forest, ranked = self._rule.forest, self._ranked
        sampled = as_matrix(ranked.drawn)
        sampled = sampled[np.random.default_rng(0).permutation(len(sampled))[:MOST_INLIERS]]
        paths = sum(
            np.array(each.tree.lengths)[each.leaves(sampled[:, 1:])] for each in walkers_of(forest)
        )
        inliers = np.column_stack([sampled, paths])[paths >= forest.limit]
        context = {"forest": forest, "flagged": ranked.rows, "most": WORST_OUTLIERS}
        outliers = ranked.store.database.arrow(
            self.outcome.render("rules/forest/points", **context)
        )
        points = np.vstack([inliers, as_matrix(outliers)])
        points[:, -1] = [round(forest.score(path), 4) for path in points[:, -1]]
        return points, len(inliers)

    @property
    def _points(self) -> Floats:
        return self._drawn[0]

    def _blamed_pairs(self) -> list[list[int]]:
        """Those of most rows first. A column that is blamed alone goes with another blamed one."""
        columns = self._rule.columns
        named = self.outcome.fetch("rules/forest/pairs", flagged=self._ranked.rows)
        found = [list(map(columns.index, names)) for (names,) in named]
        ranked = [*(side for sides in found for side in sides), *range(len(columns))]
        shown = [side for side in dict.fromkeys(ranked) if not self.mask.hides(columns[side])]
        pairs = (
            sorted(list(dict.fromkeys([*sides, *shown]))[:2])
            for sides in found or [[]]
            if shown and set(sides) <= set(shown)
        )
        return list(map(list, dict.fromkeys(map(tuple, pairs))))

    def _spot(self, finding: Finding, sides: list[int]) -> Spot:
        values = (finding.cause[side] for side in sides)
        numbers = (match(seen.feature.column, seen.label).low or 0.0 for seen in values)
        places = [self._scale(side) * number for side, number in zip(sides, numbers, strict=True)]
        x, y, *_ = *places, round(finding.score, 4)
        return Spot(x, y)

    def _scores(self) -> Chart:
        title, places, scores = self._ranked.drawn.column_names[0], *self._points[:, [0, -1]].T
        if not title or self.mask.hides(title):
            title, places = "rows drawn, by score", scores.argsort().argsort() + 1.0
        figure = self._figure((_axis(title), places), (_axis("score"), scores))
        cut, line = self._rule.cut, {"color": "#d1242f", "dash": "dot", "width": 1}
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

    def _scatter(self, sides: list[int]) -> Chart:
        """One column alone is drawn against the score."""
        x, y, *_ = *map(self._along, sides), (_axis("score"), self._points[:, -1])
        notes = ["A cross marks a flagged row, which other columns may have set apart."]
        title = ", ".join(self._rule.columns[side] for side in sides)
        return Chart(title, notes + self._left_out(), self._figure(x, y))

    def _sides(self, names: Sequence[str]) -> list[int]:
        known = list(map(folded, self._rule.columns))
        for name in names:
            if folded(name) not in known:
                raise unknown("column of the forest", name, self._rule.columns)
        sides = [known.index(folded(name)) for name in names]
        if len(sides) not in (1, 2) or self.mask.hides(*(self._rule.columns[s] for s in sides)):
            raise SqlobodError("A scatter takes one or two columns, which are not masked.")
        return sides

    def _along(self, side: int) -> tuple[Spec, Floats]:
        column = self._rule.features[side].column
        axis = _axis(column.name) | ({"type": "date"} if column.kind.temporal else {})
        return axis, self._points[:, 1 + side] * self._scale(side)

    def _scale(self, side: int) -> float:
        """An axis of dates counts milliseconds."""
        kind = self._rule.features[side].column.kind
        return 86_400_000 if kind == Kind.DATE else 0.001 if kind.temporal else 1

    def _figure(self, x: tuple[Spec, Floats], y: tuple[Spec, Floats]) -> Spec:
        inliers = self._drawn[1]
        kinds = (
            ("Not flagged", INLIER, slice(inliers)),
            ("Flagged", CROSS | {"size": 7}, slice(inliers, None)),
        )
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "legendgroup": name,
                "marker": marker,
                "x": _listed(x[1][chosen]),
                "y": _listed(y[1][chosen]),
                "customdata": _listed(self._points[chosen, -1]),
                "hovertemplate": "%{x}, %{y}<br>score %{customdata}",
            }
            for name, marker, chosen in kinds
        ]
        return {"data": traces, "layout": layout(HEIGHT, xaxis=x[0], yaxis=y[0], showlegend=True)}

    def _left_out(self) -> list[str]:
        outliers, checked = self.outcome.rows_flagged, self.outcome.rows_checked
        drawn = len(self._points) - self._drawn[1]
        if len(self._points) == checked:
            return []
        return [
            f"It shows {drawn:,} of {outliers:,} flagged rows, the worst among them, and a sample "
            f"of {len(self._points) - drawn:,} of the other {checked - outliers:,}."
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
