"""The pictures of rules on numbers and dates. They draw the sample, so a check has none."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sqlobod.profiling.matches import match
from sqlobod.report.charts.painter import Painter
from sqlobod.report.charts.style import CROSS, DOT, Chart, Spec, Spot, layout, number_axis
from sqlobod.report.outcome import Told
from sqlobod.rules.finding import plural

BARS = 80
MOST_DOTS = 1000
HEIGHT = 340

Floats = NDArray[np.float64]  # a line for each row, and a column for each of the rule's


class NumberPainter(Painter):
    def charts(self, findings: Told) -> Iterator[Chart]:
        if not (sample := self.outcome.sample):
            return
        flagged: dict[int, dict[str, list[float]]] = defaultdict(dict)
        for rule, finding in findings:
            numbers = [match(seen.feature.column, seen.label).low for seen in finding.cause]
            if None not in numbers and not self.mask.hides(*rule.columns):
                flagged[rule.id][finding.id] = [float(number or 0) for number in numbers]
        for rule_id, own in flagged.items():
            rule = self.outcome.rules[rule_id]
            names = [feature.number for feature in rule.features]
            rows = np.column_stack([sample[name].to_numpy() for name in names])
            rows = rows[~np.isnan(rows).any(axis=1)]
            crosses = np.array(list(own.values()))
            axes, scales = zip(
                *(
                    number_axis(feature.column, [*rows[:, side], *crosses[:, side]])
                    for side, feature in enumerate(rule.features)
                ),
                strict=True,
            )
            trace, y_axis, note = self.usual(rows * scales, axes)
            x, *others = (crosses * scales).T.tolist()
            y = others[0] if others else [1] * len(x)  # at the height of one row
            marks = {"type": "scatter", "mode": "markers", "name": "Flagged", "x": x, "y": y}
            figure = {
                "data": [trace, marks | {"marker": CROSS | {"size": 10}}],
                "layout": layout(HEIGHT, xaxis=axes[0], yaxis=y_axis),
            }
            spots = dict(zip(own, map(Spot, x, y), strict=True))
            yield Chart(", ".join(rule.columns), [note, "A cross was flagged."], figure, spots)

    def usual(self, rows: Floats, axes: tuple[Spec, ...]) -> tuple[Spec, Spec, str]:
        """The trace of the sampled rows, the axis up the side, and a note on how to read them."""
        raise NotImplementedError


class Histogram(NumberPainter):
    def usual(self, rows: Floats, axes: tuple[Spec, ...]) -> tuple[Spec, Spec, str]:
        by_ratios = axes[0].get("type") == "log"
        counts, edges = np.histogram(np.log(rows) if by_ratios else rows, BARS)
        trace = {
            "type": "scatter",
            "mode": "lines",
            "name": "Rows",
            "x": (np.exp(edges) if by_ratios else edges).repeat(2).tolist(),
            "y": np.maximum([0, *counts.repeat(2), 0], 0.5).tolist(),  # ratios have no zero
            "fill": "tozeroy",
            "fillcolor": DOT["color"],
            "line": {"width": 0},
            "hoverinfo": "x",
        }
        top = float(np.log10(counts.max())) + 0.2
        y_axis = {"title": {"text": "rows"}, "type": "log", "dtick": 1, "range": [-0.29, top]}
        return trace, y_axis | {"automargin": True}, f"The bars count {plural(len(rows), 'row')}."


class Scatter(NumberPainter):
    def usual(self, rows: Floats, axes: tuple[Spec, ...]) -> tuple[Spec, Spec, str]:
        x, y = rows[:MOST_DOTS].T.tolist()
        trace = {"type": "scatter", "mode": "markers", "name": "Rows", "x": x, "y": y}
        note = f"The dots are a sample of {plural(len(x), 'row')}."
        return trace | {"marker": DOT | {"size": 5}}, axes[1], note
