"""The map of how the columns go together. It shows their names, and none of their values."""

from itertools import permutations

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from sqlobod.report.charts.style import BLUES, Chart, axis, layout, plain
from sqlobod.report.tables import Record, combination_records
from sqlobod.storage.definition import Definition

MOST_COLUMNS = 40

Links = dict[tuple[str, str], Record]  # the strongest combination that holds each two columns


def links_chart(model: Definition) -> Chart:
    checked = sorted(combination_records(model), key=lambda each: -each["strength"])
    links = {pair: each for each in reversed(checked) for pair in permutations(each["columns"], 2)}
    every = list(dict.fromkeys(name for each in checked for name in each["columns"]))
    names = _families_together(every[:MOST_COLUMNS], links)
    grid = [[links.get((row, column)) for column in names] for row in names]
    heat = {
        "type": "heatmap",
        "z": [[each and round(each["strength"], 3) for each in row] for row in grid],
        "hovertext": [[_hover(each) if each else "" for each in row] for row in grid],
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": BLUES,
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorbar": {"title": {"text": "strength"}, "thickness": 12, "outlinewidth": 0},
    }
    across, down = (axis("", names, MOST_COLUMNS) for _ in range(2))
    down["range"].reverse()
    notes = [
        "A square joins two columns that were checked together.",
        "At a strength of 1, a value follows from the others without exception.",
    ]
    if len(every) > len(names):
        notes.append(f"It shows the {len(names)} most strongly linked of {len(every)} columns.")
    figure = {"data": [heat], "layout": layout(220 + 18 * len(names), xaxis=across, yaxis=down)}
    return Chart("How the columns go together", notes, figure)


def _families_together(names: list[str], links: Links) -> list[str]:
    apart = [[1 - links[a, b]["strength"] if (a, b) in links else 2 for b in names] for a in names]
    distances = squareform(np.clip(apart, 0, 2), checks=False)
    return [names[place] for place in leaves_list(linkage(distances, "average"))]


def _hover(combination: Record) -> str:
    return f"{plain(', '.join(combination['columns']))}<br>strength {combination['strength']:.2f}"
