"""Storing a model of an earlier format in today's, with nothing else changed."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlobod.database import Workspace
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.job import stored_groups
from sqlobod.pipeline.readable import model_tables
from sqlobod.pipeline.views import renewed_views
from sqlobod.progress import notice
from sqlobod.storage.definition import Definition
from sqlobod.storage.store import Store, Views


def upgrade(store: Store, model: Definition, views: Views | None) -> None:
    with Workspace(store.database) as workspace:
        queries = model_tables(model, workspace.database.dialect, stored_groups(store, workspace))
        store.save(model, workspace, {"cells": queries["cells"]}, views)


def upgrade_for_scripts(
    opened: Callable[[bool], AbstractContextManager[Store]], dialect: str
) -> str | None:
    """recount.sql writes today's tables, so predict.sql must find those before it too.

    `opened` gives the store, to write or only to read. For a user who may not write, this gives
    what follows FROM to read the groups as they are.
    """
    with opened(False) as store:
        name = store.name
        if dialect != store.database.dialect.name or not (
            store.is_outdated() and store.read().counted
        ):
            return None
        outdated = store.groups()
    try:
        with opened(True) as store:
            store.lock()
            model, viewed = store.read(), store.view_source()
            upgrade(store, model, renewed_views(store, model, viewed) if viewed else None)
    except SqlobodError as error:
        notice(f"Model {name!r} keeps its earlier format, so there is no recount.sql: {error}")
        return outdated
    notice(f"Model {name!r} now has the current format. Replace all its earlier scripts.")
    return None
