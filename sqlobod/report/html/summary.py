"""A result in a few figures, for the top of the page and for a notebook."""

from typing import NamedTuple

from sqlobod.report.outcome import Outcome


class Summary(NamedTuple):
    rows_checked: int
    rows_flagged: int
    findings: int
    columns: int
    watched: int  # those of the columns that a rule watches
    trouble: dict[str, int]  # the flagged rows of each column that is blamed, most first
    changes: int  # the ways in which a checked load is unusual


def summary(outcome: Outcome) -> Summary:
    columns = len(outcome.model.columns)
    return Summary(
        outcome.rows_checked,
        outcome.rows_flagged,
        outcome.findings_total,
        columns,
        columns - len(outcome.model.unchecked),
        {name: rows for name, rows, _ in outcome.fetch("report/trouble", by="column_name")},
        outcome.changes,
    )
