"""A stored model, opened for one job on one source."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from sqlobod.database import Workspace
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.label import Labeller, bound
from sqlobod.settings import Settings
from sqlobod.sources import Source, open_source
from sqlobod.storage.apart import brought, sessions
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS, INDEX
from sqlobod.storage.store import Store


@dataclass
class Job:
    store: Store
    model: Definition
    rows: Source
    workspace: Workspace

    @cached_property
    def groups(self) -> str:
        """The model's groups, for a query in the workspace."""
        return stored_groups(self.store, self.workspace)

    @cached_property
    def labeller(self) -> Labeller:
        """For a query on the source."""
        database = self.rows.database
        labeller = partial(Labeller, self.model, database.dialect, self.rows.key)
        if database is self.store.database:
            return labeller(self.store.groups())
        if database is self.workspace.database or not self.model.counted:
            return labeller(self.groups)
        return labeller(*brought(self.groups, self.workspace, database))


@contextmanager
def open_job(
    db: object, kept_in: object, name: str, source: object, options: dict[str, Any]
) -> Iterator[Job]:
    """Open a source as the training rows were opened, but with none of them left out."""
    with sessions(db, kept_in, Settings().updated(**options)) as (database, home):
        store = Store(home, name)
        stored = store.read()
        settings = replace(stored.settings, where=None).updated(**options)
        model = replace(stored, settings=settings)
        _check_excluded(model)
        fitted = [feature.column for feature in model.features]
        with open_source(source, database, settings, fitted) as (rows, workspace):
            if model.decisions != stored.decisions:
                rows.notices.append(
                    f"Model {name!r} has other decisions than these. "
                    "Its views and exports keep its own until the next fit."
                )
            rows.files += home.files()
            yield Job(store, bound(model, rows), rows, workspace)


def stored_groups(store: Store, workspace: Workspace) -> str:
    """The stored groups, where they are or else copied to the workspace."""
    if workspace.database is store.database and not store.is_outdated():
        return store.groups()
    query = store.database.render("statements/columns", columns=GROUPS, source=store.groups())
    groups = workspace.land("groups", store.database, query, GROUPS)
    workspace.index(groups, INDEX)
    return groups


def _check_excluded(model: Definition) -> None:
    excluded = set(map(folded, model.settings.exclude))
    for feature in model.read:
        if folded(feature.name) in excluded:
            raise SqlobodError(
                f"Column {feature.name!r} is excluded, but the model reads it. Fit it again."
            )
