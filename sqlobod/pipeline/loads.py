"""Learning how loads differ from each other, and which loads not to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sqlobod.database import DuckDatabase, Kind, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.check import check
from sqlobod.pipeline.job import Job
from sqlobod.pipeline.label import as_sampled, bound, bound_for_loads
from sqlobod.pipeline.verdict import Verdict
from sqlobod.profiling import Feature, features_of
from sqlobod.profiling.variables import Flags
from sqlobod.progress import step
from sqlobod.rules.finding import listed, plural
from sqlobod.rules.learning import Learning
from sqlobod.rules.loads import Load, Loads, Rhythm, Size, Steady
from sqlobod.rules.loads.bands import ENOUGH_LOADS, Series
from sqlobod.rules.loads.loads import LoadId, in_order
from sqlobod.rules.loads.size import FEWEST_LOADS
from sqlobod.sources import Source
from sqlobod.sources.source import filtered
from sqlobod.storage.definition import Definition

LOADS_READ = 400  # the newest, so that a year's seasons are among them
LOADS_NAMED = 10
UNSURE = 1.5  # times the least changes, where too few loads show how much they differ

Lines = dict[LoadId, tuple[float, float]]  # a figure's part and whole in each load


def with_loads(model: Definition, learning: Learning, left_out: Sequence[LoadId]) -> Definition:
    """The model with its rules on loads. Those who name what to check get them only by asking."""
    settings = model.settings
    is_open = settings.method == "adaptive" and settings.combinations is None
    if model.ranking and not settings.load_column:
        return model
    model = replace(model, loads=Loads.of(learning))
    if "load" in settings.without and settings.load_column:
        raise SqlobodError("load_column is for the rules on loads, which `without` leaves out.")
    if "load" in settings.without or not (is_open or settings.load_column):
        return model
    step("Comparing the loads")
    rules: list[Load] = [*_column_rules(model, learning)]
    if model.loads and model.loads.is_given:
        sizes, today = _sizes(model, learning.source)
        rules += _size_rules(model, learning.source, sizes, today)
        last = max([*sizes, *left_out], key=in_order)
        model = replace(model, loads=replace(model.loads, last=last, left_out=tuple(left_out)))
    first_id = max((rule.id + 1 for rule in model.learnt), default=0)
    numbered = (replace(rule, id=n) for n, rule in enumerate(rules, first_id))
    return replace(model, learnt=[*model.learnt, *numbered])


def more_to_sample(learning: Learning) -> list[Feature]:
    """Of the columns that `combinations` leave out: all for a load column, or else a date."""
    source, settings = learning.source, learning.settings
    read, excluded = learning.features + learning.named, source.names(settings.exclude)
    only = source.names(settings.columns)
    others = [
        each
        for each in features_of(source.columns)
        if each not in read and each.name not in excluded and each.column.kind != Kind.OTHER
    ]
    if settings.load_column:
        chosen = (each for each in others if not only or each.name in only)
        return [each for each in chosen if learning.allows(each) and [each.column] != source.key]
    has_date = any(each.column.kind.temporal for each in read)
    return [] if has_date else [each for each in others if each.column.kind.temporal][:1]


def leave_out_failures(job: Job) -> list[LoadId]:
    """Check the loads that the job's model has not learnt, and narrow its rows to the others."""
    earlier, source = job.model, job.rows
    loads, dialect = earlier.loads, source.database.dialect
    assert loads
    macros = Verdict(earlier, dialect).macros
    load_id = macros["source_id"](loads, source.column(loads.feature.name))
    sizes, _ = _sizes(earlier, source)
    new = [k for k in sizes if in_order(k) > in_order(loads.last or 0) or k in loads.left_out]
    if not new:
        return []
    rows = replace(source, where=_both(source.where, macros["among"](load_id, new)), copies={})
    try:
        model = bound_for_loads(bound(earlier, rows), rows)
    except SqlobodError as error:
        source.notices.append(f"The new loads are all learnt, unchecked: {error}")
        return []
    figures = check(replace(job, model=model).labeller, rows, job.workspace, False).figures
    failed = sorted({f.load for f in figures if f.fails and f.load is not None}, key=in_order)
    if failed:
        source.notices.append(_left_out_notice(loads, failed, len(new)))
        if len(failed) == len(sizes):
            raise SqlobodError(
                f"No load is left to learn from. {source.notices[-1]} Or drop the model."
            )
        source.where = without_loads(source.where, macros["among"](load_id, failed))
    return failed


def without_loads(where: str | None, among: str) -> str:
    return _both(where, f"NOT {among}")


def series_of(lines: Lines, accepted: set[LoadId]) -> Series:
    loads = sorted((k for k, (_, whole) in lines.items() if whole), key=in_order)[-LOADS_READ:]
    parts, wholes = np.array([lines[k] for k in loads], float).reshape(-1, 2).T
    return Series(parts, wholes, _among(loads, accepted))


