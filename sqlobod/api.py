"""The order of the steps."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from sqlobod.config import editing, places, read_config, record_decision, with_config
from sqlobod.config_file import ConfigFile, Section
from sqlobod.database import DuckDatabase, session
from sqlobod.decision import Decision
from sqlobod.errors import SqlobodError, refuse_password, unknown
from sqlobod.model import Model
from sqlobod.pipeline.blame import fitted_violations
from sqlobod.pipeline.count import extents
from sqlobod.pipeline.decide import decision_notices
from sqlobod.pipeline.job import Job
from sqlobod.pipeline.learn import learn, propose, start
from sqlobod.pipeline.limits import flagged_share, limit_notices, with_limits
from sqlobod.pipeline.loads import leave_out_failures, more_to_sample, with_loads
from sqlobod.pipeline.rank import refuse_ranking
from sqlobod.pipeline.readable import model_tables, ranked_tables
from sqlobod.pipeline.refit import changes, judge_of_loads, kept_rules, lasting_name, refit_settings
from sqlobod.pipeline.views import renewed_views, views_of
from sqlobod.progress import notice
from sqlobod.report.check import CheckResult
from sqlobod.report.discovered import Discovered
from sqlobod.report.outcome import Outcome
from sqlobod.report.result import Result
from sqlobod.rules.finding import listed
from sqlobod.settings import FIT_OPTIONS, SCAN_OPTIONS, Settings
from sqlobod.sources import open_source
from sqlobod.storage import history
from sqlobod.storage.apart import apart, refuse_views, sessions
from sqlobod.storage.store import VIEWS, Store, model_names


def scan(source: object, db: object = None, **options: Any) -> Result:
    """Find the wrong values in a table, query, file or frame. It needs only SELECT."""
    db, _ = places(db, None, options.get("config"))
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS, about=[source]))
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        learnt = learn(start(rows, workspace, settings))
        violations = fitted_violations(learnt, rows, workspace)
        rows.notices += decision_notices(learnt.model)
        return Result(Outcome(learnt.model, rows, violations, learnt.sample))


def discover(source: object, db: object = None, **options: Any) -> Discovered:
    """Find the rules that a sample suggests or, given `combinations`, score those."""
    db, _ = places(db, None, options.get("config"))
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS, about=[source]))
    refuse_ranking(settings, "discover")
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        learning = start(rows, workspace, settings)
        return Discovered(propose(learning), learning.rejected, rows.notices)


def fit(
    source: object,
    db: object = None,
    name: str | None = None,
    **options: Any,
) -> Model:
    """Learn a model and store it in `db` as NAME_outliers, NAME_inliers and two more tables.

    A refit counts anew. It keeps each option that is not given again, and the combinations and bins
    unless it is told to `rediscover`. With a `store`, the model goes there and `db` is only read.
    """
    db, kept_in = places(db, options.pop("store", None), options.get("config"))
    kept_in = apart(kept_in, db)
    options = with_config(options, FIT_OPTIONS, about=[name, source])
    given = Settings().updated(**options)
    refuse_password("the model", given.where, str(source) if given.view else None)
    refuse_password("the model", *(link.parent for link in given.references))
    if given.view:
        refuse_views(kept_in)
    if db is None and kept_in is None:
        db, name = DuckDatabase.local().connection, name or "model"
    if name is None:
        raise SqlobodError("A model in a database needs a name, which its tables start with.")
    with sessions(db, kept_in, given, writes=True) as (database, home):
        store = Store(home, name)
        store.lock()
        store.check_free(VIEWS if given.view else ())
        earlier, viewed = store.earlier(), store.view_source()
        settings = refit_settings(earlier, options)
        with open_source(source, database, settings) as (rows, workspace):
            judge = judge_of_loads(earlier, rows, settings)
            left_out = leave_out_failures(Job(store, judge, rows, workspace)) if judge else []
            learning = start(rows, workspace, settings, kept_rules(earlier, rows, settings))
            if earlier and learning.earlier:
                learning.earlier_bins = earlier.binned
            learning.named += more_to_sample(learning)
            learnt = learn(learning)
            model = replace(
                learnt.model,
                extents=extents(learnt.model, rows),
                source=lasting_name(rows),
                source_name=rows.name,
            )
            model = with_loads(model, learning, left_out)
            if learnt.ranked:
                violations = fitted_violations(learnt, rows, workspace)
                model = replace(model, usual_rate=flagged_share(violations))
            else:
                groups = learnt.groups_of(workspace)
                model = with_limits(model, learning.sample, groups, workspace)
            rows.notices += limit_notices(model)
            rows.notices += changes(earlier, model) if earlier else []
            if viewed and earlier and viewed == earlier.source:  # they follow the fitted source
                viewed = model.source or viewed
            views = None
            if settings.view:
                views = views_of(store, model, model.source)
            elif viewed:
                views = renewed_views(store, model, viewed)
            if model.ranking:
                store.save(model, violations.store, ranked_tables(model, violations), views)
            else:
                tables = model_tables(model, workspace.database.dialect, groups)
                store.save(model, workspace, tables, views)
    for text in (*rows.notices, *decision_notices(model)):
        notice(text)
    return Model(name, db, model, kept_in)


def load(name: str, db: object = None, *, store: object = None) -> Model:
    """Open a model that `fit` stored: in `db` or, to check what is there, in `store`."""
    store = apart(store, db)
    with session(db if store is None else store) as database:
        return Model(name, db, Store(database, name).read(), store)


def list_models(db: object) -> list[str]:
    """The names of the models in `db`."""
    with session(db) as database:
        return model_names(database)


def drop(name: str, db: object, views: bool = False) -> list[str]:
    """Drop a model with its history and views, or its `views` alone. Returns what was dropped."""
    with session(db, writes=True) as database:
        store = Store(database, name)
        store.lock()
        return store.drop(views)


def decide(
    finding: str,
    verdict: str,
    reason: str,
    config: str | Path,
    *,
    expires: date | str | None = None,
    expected: str | None = None,
    db: object = None,
    name: str | None = None,
    source: object = None,
    store: object = None,
    **options: Any,
) -> None:
    """Record the owner's verdict on a finding, "accepted" or "wrong", in the config file.

    The id is looked up in the history of the model `name`, and then among the findings of `source`.
    The model, and so its views, follow the file at once.
    """
    path = str(config)
    with editing(path):
        db, store = places(db, store, path)
        table = None
        if Path(path).exists() and (file := ConfigFile.read(path)).sections:
            section, name = _holder(finding, file, [name, source], db, store, options)
            table, source = section.table, section.source if source is None else source
        filed = read_config(path if Path(path).exists() else None, name, source)
        model = load(name, db, store=store) if name else None
        given = Settings().updated(method=options.get("method") or filed.get("method"))
        refuse_ranking(model.definition.settings if model else given, "decide on")
        cells = _look_up(finding, model, db, source, options | {"config": path if filed else None})
        entry = {"verdict": verdict, "reason": reason, "expires": expires, "expected": expected}
        decisions = [Decision.of(entry | cell) for cell in cells]
        kept = record_decision(path, decisions, model.definition.decisions if model else (), table)
        more = f", with {len(decisions) - 1:,} more" if decisions[1:] else ""
        notice(f"Recorded in {path}: {decisions[0]} is {verdict}{more}.")
        if model:
            model.rejudge(decisions=kept)


def _holder(
    finding: str,
    file: ConfigFile,
    about: list[object],
    db: object,
    store: object,
    options: dict[str, Any],
) -> tuple[Section, str | None]:
    """The section of the table that has this finding, and its model's name once that is fitted."""
    fitted, sections = [], list(file.sections.values())
    with suppress(SqlobodError):  # there is no store before the first fit
        fitted = list_models(db if store is None else store)
    if any(each is not None for each in about):
        sections = [each for each in sections if each is file.section(*about)]
    holders = [(each, each.name if each.name in fitted else None) for each in sections]
    for section, name in list(holders) if holders[1:] else ():
        try:
            model = load(name, db, store=store) if name else None
            _look_up(finding, model, db, section.source, options | {"config": file.path})
        except SqlobodError:
            holders.remove((section, name))
    if len(holders) != 1:
        tables = (
            "No table has" if not holders else f"{listed(s.table for s, _ in holders)} all have"
        )
        raise SqlobodError(f"{tables} a finding {finding!r}. Give the name of its table's model.")
    return holders[0]


def _look_up(
    finding: str, model: Model | None, db: object, source: object, options: dict[str, Any]
) -> list[dict[str, Any]]:
    """The columns, values and blamed column of each decision on the finding with this id."""
    if model:
        with model._store() as store:
            if cell := history.look_up(store, finding):
                return [cell]
            # A change in a load is looked for again, in the load where it was last seen.
            if source is None and options.get("where") is None:
                options = options | {"where": history.last_filter(store, finding)}
    if source is None and not (source := model and model.definition.source):
        raise SqlobodError(f"To look finding {finding!r} up, give the source that it was found in.")
    known: dict[str, dict[str, Any]] = {}
    # A finding that is accepted already shows only without the decisions.
    for decided in (None, ()):
        options = options | {"decisions": decided}
        result = (
            model.check(source, history=False, **options) if model else scan(source, db, **options)
        )
        if isinstance(result, CheckResult) and (cells := result.outcome.decided_by(finding)):
            return cells
        known |= result.outcome.cells()
        if finding in known:
            return [known[finding]]
        if not result.outcome.model.decisions:
            break
    raise unknown(f"finding in {result.source_name} with the id", finding, known)
