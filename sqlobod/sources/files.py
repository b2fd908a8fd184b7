"""A file, or the files of a glob, become a source in DuckDB."""

from collections.abc import Mapping
from pathlib import Path

from sqlobod.database import DuckDatabase, Kind, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import delimited, json_lines, paths, workbooks
from sqlobod.sources.names import ROW_NUMBER
from sqlobod.sources.parsing import parse
from sqlobod.sources.sheets import Sheet, discard, gather
from sqlobod.sources.source import Source
from sqlobod.sources.typed import read_parquet


def open_file(
    database: DuckDatabase,
    workspace: Workspace,
    given: str,
    settings: Settings,
    kinds: Mapping[str, Kind],
) -> Source:
    files = paths.find(given)
    notices: list[str] = []
    is_parquet = {paths.format_of(file) == "parquet" for file in files}
    if len(is_parquet) > 1:
        raise SqlobodError(f"{given!r} matches both Parquet and other files. Name one kind.")
    if all(is_parquet):
        relation, columns = read_parquet(database, given, files, settings.null)
    else:
        sheets = [_sheet(database, workspace, file, settings.encoding, notices) for file in files]
        texts = gather(workspace, sheets, notices)
        relation, columns = parse(workspace, given, texts, settings, kinds, notices)
        discard(database, texts.table)
    return Source(
        database,
        given,
        relation,
        columns,
        ROW_NUMBER,
        ROW_NUMBER.field,
        notices=notices,
        files=files,
    )


def _sheet(
    database: DuckDatabase,
    workspace: Workspace,
    path: Path,
    encoding: str | None,
    notices: list[str],
) -> Sheet:
    match paths.format_of(path):
        case "workbook":
            return workbooks.read(database, path, notices)
        case "json lines":
            return json_lines.read(database, workspace, path, encoding, notices)
        case _:
            return delimited.read(database, path, encoding, notices)
