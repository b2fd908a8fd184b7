"""The option `store`: models in another database than their sources."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sqlobod.database import Database, Workspace, session
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.storage.groups import GROUPS, INDEX

LITERAL_GROUPS = "sqlobod_groups"


def apart(store: object, db: object) -> object:
    """The store, or None if it is `db` itself: one file cannot be open to read and to write."""
    if not (isinstance(store, str | os.PathLike) and isinstance(db, str | os.PathLike)):
        return None if store is db else store
    places = {os.path.realpath(os.fspath(each).removeprefix("duckdb:///")) for each in (store, db)}
    return store if len(places) > 1 else None


@contextmanager
def sessions(
    db: object, store: object, settings: Settings, writes: bool = False
) -> Iterator[tuple[Database, Database]]:
    """The database of the source, and that of the model. Given a store, the first is only read."""
    with session(db, settings, writes=writes and store is None) as database:
        if store is None:
            yield database, database
            return
        with session(store, Settings(memory_limit=settings.memory_limit), writes) as home:
            home.show_sql = settings.show_sql
            yield database, home


def brought(groups: str, workspace: Workspace, database: Database) -> tuple[str, str]:
    """The workspace's groups, for a query in the source's database.

    Gives their name and, for a user who may make no temporary table, their rows as literals.
    """
    query = workspace.database.render("statements/columns", columns=GROUPS, source=groups)
    if workspace.home:
        table = workspace.land("groups", workspace.database, query, GROUPS, at=database)
        workspace.index(table, INDEX, at=database)
        return table, ""
    rows = workspace.database.fetch(query)
    return LITERAL_GROUPS, str(database.dialect.sql.literal_table(LITERAL_GROUPS, GROUPS, rows))


def refuse_views(store: object) -> None:
    if store is not None:
        raise SqlobodError(
            "A view joins the source to its model, so both must be in one database, and with a "
            "store they are not. Fit without the store, or use `sqlobod export`."
        )
