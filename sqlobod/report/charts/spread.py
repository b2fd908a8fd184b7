"""A measurement in its contexts: a line of dots for each context, along one axis of numbers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from sqlobod.report.charts.cells import FLAGGED_DRAWN, value_of
from sqlobod.report.charts.style import CROSS, DOT, Chart, Spot, axis, layout, number_axis, plain
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome
from sqlobod.rules import Rule
from sqlobod.rules.finding import plural

MOST_CONTEXTS = 20
BIGGEST_CONTEXTS = 4  # are in every picture, to compare with


def spread_charts(outcome: Outcome, rule: Rule, ids: Sequence[str], mask: Mask) -> Iterator[Chart]:
    """As many as show all these findings. A masked measurement has none."""
    if mask.hides(rule.target.name):
        return
    dots: list[tuple[str, float, int]] = []
    found: dict[str, tuple[str, float]] = {}
    context = {"rule": rule, "groups": outcome.violations.notable_groups, "most": FLAGGED_DRAWN}
    context["cut"] = outcome.model.cut
    for texts, numbers, number, n, finding_id in outcome.fetch("report/spread", **context):
        values = zip(rule.features[:-1], texts, numbers, strict=True)
        label = ", ".join(str(value_of(*each, mask)) for each in values)
        if finding_id:
            found[finding_id] = label, number
        else:
            dots.append((label, number, n))
    sizes: Counter[str] = Counter()
    for label, _, n in dots:
        sizes[label] += n
    biggest = [label for label, _ in sizes.most_common(MOST_CONTEXTS)]
    wanted = list(dict.fromkeys(found[each][0] for each in ids if each in found))
    room = MOST_CONTEXTS - BIGGEST_CONTEXTS
    for start in range(0, len(wanted) or 1, room):
        labels = list(dict.fromkeys(chain(wanted[start : start + room], biggest)))[:MOST_CONTEXTS]
        if labels:
            yield _chart(outcome, rule, labels, dots, found)


def _chart(
    outcome: Outcome,
    rule: Rule,
    labels: list[str],
    dots: list[tuple[str, float, int]],
    found: dict[str, tuple[str, float]],
) -> Chart:
    dots = [dot for dot in dots if dot[0] in labels]
    found = {finding_id: each for finding_id, each in found.items() if each[0] in labels}
    middles = {label: number for label, number, _ in sorted(dots, key=lambda dot: dot[2])}
    lines = {label: y for y, label in enumerate(sorted(labels, key=lambda x: middles.get(x, 0)))}
    numbers = [dot[1] for dot in dots] + [number for _, number in found.values()]
    x_axis, scale = number_axis(rule.target.column, numbers)
    spots = {each: Spot(number * scale, lines[label]) for each, (label, number) in found.items()}
    usual = {
        "name": "Not flagged",
        "x": [number * scale for _, number, _ in dots],
        "y": [lines[label] for label, _, _ in dots],
        "text": [f"{plain(label, 80)}: {plural(n, 'row')}" for label, _, n in dots],
        "hoverinfo": "x+text",
        "marker": DOT | {"size": [round(5 + 3 * math.log10(max(n, 1))) for _, _, n in dots]},
    }
    flagged = {
        "name": "Flagged",
        "x": [spot.x for spot in spots.values()],
        "y": [spot.y for spot in spots.values()],
        "hoverinfo": "x+name",
        "marker": CROSS | {"size": 10},
    }
    y_axis = axis(", ".join(rule.columns[:-1]), list(lines), MOST_CONTEXTS) | {"showgrid": True}
    figure = {
        "data": [trace | {"type": "scatter", "mode": "markers"} for trace in (usual, flagged)],
        "layout": layout(170 + 22 * len(lines), xaxis=x_axis, yaxis=y_axis),
    }
    rows = "rows that the model was fitted on" if outcome.violations.new_data else "rows"
    notes = [f"A bigger dot holds more {rows}. A cross marks a value that was flagged."]
    return Chart(", ".join(outcome.model.in_order(rule)), notes, figure, spots)
