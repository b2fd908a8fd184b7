"""CSV and its relatives. DuckDB parses a regular file, and Python's csv module any other."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from sqlobod.database import DuckDatabase
from sqlobod.errors import SqlobodError
from sqlobod.sources import paths
from sqlobod.sources.decoding import UTF8, encoding_of, open_text, tail
from sqlobod.sources.layout import (
    HEAD_ROWS,
    ROWS_OF_PROOF,
    TOTAL,
    extent,
    filled,
    find_header,
    without_totals,
)
from sqlobod.sources.names import check_width
from sqlobod.sources.sheets import Sheet, row_queries

SEPARATORS = "\t;|,"  # the first of them wins a tie: commas are the likeliest to be mere text
MAX_FIELD = 16_000_000  # characters
_QUOTED = re.compile(rf'(?<![^{SEPARATORS}\r\n]) *"(?:[^"]|"")*+"')
_DUCKDB_CODECS = {None: "none", ".gz": "gzip", ".zst": "zstd"}


@dataclass(frozen=True)
class Layout:
    path: Path
    encoding: str
    separator: str
    spaced: bool  # whether a space follows every separator
    header: list[str]
    above: int  # rows above the last row of the header


def read(
    database: DuckDatabase, path: Path, encoding: str | None, checked: bool, notices: list[str]
) -> Sheet:
    """A file that is `checked` against a model must be whole."""
    layout = layout_of(path, encoding_of(path, encoding, notices), notices)
    end = tail(path)
    may_be_cut = checked and not end.endswith(("\r", "\n"))
    if may_be_cut:
        notices.append(f"{path} has no line end after its last row, which may be cut short.")
    rows = without_totals(path, _rows(layout, may_be_cut, notices), notices)
    queries = row_queries(database, rows, len(layout.header))
    last_line = re.split(r"[\r\n]", end.rstrip(f'{SEPARATORS}" \r\n'))[-1]
    may_have_totals = TOTAL.match(last_line.lstrip(f'{SEPARATORS}" '))
    quick = None if may_have_totals else _in_duckdb(database, layout)
    return Sheet(path, layout.header, queries, layout.separator, quick)


def layout_of(path: Path, encoding: str, notices: list[str]) -> Layout:
    with open_text(path, encoding) as text:
        start = "".join(islice(text, HEAD_ROWS))
    declared = re.match(r'"?sep=([^"\r\n])"?[^\w\r\n]*[\r\n]', start, re.I)  # by Excel
    separator = declared[1] if declared else _separator(start)
    head = _head(path, encoding, separator)[bool(declared) :]
    check_width(path, max(map(len, head[:2]), default=0))
    if spaced := _is_spaced(head, separator):
        head = _head(path, encoding, separator, spaced)[bool(declared) :]
    place, header = find_header(path, head, notices)
    if sum(name.count("\0") for name in header) > len(header):
        raise SqlobodError(
            f"{path} does not look like text. If it is UTF-16, give --encoding utf-16-le."
        )
    may_be_split = separator == "," and not start.startswith('"')
    if _has_row_names(header, head[place + 1 :], may_be_split):
        header = ["", *header]
        notices.append(
            f"{path}: the header is one name short, so the first column was taken for row names, "
            "as R writes them."
        )
    elif len(header) == 1 and " " in header[0].strip():
        notices.append(f"{path} was read as one column: no tab, ';', '|' or ',' divides its rows.")
    return Layout(path, encoding, separator, spaced, header, place + bool(declared))


def _separator(start: str) -> str:
    """The one that cuts the first lines most evenly, outside their quotes."""
    lines = re.split(r"[\r\n]+", _QUOTED.sub("quoted", start))
    regularity = {each: _regularity([line.split(each) for line in lines]) for each in SEPARATORS}
    if any(regularity.values()):
        return max(regularity, key=regularity.__getitem__)
    return " " if re.match(r'"[^"]*" "', start) else ","  # R's write.table, or else one column


def _has_row_names(header: list[str], below: list[list[str]], may_be_split: bool) -> bool:
    """Whether each row starts with a name of its own, for which the header has no field."""
    rows = [row for row in below if filled(row)]
    if len(rows) < ROWS_OF_PROOF or {len(row) for row in rows} != {len(header) + 1}:
        return False
    names, *columns = zip(*rows, strict=True)
    # Bare commas in 35,10 or in Lee, Ann give each row one field too many as well.
    digits = [all(re.fullmatch(r"\W*[\d.]+\W*", cell) for cell in each) for each in columns]
    spaced = any(all(cell.startswith(" ") for cell in each) for each in columns)
    if may_be_split and (spaced or (True, True) in pairwise(digits)):
        return False
    return len(set(names)) == len(rows) and filled(columns[-1]) > 0


def _head(path: Path, encoding: str, separator: str, spaced: bool = False) -> list[list[str]]:
    head: list[list[str]] = []
    # A fault is reported when the whole file is read, with the separator that was chosen.
    with open_text(path, encoding) as text, long_fields(), suppress(csv.Error):
        head += islice(csv.reader(text, delimiter=separator, skipinitialspace=spaced), HEAD_ROWS)
    return head


def _regularity(head: list[list[str]]) -> float:
    """The share of the rows that a separator cuts into the same number of fields."""
    widths = Counter(len(row) for row in head if len(row) > 1 or filled(row))
    split = [rows for width, rows in widths.items() if width > 1]
    return max(split) / widths.total() if 2 * sum(split) >= widths.total() > 0 else 0


def _is_spaced(head: list[list[str]], separator: str) -> bool:
    quoted = {separator, '"', "\n"}  # a value that holds one of these may have no space before it
    cells = [cell for row in head for cell in row[1:] if cell and quoted.isdisjoint(cell)]
    evidence = cells or [cell for row in head[:1] for cell in row[1:]]
    return bool(evidence) and all(cell.startswith(" ") for cell in evidence)


def _in_duckdb(database: DuckDatabase, layout: Layout) -> str | None:
    """The query of the file as DuckDB reads it, if it may be able to."""
    compression = _DUCKDB_CODECS.get(paths.compression_of(layout.path))
    if layout.encoding != UTF8 or layout.above or layout.spaced or not compression:
        return None
    relation = database.render(
        "sources/csv",
        path=paths.literal(layout.path),
        separator=layout.separator,
        width=len(layout.header),
        compression=compression,
    )
    return database.render("sources/cells", relation=relation, width=len(layout.header))


def _rows(layout: Layout, may_be_cut: bool, notices: list[str]) -> Iterator[list[str]]:
    """The rows below the header, each with its width."""
    width, named = len(layout.header), extent(layout.header)
    short_rows = first_short = line = 0
    for line, row in islice(_records(layout), layout.above + 1, None):
        if len(row) != width:
            if extent(row) > width:
                raise SqlobodError(
                    f"{layout.path}, line {line}: {extent(row)} fields, but the header has "
                    f"{width}. Put quotes around a value that holds {layout.separator!r}, "
                    "or add the missing name to the header."
                )
            if len(row) < named and filled(row):
                short_rows += 1
                first_short = first_short or line
            row = (row + [""] * width)[:width]
        yield row
    if may_be_cut and short_rows and first_short == line:
        raise SqlobodError(
            f"{layout.path} ends in the middle of a row, on line {line}. Fetch or export it again."
        )
    if short_rows:
        notices.append(
            f"{layout.path}: rows with fewer fields than the header have NULL for the rest. "
            f"It has {short_rows:,}, the first on line {first_short}."
        )


def _records(layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line that it starts on."""
    with open_text(layout.path, layout.encoding) as text, long_fields():
        reader = csv.reader(
            text, delimiter=layout.separator, skipinitialspace=layout.spaced, strict=True
        )
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise SqlobodError(
                    f"{layout.path}, line {line}: a value is longer than the limit of "
                    f"{MAX_FIELD:,} characters, or its closing quote is missing."
                ) from None
            raise SqlobodError(
                f"{layout.path}, line {line}: a value opens with a quote, and does not end with "
                'one. Put quotes around the whole value, and write each quote inside it as "".'
            ) from None


@contextmanager
def long_fields() -> Iterator[None]:
    before = csv.field_size_limit(MAX_FIELD)
    try:
        yield
    finally:
        csv.field_size_limit(before)
