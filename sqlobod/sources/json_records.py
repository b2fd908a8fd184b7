"""JSON objects, one a line or in an array, with a column for each key: item.category."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sqlobod.database import DuckDatabase, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.sources.decoding import encoding_of, open_text
from sqlobod.sources.names import check_width
from sqlobod.sources.sheets import Queries, Sheet, batches, discard

BATCH_LINES = 50_000
MOST_FIELDS = 200  # a nested object with more keys than these has data for keys, and stays whole

Keys = tuple[str, ...]


@dataclass
class Shape:
    """What the objects hold under one key."""

    fields: dict[str, "Shape"] = field(default_factory=dict)
    has_values: bool = False  # anything but objects and null

    def add(self, structure: object) -> None:
        if isinstance(structure, dict):
            for key, inner in structure.items():
                self.fields.setdefault(key, Shape()).add(inner)
        elif structure != "NULL":
            self.has_values = True

    def columns(self, above: Keys = ()) -> Iterator[Keys]:
        for key, inner in self.fields.items():
            is_nested = 0 < len(inner.fields) <= MOST_FIELDS
            if inner.has_values or not is_nested:
                yield (*above, key)
            if is_nested:
                yield from inner.columns((*above, key))


def read(
    database: DuckDatabase, workspace: Workspace, path: Path, named: str | None, notices: list[str]
) -> Sheet:
    # Lines are loaded as plain text, so that a bad one fails no statement and can be named.
    lines = workspace.step("sources/texts", width=1)
    with open_text(path, encoding_of(path, named, notices)) as text:
        for batch in batches(zip(_lines(path, text, notices)), 1, BATCH_LINES):
            database.append(lines, batch)
    ((bad_line,),) = workspace.fetch("sources/json_fault", lines=lines)
    if bad_line:
        raise SqlobodError(
            f"{path}, line {bad_line}: this is not a JSON object. Write one whole object a line."
        )
    shape = Shape()
    for batch in database.stream(database.render("sources/json_shapes", lines=lines)):
        for structure in batch["shape"].to_pylist():
            shape.add(json.loads(structure))
    columns = list(shape.columns())
    if not columns:
        raise SqlobodError(f"{path} is empty. It needs at least one object with a key.")
    check_width(path, len(columns))
    return Sheet(path, [".".join(keys) for keys in columns], _queries(database, lines, columns))


def _lines(path: Path, text: IO[str], notices: list[str]) -> Iterable[str]:
    """One object a line: as the file has them, or else taken out of its one document."""
    first, second = (_through_next_line(text) for _ in range(2))
    one_a_line = first.strip().startswith("{") and first.strip().endswith("}")
    if not first.strip() or (one_a_line and (second.strip() or ".json" not in path.suffixes)):
        return chain(io.StringIO(first + second, newline=""), text)
    try:
        document = json.loads(first + second + text.read())
    except json.JSONDecodeError as error:
        raise SqlobodError(
            f"{path}, line {error.lineno}: this is not JSON ({error.msg}). "
            "Write one array of objects, or one whole object a line."
        ) from None
    except RecursionError:
        raise SqlobodError(f"{path} is nested too deeply to be a table.") from None
    return map(json.dumps, _records(path, document, notices))


def _through_next_line(text: IO[str]) -> str:
    """The next line that is not blank, with the blank ones before it."""
    taken = ""
    while not taken.strip() and (line := text.readline()):
        taken += line
    return taken


def _records(path: Path, document: Any, notices: list[str]) -> list[Any]:
    """The document's longest array of objects. A service often wraps it: {"data": [...]}."""
    arrays = dict(arrays_in(document))
    if arrays:
        keys = max(arrays, key=lambda keys: len(arrays[keys]))
        if keys:
            notices.append(f"{path}: the rows are the objects under {'.'.join(keys)!r}.")
        for number, record in enumerate(arrays[keys], 1):
            if not isinstance(record, dict):
                raise SqlobodError(f"{path}: item {number} of the array is not a JSON object.")
        return arrays[keys]
    if not document:
        return []
    # An object of nothing but objects or arrays is a table by columns, and not one row.
    if isinstance(document, dict) and not all(
        isinstance(v, dict | list) for v in document.values()
    ):
        return [document]
    raise SqlobodError(
        f"{path} holds no array of objects. Write an object for each row, "
        "as pandas does with orient='records'."
    )


def arrays_in(value: object, above: Keys = ()) -> Iterator[tuple[Keys, list[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from arrays_in(inner, (*above, key))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield above, value


def _queries(database: DuckDatabase, lines: str, columns: list[Keys]) -> Queries:
    pointers = [
        "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys) for keys in columns
    ]
    yield database.render("sources/json_cells", lines=lines, pointers=pointers)
    discard(database, lines)
