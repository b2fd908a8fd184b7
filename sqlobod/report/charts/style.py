"""What all charts have in common."""

import html
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlobod.database import Column, Kind

Spec = dict[str, Any]

BLUES = [[0, "#e3edf7"], [0.5, "#86b1d9"], [1, "#17497a"]]
CROSS: Spec = {"symbol": "x", "color": "#d1242f"}  # marks what was flagged
DOT: Spec = {"color": "#5b8fc2", "opacity": 0.55}
LONGEST_TICK = 28
WIDEST_RATIO = 300  # of the greatest number to the least, past which an axis goes by ratios


class Spot(NamedTuple):
    """Where a finding lies in a figure, for the page to put a ring around."""

    x: float
    y: float
    xaxis: str = "x"


class Chart(NamedTuple):
    title: str
    notes: list[str]  # how to read it, and what it leaves out
    figure: Spec
    spots: Mapping[str, Spot] = {}  # by the id of each finding that it shows


def layout(height: int, **more: Any) -> Spec:
    return {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#1f2933"},
        "hoverlabel": {"bgcolor": "white", "align": "left"},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    } | more


def axis(title: str, labels: Sequence[str], most_ticks: int) -> Spec:
    """An axis with one place for each label, counted from 0."""
    ticks = range(0, len(labels), -(-len(labels) // most_ticks))
    return {
        "title": {"text": f"<b>{plain(title, 60)}</b>" if title else "", "standoff": 12},
        "tickvals": list(ticks),
        "ticktext": [plain(labels[place], LONGEST_TICK) for place in ticks],
        "range": [-0.5, len(labels) - 0.5],
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "mirror": True,
        "linecolor": "#d5dbe1",
    }


def number_axis(column: Column, numbers: Collection[float]) -> tuple[Spec, float]:
    """An axis for these values of a column, and what to multiply them by to place them on it."""
    title = {"text": f"<b>{plain(column.name, 60)}</b>", "standoff": 12}
    spec = {"title": title, "automargin": True, "zeroline": False, "gridcolor": "#e8ecf0"}
    if column.kind.temporal:  # Plotly counts milliseconds
        return spec | {"type": "date"}, 86_400_000 if column.kind == Kind.DATE else 0.001
    is_wide = numbers and 0 < WIDEST_RATIO * min(numbers) < max(numbers)
    return spec | ({"type": "log", "dtick": 1} if is_wide else {}), 1


def plain(text: str, longest: int = 200) -> str:
    """Plotly reads tags in its text, %{...} as a template, and $...$ as a formula."""
    if len(text) > longest:  # values often differ only at one end, so keep both
        text = f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
