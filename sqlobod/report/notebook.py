"""A result and a model as a notebook shows them: small, with no script."""

from typing import TYPE_CHECKING

from sqlobod.detection import Definition
from sqlobod.report.html import render
from sqlobod.report.html.summary import trouble_by_column

if TYPE_CHECKING:
    from sqlobod.report.result import Result

ROWS_SHOWN = 10


def result_html(result: "Result") -> str:
    findings, trouble = result._findings(ROWS_SHOWN), trouble_by_column(result)
    return render("notebook_result.html", result=result, findings=findings, trouble=trouble)


def model_html(name: str, definition: Definition) -> str:
    checked = [definition.combinations[number] for number in definition.checked]
    strongest = sorted(checked, key=lambda combination: -combination.strength)[:ROWS_SHOWN]
    return render("notebook_model.html", name=name, model=definition, combinations=strongest)
