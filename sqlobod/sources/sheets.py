"""Files of text cells land in one table, with a column for each name in their headers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import cast

import pyarrow as pa

from sqlobod.database import DuckDatabase, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.sources.names import check_width, unique_names

BATCH_CELLS = 500_000

Queries = Generator[str]


@dataclass
class Sheet:
    """One file. Each of its queries gives more of its rows, as text, in the header's order."""

    path: Path
    header: Sequence[str]
    queries: Queries
    separator: str | None = None
    quick: str | None = None  # one query for all its rows, which fails on an irregular file
    has_cells: bool = False  # whether it is from a workbook, where dates may be cells or text


@dataclass
class Texts:
    """A table of text in the order of the files. Its columns are c0, c1 and so on."""

    table: str
    names: list[str]
    unnamed: set[int]  # the places of the columns that no header names
    separators: set[str | None]
    has_cells: bool


def gather(workspace: Workspace, sheets: Sequence[Sheet], notices: list[str]) -> Texts:
    """Load the sheets. Columns are matched by name, whatever their order and letter case."""
    names: dict[str, str] = {}
    headers = [unique_names(sheet.header) for sheet in sheets]
    for sheet, header in zip(sheets, headers, strict=True):
        for name in header:
            names.setdefault(name.lower(), name)
        check_width(sheet.path, len(names))
    place_of = {name: place for place, name in enumerate(names)}
    layouts = [[place_of[name.lower()] for name in header] for header in headers]
    named = {
        place
        for sheet, places in zip(sheets, layouts, strict=True)
        for given, place in zip(sheet.header, places, strict=True)
        if given.strip()
    }

    database = cast(DuckDatabase, workspace.database)
    shown = list(names.values())
    table = workspace.step("sources/texts", width=len(names))
    for sheet, places in zip(sheets, layouts, strict=True):
        if lacking := [repr(shown[place]) for place in sorted(named - set(places))]:
            notices.append(f"{sheet.path} lacks {', '.join(lacking)}, so its rows have NULL there.")
        _load(database, sheet, table, places)
    unnamed = set(range(len(names))) - named
    separators = {sheet.separator for sheet in sheets}
    return Texts(table, shown, unnamed, separators, any(sheet.has_cells for sheet in sheets))


def _load(database: DuckDatabase, sheet: Sheet, table: str, places: list[int]) -> None:
    def load(query: str) -> None:
        database.execute(database.render("sources/load", table=table, places=places, query=query))

    if sheet.quick and _can_try(database, sheet.quick):
        try:
            return load(sheet.quick)
        except SqlobodError:
            if not database.is_scratch:
                raise
    with closing(sheet.queries) as queries:
        for query in queries:
            load(query)


def _can_try(database: DuckDatabase, query: str) -> bool:
    """A failure would spoil a transaction, so where there is one the query is tried outside it."""
    if database.is_scratch:
        return True
    with aside(database) as second, suppress(SqlobodError):
        return bool(second.fetch(second.render("sources/counts", relation=f"({query})")))
    return False


def row_queries(database: DuckDatabase, rows: Iterator[Sequence[str]], width: int) -> Queries:
    """Rows that Python has parsed, all of one width, a batch at a time."""
    for batch in batches(rows, width):
        with database.registered(batch) as view:
            yield database.render("sources/cells", relation=view, width=width)


def is_blank(row: Sequence[str]) -> bool:
    """Whether sources/cells.sql leaves it out, so that it takes no row's number."""
    return not "".join(row).strip(" \t\n\f\r")


def batches(
    rows: Iterable[Sequence[str]], width: int, cells: int = BATCH_CELLS
) -> Iterator[pa.Table]:
    rows = iter(rows)
    while batch := list(islice(rows, cells // width)):
        columns = [pa.array(column, pa.large_string()) for column in zip(*batch, strict=True)]
        yield pa.table(columns, [f"c{place}" for place in range(width)])


@contextmanager
def aside(database: DuckDatabase) -> Iterator[DuckDatabase]:
    """A second connection, on which a file can fail to parse and spoil no transaction."""
    with DuckDatabase(database.connection.cursor(), owned=True) as second:
        second.show_sql = database.show_sql
        yield second


def discard(database: DuckDatabase, table: str) -> None:
    """Free a large table before the job ends."""
    database.execute(database.render("statements/drop", table=table))
