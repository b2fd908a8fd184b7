"""The parts of the report that tell of combinations and their counts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlobod.report.charts import combination_charts, links_chart
from sqlobod.report.html.findings import listed_findings
from sqlobod.report.html.packing import within
from sqlobod.report.html.page import TABLE_BUDGET, Parts
from sqlobod.report.html.summary import trouble_by_combination
from sqlobod.report.masking import Mask
from sqlobod.report.tables import Record, shown

if TYPE_CHECKING:
    from sqlobod.report.result import Result


def parts(result: "Result", mask: Mask) -> Parts:
    model, trouble = result._model, trouble_by_combination(result)
    numbers = [*trouble, *(number for number in model.checked if number not in trouble)]
    # Values are shown only for the columns that findings involve.
    involved = {name for number in trouble for name in model.combinations[number].columns}
    open_numbers = [n for n in numbers if involved.issuperset(model.combinations[n].columns)]

    clusters = result._store.database.arrow(
        result._cells_query(verdicts=["local_cluster"], positions=True)
    ).sort_by([("combination_id", "ascending"), ("count", "descending")])
    combinations = (
        {
            "columns": ", ".join(model.combinations[number].columns),
            "strength": round(model.combinations[number].strength, 2),
            "findings": trouble[number].findings if number in trouble else 0,
            "unjudged": result._flagged.unjudged.get(number, 0),
        }
        for number in numbers
    )
    return Parts(
        findings=listed_findings(result, mask),
        charts=zip(open_numbers, combination_charts(result, open_numbers, mask), strict=True),
        charts_total=len(open_numbers),
        overview=links_chart(model) if numbers else None,
        context={
            "charts_withheld": len(numbers) - len(open_numbers),
            "checked": len(numbers),
            "combinations": within(TABLE_BUDGET, combinations),
            "clusters": within(
                TABLE_BUDGET, _clusters(result, clusters.to_pylist(), open_numbers, mask)
            ),
            "clusters_total": clusters.num_rows,
        },
    )


def _clusters(
    result: "Result", cells: list[Record], numbers: list[int], mask: Mask
) -> Iterator[Record]:
    for cell in cells:
        if (number := cell["combination_id"]) in numbers:
            slots = list(enumerate(result._model.combinations[number].columns, 1))
            yield {
                "cell": [(name, shown(mask.label(name, cell[f"value_{n}"]))) for n, name in slots],
                "rows": cell["count"],
                "share": round(min(cell[f"share_{n}"] for n, _ in slots), 9),
            }
