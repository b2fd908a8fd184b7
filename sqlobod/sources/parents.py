"""The other tables and files that a source's references point at."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlobod.database import Column, Database, DuckDatabase, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import files, tables
from sqlobod.sources.source import Source


@dataclass
class Parents:
    """Opens each where a query on the child can join it."""

    child: Source
    database: Database  # the user's, which need not be the one that reads the child
    workspace: Workspace
    settings: Settings
    opened: dict[str, Source] = field(default_factory=dict)

    def open(self, name: str, key: Sequence[str], fitted: Sequence[Column] = ()) -> Source:
        try:
            if name not in self.opened:
                self.opened[name] = self._open(name, fitted)
            parent = self.opened[name]
            columns = [parent.column(each) for each in key]
        except SqlobodError as error:
            raise SqlobodError(f"{self.child.name} refers to {name}: {error}") from error
        self.child.files += [file.absolute() for file in parent.files]
        return parent if parent.database is self.child.database else self._copy(parent, columns)

    def _open(self, name: str, fitted: Sequence[Column]) -> Source:
        if name in self.child.siblings:
            return self.child.siblings[name].reopened(self.database)
        if not tables.is_file(name, self.database):
            opener = tables.open_query if tables.is_query(name) else tables.open_table
            return opener(self.database, name, None)
        if not isinstance(local := self.child.database, DuckDatabase):
            raise SqlobodError(f"{local.dialect.sql.title} cannot join a file. Load it as a table.")
        folded = {column.name.strip().casefold(): column for column in fitted}
        settings = replace(self.settings, sheet=None)
        return files.open_file(local, self.workspace, name, settings, folded)

    def _copy(self, parent: Source, columns: list[Column]) -> Source:
        """A file's parent may be on a server. Its keys then come to the file."""
        kinds = {column.field: column.kind for column in columns}
        query = parent.database.render("sources/settled", source=parent, fields=kinds)
        table = self.workspace.land("parent", parent.database, query, kinds)
        local = self.child.database
        return Source(local, parent.name, table, local.describe(table))
