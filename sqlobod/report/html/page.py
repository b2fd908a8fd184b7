"""The report: one page that opens offline, and is small enough to mail."""

import hashlib
from collections.abc import Iterable
from datetime import date
from importlib.resources import files

from sqlobod.report.charts import painters
from sqlobod.report.charts.painter import Painter, in_turn
from sqlobod.report.charts.style import Chart
from sqlobod.report.html import packing, render
from sqlobod.report.html.checked import checked
from sqlobod.report.html.findings import MOST_FINDINGS, key_names, listed_findings, suspect_cells
from sqlobod.report.html.packing import as_json, packed, within
from sqlobod.report.html.summary import summary
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome, Told
from sqlobod.report.tables import Record, unchecked_notice
from sqlobod.sources import frames

SCRIPTS = ("dom.js", "cells.js", "marks.js", "charts.js", "finding.js", "findings.js")


def page(
    outcome: Outcome, notices: list[str], mask: Mask, example_rows: int, heading: str = "decisions"
) -> str:
    """`heading` is that of a decision in the config file."""
    origin, told = outcome.origin.shareable(mask.columns), outcome.findings(MOST_FINDINGS)
    findings = within(packing.FINDINGS_BUDGET, listed_findings(outcome, told, mask, example_rows))
    ids = {finding["id"]: finding for finding in findings}
    told = [(rule, finding) for rule, finding in told if finding.id in ids]
    able = painters(outcome, mask).values()
    charts = _charts(able, told, ids)
    overviews = [_packed(chart) for painter in able if (chart := painter.overview())]
    source = "a table" if outcome.source_name == frames.NAME else origin.public(outcome.source_name)
    data = {
        "findings": [each | {"id": None} if each["masked"] else each for each in findings],
        "cells": suspect_cells(outcome, list(ids), mask),
        "charts": charts,
        "overviews": overviews,
        "keyNames": key_names(outcome, mask),
        "advice": origin.advice,
        "source": source,
        "heading": heading,
        "takesDecisions": not outcome.model.ranking,
    }
    data["storage"] = hashlib.sha256(as_json(data).encode()).hexdigest()
    unwatched = unchecked_notice(outcome.model) if outcome.model.unchecked else None
    safe = [each for each in notices if each == unwatched or not mask.may_be_quoted_in(each)]
    return render(
        "page.html",
        sums=summary(outcome),
        source=source,
        where=origin.where,
        today=date.today(),
        masked=mask.columns,
        notices=within(packing.TABLE_BUDGET, map(origin.public, safe)),
        notices_hidden=len(notices) - len(safe),
        listed=len(findings),
        takes_decisions=data["takesDecisions"],
        charts=charts,
        overviews=overviews,
        data=as_json(data),
        library=packing.plotting_library() if charts or overviews else "",
        style=asset("page.css"),
        script="\n".join(map(asset, SCRIPTS)),
        **checked(outcome, {name for rule, _ in told for name in rule.columns}, mask),
    )


def _charts(able: Iterable[Painter], told: Told, findings: dict[str, Record]) -> list[Record]:
    """As many as fit. Each of the `findings` learns which of them shows it, and where."""
    charts: list[Record] = []
    room = packing.CHARTS_BUDGET
    for chart in in_turn(each.charts(each.own(told)) for each in able):
        record = _packed(chart)
        if (room := room - len(as_json(record).encode())) < 0:
            break
        for finding_id in chart.spots.keys() & findings.keys():
            spot = chart.spots[finding_id]._asdict()
            findings[finding_id].setdefault("spot", spot | {"chart": len(charts)})
        charts.append(record)
    return charts


def _packed(chart: Chart) -> Record:
    return {"title": chart.title, "notes": chart.notes, "figure": packed(as_json(chart.figure))}


def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")
