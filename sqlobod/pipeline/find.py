"""The one pass that finds the rows which may break a rule."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlobod.database import Column, Kind, Workspace
from sqlobod.database.literals import in_runs
from sqlobod.pipeline.label import Labeller, carried_by
from sqlobod.pipeline.learn import Learnt
from sqlobod.pipeline.rank import rank
from sqlobod.pipeline.testing import Tests
from sqlobod.profiling import Feature
from sqlobod.profiling.features import parts_of
from sqlobod.progress import step
from sqlobod.rules import Condition, Rule
from sqlobod.rules.ranking import Ranked
from sqlobod.rules.seam import Observation
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import slot_parts

LEADING_COLUMNS = 2  # most often an id and a name


@dataclass
class Suspects:
    """Rows in the workspace: each has a `flagged_row`, its keys, and all that `tests` observe."""

    table: str
    schema: dict[str, Kind]
    keys: dict[str, Column]
    tests: Tests
    rows_checked: int
    new_data: bool = False
    unjudged: dict[int, int] = field(default_factory=dict)  # rows, by rule id
    out_of_range: dict[str, int] = field(default_factory=dict)  # rows, by column
    tallies: str | None = None  # of a check: pipeline/coverage.sql
    ranked: Ranked | None = None  # a ranking has found the rows itself, and `table` is in its store


def among_fitted_rows(learnt: Learnt, source: Source, workspace: Workspace) -> Suspects:
    """Every fitted row is in a known group, so it is enough to look for the few outliers."""
    if learnt.ranked:
        return _ranked(learnt.model, learnt.ranked, source, new_data=False)
    step("Finding the rows")
    model, dialect = learnt.model, source.database.dialect
    tests = Tests(model, dialect, list(filter(_can_tell, model.rules)))
    for scan in learnt.scans:  # it may hold a column that only a skipped rule has
        tests.observer.add_features(scan.features)
    if learnt.sample:
        tests.observer.add_features(leading(model, learnt.sample.column_names))
    keys, carried, schema = carried_by(tests, source)
    flags = [rule.flag for rule in model.conditions if rule.obeyed < rule.rows or not rule.rows]
    fingerprints = list(_fingerprints(learnt, tests, workspace))
    tables = []
    for run in list(in_runs(fingerprints, dialect.sql.max_literals)) or [[]]:
        known = [
            (learnt.scans[place].parts, [fingerprint for _, fingerprint in own])
            for place, own in groupby(run, itemgetter(0))
        ]
        observed = tests.observer.sql(source.read(), carried)
        context = {"observed": observed, "columns": schema, "flags": flags, "fingerprints": known}
        query = dialect.render("pipeline/suspects", **context)
        tables.append(workspace.land("suspects", source.database, query, schema))
    if tables[1:]:
        context = {"tables": tables, "columns": schema, "observed": tests.observer.schema}
        tables = [workspace.step("pipeline/rounds", **context)]
    table = workspace.step("pipeline/numbered", suspects=tables[0])
    return Suspects(table, schema, keys, tests, model.rows)


def among_new_rows(
    labeller: Labeller, source: Source, workspace: Workspace, tallied: Mapping[str, str]
) -> Suspects:
    """The same pass counts, by `load__id`, the labelled rows that meet each of `tallied`."""
    if labeller.model.ranking:
        ranked = rank(labeller.model, source, workspace)
        return _ranked(labeller.model, ranked, source, new_data=True)
    step("Finding the rows")
    model, tests, sql = labeller.model, labeller.tests, labeller.dialect.sql
    tests.observer.observations.setdefault("load__id", Observation(sql.double(0)))
    keys, carried, schema = carried_by(tests, source)
    ranged = [feature for feature in tests.observer.features if feature.alias in model.extents]
    conditions = {f"unjudged_{test.id}": f"{test.name} IS NULL" for test in tests.all}
    for feature in ranged:
        low, high = map(sql.literal, model.extents[feature.alias])
        conditions[f"{feature.alias}__outside"] = f"{feature.number} NOT BETWEEN {low} AND {high}"
    totals, conditions = [*conditions, "copies"], conditions | dict(tallied)
    labels = labeller.query(source.read(), carried, details=True)
    context = {"labels": labels, "columns": schema, "keys": keys, "conditions": conditions}
    query = source.database.render("pipeline/coverage", **context)
    counted = schema | {"load_id": schema["load__id"]}
    counted |= dict.fromkeys(("label", *conditions, "copies"), Kind.INTEGER)
    covered = workspace.land("coverage", source.database, query, counted)
    ((*counts, rows),) = workspace.fetch("pipeline/totals", covered=covered, totals=totals)
    unjudged = zip(tests.all, counts, strict=False)
    outside = zip(ranged, counts[len(tests.all) :], strict=True)
    return Suspects(
        workspace.step("pipeline/flagged", covered=covered, columns=schema),
        schema,
        keys,
        tests,
        rows,
        new_data=True,
        tallies=covered,
        unjudged={test.id: n for test, n in unjudged if n},
        out_of_range={feature.name: n for feature, n in outside if n},
    )


def leading(model: Definition, parts: Collection[str]) -> list[Feature]:
    """The first columns, if they have these parts. People know a row by those."""
    return [feature for feature in model.features[:LEADING_COLUMNS] if feature.text in parts]


def _ranked(model: Definition, ranked: Ranked, source: Source, new_data: bool) -> Suspects:
    tests = Tests(model, source.database.dialect, model.rules)
    keys, _, schema = carried_by(tests, source)
    rows, unjudged = ranked.rows_checked, {ranked.rule.id: ranked.rows_unscored}
    return Suspects(ranked.rows, schema, keys, tests, rows, new_data, unjudged, ranked=ranked)


def _can_tell(rule: Rule) -> bool:
    """A condition that no fitted row breaks matters only if it speaks for the cells in it."""
    return not isinstance(rule, Condition) or not 0 < rule.rows == rule.obeyed or rule.support > 0


def _fingerprints(learnt: Learnt, tests: Tests, workspace: Workspace) -> Iterator[tuple[int, Any]]:
    """The place of a scan, and the fingerprint of one of its groups that lies in an outlier."""
    outliers = workspace.step("pipeline/outliers", groups=learnt.groups, cut=learnt.model.cut)
    broken = {rule_id for (rule_id,) in workspace.fetch("pipeline/broken", outliers=outliers)}
    broken &= {test.id for test in tests.counted}
    for place, scan in enumerate(learnt.scans):
        if rules := [
            (rule, parts_of(rule.features), slot_parts(rule.context, rule.target))
            for rule in scan.rules
            if rule.id in broken
        ]:
            context = {"scan": scan.table, "outliers": outliers, "rules": rules}
            found = workspace.fetch("pipeline/fingerprints", **context)
            yield from ((place, fingerprint) for (fingerprint,) in found)
