"""How the owner's decisions bear on a model's groups, and whether each one holds."""

from typing import Any

from sqlobod.database.dialect import Dialect
from sqlobod.decision import Decision
from sqlobod.profiling.matches import whole_bins
from sqlobod.rules import Counted
from sqlobod.rules.decided import Ruling, ruling
from sqlobod.storage.definition import Definition

HOLDS, NO_ROWS = "holds", "matches no fitted row"


def covered(model: Definition, dialect: Dialect, is_wrong: bool) -> tuple[str, list[int]]:
    """SQL that is 1 for a group which lies within such a decision, and the rules that have any.

    The SQL is empty if no group can.
    """
    covers = [
        (rule.id, matches)
        for rule in model.learnt
        if isinstance(rule, Counted)
        for each in (*model.rulings, *model.confined_to(rule))
        if each.is_wrong == is_wrong and (matches := _in_slots(each, rule))
    ]
    condition = dialect.render("pipeline/covered", covers=covers) if covers else ""
    return condition, sorted({rule_id for rule_id, _ in covers})


def _in_slots(decided: Ruling, rule: Counted) -> list[tuple[Any, ...]]:
    """For each value of the decision: its Match, and the columns of a group that must hold it."""
    slots = [*zip(("first", "second"), rule.context, strict=False), ("value", rule.target)]
    found = []
    for slot, feature in slots:
        if feature.exact not in decided.matches or feature.presence:
            continue
        numbers = decided.matches[feature.exact]
        match = whole_bins(feature, numbers) if feature.binned else numbers
        ends = ("lowest", "highest") if feature.grid else (f"{slot}_number",) * 2
        found += [(match, f"{slot}_text", *ends)] if match else []
    return found if len(found) == len(decided.matches) else []


def status(model: Definition, decision: Decision) -> str:
    """Whether it holds and, if not, why."""
    if model.ranking:
        return f"is not used by the method {model.method}"
    if decision.expired:
        return f"expired on {decision.expires}"
    if model.gathering(decision):
        return HOLDS
    if not ruling(decision, model.features):
        return "names a column that is not read"
    return NO_ROWS if model.decided_rows.get(str(decision)) == 0 else HOLDS


def decision_notices(model: Definition, new_data: bool = False) -> list[str]:
    """A decision on rows that came after the fit matches no fitted row, and a check needs it."""
    return [
        f"The decision on {decision} {state}."
        for decision in model.decisions
        if (state := status(model, decision)) != HOLDS and not (new_data and state == NO_ROWS)
    ]
