"""The tables of a schema, or the files of a folder."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from sqlobod.database import Database, DuckDatabase, connect, session
from sqlobod.database.watch import watching
from sqlobod.errors import SqlobodError, unknown
from sqlobod.names import written
from sqlobod.progress import notice
from sqlobod.settings import Settings
from sqlobod.sources import Source, open_source, paths, tables
from sqlobod.storage.store import Store, model_names

# What lies among data files and is none: hidden files, an open workbook's mark, notes.
_NO_TABLE = re.compile(r"[._]|~\$|(readme|licen[cs]e|notes?|requirements)\.txt$", re.I)


@dataclass
class Catalog:
    title: str
    db: object
    settings: Settings
    sources: dict[str, str]  # by each table's bare name, what opens it
    schema: str | None = None  # unless it is the one that bare names are in
    local: DuckDatabase | None = None  # for a folder: each file is read once, and stays in here
    _opened: dict[str, Source] = field(default_factory=dict)
    _stack: ExitStack = field(default_factory=ExitStack)

    @contextmanager
    def session(self) -> Iterator[Database]:
        """One for each piece of work, since a failure spoils the transaction."""
        if self.local:
            with watching(self.settings.timeout):
                yield self.local
        else:
            with session(self.db, self.settings) as database:
                yield database

    def open(self, name: str, database: Database) -> Source:
        given = self.sources[name]
        if self.local:
            settings = replace(self.settings, key=(), where=None)
            source, _ = self._stack.enter_context(open_source(Path(given), database, settings))
        else:
            source = tables.open_table(database, given, None)
        self._opened[given] = source
        return source

    def opened(self, name: str) -> Source:
        """The table as `open` found it, so that a scan need not look it or its parents up again."""
        return replace(self._opened[self.sources[name]], siblings=self._opened)


@contextmanager
def open_catalog(
    given: str, db: object, settings: Settings, only: Sequence[str], skip: Sequence[str]
) -> Iterator[Catalog]:
    """`given` is a schema of `db`, which is its default one if empty, or else a folder."""
    with ExitStack() as stack:
        folder, catalog = Path(given).expanduser(), None
        if db is not None and not (given and folder.is_dir() and paths.looks_like_path(given)):
            catalog = _of_schema(given, db, settings)
        if catalog and catalog.sources:
            if isinstance(db, str | Path) and Path(db).is_file():
                stack.enter_context(connect(db))  # or each table would load the file anew
        elif given and folder.is_dir():
            local = stack.enter_context(DuckDatabase.scratch())
            stack.enter_context(local.memory_limited(settings.memory_limit))
            local.show_sql = settings.show_sql
            catalog = Catalog(given, None, settings, _in_folder(folder), None, local, _stack=stack)
        elif catalog:
            raise _no_schema(given, db)
        else:
            raise SqlobodError(f"There is no folder {given!r}. For a schema, give its database.")
        catalog.sources = {
            name: catalog.sources[name] for name in chosen(catalog.sources, only, skip)
        }
        yield catalog


def chosen(names: Iterable[str], only: Sequence[str], skip: Sequence[str]) -> list[str]:
    """The names that fit a pattern of `only`, if it has any, and none of `skip`."""
    names, (only, skip) = list(names), ([p] if isinstance(p, str) else p for p in (only, skip))

    def fitting(pattern: str) -> set[str]:
        return {n for n in names if n == pattern or fnmatchcase(n.casefold(), pattern.casefold())}

    for pattern in only:
        if not fitting(pattern):
            raise unknown("table like", pattern, names)
    wanted = set().union(*map(fitting, only or ["*"])).difference(*map(fitting, skip))
    if not wanted:
        raise SqlobodError("No table is left to read.")
    return [name for name in names if name in wanted]


def _of_schema(given: str, db: object, settings: Settings) -> Catalog:
    with session(db, settings) as database:
        default = database.default_schema()
        spellings = dict.fromkeys((".".join(tables.name_parts(given)), given.lower()))
        found = ((schema, database.tables_in(schema or None)) for schema in spellings)
        schema, names = next((each for each in found if each[1]), ("", []))
        above = [] if schema in ("", default) else schema.split(".")
        known = set(model_names(database))
        models = [each.removesuffix("_model") for each in names if each.endswith("_model")]
        ours = {
            f"{model}_{suffix}"
            for model in models
            if ".".join([*above, model]) in known
            for suffix in (*Store.schemas, *Store.view_endings)
            if Store(database, written(*above, model)).has(suffix)
        }
    sources = {name: written(*above, name) for name in sorted(names) if name not in ours}
    return Catalog(given or default or "the database", db, settings, sources, ".".join(above))


def _no_schema(given: str, db: object) -> SqlobodError:
    with session(db) as database:
        schemas = {name.rpartition(".")[0] for name in database.table_names()}
        schemas = {name or database.default_schema() or "" for name in schemas} - {""}
    if not schemas - {given}:
        return SqlobodError("There are no tables to read in this database.")
    return unknown("folder, or schema with tables, called", given, sorted(schemas - {given}))


def _in_folder(folder: Path) -> dict[str, str]:
    """Each file of a known format is a table, and so is each folder of Parquet parts."""
    found = []
    for path in sorted(each for each in folder.iterdir() if not _NO_TABLE.match(each.name)):
        if path.is_dir():
            formats = set(map(paths.format_of, path.rglob("*"))) - {None}
            if "parquet" in formats:
                found.append(path)
            elif formats:
                notice(f"{path} is left out: only a folder of Parquet files is a table.")
        elif paths.format_of(path) or paths.compression_of(path):
            found.append(path)
    if not found:
        raise SqlobodError(f"There are no data files in {folder}.")
    namesakes = Counter(map(paths.bare_name, found))
    return {
        path.name if namesakes[paths.bare_name(path)] > 1 else paths.bare_name(path): (
            f"{path}/" if path.is_dir() else str(path)
        )
        for path in found
    }
