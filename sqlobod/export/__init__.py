"""A stored model as files that run with no Python: the same templates, written down."""

from collections.abc import Iterable
from pathlib import Path

from sqlobod.errors import SqlobodError
from sqlobod.export.dbt import dbt_files, outdated
from sqlobod.export.frozen import STAMP, Frozen
from sqlobod.export.scripts import sql_files
from sqlobod.writing import write_files

__all__ = ["Frozen", "dbt_files", "outdated", "sql_files", "write"]

SEED_HEADER = b"decision,"  # a seed of an earlier release has no room for the stamp


def write(folder: str | Path, files: dict[str, str], outdated: Iterable[str] = ()) -> list[Path]:
    """Write the files, over those of an earlier export and no others.

    Those of `outdated` that an earlier export wrote, and this one does not, are removed.
    """
    paths = {Path(folder, name): text for name, text in files.items()}
    for path in paths:
        if path.exists() and not _is_ours(path):
            raise SqlobodError(f"{str(path)!r} exists, and sqlobod did not write it.")
    write_files({path: text.encode() for path, text in paths.items()}, inputs=())
    for path in {Path(folder, name) for name in outdated} - set(paths):
        if path.exists() and _is_ours(path):
            path.unlink()
    return list(paths)


def _is_ours(path: Path) -> bool:
    first_line = path.read_bytes().partition(b"\n")[0] if path.is_file() else b""
    return STAMP.encode() in first_line or first_line.startswith(SEED_HEADER)
