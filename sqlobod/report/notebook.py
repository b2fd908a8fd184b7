"""A result and a model as a notebook shows them: small, with no script."""

from sqlobod.report.html import render
from sqlobod.report.html.summary import summary
from sqlobod.report.outcome import Outcome
from sqlobod.storage.definition import Definition

ROWS_SHOWN = 10


def result_html(outcome: Outcome, notices: list[str]) -> str:
    findings = [outcome.record(*each) for each in outcome.findings(ROWS_SHOWN)]
    return render("notebook_result.html", sums=summary(outcome), findings=findings, notices=notices)


def model_html(name: str, model: Definition) -> str:
    strongest = sorted(model.rules, key=lambda rule: -rule.measures.get("strength", 0))
    return render("notebook_model.html", name=name, model=model, rules=strongest[:ROWS_SHOWN])
