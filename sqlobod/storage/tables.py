"""The tables and views under a model's name, and which of them are sqlobod's own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pyarrow as pa

from sqlobod.database import Database, DuckDatabase
from sqlobod.database.arrays import ARROW_TYPES
from sqlobod.database.columns import Schema
from sqlobod.errors import SqlobodError
from sqlobod.sources.tables import name_parts

MAX_NAME_BYTES = 48  # with the longest suffix, this fits PostgreSQL's 63
MARK = "sqlobod_format"  # the first column of NAME_model, in every format


@dataclass
class Tables:
    database: Database
    name: str  # it may start with a schema

    schemas: ClassVar[Mapping[str, Schema]]  # by suffix
    view_endings: ClassVar[Mapping[str, Sequence[str]]]  # the columns that follow a view's keys
    former_columns: ClassVar[Mapping[str, Sequence[str]]]  # of either, where format 1 had others

    def __post_init__(self) -> None:
        parts = name_parts(self.name)
        if not parts or len(parts[-1].encode()) > MAX_NAME_BYTES:
            raise SqlobodError(f"A model's name must be 1 to {MAX_NAME_BYTES} bytes long.")

    def parts(self, suffix: str) -> list[str]:
        *schema, name = name_parts(self.name)
        return [*schema, name + f"_{suffix}"]

    def table(self, suffix: str) -> str:
        return self.database.dialect.quote(*self.parts(suffix))

    def has(self, suffix: str) -> bool:
        """Whether it is there and ours: beside NAME_model, with the columns that we gave it."""
        columns = self._columns(suffix)
        if suffix == "model":
            return columns[:1] == [MARK]
        is_view = suffix in self.view_endings
        own = (self.view_endings if is_view else self.schemas)[suffix]
        shapes = map(list, (own, self.former_columns.get(suffix, own)))
        is_alike = any(each == (columns[-len(each) :] if is_view else columns) for each in shapes)
        return is_alike and self.has("model")

    def check_free(self, suffixes: Iterable[str]) -> None:
        for suffix in suffixes:
            if self.database.exists(*self.parts(suffix)) and not self.has(suffix):
                raise SqlobodError(
                    f"{self.table(suffix)} exists, and sqlobod did not make it. "
                    "Rename it, or give the model another name."
                )

    def append(self, suffix: str, rows: Sequence[Sequence[Any]]) -> None:
        """Add rows to one of our tables, which is made if need be."""
        schema = self.schemas[suffix]
        columns = [
            pa.array([row[place] for row in rows], ARROW_TYPES.get(kind, pa.string()))
            for place, kind in enumerate(schema.values())
        ]
        batch = pa.table(columns, list(schema))
        if self.has(suffix):
            self.database.append(self.table(suffix), batch)
        else:
            self.database.load(self.table(suffix), iter([batch]), schema, lasting=True)

    def run(self, template: str, **context: Any) -> None:
        self.database.execute(self.database.render(template, **context))

    def fetch(self, template: str, **context: Any) -> list[tuple[Any, ...]]:
        return self.database.fetch(self.database.render(template, **context))

    def _columns(self, suffix: str) -> list[str]:
        if isinstance(self.database, DuckDatabase):
            return [name for (name,) in self.fetch("storage/columns", parts=self.parts(suffix))]
        if not self.database.exists(*self.parts(suffix)):
            return []
        return [name.lower() for name in self.database.column_names(self.table(suffix))]
