"""The share of rows that a model flags in loads that it has not seen."""

from sqlobod.pipeline.blame import Violations


def usual_rate(violations: Violations) -> float:
    """Half a row is added, because spotless training rows do not prove a rate of 0."""
    ((flagged, _),) = violations.store.fetch("report/totals", lines=violations.table)
    return float((flagged + 0.5) / (violations.rows_checked + 1))
