"""One sheet of a workbook, as the text that a CSV of it would hold."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from sqlobod.database import DuckDatabase
from sqlobod.errors import SqlobodError, unknown
from sqlobod.sources.layout import HEAD_ROWS, find_header, without_totals
from sqlobod.sources.names import check_width
from sqlobod.sources.readings import ODD_SHARE
from sqlobod.sources.sheets import Sheet, row_queries

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell

_DECIMAL_COMMA = re.compile(r"\D*\d[\d.\s]*,\d\d?\D*")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Grid(NamedTuple):
    sheet: CalamineSheet
    merges: list[Merge]
    header: list[str]
    above: int  # lines above the last one of the header
    rows: Iterator[list[str]]  # below it


def read(database: DuckDatabase, path: Path, named: str | None, notices: list[str]) -> Sheet:
    grid = open_grid(path, named, notices)
    queries = row_queries(database, without_totals(path, grid.rows, notices), len(grid.header))
    return Sheet(path, grid.header, queries, has_cells=True)


def open_grid(path: Path, named: str | None, notices: list[str]) -> Grid:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            name = _named(workbook, named) if named else _fullest(path, workbook, notices)
            try:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                merges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                merges = list(_ods_merges(path, name))
    except (CalamineError, OSError) as error:
        raise SqlobodError(
            f"Could not read {path} as a workbook: {error}. "
            "Save it again as .xlsx or .csv, without a password."
        ) from None
    check_width(path, sheet.width)
    # A title that is merged across the table must not look as wide as its header.
    down = [((top, left), (bottom, left)) for (top, left), (bottom, _) in merges]
    head = list(islice(_rows(sheet, down), HEAD_ROWS))
    place, header = find_header(path, head, notices)
    rows = islice(_rows(sheet, merges, _comma_columns(head[place + 1 :])), place + 1, None)
    return Grid(sheet, merges, header, place, rows)


def _named(workbook: CalamineWorkbook, given: str) -> str:
    for name in workbook.sheet_names:
        if name.strip().casefold() == given.strip().casefold():
            return name
    raise unknown("sheet", given, workbook.sheet_names)


def _fullest(path: Path, workbook: CalamineWorkbook, notices: list[str]) -> str:
    """The visible sheet with the most filled cells. A cover often comes before the table."""
    names = [
        about.name
        for about in workbook.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    ]
    if len(names) < 2:
        return (names or workbook.sheet_names)[0]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    cells = {
        sheet.name: sum(len(row) - row.count("") for row in sheet.iter_rows() if sheet.height)
        for sheet in sheets
    }
    fullest = max(cells, key=cells.__getitem__)
    if others := [repr(name) for name in names if cells[name] and name != fullest]:
        notices.append(
            f"{path}: the fullest sheet was read, {fullest!r}. "
            f"Give --sheet for another: {', '.join(others)}."
        )
    return fullest


def _comma_columns(rows: list[list[str]]) -> list[int]:
    """The columns that have text such as 12,50. Their number cells must be spelt the same way."""
    return [
        column
        for column, texts in enumerate(zip(*rows, strict=True))
        if sum(bool(_DECIMAL_COMMA.fullmatch(text)) for text in texts) > ODD_SHARE * len(texts)
    ]


def _rows(
    sheet: CalamineSheet, merges: list[Merge], commas: Collection[int] = ()
) -> Iterator[list[str]]:
    """The rows from the top of the sheet. A merged cell gives its value to all that it covers."""
    if not sheet.start:
        return
    margin = sheet.start[1]  # the empty columns on the left, which calamine leaves out
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merges:
        if 0 <= left - margin < sheet.width:
            starting[top].append(
                (bottom, range(left - margin, min(right + 1 - margin, sheet.width)))
            )
    covered: dict[int, tuple[int, str]] = {}  # by column: down to which row, and by what
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = list(map(_text, cells))
        for column in commas:
            if isinstance(cells[column], float):
                row[column] = row[column].replace(".", ",")
        for bottom, columns in starting.get(number, ()):
            covered |= dict.fromkeys(columns, (bottom, row[columns[0]]))
        for column, (bottom, text) in covered.items():
            if number <= bottom:
                row[column] = text
        yield row


def _ods_merges(path: Path, name: str) -> Iterator[Merge]:
    """calamine reports the merged cells of every format but this one."""
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        top, is_chosen = 0, False
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if (event, element.tag) == ("start", f"{_ODS}table"):
                top, is_chosen = 0, element.get(f"{_ODS}name") == name
            elif (event, element.tag) == ("end", f"{_ODS}table-row"):
                left = 0
                for cell in element if is_chosen else ():
                    rows, columns = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    if rows * columns > 1:
                        yield (top, left), (top + rows - 1, left + columns - 1)
                    left += _count(cell, "columns-repeated")
                top += _count(element, "rows-repeated")
                element.clear()


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_ODS}number-{what}", 1)) or 1


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float():
            # Excel shows 15 digits, and what lies beyond them in a fraction is rounding error.
            return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else f"{cell:.15g}"
        case bool():
            return str(cell).lower()
        case timedelta():
            return f"{cell / timedelta(hours=1):.10g} h"
        case CellError():
            return cell.value
    return str(cell)
