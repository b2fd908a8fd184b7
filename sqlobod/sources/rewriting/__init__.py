"""A copy of a file with some cells edited, or with only some of its rows."""

from collections.abc import Iterable
from pathlib import Path

from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import paths
from sqlobod.sources.rewriting import delimited, frames, json_records, workbooks
from sqlobod.sources.rewriting.edit import Cell, Edits, Keep
from sqlobod.writing import replacing

_COPIERS = {"parquet": frames.copy, "json lines": json_records.copy, "workbook": workbooks.copy}


def check_copy(source: Path, out: Path, is_part: bool) -> None:
    """A copy has its source's format, and is not compressed."""
    plain = source.with_suffix("") if paths.compression_of(source) else source
    ending = plain.suffix.lower()
    if paths.format_of(source) == "workbook":
        ending = ending if ending in workbooks.IN_XML and not is_part else ".xlsx"
        fits = out.suffix.lower() == ending
    else:
        forms = {paths.format_of(each) or "delimited" for each in (source, out)}
        fits = len(forms) == 1 and not paths.compression_of(out)
    if not fits:
        raise SqlobodError(
            f"A copy of {source.name} must end in {ending}, and {out.name} does not."
        )


def write_copy(
    source: Path,
    out: Path,
    settings: Settings,
    inputs: Iterable[Path],
    edits: Edits,
    keep: Keep | None = None,
) -> set[Cell]:
    """Returns the cells that could not take their new value."""
    check_copy(source, out, is_part=bool(keep))
    copy = _COPIERS.get(paths.format_of(source) or "", delimited.copy)
    with replacing(out, inputs) as file:
        return copy(source, settings, file, edits, keep)
