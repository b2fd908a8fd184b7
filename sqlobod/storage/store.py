"""A model in the database, as plain tables.

Each change appends a revision to NAME_model, and the newest one counts. Where tables cannot be
changed in one transaction, a revision with no definition stands there while they are half-written.
"""

from typing import NamedTuple

from sqlobod.database import Database, Kind, Workspace
from sqlobod.errors import SqlobodError, unknown
from sqlobod.storage import format_1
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
FIGURES = (
    {"run": Kind.INTEGER}
    | dict.fromkeys(("load_name", "rule_columns", "rule_claim", "figure", "figure_of"), Kind.TEXT)
    | dict.fromkeys(("observed", "usual", "lowest", "highest"), Kind.FLOAT)
    | {"fails": Kind.INTEGER}
)
FITTED = {"cells": GROUPS | {"layout": Kind.INTEGER}, "outliers": READABLE, "inliers": READABLE}
RECORDED = {"history": HISTORY, "findings": FINDINGS, "figures": FIGURES}
VIEWS = {
    "predictions": ["label", "score"],
    "violations": [*list(READABLE)[:-1], "rule", "column", "value", "expected"],
}
FORMER_COLUMNS = {"cells": format_1.CELLS, "violations": list(READABLE)[:-1]}


class Revision(NamedTuple):
    format: int = FORMAT_VERSION
    number: int = 0
    view_source: str | None = None  # what the views read, if sqlobod has made them
    definition: str | None = None

    def model(self) -> Definition:
        assert self.definition
        return (format_1.from_json if self.format == 1 else from_json)(self.definition)


class Views(NamedTuple):
    source: str
    queries: dict[str, str]  # by suffix


class Store(Tables):
    schemas = {"model": MODEL} | FITTED | RECORDED
    view_endings = VIEWS
    former_columns = FORMER_COLUMNS

    def read(self) -> Definition:
        if not (newest := self.newest()).definition:
            self._check_exists()
            raise SqlobodError(
                f"Model {self.name!r} is half-written: its fit is running, or was stopped. "
                "Wait, or fit it again."
            )
        return newest.model()

    def groups(self) -> str:
        """What follows FROM to read the judged groups. It needs an alias."""
        if self.is_outdated():
            return format_1.groups(self.table("cells"), self.read(), self.database.dialect)
        return self.table("cells")

    def is_outdated(self) -> bool:
        """Whether its tables are of an earlier format, as they stay until `save`."""
        return self._columns("cells") == FORMER_COLUMNS["cells"]

    def earlier(self) -> Definition | None:
        """The last complete model, whose options a fit keeps even if another was stopped since."""
        if not self.newest().number:
            return None
        rows = self.fetch("storage/newest", table=self.table("model"), complete=True)
        return Revision(*rows[0]).model() if rows else None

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
        return Revision(*rows[0]) if rows else Revision()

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
        """`queries` are over the workspace: by the suffix of each of FITTED that changes."""
        self._revise(self.newest()._replace(format=FORMAT_VERSION, definition=None))
        if self._in_place and self.is_outdated():
            self._reshape_cells()
        for suffix, query in queries.items():
            self._replace(suffix, workspace.database, query)
        self.write_views(views)
        if (newest := self.newest()).definition:  # only where nothing locks the other fit out
            self._revise(newest._replace(definition=None))
            raise SqlobodError(f"Two fits wrote model {self.name!r} at once. Fit it again.")
        self._revise(newest._replace(view_source=views and views.source, definition=to_json(model)))

    def write_views(self, views: Views | None) -> None:
        if views is None:
            return
        self.check_free(VIEWS)
        self._revise(self.newest()._replace(view_source=views.source))
        for suffix, query in views.queries.items():
            view = self.table(suffix)
            keep = self._in_place and self.has(suffix) and self._keeps_columns(view, query)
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
        definition = newest.definition if views_only else None
        self._revise(newest._replace(view_source=None, definition=definition))
        for suffix in tables:
            self.run("statements/drop", table=self.table(suffix))
        return [".".join(self.parts(suffix)) for suffix in (*views, *tables)]

    @property
    def _in_place(self) -> bool:
        """Whether grants and users' views are tied to a table, and a reader's snapshot too."""
        return bool(self.database.dialect.sql.stores_in_place)

    def _check_exists(self) -> None:
        if not self.has("model"):
            raise unknown("model", self.name, model_names(self.database))

    def _revise(self, last: Revision) -> None:
        revision, table = last._replace(number=last.number + 1), self.table("model")
        is_first = not self.has("model")
        self.append("model", [revision])
        if is_first and self._in_place:
            self.run("storage/one_writer", table=table)
        if self.database.dialect.sql.transactional:
            self.run("storage/delete", table=table, before=revision.number)

    def _replace(self, suffix: str, origin: Database, query: str) -> None:
        database, table = self.database, self.table(suffix)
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
                self._index_cells()
        if statement := database.dialect.sql.analyze(table):
            database.execute(statement)

    def _reshape_cells(self) -> None:
        for suffix in filter(self.has, VIEWS):
            self.run("storage/detach", view=self.table(suffix))
        table, schema = self.table("cells"), FITTED["cells"]
        self.run("storage/reshape", table=table, columns=self._columns("cells"), schema=schema)
        self._index_cells()

    def _index_cells(self) -> None:
        dialect = self.database.dialect
        name = dialect.quote(self.parts("cells_index")[-1])
        if statement := dialect.sql.index(self.table("cells"), name, INDEX):
            self.database.execute(statement)

    def _keeps_columns(self, view: str, query: str) -> bool:
        """A view can be replaced by one that only adds columns."""
        earlier = self.database.describe(view)
        later = self.database.describe(self.database.render("sources/query", query=query))
        return later[: len(earlier)] == earlier


def model_names(database: Database) -> list[str]:
    names = (
        name[: -len("_model")] for name in database.table_names() if name.lower().endswith("_model")
    )
    fitting = (
        name for name in names if name and len(name.split(".")[-1].encode()) <= MAX_NAME_BYTES
    )
    return sorted(name for name in fitting if Store(database, name).has("model"))
