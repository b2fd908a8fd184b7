"""Findings as the page lists them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import number_text, range_text
from sqlobod.report.masking import Mask
from sqlobod.report.tables import Record, rounded, shown

if TYPE_CHECKING:
    from sqlobod.report.result import Result

MOST_FINDINGS = 2000
MOST_KEYS = 10


def listed_findings(result: "Result", mask: Mask) -> Iterator[Record]:
    listed = result._store.database.render(
        "report/findings", lines=result._lines, most=MOST_FINDINGS
    )
    origin, keys = result._origin.shareable(mask), example_keys(result, listed, mask)
    for rule, cell in result._finding_cells(MOST_FINDINGS):
        safe = mask.finding(rule, cell)
        finding = result._finding(rule, safe)
        masked = mask.hides(*finding["columns"])
        yield finding | {
            "kind": cell["kind"],
            "combination": rule.combination,
            "score": round(cell["score"], 4),
            "value": _value(rule.target, safe),
            "expected": _usual(rule.target, safe),
            "rows_alike": cell["rows"] if result._flagged.new_data else cell["n"],
            "keys": keys.get(cell["finding_id"], []),
            "masked": masked,
            "select": None if masked else origin.select(rule, cell, result._model.settings.null),
        }


def key_title(result: "Result") -> str:
    names = ", ".join(key.name for key in result._suspects.keys.values())
    return "Row" if names == "row_number" else names


def _value(target: Feature, cell: Record) -> str:
    """For a bin, the measurements that the rows really have."""
    if not target.binned or cell["least_measure"] is None:
        return shown(cell["value_label"])
    ends = (number_text(target.column, cell[f"{end}_measure"]) for end in ("least", "greatest"))
    return rounded(" to ".join(dict.fromkeys(ends)))


def _usual(target: Feature, cell: Record) -> str | None:
    if cell["kind"] == "out_of_range":
        return rounded(range_text(target, cell["low"], cell["high"]))
    return None if cell["expected"] is None else shown(cell["expected"])


def example_keys(result: "Result", findings: str, mask: Mask) -> dict[str, list[str]]:
    """The first few keys of each finding in the query `findings`."""
    keys = result._suspects.keys
    # Without a key, every checked column stands in for one, and the page must not hold them all.
    if not result._origin.has_key or mask.hides(*(key.name for key in keys.values())):
        return {}
    context = {"lines": result._lines, "findings": findings, "keys": list(keys), "most": MOST_KEYS}
    examples = defaultdict(list)
    for finding_id, *parts in result._store.fetch("report/example_keys", **context):
        key = ", ".join(map(shown, parts))
        examples[finding_id].append(f"({key})" if len(parts) > 1 else key)
    return examples
