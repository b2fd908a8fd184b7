"""Opens a source and fetches all of it, for the tests of files and frames."""

from dataclasses import dataclass

from sqlobod.database import Column, Kind, connect
from sqlobod.settings import Settings
from sqlobod.sources import open_source


@dataclass
class Read:
    values: dict[str, list]  # the typed value or, where there is none, the text
    kinds: dict[str, Kind]
    typed: dict[str, list]  # the companions, for the columns that have one
    numbers: list[int]
    notices: list[str]
    columns: list[Column]


def read(given, db=None, kinds=None, fitted=(), **options) -> Read:
    fitted = fitted or [Column(name, name, "", kind) for name, kind in (kinds or {}).items()]
    with (
        connect(db) as database,
        database.transaction(),
        open_source(given, database, Settings().updated(**options), fitted) as (source, _),
    ):
        rows = database.arrow(f"SELECT * FROM {source.read()} ORDER BY {source.row_id}")
    found = Read(
        {}, {}, {}, rows[source.row_number.field].to_pylist(), source.notices, source.columns
    )
    for column in source.columns:
        values = rows[column.field].to_pylist()
        if column.typed_as:
            texts = found.typed[column.name] = rows[column.typed_as].to_pylist()
            values = [t if v is None else v for v, t in zip(values, texts, strict=True)]
        found.values[column.name] = values
        found.kinds[column.name] = column.kind
    return found


def write(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
