"""A copy of a JSON file, in which all the text outside the edited values is as it was."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sqlobod.database import Kind
from sqlobod.settings import Settings
from sqlobod.sources.decoding import encoding_of, open_text
from sqlobod.sources.json_records import arrays_in
from sqlobod.sources.rewriting.edit import Cell, Edit, Edits, Keep
from sqlobod.sources.rewriting.text import BOM, encoded, exact_codec

_BETWEEN = re.compile(rf"[\s,:{BOM}]*")
_decode = json.JSONDecoder().raw_decode


class Span(NamedTuple):
    start: int
    end: int


def copy(
    path: Path, settings: Settings, file: BinaryIO, edits: Edits, keep: Keep | None
) -> set[Cell]:
    codec = exact_codec(path, encoding_of(path, settings.encoding, []))
    with open_text(path, codec) as stream:
        text = stream.read()
    rows, left = _rows(text), set()
    file.write(encoded(text[: rows[0].start] if rows else text, codec))
    gap = ""  # what stood after the row that was written last
    for number, (start, end) in enumerate(rows, 1):
        if not keep or keep(number):
            row = text[start:end]
            for name, edit in edits.get(number, {}).items():
                if (edited := _edited(row, name, edit)) is None:
                    left.add((number, name))
                row = edited or row
            file.write(encoded(gap + row, codec))
            gap = text[end : rows[number].start] if number < len(rows) else ""
    file.write(encoded(text[rows[-1].end :] if rows else "", codec))
    return left


def _values(text: str, start: int) -> Iterator[Span]:
    """Those that follow one another from here, up to the end of what holds them."""
    while (start := _BETWEEN.match(text, start).end()) < len(text) and text[start] not in "]}":  # type: ignore[union-attr]
        end = _decode(text, start)[1]
        yield Span(start, end)
        start = end


def _members(text: str, start: int) -> Mapping[str, Span]:
    """Of the object that starts here."""
    spans = list(_values(text, start + 1))
    pairs = zip(spans[::2], spans[1::2], strict=True)
    return {json.loads(text[key.start : key.end]): value for key, value in pairs}


def _rows(text: str) -> list[Span]:
    documents = list(_values(text, 0))
    if len(documents) != 1 or not (arrays := dict(arrays_in(_decode(text, documents[0].start)[0]))):
        return documents
    start = documents[0].start
    for key in max(arrays, key=lambda keys: len(arrays[keys])):
        start = _members(text, start)[key].start
    return list(_values(text, start + 1))


def _find(row: str, start: int, name: str) -> Span | None:
    """The value of the column `name`, such as item.category."""
    for key, span in _members(row, start).items():
        if key.strip() == name:
            return span
        if name.startswith(f"{key}.") and row[span.start] == "{":
            return _find(row, span.start, name.removeprefix(f"{key}."))
    return None


def _edited(row: str, name: str, edit: Edit) -> str | None:
    """None if the object that should hold the value is not there."""
    span, kind = _find(row, 0, name), edit.column.kind
    is_string = span is not None and row[span.start] == '"'
    value = json.dumps(edit.new or None, ensure_ascii=row.isascii())
    if kind == Kind.BOOLEAN and edit.new in ("true", "false") and not is_string:
        value = edit.new
    elif edit.standard and not (kind.temporal or edit.column.unit or is_string):
        value = edit.standard
    if span:
        return row[: span.start] + value + row[span.end :]
    if "." in name:
        return None
    return f"{row[:-1]}{', ' * bool(_members(row, 0))}{json.dumps(name)}: {value}}}"
