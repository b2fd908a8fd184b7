"""What earlier checks found: NAME_history has a row for each, beside its findings and figures."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlobod.storage.store import FIGURES, HISTORY, Store

Record = dict[str, Any]
STATUSES = ("new", "continuing", "resolved")
FIGURE_KEY = ("rule_columns", "figure", "figure_of")
CHECKS_DRAWN = 60
_KEYS = ("id", "kind", "columns", "values", "rows", "score", "explanation")


def record(
    store: Store,
    summary: Record,
    findings: list[Record],
    figures: list[Record],
    same_source: bool,
    names_load: bool,
) -> list[Record]:
    """Append a check. Returns its findings, and those that it resolved, each with its status.

    With `names_load`, its filter tells its load from all others.
    """
    earlier = _findings_before(store, summary, findings, same_source, names_load)
    told = [
        each | {"status": "continuing" if each["id"] in earlier else "new"} for each in findings
    ]
    if summary["rows_checked"]:
        found = {each["id"] for each in findings}
        told += [
            each | {"status": "resolved"} for each in earlier.values() if each["id"] not in found
        ]
    now = datetime.now(UTC)
    run = int(now.timestamp() * 1e6)
    # The summary goes last, so that without transactions a run that was cut short does not count.
    store.append("findings", [(run, each["status"], *_stored(each)) for each in told])
    store.append("figures", [(run, *each.values()) for each in figures])
    counts = [sum(each["status"] == status for each in told) for status in STATUSES]
    store.append("history", [(run, now.replace(tzinfo=None), *summary.values(), *counts)])
    return told


def checks(store: Store, most: int, source: str | None = None, rows: bool = False) -> list[Record]:
    """The latest first. With `rows`, only those that had some."""
    if not store.has("history"):
        return []
    context = {"history": store.table("history"), "columns": HISTORY, "with_rows": rows}
    lines = store.fetch("storage/checks", most=most, source=source, **context)
    return [dict(zip(HISTORY, line, strict=True)) for line in lines]


def earlier_figures(store: Store, figures: Sequence[Record]) -> list[Record]:
    """The same figures in the latest checks, oldest first."""
    if not (figures and store.has("figures") and (runs := checks(store, CHECKS_DRAWN))):
        return []
    keys = [[each[name] for name in FIGURE_KEY] for each in figures]
    context = {"figures": store.table("figures"), "columns": FIGURES, "keys": keys}
    lines = store.fetch("storage/figures", first_run=runs[-1]["run"], **context)
    return [dict(zip(FIGURES, line, strict=True)) for line in lines]


def look_up(store: Store, finding_id: str) -> Record | None:
    """The columns and values of a finding that some check has recorded, unless it is a change."""
    for columns, values, kind, _ in _recorded(store, finding_id):
        if kind not in ("unusual_load", "new_column"):
            return {"columns": json.loads(columns), "values": json.loads(values)}
    return None


def last_filter(store: Store, finding_id: str) -> str | None:
    """That of the last check which had this finding."""
    return next((where for *_, where in _recorded(store, finding_id)), None)


def _recorded(store: Store, finding_id: str) -> list[tuple[Any, ...]]:
    if not (store.has("history") and store.has("findings")):
        return []
    tables = {suffix: store.table(suffix) for suffix in ("history", "findings")}
    return store.fetch("storage/finding", id=finding_id, **tables)[:1]


def _findings_before(
    store: Store, summary: Record, findings: list[Record], same_source: bool, names_load: bool
) -> dict[str, Record]:
    """Those of the last check or, if that was of the same load, those that it was compared with."""
    last = checks(store, 1, summary["source"] if same_source else None, rows=True)
    if not (last and store.has("findings")):
        return {}
    lines = store.fetch("storage/last_findings", findings=store.table("findings"), **last[0])
    found = {(line[0], line[_KEYS.index("rows")]) for line in lines if line[-1] != "resolved"}
    is_alike = all(last[0][name] == summary[name] for name in ("source", "rows_checked"))
    is_alike &= found == {(each["id"], each["rows"]) for each in findings}
    # The checks of format 1 kept no figures, and each was taken for another load.
    is_same = (names_load or is_alike) and last[0]["filter"] == summary["filter"]
    left = "new" if is_same and store.has("figures") else "resolved"
    earlier = (dict(zip(_KEYS, line, strict=False)) for line in lines if line[-1] != left)
    return {
        each["id"]: each | {key: tuple(json.loads(each[key])) for key in ("columns", "values")}
        for each in earlier
    }


def _stored(finding: Record) -> list[Any]:
    lists = {key: json.dumps(finding[key], ensure_ascii=False) for key in ("columns", "values")}
    return [(finding | lists)[key] for key in _KEYS]
