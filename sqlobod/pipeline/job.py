"""A stored model, opened for one job on one source."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from sqlobod.database import Kind, Workspace
from sqlobod.database.literals import in_runs
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.find import Suspects
from sqlobod.pipeline.label import Labeller, bound
from sqlobod.pipeline.testing import Tests
from sqlobod.settings import Names, Settings
from sqlobod.sources import Source, open_source
from sqlobod.storage.apart import brought, sessions
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS, INDEX, KEYS
from sqlobod.storage.store import Store

PROBES = {f"probe_{name}": kind for name, kind in ({"rule": Kind.INTEGER} | KEYS).items()}


@dataclass
class Job:
    store: Store
    model: Definition
    rows: Source
    workspace: Workspace
    new_columns: Names = ()  # those that the fitted source did not have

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

    def groups_of(self, suspects: Suspects) -> str:
        """In the workspace, at least the groups that say something of these rows."""
        stored, workspace = self.store.database, self.workspace
        if stored is workspace.database or stored is not self.rows.database or suspects.ranked:
            return self.groups
        tests = Tests(suspects.tests.model, workspace.database.dialect, self.model.counted)
        probes = workspace.fetch("pipeline/probes", tests=tests, suspects=suspects.table)
        probed = partial(stored.render, "pipeline/probed", groups=self.store.groups())
        tables = [
            workspace.land(
                "groups", stored, probed(probes=run, columns=GROUPS, schema=PROBES), GROUPS
            )
            for run in list(in_runs(probes, stored.dialect.sql.max_literals // 2)) or [[]]
        ]
        return workspace.step("pipeline/united", tables=tables)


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
            model = bound(model, rows)
            yield Job(store, model, rows, workspace, model.columns[len(stored.columns) :])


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
    for feature in (*model.read, *model.read_by_loads):
        if folded(feature.name) in excluded:
            raise SqlobodError(
                f"Column {feature.name!r} is excluded, but the model reads it. Fit it again."
            )
