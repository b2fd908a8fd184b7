"""From the table of violations to changes: the cells whose right value is sure."""

from dataclasses import dataclass
from typing import Any

from sqlobod.database import Column
from sqlobod.pipeline.blame import Violations
from sqlobod.pipeline.label import SOURCE_ROW
from sqlobod.profiling.intervals import number_text
from sqlobod.sources.rewriting.edit import Edit, typed
from sqlobod.storage.definition import Definition

LEAST_SCORE = 0.8  # below it a finding is only worth a look, so a person must say that it is wrong


@dataclass(frozen=True)
class Change:
    flagged_row: int
    source_row: int | None  # in a file or frame
    key: tuple[Any, ...]
    edit: Edit
    finding_id: str
    cause: tuple[str, ...]  # the columns for whose values it is made


def changes(violations: Violations, model: Definition, decided_only: bool) -> list[Change]:
    """In the order of the rows. What the owner has accepted is no violation, and so not here."""
    database, rules = violations.store.database, {rule.id: rule for rule in model.rules}
    query = database.render(
        "pipeline/changes",
        violations=violations,
        source_row=SOURCE_ROW if SOURCE_ROW in database.column_names(violations.rows) else None,
        condemned=condemned(model),
        least_score=None if decided_only else LEAST_SCORE,
    )
    found = []
    for line in database.arrow(query).to_pylist():
        cause = rules[line["rule_id"]].columns
        edit = _edit(model.features[line["place"]].column, line)
        key = tuple(line[name] for name in violations.keys)
        found.append(
            Change(line["flagged_row"], line["source_row"], key, edit, line["finding_id"], cause)
        )
    return [each for each in found if each.edit.new != (each.edit.old or "")]


def condemned(model: Definition) -> set[int]:
    """The rules whose findings, gathered into one, were decided wrong."""
    wrong = (each for each in model.decisions if each.verdict == "wrong" and not each.expired)
    return {rule.id for rule in map(model.gathering, wrong) if rule}


def _edit(column: Column, line: dict[str, Any]) -> Edit:
    """A number that no row of a file has comes in its standard text, which the file may not use."""
    old, new, number = line["value"], line["expected"], line["expected_number"]
    if line["expected_text"] is not None:
        return Edit(column, old, new if column.kind.ordered else typed(column, new, old))
    standard = number_text(column, number)
    return Edit(column, old, typed(column, new, old) if new == standard else new, standard)
