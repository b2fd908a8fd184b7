"""A first look at many tables: their rows, their keys and the references between them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from sqlobod.database import Database, Kind
from sqlobod.database.declared import Declared
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError, unknown
from sqlobod.link import Link
from sqlobod.names import written
from sqlobod.passwords import without_passwords
from sqlobod.progress import notice, step
from sqlobod.rules.finding import plural
from sqlobod.schema.catalog import Catalog
from sqlobod.schema.guesses import Keys
from sqlobod.schema.links import Junctions, link_of, single_references
from sqlobod.schema.profile import Profile, profile, row_count
from sqlobod.sources import Source
from sqlobod.sources.tables import name_parts

T = TypeVar("T")


@dataclass
class Survey:
    tables: dict[str, Profile] = field(default_factory=dict)  # those that have rows
    references: dict[str, list[Link]] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)


@contextmanager
def going_on(name: str, errors: dict[str, str]) -> Iterator[None]:
    """Note why a table could not be read, so that the job can go on to the next."""
    try:
        yield
    except (SqlobodError, OSError) as error:
        errors[name] = without_passwords(str(error))
    except Exception as error:
        errors[name] = without_passwords(f"Unexpected {type(error).__name__}: {error}")


def survey(catalog: Catalog, with_references: bool = True) -> Survey:
    found, sources = Survey(), {}
    for done, name in enumerate(catalog.sources):
        step("Counting rows", done, len(catalog.sources))
        with going_on(name, found.errors), catalog.session() as database:
            sources[name] = source = catalog.open(name, database)
            if all(column.kind == Kind.OTHER for column in source.columns):
                raise SqlobodError("None of its columns can be compared by value.")
            if rows := row_count(source, database):
                columns, given = [column.name for column in source.columns], catalog.sources[name]
                declared = _declared(source, catalog, database)
                found.tables[name] = Profile(name, given, source.relation, rows, columns, declared)
            else:
                found.empty.append(name)
    rows = sum(table.rows for table in found.tables.values())
    notice(f"Reading {plural(rows, 'row')} in {plural(len(found.tables), 'table')}.")
    _check_named(catalog, [column.name for each in sources.values() for column in each.columns])
    if with_references:
        _find_references(found, sources, catalog)
    return found


def _find_references(found: Survey, sources: dict[str, Source], catalog: Catalog) -> None:
    def for_each(doing: str, work: Callable[[Profile, Database], T]) -> dict[Profile, T]:
        """A table at which the work fails is left out from then on."""
        results, tables = {}, list(found.tables.values())
        for done, table in enumerate(tables):
            step(doing, done, len(tables))
            with going_on(table.name, found.errors), catalog.session() as database:
                results[table] = work(table, database)
        found.tables = {table.name: table for table in results}
        return results

    def look(table: Profile, database: Database) -> None:
        profile(table, replace(sources[table.name], database=database), catalog.settings.exclude)

    for_each("Looking for keys", look)
    keys = Keys(found.tables.values())
    singles = for_each("Looking for references", partial(single_references, keys))
    junctions = Junctions(singles)
    pairs = for_each("Looking for references", junctions.references) if junctions else {}
    unread = {catalog.sources[name] for name in found.errors}
    for name, table in found.tables.items():
        guessed = [link_of([column], [key]) for column, key in singles[table].items()]
        links = [*table.declared.references, *guessed, *pairs.get(table, ())]
        found.references[name] = [link for link in links if link.parent not in unread]


def _declared(source: Source, catalog: Catalog, database: Database) -> Declared:
    """Less what names an excluded column, or a parent that is left out or cannot be read."""
    if not source.lasting:
        return Declared()
    *schema, name = name_parts(source.name)
    key, foreign_keys = database.declared(".".join(schema) or None, name)
    excluded, links = set(map(folded, catalog.settings.exclude)), []
    for link in foreign_keys:
        parts = [*map(str, name_parts(link.parent))]
        is_near = parts[:-1] in ([], schema, [database.default_schema()] * (not schema))
        parent = catalog.sources.get(parts[-1]) if is_near else written(*parts)
        is_read = parent and (is_near or database.exists(*parts))
        if parent and is_read and not excluded & set(map(folded, (*link.columns, *link.key))):
            links.append(replace(link, parent=parent))
    return Declared(() if excluded & set(map(folded, key)) else key, tuple(links))


def _check_named(catalog: Catalog, columns: list[str]) -> None:
    """An option holds for the tables that have its columns, so a slip in one would go unnoticed."""
    settings, known = catalog.settings, set(map(folded, columns))
    ignored = (name for group in settings.ignore for name in group)
    for name in (*settings.exclude, *settings.key, *ignored):
        if columns and folded(name) not in known:
            raise unknown("column in any table called", name, columns)
