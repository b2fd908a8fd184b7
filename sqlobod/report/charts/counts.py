"""A combination's counts: a heat map for a pair, and a row of them for a triple."""

import math
from collections import Counter
from collections.abc import Sequence

from sqlobod.pipeline.blame import NOTABLE_GROUPS
from sqlobod.profiling import Feature
from sqlobod.report.charts.cells import Cell, Value, choose
from sqlobod.report.charts.style import BLUES, CROSS, Chart, Spec, Spot, axis, layout, plain
from sqlobod.rules.finding import plural

MOST_BINS = 120
MOST_VALUES = 30
MOST_VALUES_IN_PANEL = 12
MOST_PANELS = 4
TICKS_ON_A_SCALE = 15
MARKS = {
    "outlier": ("Flagged", CROSS),
    "local_cluster": ("Local cluster", {"symbol": "diamond", "color": "#e69500"}),
}

Places = dict[Value, int]  # along an axis


def counts_chart(
    features: list[Feature], cells: list[Cell], wanted: list[Cell], fitted: bool
) -> Chart:
    """It shows as many of the `wanted` cells as fit, and always the first.

    With `fitted`, the counts are a model's, and the flags are those of the rows it checked.
    """
    names = [feature.name for feature in features]
    sizes = [len({cell.values[side] for cell in cells}) for side in range(len(names))]
    scales = [feature.binned for feature in features]
    # The column with the fewest values makes the panels. Long labels read best down the side.
    *split, x, y = sorted(range(len(names)), key=lambda side: (scales[side], sizes[side]))
    limits = {side: MOST_BINS if scales[side] else MOST_VALUES for side in (x, y)}
    if split and not scales[x]:
        limits[x] = MOST_VALUES_IN_PANEL
    chosen = choose(cells, wanted, [limits.get(side, MOST_PANELS) for side in range(len(names))])
    drawn = [cell for cell in cells if all(map(set.__contains__, chosen, cell.values))]

    across = _places(drawn, x)
    down = _places(drawn, y, beside=(x, across))
    if not any(value.position is not None for value in across):
        across = _places(drawn, x, beside=(y, down))
    panels: list[Value | None] = [*_places(drawn, split[0])] if split else [None]

    y_axis = axis(names[y], _labels(down), TICKS_ON_A_SCALE if scales[y] else MOST_VALUES)
    if not scales[y]:
        y_axis["range"].reverse()
    height = 190 + min(max(19 * len(down), 170), 570 if not split else 440)
    figure: Spec = {"data": [], "layout": layout(height, yaxis=y_axis, coloraxis=_colours(drawn))}
    marker_size = 11 if max(len(down), len(across) * len(panels)) <= 50 else 7
    found: dict[str, Spot] = {}
    for place, panel in enumerate(panels):
        suffix = str(place + 1) if place else ""
        inside = [cell for cell in drawn if not split or cell.values[split[0]] == panel]
        spots = {(across[cell.values[x]], down[cell.values[y]]): cell for cell in inside}
        found |= {
            each: Spot(*spot, f"x{suffix}")
            for spot, cell in spots.items()
            for each in cell.findings
        }
        traces = [_heat(spots, len(across), len(down), names), *_marks(spots, names, marker_size)]
        figure["data"] += [trace | {"xaxis": f"x{suffix}"} for trace in traces]
        most_ticks = TICKS_ON_A_SCALE // len(panels) if scales[x] else limits[x]
        domain = [place / len(panels), (place + 1) / len(panels) - 0.015]
        x_axis = axis(names[x], _labels(across), most_ticks) | {"domain": domain, "anchor": "y"}
        figure["layout"][f"xaxis{suffix}"] = x_axis
        if panel:
            heading = _heading(names[split[0]], panel, sum(domain) / 2)
            figure["layout"].setdefault("annotations", []).append(heading)
    if split:  # the legend goes above the panels' headings
        figure["layout"]["margin"]["t"] += 40
        figure["layout"]["legend"]["y"] = 1 + 40 / (height - 150)
    _list_each_mark_once(figure["data"])
    notes = _notes(names, cells, drawn, chosen, sizes, fitted)
    return Chart(", ".join(names), notes, figure, found)


