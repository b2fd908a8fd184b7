"""Tables, queries, files and frames become a Source, with a workspace beside it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlobod.database import Column, Database, DuckDatabase, Workspace
from sqlobod.settings import Settings
from sqlobod.sources import files, frames, tables
from sqlobod.sources.parents import Parents
from sqlobod.sources.source import Source

__all__ = ["Source", "open_source"]


@contextmanager
def open_source(
    given: object, database: Database, settings: Settings, fitted: Iterable[Column] = ()
) -> Iterator[tuple[Source, Workspace]]:
    """Open what the user named. `fitted` are a model's columns, to be read as it read them."""
    others = [*database.files(), *([Path(settings.config)] if settings.config else [])]
    home = database
    with ExitStack() as stack:
        if isinstance(given, Source):  # it is open already, and so are those beside it
            source = given.reopened(database)
            database = source.database
            workspace = stack.enter_context(Workspace(database))
        elif isinstance(given, str) and not tables.is_file(given, database):
            opener = tables.open_query if tables.is_query(given) else tables.open_table
            source = opener(database, given, settings.where)
            workspace = stack.enter_context(Workspace(database))
        else:
            if not isinstance(database, DuckDatabase):
                database = stack.enter_context(DuckDatabase.scratch())
                database.show_sql = settings.show_sql
            workspace = stack.enter_context(Workspace(database))
            folded = {column.name.strip().casefold(): column for column in fitted}
            if isinstance(given, str | os.PathLike):
                source = files.open_file(database, workspace, os.fspath(given), settings, folded)
            else:
                source = stack.enter_context(frames.open_frame(database, given, settings, folded))
        if settings.memory_limit and not isinstance(database, DuckDatabase):
            source.notices.append(
                f"The memory limit does not hold for {database.dialect.sql.title}, "
                "only for the part of the work that is done in DuckDB."
            )
        source.where = settings.where
        others += database.files_named_in(f"{source.relation} {source.where or ''}")
        source.files = [file.absolute() for file in (*source.files, *others)]
        numbered = [source.row_number] if source.row_number else []
        source.key = [source.column(name) for name in settings.key] or numbered
        source.parents = Parents(source, home, workspace, settings)
        yield source, workspace
