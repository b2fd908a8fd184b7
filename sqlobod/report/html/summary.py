"""A result in a few figures, for the top of the page and for a notebook."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sqlobod.report.result import Result


class Trouble(NamedTuple):
    rows: int
    findings: int


def trouble_by_column(result: "Result") -> dict[str, Trouble]:
    """For each column that is blamed, most rows first."""
    counts = result._store.fetch("report/trouble", lines=result._lines, by="column_name")
    return {name: Trouble(*figures) for name, *figures in counts}


def trouble_by_combination(result: "Result") -> dict[int, Trouble]:
    """For each combination that tells a finding, most rows first."""
    counts = result._store.fetch("report/trouble", lines=result._lines, by="combination")
    return {number: Trouble(*figures) for number, *figures in counts}
