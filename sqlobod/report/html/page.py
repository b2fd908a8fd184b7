"""The report: one page that opens offline, and is small enough to mail."""

import hashlib
from collections.abc import Iterable
from datetime import date
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from sqlobod.passwords import without_passwords
from sqlobod.report.charts import Chart
from sqlobod.report.html import render
from sqlobod.report.html.findings import key_title
from sqlobod.report.html.packing import as_json, packed, plotting_library, within
from sqlobod.report.html.summary import trouble_by_column
from sqlobod.report.masking import Mask
from sqlobod.report.tables import Record

if TYPE_CHECKING:
    from sqlobod.report.result import Result

# In bytes. With 2 MB for the plotting library, the page stays under 5 MB.
FINDINGS_BUDGET = 1_400_000
CHARTS_BUDGET = 800_000
TABLE_BUDGET = 60_000  # as JSON, which its HTML can outgrow

SCRIPTS = ("dom.js", "marks.js", "charts.js", "findings.js")


class Parts(NamedTuple):
    """What a method puts on the page. It takes as many findings and charts as fit."""

    findings: Iterable[Record]
    charts: Iterable[tuple[int, Chart]]  # each with the number that findings know it by
    charts_total: int
    overview: Chart | None
    context: Record  # more for the templates


def page(result: "Result", mask: Mask) -> str:
    model, parts = result._model, result._page_parts(mask)
    findings = within(FINDINGS_BUDGET, parts.findings)
    charts = within(CHARTS_BUDGET, (_packed(chart) | {"number": n} for n, chart in parts.charts))
    data = {
        "findings": findings,
        "charts": charts,
        "links": _packed(parts.overview) if parts.overview else None,
        "takesDecisions": not model.forest,
        "keyTitle": key_title(result),
        "advice": result._origin.shareable(mask).advice,
        "storage": hashlib.sha256(as_json([result.source_name, findings]).encode()).hexdigest(),
    }
    return render(
        "page.html",
        result=result,
        source=without_passwords(result.source_name),
        where=result._origin.shareable(mask).where,
        today=date.today(),
        masked=mask.columns,
        notices=_notices(result, mask),
        trouble=trouble_by_column(result),
        listed=len(findings),
        charts=charts,
        charts_cut=parts.charts_total - len(charts),
        forest=model.forest,
        skipped=within(TABLE_BUDGET, model.left_out),
        skipped_total=len(model.left_out),
        data=as_json(data),
        library=plotting_library() if parts.overview else "",
        style=_asset("page.css"),
        script="\n".join(map(_asset, SCRIPTS)),
        **parts.context,
    )


def _packed(chart: Chart) -> Record:
    return chart._asdict() | {"figure": packed(as_json(chart.figure))}


def _notices(result: "Result", mask: Mask) -> list[str]:
    """A notice can quote a row of a file, or the values of a decision."""
    notices = (each for each in result.notices if not (mask.columns and {"'", '"'} & set(each)))
    return within(TABLE_BUDGET, map(without_passwords, notices))


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")
