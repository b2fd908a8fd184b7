"""The order of the steps."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from sqlobod import discovery
from sqlobod.config import editing, read_config, record_decision, with_config
from sqlobod.database import DuckDatabase, session
from sqlobod.decision import Decision
from sqlobod.detection import decisions, history
from sqlobod.detection.refit import lasting_name, refuse_forest
from sqlobod.detection.store import VIEWS, Store, model_names
from sqlobod.detection.views import renewed_views, views_of
from sqlobod.errors import SqlobodError, refuse_password, unknown
from sqlobod.methods import method_of
from sqlobod.model import Model
from sqlobod.output.discovered import Discovered
from sqlobod.output.result import Result
from sqlobod.progress import notice
from sqlobod.settings import FIT_OPTIONS, SCAN_OPTIONS, Settings
from sqlobod.sources import open_source


def scan(source: object, db: object = None, **options: Any) -> Result:
    """Find the wrong values in a table, query, file or frame. It needs only SELECT."""
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS))
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        return method_of(settings).scan(rows, workspace, settings)


def discover(source: object, db: object = None, **options: Any) -> Discovered:
    """Find which columns go together or, given `combinations`, score those."""
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS))
    refuse_forest(settings, "discover")
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        return Discovered(discovery.discover(rows, workspace, settings), rows.notices)


def fit(source: object, db: object = None, name: str | None = None, **options: Any) -> Model:
    """Learn a model and store it in `db` as NAME_outliers, NAME_inliers and two more tables.

    A refit counts anew, but keeps the combinations and bins unless it is told to `rediscover`.
    """
    settings = Settings().updated(**with_config(options, FIT_OPTIONS))
    refuse_password("the model", settings.where, str(source) if settings.view else None)
    if db is None:
        db, name = DuckDatabase.local().connection, name or "model"
    if name is None:
        raise SqlobodError("A model in a database needs a name, which its tables start with.")
    with session(db, settings, writes=True) as database:
        store = Store(database, name)
        store.lock()
        store.check_free(VIEWS if settings.view else ())
        method, earlier, viewed = method_of(settings), store.earlier(), store.view_source()
        with open_source(source, database, settings) as (rows, workspace):
            model, origin, queries = method.fit(rows, workspace, settings, earlier)
            model = replace(model, source=lasting_name(rows), source_name=rows.name)
            if viewed and earlier and viewed == earlier.source:  # they follow the fitted source
                viewed = model.source or viewed
            views = None
            if settings.view:
                views = views_of(store, model, model.source, method.view_queries)
            elif viewed:
                views = renewed_views(store, model, viewed, method.view_queries)
            store.save(model, origin, queries, views)
    for text in (*rows.notices, *decisions.decision_notices(model)):
        notice(text)
    return Model(name, db, model)


def load(name: str, db: object) -> Model:
    """Open a model that `fit` stored."""
    with session(db) as database:
        return Model(name, db, Store(database, name).read())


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
    db: object = None,
    name: str | None = None,
    source: object = None,
    **options: Any,
) -> None:
    """Record the owner's verdict on a finding, "accepted" or "wrong", in the config file.

    The id is looked up in the history of the model `name`, and then among the findings of `source`.
    The model, and so its views, follow the file at once.
    """
    path = str(config)
    with editing(path):
        filed = read_config(path if Path(path).exists() else None)
        model = load(name, db) if name else None
        given = Settings().updated(method=options.get("method") or filed.get("method"))
        refuse_forest(model._definition.settings if model else given, "decide on")
        cell = _look_up(finding, model, db, source, options | {"config": path if filed else None})
        entry = {"verdict": verdict, "reason": reason, "expires": expires}
        decision = Decision.of(entry | dict(zip(("columns", "values"), cell, strict=True)))
        kept = record_decision(path, decision, model._definition.decisions if model else ())
        notice(f"Recorded in {path}: {decision} is {verdict}.")
        if model:
            model.rejudge(decisions=kept)


def _look_up(
    finding: str, model: Model | None, db: object, source: object, options: dict[str, Any]
) -> tuple[Any, Any]:
    """The columns and values of the finding with this id."""
    if model:
        with session(db) as database:
            if cell := history.look_up(Store(database, model.name), finding):
                return cell
    if source is None and not (source := model and model._definition.source):
        raise SqlobodError(f"To look finding {finding!r} up, give the source that it was found in.")
    known: dict[str, tuple[Any, Any]] = {}
    # A finding that is accepted already shows only without the decisions.
    for decided in (None, ()):
        options = options | {"decisions": decided}
        result = (
            model.check(source, history=False, **options) if model else scan(source, db, **options)
        )
        known |= {each["id"]: (each["columns"], each["values"]) for each in result._findings()}
        if finding in known:
            return known[finding]
        if not result._model.decisions:
            break
    raise unknown(f"finding in {result.source_name} with the id", finding, known)
