"""What earlier checks found: NAME_history has a row for each check, NAME_findings its findings."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlobod.storage.store import Store

Record = dict[str, Any]
STATUSES = ("new", "continuing", "resolved")
_KEYS = ("id", "kind", "columns", "values", "rows", "score", "explanation")


def record(
    store: Store, summary: Record, findings: list[Record], same_source: bool
) -> list[Record]:
    """Append a check. Returns its findings, and those that it resolved, each with its status."""
    earlier = _last_findings(store, summary["source"] if same_source else None)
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
    counts = [sum(each["status"] == status for each in told) for status in STATUSES]
    store.append("history", [(run, now.replace(tzinfo=None), *summary.values(), *counts)])
    return told


def look_up(store: Store, finding_id: str) -> Record | None:
    """The columns and values of a finding that some check has recorded."""
    if not store.has("findings"):
        return None
    query = store.database.render(
        "storage/finding", findings=store.table("findings"), id=finding_id
    )
    for columns, values in store.database.fetch(query):
        return {"columns": json.loads(columns), "values": json.loads(values)}
    return None


def _last_findings(store: Store, source: str | None) -> dict[str, Record]:
    if not (store.has("history") and store.has("findings")):
        return {}
    tables = {suffix: store.table(suffix) for suffix in ("history", "findings")}
    query = store.database.render("storage/last_findings", source=source, **tables)
    findings = [dict(zip(_KEYS, row, strict=True)) for row in store.database.fetch(query)]
    return {
        each["id"]: each | {key: tuple(json.loads(each[key])) for key in ("columns", "values")}
        for each in findings
    }


def _stored(finding: Record) -> list[Any]:
    lists = {key: json.dumps(finding[key], ensure_ascii=False) for key in ("columns", "values")}
    return [(finding | lists)[key] for key in _KEYS]
