"""The part of the page that says what was checked, and what was not."""

from collections.abc import Collection, Iterator

from sqlobod.pipeline.readable import readable
from sqlobod.report.html.packing import TABLE_BUDGET, within
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome
from sqlobod.report.tables import Record, shown

SLOTS = (1, 2, 3)  # of a line of NAME_inliers


def checked(outcome: Outcome, involved: Collection[str], mask: Mask) -> Record:
    """Local clusters are listed only for the columns that findings have `involved`."""
    model, database = outcome.model, outcome.store.database
    findings = {rule_id: n for rule_id, _, n in outcome.fetch("report/trouble", by="rule_id")}
    rules = (
        {
            "sentence": mask.sentence(rule),
            "cramers_v": rule.measures.get("cramers_v"),
            "p_value": rule.measures.get("p_value"),
            "findings": findings.get(rule.id, 0),
            "unjudged": outcome.violations.unjudged.get(rule.id, 0),
        }
        for rule in sorted(model.all_rules, key=lambda r: (-findings.get(r.id, 0), -len(r.columns)))
    )
    query = readable(model, database.dialect, outcome.violations.notable_groups, ["local_cluster"])
    clusters = database.arrow(query).sort_by(
        [("count", "descending"), ("combination", "ascending")]
    )
    skipped = (
        (columns, "" if mask.hides(*columns) and _quotes(reason) else reason)
        for columns, reason in model.left_out
    )
    return {
        "rules": within(TABLE_BUDGET, rules),
        "rules_total": len(model.all_rules),
        "unchecked": model.unchecked,
        "clusters": within(TABLE_BUDGET, _clusters(clusters.to_pylist(), set(involved), mask)),
        "clusters_total": clusters.num_rows,
        "skipped": within(TABLE_BUDGET, skipped),
        "skipped_total": len(model.left_out),
    }


def _quotes(reason: str) -> bool:
    return any(each.isdigit() or each in "'\"" for each in reason)


def _clusters(lines: list[Record], involved: set[str], mask: Mask) -> Iterator[Record]:
    for line in lines:
        names = {slot: name for slot in SLOTS if (name := line[f"column_{slot}"])}
        if involved.issuperset(names.values()):
            labels = (mask.label(name, line[f"value_{slot}"]) for slot, name in names.items())
            yield {
                "cell": list(zip(names.values(), map(shown, labels), strict=True)),
                "rows": line["count"],
                "share": round(min(line[f"share_{slot}"] or 0 for slot in names), 9),
            }
