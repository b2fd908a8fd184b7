"""A model in the database, as plain tables.

Each change appends a revision to NAME_model, and the newest one counts. Where tables cannot be
changed in one transaction, a revision with no definition stands there while they are half-written.
"""

from typing import NamedTuple

from sqlobod.database import Database, Kind, Workspace
from sqlobod.errors import SqlobodError, unknown
from sqlobod.storage.definition import Definition
from sqlobod.storage.format import FORMAT_VERSION, from_json, to_json
from sqlobod.storage.groups import GROUPS, INDEX, READABLE
from sqlobod.storage.tables import MARK, MAX_NAME_BYTES, Tables

MODEL = dict.fromkeys((MARK, "revision"), Kind.INTEGER) | dict.fromkeys(
    ("view_source", "definition"), Kind.TEXT
)
HISTORY = (
    {"run": Kind.INTEGER, "checked_at": Kind.TIMESTAMP, "source": Kind.TEXT, "filter": Kind.TEXT}
    | dict.fromkeys(("rows_checked", "rows_flagged", "rows_allowed", "passed"), Kind.INTEGER)
    | dict.fromkeys(("findings_new", "findings_continuing", "findings_resolved"), Kind.INTEGER)
)
FINDINGS = (
    {"run": Kind.INTEGER}
    | dict.fromkeys(("status", "finding_id", "kind"), Kind.TEXT)
    | dict.fromkeys(("finding_columns", "finding_values"), Kind.TEXT)
    | {"finding_rows": Kind.INTEGER, "score": Kind.FLOAT, "explanation": Kind.TEXT}
)
FITTED = {"cells": GROUPS | {"layout": Kind.INTEGER}, "outliers": READABLE, "inliers": READABLE}
RECORDED = {"history": HISTORY, "findings": FINDINGS}
VIOLATIONS = ["rule", "combination", "column", "value", "expected", "count", "total", "score"]
VIEWS = {"predictions": ["label", "score"], "violations": VIOLATIONS}


class Revision(NamedTuple):
    number: int = 0
    view_source: str | None = None  # what the views read, if sqlobod has made them
    definition: str | None = None


class Views(NamedTuple):
    source: str
    queries: dict[str, str]  # by suffix


