"""Findings and their cells as the page lists them."""

from collections.abc import Iterator
from typing import Any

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
            # What a decision on it names.
            "columns": columns,
            "values": [labels[name].label for name in columns],
            "gathers": None if masked else _gathered(outcome, finding, columns),
            "settles": blamed[finding.id] if blamed.get(finding.id) in columns else None,
            "masked": masked,
            "select": origin.select(finding.cause, outcome.model.settings.null)
            if finding.cause and not (masked or finding.is_gathered)
            else None,
            "rows_alike": finding.n if is_one_group else finding.rows,
            "examples": examples.of(rule, finding),
        }


def _gathered(outcome: Outcome, finding: Finding, columns: list[str]) -> list[Any] | None:
    """A decision on each of its values settles those cells, whichever rule finds them. One on the
    finding itself only switches its own rule off, so that is for when they are too many."""
    if not finding.is_gathered or finding.n > MOST_GATHERED:
        return None
    features = {seen.feature.name: seen.feature for seen in finding.cause}
    context = {"id": finding.id, "features": [features[name] for name in columns]}
    return outcome.fetch("report/gathered_values", **context)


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
