"""Which files a user means, and what their names say about them."""

import glob
import re
from pathlib import Path, PurePath

from sqlobod.errors import SqlobodError, unknown

COMPRESSIONS = (".gz", ".zst", ".bz2", ".xz", ".zip")
FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv", ".txt"), "delimited"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json lines"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
}
# These keep replaced rows in their folders, and only their logs tell which files still count.
_TABLE_LOGS = {"_delta_log": "Delta", "metadata/*.metadata.json": "Iceberg", ".hoodie": "Hudi"}


def compression_of(path: PurePath) -> str | None:
    return path.suffix.lower() if path.suffix.lower() in COMPRESSIONS else None


def format_of(path: PurePath) -> str | None:
    plain = path.with_suffix("") if compression_of(path) else path
    return FORMATS.get(plain.suffix.lower())


def bare_name(path: PurePath) -> str:
    """A file's name without the endings of its format: orders, for shop/orders.csv.gz."""
    plain = path.with_suffix("") if compression_of(path) else path
    return plain.stem if format_of(plain) else plain.name


def looks_like_path(text: str) -> bool:
    return bool(format_of(Path(text)) or compression_of(Path(text)) or re.search(r"[/\\*]", text))


def find(given: str) -> list[Path]:
    """The file of that name, or the parts in that folder, or else the matches of that glob."""
    if re.match(r"\w\w+://", given):
        raise SqlobodError("The source is a URL. Download the file, or give a database as --db.")
    path = Path(given).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        return _parts(path)
    if path.exists():
        raise SqlobodError(f"{given} is not a regular file. Save its content to one first.")
    matches = [Path(match) for match in glob.glob(str(path), recursive=True)]
    # Spark leaves a mark beside its parts, and Excel one beside a workbook that is open.
    matches = [match for match in matches if not match.name.startswith(("_SUCCESS", "~$"))]
    if files := sorted(filter(Path.is_file, matches)):
        return _without_log(files)
    if "*" in given:
        raise SqlobodError(f"No file matches {given!r}.")
    if not path.parent.is_dir():
        raise SqlobodError(f"There is no file {given!r}, nor a folder {str(path.parent)!r}.")
    raise unknown("file", path.name, (near.name for near in path.parent.iterdir()))


def _parts(folder: Path) -> list[Path]:
    """The Parquet files of a folder, without those that their writer hid with _ or a dot."""
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if format_of(file) and file.is_file()
        if not any(part.startswith(("_", ".")) for part in file.relative_to(folder).parts)
    ]
    if set(map(format_of, _without_log(files))) != {"parquet"}:
        raise SqlobodError(
            f"{folder} is a folder, and not one of Parquet files alone. "
            f"Name its files, as in '{folder / '*.csv'}'."
        )
    return files


def _without_log(files: list[Path]) -> list[Path]:
    """The files, unless they belong to a table with a log."""
    for folder in sorted({parent for file in files for parent in file.absolute().parents}):
        for log, name in _TABLE_LOGS.items():
            if any(folder.glob(log)):
                raise SqlobodError(
                    f"{folder} is a table in the {name} format, whose files may hold rows that "
                    "were removed. Give it as a frame, or as a table of a database that reads it."
                )
    return files


def literal(path: Path) -> str:
    """The path for DuckDB, which reads every path as a glob."""
    return glob.escape(str(path.absolute()))