class Store(Tables):
    schemas = {"model": MODEL} | FITTED | RECORDED
    view_endings = VIEWS

    def read(self) -> Definition:
        if not (definition := self.newest().definition):
            self._check_exists()
            raise SqlobodError(
                f"Model {self.name!r} is half-written: its fit is running, or was stopped. "
                "Wait, or fit it again."
            )
        return from_json(definition)

    def groups(self) -> str:
        """What follows FROM to read the judged groups."""
        return self.table("cells")

    def earlier(self) -> Definition | None:
        """The complete model that a fit would replace, if there is one."""
        return self.read() if self.newest().definition else None

    def newest(self) -> Revision:
        if not self.has("model"):
            return Revision()
        ((version,),) = self.fetch("storage/version", table=self.table("model"))
        if (version or 0) > FORMAT_VERSION:
            raise SqlobodError(
                f"Model {self.name!r} has format {version}, and this sqlobod reads up to "
                f"{FORMAT_VERSION}. Upgrade sqlobod."
            )
        rows = self.fetch("storage/newest", table=self.table("model"))
        return Revision(*rows[0][1:]) if rows else Revision()

    def has(self, suffix: str) -> bool:
        return super().has(suffix) and (suffix not in VIEWS or bool(self.newest().view_source))

    def view_source(self) -> str | None:
        """What the views read. None if there are none, or if the user has dropped them."""
        return self.newest().view_source if any(map(self.has, VIEWS)) else None

    def lock(self) -> None:
        """Come first in a job that changes the model. DuckDB and SQLite lock their whole file."""
        if self._in_place and not self.fetch("storage/lock", parts=self.parts("model"))[0][0]:
            raise SqlobodError(f"Another job is changing model {self.name!r}. Try again later.")
        self.check_free(("model", *FITTED))

    def save(
        self, model: Definition, workspace: Workspace, queries: dict[str, str], views: Views | None
    ) -> None:
        """`queries` are over the workspace: one for each of FITTED."""
        self._revise(self.newest()._replace(definition=None))
        for suffix in FITTED:
            self._replace(suffix, workspace.database, queries[suffix])
        self.write_views(views)
        if (newest := self.newest()).definition:  # only where nothing locks the other fit out
            self._revise(newest._replace(definition=None))
            raise SqlobodError(f"Two fits wrote model {self.name!r} at once. Fit it again.")
        definition = to_json(model)
        self._revise(Revision(newest.number, views.source if views else None, definition))

    def write_views(self, views: Views | None) -> None:
        if views is None:
            return
        self.check_free(VIEWS)
        self._revise(self.newest()._replace(view_source=views.source))
        for suffix, query in views.queries.items():
            view = self.table(suffix)
            keep = self._in_place and self.has(suffix) and self._same_columns(view, query)
            if not keep:
                self.run("statements/drop_view", view=view)
            self.run("statements/create_view", view=view, query=query, replace=keep)

    def drop(self, views_only: bool = False) -> list[str]:
        """Drop what is ours, and give its names. NAME_model vouches for the rest, so it is last."""
        self._check_exists()
        views = list(filter(self.has, VIEWS))
        tables = [] if views_only else list(filter(self.has, (*RECORDED, *FITTED, "model")))
        for suffix in views:
            self.run("statements/drop_view", view=self.table(suffix))
        newest = self.newest()
        self._revise(newest._replace(view_source=None) if views_only else Revision(newest.number))
        for suffix in tables:
            self.run("statements/drop", table=self.table(suffix))
        return [".".join(self.parts(suffix)) for suffix in (*views, *tables)]

    @property
    def _in_place(self) -> bool:
        """PostgreSQL ties grants and users' views to a table, and a reader's snapshot too."""
        return self.database.dialect.name == "postgresql"

    def _check_exists(self) -> None:
        if not self.has("model"):
            raise unknown("model", self.name, model_names(self.database))

    def _revise(self, last: Revision) -> None:
        revision, table = last._replace(number=last.number + 1), self.table("model")
        is_first = not self.has("model")
        self.append("model", [(FORMAT_VERSION, *revision)])
        if is_first and self._in_place:
            self.run("storage/one_writer", table=table)
        if self.database.dialect.sql.transactional:
            self.run("storage/delete", table=table, before=revision.number)

    def _replace(self, suffix: str, origin: Database, query: str) -> None:
        database, table = self.database, self.table(suffix)
        statements = [database.dialect.sql.analyze(table)]
        if self._in_place and self.has(suffix):
            self.run("storage/delete", table=table)
            if origin is database:
                rows = database.render("sources/query", query=query)
                self.run("statements/append", table=table, source=rows)
            else:
                for batch in origin.stream(query):
                    database.append(table, batch)
        else:
            self.run("statements/drop", table=table)
            database.copy(table, origin, query, FITTED[suffix], lasting=True)
            if suffix == "cells":
                index = database.dialect.quote(self.parts("cells_index")[-1])
                statements.insert(0, database.dialect.sql.index(table, index, INDEX))
        for statement in filter(None, statements):
            database.execute(statement)

    def _same_columns(self, view: str, query: str) -> bool:
        describe = self.database.describe
        return describe(view) == describe(self.database.render("sources/query", query=query))


def model_names(database: Database) -> list[str]:
    names = (
        name.removesuffix("_model") for name in database.table_names() if name.endswith("_model")
    )
    fitting = (
        name for name in names if name and len(name.split(".")[-1].encode()) <= MAX_NAME_BYTES
    )
    return sorted(name for name in fitting if Store(database, name).has("model"))
