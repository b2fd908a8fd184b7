"""The rows' findings, put under the change that causes them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from sqlobod.pipeline.verdict import Figure
from sqlobod.report.changes import Cause, changed, join
from sqlobod.report.outcome import Outcome
from sqlobod.rules import Rule
from sqlobod.rules.decided import Decided
from sqlobod.rules.loads import Size, Steady
from sqlobod.rules.unique import Copies, Unique

# A column that is wrong in so large a share of the rows, and in so many ways, has one cause.
BULK_SHARE, BULK_FINDINGS = 0.05, 4
SAME_ROWS = 0.8  # of a column's flagged rows are another's, if they have changed together


class Member(NamedTuple):
    """A finding on rows."""

    id: str
    column: str
    rule: Rule
    rows: int


def gather(outcome: Outcome, causes: list[Cause], failing: Sequence[Figure]) -> str:
    """Give `causes` their members, and add those that only rows show. Returns the violations."""
    rules, over = outcome.rules, [figure for figure in failing if figure.name == "broken"]
    found = (Member(k, name, rules[r], n) for k, name, r, n in outcome.fetch("report/members"))
    left = [member for member in found if not isinstance(member.rule, Decided)]
    left = _taken_by(causes, left, over)
    while cause := _bulk(outcome, left, over):
        left = _taken_by([cause], left, over)
        if leader := _leader(outcome, causes, cause):
            join(leader, cause)
        else:
            causes.append(cause)
    members = [(each, cause.change.id, cause.rule.id) for cause in causes for each in cause.members]
    if not members:
        return outcome.violations.table
    for cause in causes:
        _give_example(outcome, cause)
    table = pa.table(list(zip(*members, strict=True)), ["member_id", "cause_id", "cause_rule"])
    with outcome.store.database.registered(table) as name:  # type: ignore[attr-defined]
        return outcome.store.keep("gathered", outcome.render("report/gathered", members=name))


def _taken_by(causes: list[Cause], members: list[Member], over: list[Figure]) -> list[Member]:
    """A change takes what blames its column, or breaks a rule on it too often. Gives the rest."""
    left, rule_ids = [], {figure.rule_id for figure in over}
    for member in members:
        names = (member.column, *(member.rule.columns if member.rule.id in rule_ids else ()))
        if cause := next((c for name in names for c in causes if name in c.columns), None):
            cause.members.append(member.id)
        else:
            left.append(member)
    return left


def _bulk(outcome: Outcome, members: list[Member], over: list[Figure]) -> Cause | None:
    """For the column with the most flagged rows, if they are so many."""
    model, by_column = outcome.model, defaultdict(list)
    for member in members:
        by_column[member.column].append(member)
    for column, own in sorted(by_column.items(), key=lambda each: -sum(m.rows for m in each[1])):
        rows, rule = sum(member.rows for member in own), own[0].rule
        figures = [f for f in over if column in model.rules_by_id[f.rule_id].columns]
        if figures and len(own) >= BULK_FINDINGS and rows >= BULK_SHARE * outcome.rows_checked:
            feature = next(each for each in model.features if each.name == column)
            told = next((each for each in figures if each.rule_id == rule.id), figures[0])
            broken = f"a rule on {rule.kind}" if rule.quotes_values else f'"{rule.claim()}"'
            details = {"part": rows, "whole": outcome.rows_checked, "wanted": told.usual}
            change = changed(feature, "broken", rows, broken=broken, **details)
            watchers = (
                r for r in model.load_rules if isinstance(r, Steady) and r.target == feature
            )
            teller = next(
                watchers, Steady(features=(feature,), id=-3 - model.features.index(feature))
            )
            loads = {figure.load for figure in figures if figure.load is not None}
            # To accept some copies of rows says nothing of the next.
            is_lasting = not isinstance(rule, Unique | Copies)
            return Cause(teller, change, told, [column], loads, is_lasting=is_lasting)
    return None


def _leader(outcome: Outcome, causes: list[Cause], bulk: Cause) -> Cause | None:
    """The cause that has the same rows or, for copies of rows, a load that is too big."""
    for cause in causes:
        is_too_big = isinstance(cause.rule, Size) and cause.figure and cause.figure.is_high
        ((shared,),) = outcome.fetch("report/shared_rows", ids=bulk.members, others=cause.members)
        if shared >= SAME_ROWS or (is_too_big and not bulk.is_lasting):
            return cause
    return None


def _give_example(outcome: Outcome, cause: Cause) -> None:
    """The value of its biggest finding, where its sentence has none."""
    if cause.members and cause.change.figure in ("below", "above", "broken"):
        lines = outcome.render("report/own_lines", ids=cause.members[:1], only=True)
        query = outcome.render("report/findings", lines=lines, most=1, most_per_rule=None)
        (line,) = outcome.store.database.arrow(query).to_pylist()
        _, finding = outcome._finding(outcome.rules[line["rule_id"]], line)
        own = [seen for seen in finding.cause if seen.feature.name == cause.change.blamed.name]
        cause.change = replace(cause.change, values=tuple(own[:1]))
