"""A file, or the files of a glob or folder, become a source in DuckDB."""

from pathlib import Path

from sqlobod.database import DuckDatabase, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import delimited, json_records, parquet, paths, workbooks
from sqlobod.sources.decoding import check_content
from sqlobod.sources.names import ROW_NUMBER, Fitted
from sqlobod.sources.parsing import parse
from sqlobod.sources.sheets import Sheet, discard, gather
from sqlobod.sources.source import Source


def open_file(
    database: DuckDatabase,
    workspace: Workspace,
    given: str,
    settings: Settings,
    fitted: Fitted,
) -> Source:
    files = paths.find(given)
    for file in files:
        check_content(file)
    notices: list[str] = []
    is_parquet = {paths.format_of(file) == "parquet" for file in files}
    if len(is_parquet) > 1:
        raise SqlobodError(f"{given!r} matches both Parquet and other files. Name one kind.")
    if all(is_parquet):
        relation, columns = parquet.read(database, workspace, given, files, settings, fitted)
    else:
        sheets = [_sheet(database, workspace, file, settings, fitted, notices) for file in files]
        texts = gather(workspace, sheets, notices)
        relation, columns = parse(workspace, given, texts, settings, fitted, notices)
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
    settings: Settings,
    fitted: Fitted,
    notices: list[str],
) -> Sheet:
    match paths.format_of(path):
        case "workbook":
            return workbooks.read(database, path, settings.sheet, notices)
        case "json lines":
            return json_records.read(database, workspace, path, settings.encoding, notices)
        case _:
            return delimited.read(database, path, settings.encoding, bool(fitted), notices)
