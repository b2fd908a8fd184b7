"""The two views of a model: each row's label, and each combination that a row breaks."""

from collections.abc import Callable
from dataclasses import replace

from sqlobod.detection.decisions import in_force
from sqlobod.detection.definition import Definition
from sqlobod.detection.job import bound
from sqlobod.detection.labels import key_columns, key_names, labels_query, predictions
from sqlobod.detection.refit import lasting_name
from sqlobod.detection.store import VIEWS, Store, Views
from sqlobod.errors import SqlobodError, refuse_password
from sqlobod.sources import Source, open_source

Queries = Callable[[Store, Definition, Source], dict[str, str]]  # a method's views, by suffix


def views_of(store: Store, model: Definition, given: str | None, queries: Queries) -> Views:
    """The views' queries over the whole of a table or query."""
    database = store.database
    refusal = SqlobodError("A view needs a table or a query in the model's database.")
    if not given:
        raise refusal
    refuse_password("a view", given)
    with open_source(given, database, replace(model.settings, where=None)) as (source, _):
        if not (name := lasting_name(source)):
            raise refusal
    return Views(name, queries(store, bound(model, source), source))


def view_queries(store: Store, model: Definition, source: Source) -> dict[str, str]:
    database, cells = store.database, store.table("cells")
    today = in_force(database, model, cells)
    keys = {f"key_{place}": key for place, key in enumerate(key_columns(model, source))}
    carried = {alias: key.field for alias, key in keys.items()}
    violations = database.render(
        "check/violations",
        model=model,
        cells=cells,
        labels=labels_query(model, source, carried, cells=today, details=True, flagged_only=True),
        keys=dict(zip(keys, key_names(list(keys.values()), VIEWS["violations"]), strict=True)),
    )
    return {"predictions": predictions(model, source, today), "violations": violations}


def renewed_views(store: Store, model: Definition, source: str, queries: Queries) -> Views:
    """Views hold their model's edges and thresholds, so they are replaced with it."""
    try:
        return views_of(store, model, source, queries)
    except SqlobodError as error:
        raise SqlobodError(
            f"The views of {store.name!r} cannot follow the model: {error} "
            "Remove them with `sqlobod drop --views`."
        ) from error
