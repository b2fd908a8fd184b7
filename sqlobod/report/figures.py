"""A check's figures as people read them, and as the history keeps them."""

import math
from collections.abc import Sequence

from sqlobod.pipeline.verdict import Figure
from sqlobod.profiling.intervals import number_text
from sqlobod.report.tables import Record
from sqlobod.rules.loads import Steady
from sqlobod.storage.definition import Definition
from sqlobod.storage.store import FIGURES

FIGURE_COLUMNS = tuple(name for name in FIGURES if name != "run")


def figure_records(model: Definition, figures: Sequence[Figure]) -> list[Record]:
    """Those of the rules. A size is in rows, a scale in its column's unit, and most are shares."""
    banded = (f for f in figures if f.rule_id in model.rules_by_id and f.usual is not None)
    return [_record(model, figure) for figure in banded if figure.whole]


def _record(model: Definition, figure: Figure) -> Record:
    rule, name, of = model.rules_by_id[figure.rule_id], figure.name, ""
    if isinstance(rule, Steady) and name == "value":
        text, number = rule.known[figure.slot - 1]
        of = text or "" if number is None else number_text(rule.target.column, number)
    elif name == "broken":
        of = type(rule).__name__.lower()
    is_log = name == "mean" and not rule.target.column.kind.temporal

    def shown(part: float | None) -> float | None:
        if part is None or name == "size":
            return part
        ratio = part / figure.whole
        return math.exp(min(ratio, 700)) if is_log else ratio if name == "mean" else max(ratio, 0)

    loads = model.loads
    values = (
        loads.label(figure.load) if loads and loads.is_given and figure.load is not None else None,
        ", ".join(rule.columns),
        rule.claim(),
        name,
        of,
        *map(shown, (figure.part, (figure.usual or 0) * figure.whole, figure.fewest, figure.most)),
        int(figure.fails),
    )
    return dict(zip(FIGURE_COLUMNS, values, strict=True))
