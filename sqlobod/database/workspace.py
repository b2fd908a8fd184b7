"""Where a job keeps its counts."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import count
from typing import Any, Self
from uuid import uuid4

from sqlobod.database.base import Database
from sqlobod.database.columns import Schema
from sqlobod.database.duck import DuckDatabase
from sqlobod.errors import SqlobodError


class Workspace:
    """Temporary tables beside the source, or in a local DuckDB where they cannot be judged there.

    Use it as a context manager: it drops all that it made.
    """

    def __init__(self, home: Database) -> None:
        self._prefix = f"sqlobod_{uuid4().hex[:8]}"
        self._serial = count(1)
        self._tables: list[tuple[Database, str]] = []
        self._tuning = ExitStack()
        self.untuned: Mapping[str, str] = {}  # the settings under which to run the user's own SQL
        self.database = home
        self.home = home if home.allows_temporary(self._name("probe")) else None
        if not (self.home and home.dialect.sql.judges):
            self.database = DuckDatabase.scratch()
            self.database.show_sql = home.show_sql
        self._local = self.database is not home

    def _name(self, label: str) -> str:
        return f"{self._prefix}_{next(self._serial)}_{label}"

    def keep(self, label: str, query: str) -> str:
        """Keep the rows of a query over this workspace's database. Returns their table."""
        return self.land(label, self.database, query, {})

    def step(self, template: str, /, **context: Any) -> str:
        """Run a template here, and keep its rows in a table named after it."""
        return self.keep(template.split("/")[-1], self.database.render(template, **context))

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self.database.fetch(self.database.render(template, **context))

    def land(
        self, label: str, origin: Database, query: str, schema: Schema, at: Database | None = None
    ) -> str:
        """Keep the rows of a query over any database, here or `at` the home."""
        database, table = at or self.database, self._name(label)
        database.copy(table, origin, query, schema)
        self._tables.append((database, table))
        if analyze := database.dialect.sql.analyze(table):
            database.execute(analyze)
        return table

    def index(self, table: str, columns: list[str], at: Database | None = None) -> None:
        """Index a table, on engines whose joins need that."""
        database = at or self.database
        if statement := database.dialect.sql.index(table, self._name("index"), columns):
            database.execute(statement)

    def __enter__(self) -> Self:
        tuned = self.database.tuned(self.database.dialect.sql.cell_tuning)
        self.untuned = self._tuning.enter_context(tuned)
        return self

    def __exit__(self, failure: Any, *details: Any) -> None:
        self._tuning.__exit__(failure, *details)
        if self._local:
            self.database.close()
        # A failure may have spoilt the transaction. Rolling that back drops the tables too.
        with suppress(*([SqlobodError] if failure else [])):
            for database, table in self._tables:
                if not database.is_scratch:
                    database.execute(database.render("statements/drop", table=table))
