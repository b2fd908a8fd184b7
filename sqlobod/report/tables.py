"""What was checked and what was left out, as records and as DataFrames."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sqlobod.rules.finding import listed
from sqlobod.storage.definition import Definition

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]

MEASURES = ("cramers_v", "p_value", "strength")
RULE_COLUMNS = ("kind", "columns", "sentence", *MEASURES)
COMBINATION_COLUMNS = ("columns", *MEASURES)
SKIPPED_COLUMNS = ("columns", "reason")
LONGEST_LABEL = 120
UNCHECKED_NAMED = 12  # columns in the notice


def rule_records(model: Definition, unjudged: Mapping[int, int] | None = None) -> list[Record]:
    """With `unjudged`, each has the rows that it could not judge."""
    return [
        {"kind": rule.kind, "columns": model.in_order(rule), "sentence": rule.sentence}
        | {name: rule.measures.get(name) for name in MEASURES}
        | ({} if unjudged is None else {"rows_unjudged": unjudged.get(rule.id, 0)})
        for rule in model.all_rules
    ]


def combination_records(
    model: Definition, unjudged: Mapping[int, int] | None = None
) -> list[Record]:
    """Each combination once, with the figures of its strongest side."""
    sides: dict[tuple[str, ...], list[Record]] = {}
    for rule, record in zip(model.all_rules, rule_records(model, unjudged), strict=True):
        if rule.is_combination:
            del record["kind"], record["sentence"]
            sides.setdefault(record["columns"], []).append(record)
    return [max(own, key=lambda record: record["strength"] or 0) for own in sides.values()]


def skipped_records(model: Definition) -> list[Record]:
    return [each._asdict() for each in model.left_out]


def unchecked_notice(model: Definition) -> str:
    names = model.unchecked
    more = [f"{len(names) - UNCHECKED_NAMED:,} more"] if names[UNCHECKED_NAMED:] else []
    return (
        f"No rule watches {len(names):,} of {len(model.columns):,} columns: "
        f"{listed([*names[:UNCHECKED_NAMED], *more])}."
    )


def shown(label: str | None) -> str:
    """A value on its own, so that a missing one, an empty one and stray spaces can be seen."""
    if not label:
        return "(missing)" if label is None else "(empty)"
    short = label if len(label) <= LONGEST_LABEL else f"{label[:LONGEST_LABEL]}…"
    return short if label == label.strip() else f"'{short}'"


def frame(records: Sequence[Record], columns: Sequence[str]) -> "pd.DataFrame":
    """A DataFrame that has its columns even when it has no rows."""
    import pandas as pd

    return pd.DataFrame(list(records), columns=list(columns))
