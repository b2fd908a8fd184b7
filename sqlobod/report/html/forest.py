"""The parts of the report that tell of a forest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlobod.report.charts.forest import ForestCharts
from sqlobod.report.forest import HIDDEN, usual_range
from sqlobod.report.html.findings import MOST_FINDINGS, example_keys
from sqlobod.report.html.page import Parts
from sqlobod.report.masking import Mask
from sqlobod.report.tables import Record, rounded

if TYPE_CHECKING:
    from sqlobod.report.forest import ForestResult

MOST_SCATTERS = 8


def parts(result: "ForestResult", mask: Mask) -> Parts:
    forest, charts = result._forest, ForestCharts(result, mask)
    pairs = charts.blamed_pairs()
    ranges = [
        (name, HIDDEN if mask.hides(name) else usual_range(forest, side))
        for side, name in enumerate(forest.columns)
    ]
    return Parts(
        findings=_findings(result, pairs, mask),
        charts=enumerate(map(charts.scatter, pairs[:MOST_SCATTERS])),
        charts_total=len(pairs),
        overview=charts.scores(),
        context={"checked": 1, "ranges": ranges, "charts_withheld": 0, "clusters_total": 0},
    )


def _findings(result: "ForestResult", pairs: list[list[int]], mask: Mask) -> Iterator[Record]:
    forest, origin = result._forest, result._origin.shareable(mask)
    keys = example_keys(result, result._findings_query(MOST_FINDINGS), mask)
    masked = mask.hides(*forest.columns)  # a finding's id and its SELECT are made from all of them
    for row in result._finding_rows(MOST_FINDINGS):
        finding, sides = result._told_finding(row, mask), set(row["blamed"][:2])
        yield finding | {
            "id": None if masked else finding["id"],
            "combination": next((n for n, pair in enumerate(pairs) if sides <= set(pair)), None),
            "score": round(row["score"], 4),
            "value": rounded(finding["values"][finding["columns"].index(finding["column"])]),
            "rows_alike": row["rows"],
            "keys": keys.get(row["finding_id"], []),
            "masked": masked,
            "select": None if masked else origin.select_numbers(forest.features, row["numbers"]),
        }
