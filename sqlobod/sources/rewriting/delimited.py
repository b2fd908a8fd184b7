"""A copy of a delimited file, in which every byte outside the edited cells is as it was."""

import csv
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from sqlobod.database import Kind
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources.decoding import encoding_of, open_text
from sqlobod.sources.delimited import Layout, layout_of, long_fields
from sqlobod.sources.names import unique_names
from sqlobod.sources.rewriting.edit import Cell, Edit, Edits, Keep
from sqlobod.sources.rewriting.text import BOM, encoded, exact_codec
from sqlobod.sources.sheets import is_blank


def copy(
    path: Path, settings: Settings, file: BinaryIO, edits: Edits, keep: Keep | None
) -> set[Cell]:
    layout = layout_of(path, encoding_of(path, settings.encoding, []), [])
    codec, number = exact_codec(path, layout.encoding), 0
    places = {name: place for place, name in enumerate(unique_names(layout.header))}
    for place, (cells, text) in enumerate(_records(layout, codec)):
        if place > layout.above and not is_blank(cells):
            number += 1
            if keep and not keep(number):
                continue
            if number in edits:
                text = _edited(text, {places[name]: e for name, e in edits[number].items()}, layout)
        file.write(encoded(text, codec))
    return set()


def _records(layout: Layout, codec: str) -> Iterator[tuple[list[str], str]]:
    """Each record's cells, and the text that they were read from."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for place, line in enumerate(text):
            taken.append(line)
            yield line if place else line.removeprefix(BOM)

    with open_text(layout.path, codec) as text, long_fields():
        for cells in csv.reader(
            lines(), delimiter=layout.separator, skipinitialspace=layout.spaced
        ):
            yield cells, "".join(taken)
            taken.clear()


def _edited(record: str, edits: Mapping[int, Edit], layout: Layout) -> str:
    separator, body = re.escape(layout.separator), record.rstrip("\r\n")
    field = (
        rf'( {"*+" if layout.spaced else "{0}"})((?:"(?:[^"]|"")*+")?[^{separator}]*){separator}'
    )
    fields: list[tuple[str, str]] = re.findall(field, body + layout.separator)
    fields += [("", "")] * (max(edits) + 1 - len(fields))  # a row may stop short
    for place, edit in edits.items():
        space, old = fields[place]
        is_quoted = old.startswith('"')
        value = old[1:-1].replace('""', '"') if is_quoted else old
        if edit.column.kind == Kind.TEXT and edit.old and edit.old.strip() != value.strip():
            raise SqlobodError(
                f"{layout.path} has {value!r} where {edit.old!r} was found. "
                "If it changed while it was read, try again."
            )
        is_lone = not edit.new and len(fields) == 1
        if is_quoted or is_lone or re.search(rf'[{separator}"\r\n]|^ ', edit.new):
            fields[place] = space, '"{}"'.format(edit.new.replace('"', '""'))
        else:
            fields[place] = space, edit.new
    return layout.separator.join(map("".join, fields)) + record[len(body) :]
