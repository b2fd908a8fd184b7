"""Findings and their cells as the page lists them."""

from collections.abc import Iterator
from typing import Any

from sqlobod.errors import SqlobodError
from sqlobod.profiling.intervals import rounded
from sqlobod.report.html.examples import Examples
from sqlobod.report.html.packing import CELLS_BUDGET, as_json, packed
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome, Told
from sqlobod.report.tables import Record, shown
from sqlobod.rules.finding import Finding, Seen

MOST_FINDINGS = 2000
MOST_CELLS = 200_000  # more would not fit in their budget, however well they pack
MOST_GATHERED = 200  # decisions from one mark; a config file with more is no longer read by people
HIDDEN = "hidden"


def listed_findings(
    outcome: Outcome, told: Told, mask: Mask, example_rows: int
) -> Iterator[Record]:
    """A finding that involves a masked column has no SELECT, and the page must not get its id."""
    origin, blamed = outcome.origin.shareable(mask.columns), dict(outcome.fetch("report/blamed"))
    examples = Examples(outcome, told, example_rows, mask)
    for rule, finding in told:
        safe, masked = mask.finding(finding), mask.hides(*rule.columns)
        labels = {seen.feature.name: seen for seen in safe.shown}
        columns = [name for name in outcome.model.in_order(rule) if name in labels]
        is_one_group = not finding.new_data and rule.cause == rule.features and rule.is_combination
        yield {
            "id": finding.id,
            "kind": finding.kind,
            "rule": mask.claim(rule),
            "explanation": mask.explain(rule, finding),
            "column": finding.blamed.name,
            "value": None if finding.is_gathered else _shown(labels.get(finding.blamed.name)),
            "expected": _shown(safe.expected),
            "rows": finding.rows,
            "score": round(finding.score, 4),
            "decision": finding.decision,
            "columns": columns,
            "decisions": _decisions(outcome, finding, columns, blamed.get(finding.id), mask),
            "masked": masked,
            "select": origin.select(finding.cause, outcome.model.settings.null)
            if finding.cause and not (masked or finding.is_gathered)
            else None,
            "rows_alike": finding.n if is_one_group else finding.rows,
            "examples": examples.of(rule, finding),
        }


def _decisions(
    outcome: Outcome, finding: Finding, columns: list[str], blamed: str | None, mask: Mask
) -> list[Record]:
    """What a mark on it puts in the config file. Some changes in a load have nothing to name."""
    try:
        cells = outcome.decided_by(finding.id)
    except SqlobodError:
        return []
    if cells is None:
        column = blamed if blamed in columns else None
        cells = [
            {"columns": columns, "values": values, "column": column}
            for values in _values(outcome, finding, columns)
        ]
    return [
        cell
        | {"values": list(map(mask.label, cell["columns"], cell["values"]))}
        | {"masked": mask.hides(*cell["columns"])}
        for cell in cells
    ]


def _values(outcome: Outcome, finding: Finding, columns: list[str]) -> list[Any]:
    """For a finding that gathers many values, a decision on each settles those cells, whichever
    rule finds them. One on the finding itself only switches its rule off."""
    seen = {each.feature.name: each for each in finding.cause}
    if not finding.is_gathered or finding.n > MOST_GATHERED:
        return [[seen[name].label for name in columns]]
    features = [seen[name].feature for name in columns]
    return outcome.fetch("report/gathered_values", id=finding.id, features=features)


def _shown(seen: Seen | None) -> str | None:
    if seen is None:
        return None
    return shown(seen.label) if seen.is_text or seen.label is None else rounded(str(seen))


def key_names(outcome: Outcome, mask: Mask) -> list[str]:
    """Without a key, all the checked columns stand in for one, and the page must not hold them."""
    names = [key.name for key in outcome.violations.keys.values()]
    return names if outcome.origin.has_key and not mask.hides(*names) else []


def suspect_cells(outcome: Outcome, ids: list[str], mask: Mask) -> Record:
    """As many as fit. Each is the place of its finding in `ids`, its column, value, expected
    value and key."""
    places = {finding_id: place for place, finding_id in enumerate(ids)}
    keys = list(outcome.violations.keys) if key_names(outcome, mask) else []
    cells = [
        [places.get(finding_id), column, *_masked(column, mask, value, expected), *key]
        for finding_id, column, value, expected, *key in outcome.fetch(
            "report/cells", ids=ids, keys=keys, most=MOST_CELLS
        )
    ]
    while len(text := packed(as_json(cells))) > CELLS_BUDGET:
        cells = cells[: int(0.95 * len(cells) * CELLS_BUDGET / len(text))]
    ((total,),) = outcome.fetch("statements/row_count", rows=outcome.violations.table)
    return {"packed": text, "leftOut": total - len(cells)}


def _masked(column: str, mask: Mask, *values: str | None) -> list[str | None]:
    return [HIDDEN if value is not None and mask.hides(column) else value for value in values]
