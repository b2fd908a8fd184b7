"""How many rows may break each rule, from how many did in the fitted loads."""

from dataclasses import replace

from sqlobod.database import DuckDatabase, Kind, Workspace
from sqlobod.decision import folded
from sqlobod.pipeline.blame import Violations
from sqlobod.pipeline.count import Scan, rolled_up
from sqlobod.pipeline.decide import covered
from sqlobod.pipeline.label import Labeller, as_sampled
from sqlobod.pipeline.loads import accepted_loads, series_of
from sqlobod.pipeline.testing import Tests
from sqlobod.pipeline.verdict import Verdict
from sqlobod.profiling import Sample
from sqlobod.profiling.features import parts_of
from sqlobod.progress import step
from sqlobod.rules import Condition, Rule
from sqlobod.rules.decided import Decided
from sqlobod.rules.loads.bands import DRIFT, LATEST, limit_band, limit_of
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS, INDEX

MOSTLY_NEW = 0.25
# Rows that are taken to break a rule besides those that do, since spotless rows do not prove a rate
# of 0. Ranges for many contexts are fitted around their rows, so new rows pass them more often.
UNSEEN, UNSEEN_TAILS = 0.5, 5
# A plane, a customer or a shop that the fit hardly saw may have changed since. So this share of the
# rows in contexts of fewer rows may break a rule, up to a share of the load.
THIN_CONTEXT, CHANGING, MOST_CHANGING = 10, 0.25, 0.01
MOST_SCALED = 4  # a group's sampled rows stand for at most so many times as many


def flagged_share(violations: Violations) -> float:
    """Half a row is added, because spotless training rows do not prove a rate of 0."""
    ((flagged, _),) = violations.store.fetch("report/totals", lines=violations.table)
    return float((flagged + 0.5) / (violations.rows_checked + 1))


def with_limits(model: Definition, sample: Sample, groups: str, workspace: Workspace) -> Definition:
    """Label the sample as if it were new, load by load.

    Each row is labelled as if it alone had not been counted. But what is new comes in bursts, as
    when a plane changes hands, so the latest loads are labelled as if none of them had been.
    """
    step("Setting the limits")
    sampled, dialect = as_sampled(model, sample), workspace.database.dialect
    rows = _landed(sampled, sample, workspace)
    unseen = _unseen(sampled, sample, rows, groups, workspace)
    readable = set(sampled.features)
    rules = [
        rule
        for rule in sampled.rules
        if {feature.exact for feature in rule.features} <= readable
        and not (isinstance(rule, Condition) and rule.across_rows)
        and not rule.tables
    ]
    labeller, verdict = (
        Labeller(sampled, dialect, [], unseen),
        Verdict(sampled, dialect, False, True),
    )
    tests = labeller.tests = Tests(sampled, dialect, rules)
    verdict.observe_load(tests.observer)
    labelled = f"(\n{labeller.query(rows, {}, details=True)}\n) AS labelled"
    table = workspace.keep("tallies", verdict.tallies(tests, labelled))
    accepted = accepted_loads(model, workspace, table)
    tallies = workspace.database.arrow(dialect.render("statements/all_rows", source=table))
    lines, fitted = tallies.to_pylist(), _broken_rows(model, groups, workspace)

    limits, decided = {}, [rule.id for rule in rules if isinstance(rule, Decided)]
    for rule in (rule for rule in model.rules if not isinstance(rule, Decided)):
        if (name := f"broken_{rule.id}") in tallies.column_names:
            own = series_of({k["load_id"]: (k[name], k["copies"]) for k in lines}, accepted)
            unseen_rows = UNSEEN_TAILS if rule.target.grid else UNSEEN
            limits[rule.id] = limit_of(own, fitted.get(rule.id, 0), model.rows, unseen_rows)
        elif rule.tables:  # no row loses its parent by chance, so a spotless fit allows none
            broken = max(0, fitted[rule.id] - _accepted_rows(model, rule))
            limits[rule.id] = limit_band(broken / model.rows)
        else:
            limits[rule.id] = limit_band((fitted.get(rule.id, 0) + UNSEEN) / (model.rows + 1))
    for rule_id, thin in workspace.fetch("pipeline/thin", groups=groups, rows=THIN_CONTEXT):
        if rule_id in limits and model.rules_by_id[rule_id].is_combination:
            changing = min(CHANGING * thin / model.rows, MOST_CHANGING)
            drifted = max(limits[rule_id].drifted or 0, changing)
            limits[rule_id] = replace(limits[rule_id], drifted=drifted)
    wrong = sum(k.get(f"broken_{rule_id}", 0) for k in lines for rule_id in decided)
    flagged = max(0, sum(k["flagged"] for k in lines) - wrong)
    return replace(model, limits=limits, usual_rate=(flagged + 0.5) / (sample.size + 1))


