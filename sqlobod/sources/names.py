"""The names that users see for the columns of a file or frame."""

from collections.abc import Mapping, Sequence
from itertools import count

from sqlobod.database import Column, Kind
from sqlobod.errors import SqlobodError

ROW_NUMBER = Column("row_number", "sqlobod_row", "BIGINT", Kind.INTEGER)
MAX_COLUMNS = 2000

Fitted = Mapping[str, Column]  # a model's columns, by their folded names


def check_width(source: object, width: int) -> None:
    if width > MAX_COLUMNS:
        raise SqlobodError(
            f"{source} has {width:,} columns, and sqlobod reads at most {MAX_COLUMNS:,}. "
            "Keep only the columns to check."
        )


def spare_name(names: Sequence[str], purpose: str, place: int) -> str:
    """A field for a second form of the column at `place`, which is none of the `names`."""
    name = f"sqlobod_{purpose}_{place}"
    while name in map(str.lower, names):
        name += "_"
    return name


def unique_names(header: Sequence[str]) -> list[str]:
    """Trimmed names, of which no two are equal in SQL, which ignores their case."""
    trimmed = [name.replace("\0", "").strip() for name in header]
    written = {name.lower() for name in trimmed}
    taken = {ROW_NUMBER.field}
    names = []
    for place, given in enumerate(trimmed, 1):
        name = stem = given or f"column_{place}"
        serial = count(2)
        # A name that is made up gives way to one that the header has further on.
        while name.lower() in taken or (name != given and name.lower() in written):
            name = f"{stem}_{next(serial)}"
        taken.add(name.lower())
        names.append(name)
    return names
