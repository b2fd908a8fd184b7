"""A result's charts. Each is a Plotly figure as plain data, which the page and `plot` share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlobod.errors import SqlobodError, unknown
from sqlobod.report.charts.combinations import Combinations
from sqlobod.report.charts.forest import ForestPainter
from sqlobod.report.charts.loads import OverTime
from sqlobod.report.charts.numbers import Histogram, Scatter
from sqlobod.report.charts.painter import Painter
from sqlobod.report.charts.style import Chart, plain
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# By the kind of rule. A kind that is not here has no picture.
PAINTERS: dict[str, type[Painter]] = {
    "combination": Combinations,
    "forest": ForestPainter,
    "load": OverTime,
    "order": Scatter,
    "range": Histogram,
}


def painters(outcome: Outcome, mask: Mask) -> dict[str, Painter]:
    """For each kind that has rules and pictures. Those with the worst findings come first."""
    rules = outcome.model.all_rules
    kinds = dict.fromkeys(rule.kind for rule in (*(r for r, _ in outcome.findings()), *rules))
    return {
        kind: PAINTERS[kind](outcome, [rule for rule in rules if rule.kind == kind], mask)
        for kind in kinds
        if kind in PAINTERS
    }


def plot(outcome: Outcome, columns: Sequence[str] | None, mask: Mask) -> "Figure":
    able = painters(outcome, mask).values()
    if chart := next(filter(None, (painter.chosen(columns) for painter in able)), None):
        return _figure(chart)
    if columns is None or not able:
        raise SqlobodError("No rule that was checked has a picture, so there is nothing to plot.")
    titles = (", ".join(outcome.model.in_order(rule)) for each in able for rule in each.rules)
    given = columns if isinstance(columns, str) else ", ".join(columns)
    raise unknown("picture of", given, (title for title in titles if title != given))


def _figure(chart: Chart) -> "Figure":
    from plotly.graph_objects import Figure

    figure = Figure(chart.figure).update_layout(template="none")  # as in the page
    subtitle = {"text": "<br>".join(map(plain, chart.notes))}
    title = {"text": plain(chart.title), "subtitle": subtitle, "y": 1, "pad": {"t": 28}, "x": 0.01}
    room = 50 + 18 * len(chart.notes)  # the page has these words outside the figure
    layout = figure.layout
    figure.update_layout(title=title, margin_t=layout.margin.t + room, height=layout.height + room)
    return figure
