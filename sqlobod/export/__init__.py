"""A stored model as files that run with no Python: the same templates, written down."""

from pathlib import Path

from sqlobod.errors import SqlobodError
from sqlobod.export.dbt import dbt_files
from sqlobod.export.forest import forest_dbt_files, forest_sql_files
from sqlobod.export.frozen import STAMP, Frozen
from sqlobod.export.scripts import sql_files
from sqlobod.writing import write_files

__all__ = ["Frozen", "dbt_files", "forest_dbt_files", "forest_sql_files", "sql_files", "write"]


def write(folder: str | Path, files: dict[str, str]) -> list[Path]:
    """Write the files, over those of an earlier export and no others."""
    paths = {Path(folder, name): text for name, text in files.items()}
    for path in filter(Path.exists, paths):
        first_line = path.read_bytes().partition(b"\n")[0]
        is_seed = first_line.strip() == paths[path].partition("\n")[0].encode()
        if STAMP.encode() not in first_line and not is_seed:
            raise SqlobodError(f"{str(path)!r} exists, and sqlobod did not write it.")
    write_files({path: text.encode() for path, text in paths.items()}, inputs=())
    return list(paths)
