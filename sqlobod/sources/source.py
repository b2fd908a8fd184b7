"""The rows that a job reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sqlobod.database import Column, Database, Workspace
from sqlobod.errors import SqlobodError, unknown

if TYPE_CHECKING:
    from sqlobod.sources.parents import Parents


@dataclass
class Source:
    database: Database
    name: str  # for messages and titles
    relation: str  # SQL that can follow FROM
    columns: list[Column]
    row_number: Column | None = None  # files and frames number their rows, from 1
    row_id: str | None = None  # SQL for a whole number that differs from row to row
    lasting: bool = False  # whether the relation outlives the job, so that a view can read it
    costly: bool = False  # whether reading it is more than a scan
    where: str | None = None
    key: list[Column] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # all that the job reads, and may not replace
    reads: int = 0
    copies: dict[str, str] = field(default_factory=dict)  # in the job's workspace, by relation
    siblings: Mapping[str, "Source"] = field(default_factory=dict)  # those open beside it, by name
    parents: "Parents | None" = None

    def read(self) -> str:
        """What follows FROM in a query on the source. Templates call it once for each pass."""
        if self.relation in self.copies:
            return self.copies[self.relation]
        self.reads += 1
        rows = filtered(self.database, self.relation, self.where)
        return str(self.database.dialect.sql.source(rows))

    def settle(self, workspace: Workspace, columns: Iterable[Column]) -> None:
        """Evaluate a costly view or query once, and read the key and `columns` from that copy."""
        fields = dict.fromkeys(column.field for column in (*self.key, *columns))
        if self.costly and fields and workspace.home:
            query = self.database.render("sources/settled", source=self, fields=fields)
            with self.database.tuned(workspace.untuned):
                copy = workspace.land("settled", self.database, query, {}, at=workspace.home)
            self.copies[self.relation] = copy

    def reopened(self, database: Database) -> "Source":
        """For a new job, on its connection. A file stays where it was loaded."""
        database = database if self.lasting else self.database
        return replace(self, database=database, notices=[*self.notices], reads=0, copies={})

    def beside(self, name: str, key: Sequence[str], fitted: Sequence[Column] = ()) -> "Source":
        """Another table or file, whose `key` a query on this one can join."""
        assert self.parents, "open_source gives it"
        return self.parents.open(name, key, fitted)

    def column(self, name: str) -> Column:
        """The column of that name, or else the one that differs only in case and outer spaces."""
        exact = [column for column in self.columns if column.name == name]
        loose = [column for column in self.columns if _folded(column.name) == _folded(name)]
        matches = exact or loose
        if not matches:
            raise unknown("column", name, (column.name for column in self.columns))
        if len(matches) > 1:
            raise SqlobodError(f"{self.name} has more than one column called {name!r}.")
        return matches[0]

    def names(self, given: Iterable[str]) -> tuple[str, ...]:
        """Column names as the source spells them."""
        return tuple(self.column(name).name for name in given)


def filtered(database: Database, relation: str, where: str | None) -> str:
    return database.render("sources/filtered", relation=relation, where=where)


def _folded(name: str) -> str:
    return name.strip().casefold()