def limit_notices(model: Definition) -> list[str]:
    """A rule that new loads break all the time has a limit that little can pass."""
    return [
        f'About {band.usual:.0%} of the rows of a new load break "{rule.claim()}", so its limit '
        "says little. Exclude any column whose values are new in each load, such as a batch name."
        for rule in model.counted
        if (band := model.limits.get(rule.id)) and band.usual > MOSTLY_NEW
    ]


def rejudged_limits(
    before: Definition, after: Definition, groups: tuple[str, str], workspace: Workspace
) -> Definition:
    """Each limit moves with the fitted rows that break its rule, in the `groups` of each model."""
    was, now = (
        _broken_rows(*each, workspace) for each in zip((before, after), groups, strict=True)
    )
    limits = dict(after.limits)
    for rule_id, band in limits.items():
        if change := now.get(rule_id, 0) - was.get(rule_id, 0):
            usual = max(band.usual + change / after.rows, 0.5 / after.rows)
            moved = limit_band(usual, (band.high or 0) * min(1, usual / band.usual))
            kept = min(band.drifted or 0, MOST_CHANGING) * (
                (band.drifted or 0) > DRIFT * band.usual
            )
            limits[rule_id] = replace(moved, drifted=max(moved.drifted or 0, kept))
    return replace(after, limits=limits)


def _broken_rows(model: Definition, groups: str, workspace: Workspace) -> dict[int, int]:
    """For each rule, the fitted rows that break it, less the groups that have a decision."""
    accepted, _ = covered(model, workspace.database.dialect, is_wrong=False)
    context = {"groups": groups, "cut": model.cut, "accepted": accepted}
    counted = {rule_id: int(n) for rule_id, n in workspace.fetch("pipeline/broken_rows", **context)}
    return counted | {rule.id: rule.rows - rule.obeyed for rule in model.conditions}


def _accepted_rows(model: Definition, rule: Rule) -> int:
    """The fitted rows whose values in just these columns the owner has accepted."""
    accepted = (d for d in model.decisions if d.verdict == "accepted" and not d.expired)
    own = (d for d in accepted if set(d.cell) == set(map(folded, rule.columns)))
    return sum(model.decided_rows.get(str(decision), 0) for decision in own)


def _landed(model: Definition, sample: Sample, workspace: Workspace) -> str:
    schema: dict[str, Kind] = parts_of(model.features)
    with DuckDatabase.scratch() as database, database.registered(sample.rows) as rows:
        query = database.render("statements/columns", columns=schema, source=rows)
        return workspace.land("sample", database, query, schema)


def _unseen(model: Definition, sample: Sample, rows: str, groups: str, workspace: Workspace) -> str:
    """The judged groups, less any combination that only one row, or the latest loads, have."""
    latest, dialect = None, workspace.database.dialect
    # In a new load a later date is not judged, so it is no novelty here.
    combinations = [rule for rule in model.counted if rule.is_combination]
    lasting = [r for r in combinations if not any(f.column.kind.temporal for f in r.features)]
    if model.loads and model.loads.feature.ordered and lasting:
        places = sorted(model.loads.places(sample[model.loads.feature]))
        load_id = Verdict(model, dialect).macros["id"](model.loads)
        where = f"{load_id} > {dialect.sql.literal(float(places[int(len(places) * (1 - LATEST))]))}"
        chosen = dialect.render("sources/filtered", relation=rows, where=where)
        scan = Scan(lasting)
        table = workspace.keep("scan", scan.query(model, dialect, chosen, fingerprinted=False))
        latest = workspace.keep("latest", rolled_up([replace(scan, table=table)], dialect))
    scale = min(1 / sample.share, MOST_SCALED)
    unseen = workspace.step(
        "pipeline/unseen",
        groups=groups,
        columns=GROUPS,
        latest=latest,
        scale=float(scale),
        ids=[rule.id for rule in combinations],
    )
    workspace.index(unseen, INDEX)
    return unseen
