"""A stored model, opened for one job on one source."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlobod.database import Workspace, session
from sqlobod.decision import folded
from sqlobod.detection.decisions import decide, in_force
from sqlobod.detection.definition import Definition
from sqlobod.detection.labels import CELL_INDEX, bind, rebound
from sqlobod.detection.store import DECIDED_CELLS, Store
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import Source, open_source


@dataclass
class Job:
    store: Store
    model: Definition
    rows: Source
    workspace: Workspace
    redecided: str | None  # the workspace's cells, if the job has decisions of its own

    @cached_property
    def cells(self) -> str:
        """The model's cells, for a query in the workspace."""
        return self.redecided or stored_cells(self.store, self.workspace)

    @property
    def cells_today(self) -> str:
        """The model's cells as they stand today, for a query on the source."""
        database, workspace = self.rows.database, self.workspace
        if database is self.store.database and not self.redecided:
            cells = self.store.table("cells")
        elif database is workspace.database:
            cells = self.cells
        else:
            query = workspace.database.render("statements/all_rows", source=self.cells)
            cells = workspace.land("cells", workspace.database, query, DECIDED_CELLS, at=database)
            workspace.index(cells, CELL_INDEX, at=database)
        return in_force(database, self.model, cells)


@contextmanager
def open_job(db: object, name: str, source: object, options: dict[str, Any]) -> Iterator[Job]:
    """Open a source as the training rows were opened, but with none of them left out."""
    with session(db, Settings().updated(**options)) as database:
        store = Store(database, name)
        stored = store.read()
        settings = replace(stored.settings, where=None).updated(**options)
        model = replace(stored, settings=settings)
        _check_excluded(model)
        fitted = [feature.column for feature in (*model.features, *model.binned)]
        with open_source(source, database, settings, fitted) as (rows, workspace):
            cells = None
            if model.decisions != stored.decisions and not model.forest:
                model, cells = _redecided(store, model, rows, workspace)
            yield Job(store, bound(model, rows), rows, workspace, cells)


def bound(model: Definition, source: Source) -> Definition:
    """The model of any method, reading its columns from this source."""
    if not model.forest:
        return bind(model, source)
    features = [rebound(feature, source) for feature in model.forest.features]
    return replace(model, forest=replace(model.forest, features=features))


def stored_cells(store: Store, workspace: Workspace) -> str:
    """The stored cells, where they are or else copied to the workspace."""
    if workspace.database is store.database:
        return store.table("cells")
    query = store.database.render("statements/all_rows", source=store.table("cells"))
    return workspace.land("cells", store.database, query, DECIDED_CELLS)


def _redecided(
    store: Store, model: Definition, rows: Source, workspace: Workspace
) -> tuple[Definition, str]:
    stale = f"Model {store.name!r} has other decisions than these"
    if not workspace.home:
        raise SqlobodError(
            f"{stale}, and there are no temporary tables to apply them in. Refit it."
        )
    rows.notices.append(f"{stale}. Its views and exports keep its own until the next fit.")
    return decide(workspace, model, stored_cells(store, workspace), again=True)


def _check_excluded(model: Definition) -> None:
    excluded = set(map(folded, model.settings.exclude))
    for feature in model.features:
        if folded(feature.name) in excluded:
            raise SqlobodError(
                f"Column {feature.name!r} is excluded, but the model reads it. Fit it again."
            )