def accepted_loads(model: Definition, workspace: Workspace, table: str) -> set[LoadId]:
    """Among the `load_id` of a table."""
    condition = Verdict(model, workspace.database.dialect).is_accepted("load_id")
    return {k for (k,) in workspace.fetch("rules/loads/chosen", table=table, condition=condition)}


def _column_rules(model: Definition, learning: Learning) -> Iterator[Steady]:
    """They are fitted on the sample, since the least changes are far more than its error."""
    sample, loads = learning.sample, model.loads
    places, days = np.zeros(sample.size), None
    if loads:
        places = loads.places(sample[loads.feature])
        days = np.floor(places / loads.unit) if loads.has_days else None
    features = learning.features or learning.named
    rules = [
        replace(Steady.of(sample[feature], places, days), id=number)
        if not loads or feature != loads.feature or loads.by_day
        else Steady(features=(feature,), id=number)
        for number, feature in enumerate(features)
    ]
    if not rules:
        return
    sampled = as_sampled(replace(model, learnt=list(rules)), sample)
    with DuckDatabase.scratch() as database, database.registered(sample.rows) as rows:
        scratch, verdict = Workspace(database), Verdict(sampled, database.dialect, is_fitting=True)
        counts = scratch.keep("columns", verdict.column_counts(rows))
        accepted = accepted_loads(sampled, scratch, counts)
        figures = database.fetch(verdict.column_figures(counts))
    lines: dict[int, dict[tuple[str, int], Lines]] = defaultdict(lambda: defaultdict(dict))
    for load, rule_id, figure, slot, _, _, part, whole, _ in figures:
        if figure != "other" or slot == 0:
            lines[rule_id][figure, slot][load] = (part, whole)
    wider = 1.0 if len(np.unique(places)) >= ENOUGH_LOADS else UNSURE
    for rule in rules:
        own = lines[rule.id]
        own["other", 0] = {k: (0, n) for k, (_, n) in own["new", 0].items()} | own["other", 0]
        series = {key: series_of(own[key], accepted) for key in sorted(own)}
        watched = {key: s for key, s in series.items() if key[0] in rule.figures and len(s.parts)}
        yield rule.fitted(watched, wider)


def _sizes(model: Definition, source: Source) -> tuple[dict[LoadId, int], float]:
    """The rows of each load, oldest first, and today's date in the database."""
    assert model.loads
    database, column = source.database, source.column(model.loads.feature.name)
    load_id = Verdict(model, database.dialect).macros["source_id"](model.loads, column)
    rows = filtered(database, source.relation, source.where)
    lines = database.fetch(database.render("rules/loads/sizes", id=load_id, rows=rows))
    lines = sorted(
        (line for line in lines if line[0] not in (-1, "")), key=lambda k: in_order(k[0])
    )
    if not lines:
        raise SqlobodError(f"No row of {source.name} has a {column.name} to tell its load by.")
    return {load: n for load, n, _ in lines}, lines[0][2]


def _size_rules(
    model: Definition, source: Source, sizes: dict[LoadId, int], today: float
) -> list[Load]:
    loads = model.loads
    assert loads
    if len(sizes) < FEWEST_LOADS:
        return []
    with DuckDatabase.scratch() as database:
        verdict, scratch = Verdict(model, database.dialect), Workspace(database)
        listing = database.dialect.sql.literal_rows({"load_id": verdict.id_kind}, list(zip(sizes)))
        accepted = accepted_loads(model, scratch, scratch.keep("loads", listing))
    days = np.floor(np.array(list(sizes)) / loads.unit) if loads.has_days else None
    size = Size.of(loads, days, np.array(list(sizes.values()), float), _among(sizes, accepted))
    if days is None or len(np.unique(days)) < FEWEST_LOADS:
        return [size]
    everything = _sizes(model, replace(source, where=None))[0] if source.where else sizes
    return [size, *Rhythm.of(loads, days, today - float(list(everything)[-1]) // loads.unit)]


def _left_out_notice(loads: Loads, failed: list[LoadId], new: int) -> str:
    more = [f"{len(failed) - LOADS_NAMED:,} more"] if failed[LOADS_NAMED:] else []
    return (
        f"Left out {len(failed):,} of {plural(new, 'new load')}, for failing the check: "
        f"{loads.feature.name} {listed([*map(loads.label, failed[:LOADS_NAMED]), *more])}. "
        "To learn one, check it and accept its findings."
    )


def _among(loads: Sequence[LoadId] | dict[LoadId, int], chosen: set[LoadId]) -> Flags:
    return np.array([load in chosen for load in loads], bool)


def _both(where: str | None, condition: str) -> str:
    return f"(\n{where}\n) AND {condition}" if where else condition
