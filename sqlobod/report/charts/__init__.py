"""A result's charts. Each is a Plotly figure as plain data, which the page and `plot` share."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sqlobod.errors import SqlobodError, unknown
from sqlobod.report.charts.cells import cells_of
from sqlobod.report.charts.counts import counts_chart
from sqlobod.report.charts.links import links_chart
from sqlobod.report.charts.style import Chart, plain
from sqlobod.report.masking import Mask

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from sqlobod.report.result import Result

__all__ = ["Chart", "combination_charts", "figure_of", "links_chart", "plot"]


def combination_charts(result: "Result", numbers: Sequence[int], mask: Mask) -> Iterator[Chart]:
    for number, cells in cells_of(result, numbers, mask):
        yield counts_chart(result._model.combinations[number], cells, result._flagged.new_data)


def plot(result: "Result", columns: Sequence[str] | None, mask: Mask) -> "Figure":
    if not result._model.checked:
        raise SqlobodError("No columns go together, so there is nothing to plot.")
    if columns is None and result.findings_total:
        columns = result._findings(1)[0]["columns"]
    if columns is None or columns == "map":
        chart = links_chart(result._model)
    else:
        (chart,) = combination_charts(result, [_number_of(result, columns)], mask)
    return figure_of(chart)


def figure_of(chart: Chart) -> "Figure":
    from plotly.graph_objects import Figure

    figure = Figure(chart.figure).update_layout(template="none")  # as in the page
    subtitle = {"text": "<br>".join(map(plain, chart.notes))}
    title = {"text": plain(chart.title), "subtitle": subtitle, "y": 1, "pad": {"t": 28}, "x": 0.01}
    room = 50 + 18 * len(chart.notes)  # the page has these words outside the figure
    layout = figure.layout
    figure.update_layout(title=title, margin_t=layout.margin.t + room, height=layout.height + room)
    return figure


def _number_of(result: "Result", columns: Sequence[str]) -> int:
    checked = {number: result._model.combinations[number] for number in result._model.checked}
    names = columns.split(",") if isinstance(columns, str) else columns
    for number, combination in checked.items():
        if _folded(combination.columns) == _folded(names):
            return number
    titles = (", ".join(combination.columns) for combination in checked.values())
    raise unknown("checked combination", ", ".join(names), titles)


def _folded(names: Sequence[str]) -> set[str]:
    return {name.strip().casefold() for name in names}
