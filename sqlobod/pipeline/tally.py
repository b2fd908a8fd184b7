"""How many rows obey each condition, and how many each decision covers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlobod.database import Workspace
from sqlobod.database.base import Database
from sqlobod.pipeline.observe import Observer
from sqlobod.profiling import Feature
from sqlobod.rules import Condition
from sqlobod.rules.decided import ruling
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

TALLIES_A_PASS = 700  # each takes two columns, and PostgreSQL allows 1,600
Scans = Mapping[str, Sequence[Feature]]  # the workspace's tables of groups, with their features


def tallied(model: Definition, source: Source, workspace: Workspace, scans: Scans) -> Definition:
    """A condition on the columns of a scan is tested once for each group, not for each row."""
    rules = list(model.learnt)
    conditions = [rule for rule in rules if isinstance(rule, Condition) and not rule.skipped]
    by_scan: dict[str | None, list[Condition]] = defaultdict(list)
    for rule in (rule for rule in conditions if not rule.across_rows):
        by_scan[_scan_for(rule, scans)].append(rule)
    for scan, own in by_scan.items():
        database = workspace.database if scan else source.database
        for some in database.batches(own, TALLIES_A_PASS):
            observer = Observer(model, database.dialect).add_rules(some)
            observed = observer.of_groups(scan) if scan else observer.sql(source.read())
            tallies = _tally(database, observed, [rule.flag for rule in some], bool(scan))
            for rule, (obeyed, broken) in zip(some, tallies, strict=True):
                rules[rule.id] = rule.tallied(obeyed, broken)
    database = source.database
    for rule in (rule for rule in conditions if rule.across_rows):
        observed = Observer(model, database.dialect).add_features(rule.features).sql(source.read())
        tally = rule.sql(database.dialect).tally(rule, "observed")
        ((obeyed, broken),) = database.fetch(f"WITH {observed}\n{tally}")
        rules[rule.id] = rule.tallied(int(obeyed or 0), int(broken or 0))
    return replace(model, learnt=rules)


def with_decided_rows(model: Definition, source: Source) -> Definition:
    known = [(str(d), own) for d in model.decisions if (own := ruling(d, model.features))]
    rows: dict[str, int] = {}
    for some in source.database.batches(known, TALLIES_A_PASS):
        observer = Observer(model, source.database.dialect)
        flags = [f"decision_{place}__covers" for place in range(len(some))]
        for flag, (_, own) in zip(flags, some, strict=True):
            observer.add_rulings(flag, [own])
        tallies = _tally(source.database, observer.sql(source.read()), flags)
        rows |= {name: n for (name, _), (_, n) in zip(some, tallies, strict=True)}
    return replace(model, decided_rows=rows)


def _scan_for(rule: Condition, scans: Scans) -> str | None:
    if rule.tables:  # those are beside the source, not in the workspace
        return None
    needed = {feature.exact for feature in rule.features}
    return next((table for table, features in scans.items() if needed <= set(features)), None)


def _tally(
    database: Database, observed: str, flags: list[str], of_groups: bool = False
) -> list[tuple[int, int]]:
    """For each flag, the rows in which it is 0 and those in which it is 1."""
    context = {"observed": observed, "flags": flags, "of_groups": of_groups}
    (row,) = database.fetch(database.render("pipeline/tally", **context))
    judged, ones = ([int(each or 0) for each in row[start::2]] for start in (0, 1))
    return [(rows - own, own) for rows, own in zip(judged, ones, strict=True)]
