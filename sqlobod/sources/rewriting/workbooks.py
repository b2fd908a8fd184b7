"""A copy of a workbook. An .xlsx is edited in its XML, so that all else in it stays as it is."""

import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from python_calamine import CellError
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from sqlobod.settings import Settings
from sqlobod.sources.names import unique_names
from sqlobod.sources.rewriting.edit import Cell, Edit, Edits, Keep
from sqlobod.sources.sheets import is_blank
from sqlobod.sources.workbooks import Grid, open_grid
from sqlobod.writing import add_sheet, new_workbook

IN_XML = (".xlsx", ".xlsm")
_ROW = re.compile(r'(<(\w+:|)row\b[^>]*?\br="(\d+)"[^>]*(?<!/)>)(.*?)(</\2row>)', re.S)
_CELL = re.compile(r'<(?:\w+:)?c\b[^>]*?\br="(\w+)"[^>]*?(?:/>|>.*?</(?:\w+:)?c>)', re.S)
_CALCULATION = rb"<(\w+:)?calcPr\b(?![^>]*fullCalcOnLoad)"

Places = dict[int, dict[int, tuple[Cell, Edit]]]  # by the sheet's row and column, from 0


def copy(
    path: Path, settings: Settings, file: BinaryIO, edits: Edits, keep: Keep | None
) -> set[Cell]:
    """Another format, or only some of the rows, gives the sheet's values in a new workbook."""
    grid = open_grid(path, settings.sheet, [])
    rows = dict(_numbered(grid))
    margin = grid.sheet.start[1] if grid.sheet.start else 0
    columns = {name: margin + place for place, name in enumerate(unique_names(grid.header))}
    places: Places = {
        line: {columns[name]: ((number, name), edit) for name, edit in edits[number].items()}
        for line, number in rows.items()
        if number in edits
    }
    if not keep and path.suffix.lower() in IN_XML:
        return _edit_xml(path, grid, file, places)
    with new_workbook(file) as workbook:
        sheet, written = add_sheet(workbook, grid.sheet.name[:31]), 0
        lines: Iterator[Sequence[object]] = grid.sheet.iter_rows(preserve_errors=True)
        for line, cells in enumerate(lines):
            if not (keep and line in rows and not keep(rows[line])):
                values = [cell.value if isinstance(cell, CellError) else cell for cell in cells]
                for column, (_, edit) in places.get(line, {}).items():
                    number = _number(edit)
                    values[column - margin] = edit.new if number is None else number
                sheet.write_row(written, margin, values)
                written += 1
    return set()


def _numbered(grid: Grid) -> Iterator[tuple[int, int]]:
    """The line in the sheet, and the number in the table, of each row."""
    lines = (line for line, row in enumerate(grid.rows, grid.above + 1) if not is_blank(row))
    return ((line, number) for number, line in enumerate(lines, 1))


def _number(edit: Edit) -> float | None:
    is_plain = edit.standard and not (edit.column.kind.temporal or edit.column.unit)
    return float(edit.standard or 0) if is_plain else None


def _edit_xml(path: Path, grid: Grid, file: BinaryIO, places: Places) -> set[Cell]:
    """A formula, or a cell that is merged with others, is left for a person."""
    left = {cell for own in places.values() for cell, _ in own.values()}

    def edited(row: re.Match[str]) -> str:
        opening, prefix, name, body, closing = row.groups()
        line = int(name) - 1
        if line not in places:
            return row[0]
        cells = {xl_cell_to_rowcol(each[1])[1]: each[0] for each in _CELL.finditer(body)}
        for column, (cell, edit) in places[line].items():
            old = cells.get(column, "")
            is_merged = any(a <= line <= c and b <= column <= d for (a, b), (c, d) in grid.merges)
            if not is_merged and not re.search(rf"<{prefix}f\b", old):
                cells[column] = _cell(xl_rowcol_to_cell(line, column), old, edit, prefix, epoch)
                left.remove(cell)
        return "".join([opening, *(cells[column] for column in sorted(cells)), closing])

    with zipfile.ZipFile(path) as original, zipfile.ZipFile(file, "w") as archive:
        member, epoch = _locate(original, grid.sheet.name)
        for entry in original.infolist():
            content = original.read(entry)
            if entry.filename == member:
                content = _ROW.sub(edited, content.decode()).encode()
            elif entry.filename == "xl/workbook.xml" and places:  # formulas may read what changed
                content = re.sub(_CALCULATION, rb'\g<0> fullCalcOnLoad="1"', content)
            archive.writestr(entry, content)
    return left


def _locate(archive: zipfile.ZipFile, name: str) -> tuple[str, datetime]:
    """The member that holds a sheet, and the day from which the workbook counts its dates."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{each}"))
        for each in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet: Mapping[str, str] = next(
        each.attrib for each in book.iterfind(".//{*}sheet") if each.get("name") == name
    )
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    from_1904 = any(each.get("date1904") in ("1", "true") for each in book)
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/"), epoch


def _cell(name: str, old: str, edit: Edit, prefix: str, epoch: datetime) -> str:
    """It keeps the old cell's style. So a date can be a number only where the old one was."""
    style = "".join(re.findall(r'^<[^>]*?( s="\d+")', old))
    number = _number(edit)
    was_number = f"<{prefix}v>" in old and not re.match(r'<[^>]* t="(?!n")', old)
    if was_number and edit.standard and edit.column.kind.temporal:
        moment = datetime.fromisoformat(edit.standard.removesuffix(" UTC"))
        number = (moment - epoch) / timedelta(days=1)
        number = number % 1 if edit.column.written(edit.standard) != edit.standard else number
    start, p = f'<{prefix}c r="{name}"{style}', prefix
    if number is not None:
        return f"{start}><{p}v>{number!r}</{p}v></{p}c>"
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", lambda c: f"_x{ord(c[0]):04X}_", escape(edit.new))
    string = f'<{p}is><{p}t xml:space="preserve">{text}</{p}t></{p}is>'
    return f'{start} t="inlineStr">{string}</{p}c>' if text else f"{start}/>"