def _places(cells: list[Cell], side: int, beside: tuple[int, Places] | None = None) -> Places:
    """Numbers and bins go in order. Other values go by size or, so that the pattern is a diagonal,
    by where their biggest cell lies on the axis `beside`."""
    rows: Counter[Value] = Counter()
    home: Places = {}
    for cell in sorted(cells, key=lambda cell: cell.rows):
        rows[cell.values[side]] += cell.rows
        home[cell.values[side]] = beside[1][cell.values[beside[0]]] if beside else 0
    order = sorted(rows, key=lambda v: (v.position is None, v.position or 0, home[v], -rows[v]))
    return {value: place for place, value in enumerate(order)}


def _labels(places: Places) -> list[str]:
    return [str(value) for value in places]


def _heat(
    spots: dict[tuple[int, int], Cell], width: int, height: int, names: Sequence[str]
) -> Spec:
    shades: list[list[float | None]] = [[None] * width for _ in range(height)]
    words = [[""] * width for _ in range(height)]
    for (x, y), cell in spots.items():
        if cell.rows:
            shades[y][x], words[y][x] = round(math.log10(cell.rows), 2), _hover(cell, names)
    gap = 1 if max(width, height) <= MOST_VALUES else 0
    return {
        "type": "heatmap",
        "z": shades,
        "hovertext": words,
        "hoverinfo": "text",
        "hoverongaps": False,
        "coloraxis": "coloraxis",
        "xgap": gap,
        "ygap": gap,
    }


def _marks(spots: dict[tuple[int, int], Cell], names: Sequence[str], size: int) -> list[Spec]:
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "legendgroup": verdict,
            "x": [x for x, _ in marked],
            "y": [y for _, y in marked],
            "hovertext": [_hover(spots[spot], names) for spot in marked],
            "hoverinfo": "text+name",
            "marker": marker | {"size": size, "line": {"color": "white", "width": 0.5}},
        }
        for verdict, (name, marker) in MARKS.items()
        if (marked := [spot for spot, cell in spots.items() if cell.verdict == verdict])
    ]


def _list_each_mark_once(traces: list[Spec]) -> None:
    for trace in {each.get("legendgroup"): each for each in traces}.values():
        trace["showlegend"] = "legendgroup" in trace
    for trace in traces:
        trace.setdefault("showlegend", False)


def _hover(cell: Cell, names: Sequence[str]) -> str:
    pairs = zip(names, cell.values, strict=True)
    lines = (f"{plain(name, 60)}: {plain(str(value), 80)}" for name, value in pairs)
    return "<br>".join([f"<b>{plural(cell.rows, 'row')}</b>", *lines])


def _colours(cells: list[Cell]) -> Spec:
    """By powers of ten, or else one row beside a million would not show."""
    top = max(math.log10(max(1, *(cell.rows for cell in cells))), 1)
    powers = list(range(int(top) + 1))
    bar = {
        "title": {"text": "rows"},
        "tickvals": powers,
        "ticktext": [f"{10**power:,}" for power in powers],
        "thickness": 12,
        "outlinewidth": 0,
    }
    return {"colorscale": BLUES, "cmin": 0, "cmax": top, "colorbar": bar}


def _heading(name: str, panel: Value, middle: float) -> Spec:
    text = f"{plain(name, 28)}<br><b>{plain(str(panel), 28)}</b>"
    place = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "bottom"}
    return {"text": text, "x": middle, "y": 1, "showarrow": False} | place


def _notes(
    names: Sequence[str],
    cells: list[Cell],
    drawn: list[Cell],
    chosen: list[set[Value]],
    sizes: list[int],
    fitted: bool,
) -> list[str]:
    rows = "rows that the model was fitted on" if fitted else "rows"
    notes = [f"A darker square holds more {rows}. A cross marks values that were flagged."]
    partial = len(cells) >= NOTABLE_GROUPS
    cut = [
        f"{len(values)} of {'at least ' * partial}{size:,} values of {name}"
        for name, values, size in zip(names, chosen, sizes, strict=True)
        if len(values) < size
    ]
    if cut:
        notes.append(f"It shows {' and '.join(cut)}.")
    if unseen := _flagged(cells) - _flagged(drawn):
        notes.append(f"That leaves out {'at least ' * partial}{plural(unseen, 'flagged square')}.")
    if partial:
        notes.append("Only the flagged and the biggest squares are drawn: a blank may hold rows.")
    return notes


def _flagged(cells: list[Cell]) -> int:
    return sum(cell.verdict == "outlier" for cell in cells)
