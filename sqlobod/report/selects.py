"""The SELECT that returns a finding's rows, for a person to copy."""

import glob
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple, Self

from sqlobod.database import Column
from sqlobod.database.dialect import Dialect
from sqlobod.passwords import without_passwords
from sqlobod.profiling.intervals import number_text
from sqlobod.profiling.matches import ends_of
from sqlobod.rules.finding import Seen
from sqlobod.sources import Source, frames, paths

STAND_IN = "your_table"


class Bound(NamedTuple):
    operator: str
    number: float
    text: str


class Condition(NamedTuple):
    """What a column holds: this text, a number within the bounds or, with neither, nothing."""

    column: Column
    text: str | None
    bounds: list[Bound]


@dataclass(frozen=True)
class Origin:
    """What a result remembers of its source, which is closed by then."""

    dialect: Dialect
    relation: str
    where: str | None
    advice: str  # on where to run a SELECT
    in_database: bool
    columns: tuple[str, ...]
    has_key: bool
    folders: tuple[str, ...]  # which are no business of whoever is sent the page
    untyped: bool = False  # every value is text until it is cast

    @classmethod
    def of(cls, source: Source) -> Self:
        dialect = source.database.dialect
        origin = cls(
            dialect,
            source.relation,
            source.where,
            f"Run it in {dialect.sql.title}.",
            source.lasting,
            tuple(column.name for column in source.columns),
            bool(source.key),
            _folders(source),
        )
        if source.lasting:
            return origin
        if source.name == frames.NAME:
            advice = "Run it in DuckDB, with the data loaded as frame."
            return replace(origin, relation="frame", advice=advice)
        form = paths.format_of(Path(source.name))
        if form in ("workbook", "json lines"):
            advice = f"Run it in DuckDB, with the file loaded as {STAND_IN}."
            return replace(origin, relation=STAND_IN, advice=advice, untyped=True)
        is_text = paths.format_of(source.files[0]) != "parquet"
        relation = dialect.render("report/file", path=_in_its_folder(source.name), is_text=is_text)
        advice = "Run it in DuckDB, in the folder of the data."
        advice += " It expects plain UTF-8, decimal points and ISO dates." * is_text
        return replace(origin, relation=relation, advice=advice, untyped=is_text)

    def shareable(self, masked: Sequence[str]) -> Self:
        """The origin without what could give away a password, or a value of these columns."""
        origin = self
        # A query can rename a column, so there is no telling whose values it quotes.
        if masked and self.relation.startswith("("):
            advice = f"{origin.advice} Put the query that was checked in place of {STAND_IN}."
            origin = replace(origin, relation=STAND_IN, advice=advice)
        is_named = any(_letters(name) in _letters(self.where or "") for name in masked)
        if self.where and (origin is not self or is_named):
            advice = f"{origin.advice} Add the filter that was used, which is hidden here."
            origin = replace(origin, where=None, advice=advice)
        where = origin.where and self.public(origin.where)
        return replace(origin, relation=self.public(origin.relation), where=where)

    def public(self, text: str) -> str:
        """Without passwords, and without the folders of the files that the job read."""
        for folder in self.folders:
            text = re.sub(rf"(?<![\w./\\~-]){re.escape(folder)}[/\\]", "", text)
        return without_passwords(text)

    def select(self, cause: Sequence[Seen], missing: Sequence[str]) -> str:
        """The rows with these values. A file may have the marks `missing` for no value."""
        conditions = list(map(condition_of, cause))
        return self.dialect.render(
            "report/select", origin=self, conditions=conditions, missing=missing
        )


def condition_of(seen: Seen) -> Condition:
    return Condition(seen.feature.column, seen.label, _bounds(seen))


def _folders(source: Source) -> tuple[str, ...]:
    """Each way in which a text may name the folder of one of its files, longest first."""
    folders = {file.parent for file in source.files}
    if not source.lasting:
        folders.add(Path(source.name).parent)
    spellings = set()
    for folder in folders:
        from_home = os.path.join("~", os.path.relpath(folder, Path.home()))
        spellings |= {str(folder), os.path.relpath(folder), f"./{os.path.relpath(folder)}"}
        spellings |= {os.path.normpath(from_home)}
    return tuple(sorted(spellings - {".", os.sep}, key=len, reverse=True))


def _in_its_folder(name: str) -> str:
    """A file, a folder of Parquet files or a glob, as a glob from the folder that holds it."""
    path = Path(name).expanduser()
    if path.exists():
        return glob.escape(path.resolve().name if path.is_dir() else path.name) + (
            "/**/*.parquet" if path.is_dir() else ""
        )
    return "/".join(dropwhile(lambda part: glob.escape(part) == part, path.parts))


def _letters(text: str) -> str:
    """A name's quotes are doubled in SQL, so names are compared without them."""
    return re.sub(r"""[\s"'`\[\]\\]""", "", text).casefold()


def _bounds(seen: Seen) -> list[Bound]:
    column = seen.feature.column
    if seen.is_text or not (ends := ends_of(column, seen.label)):
        return []
    low, high = ends
    limits = {">" if low.closed else ">=": low.value, "<=" if high.closed else "<": high.value}
    if low.value == high.value:
        limits = {"=": low.value}
    finite = {operator: limit for operator, limit in limits.items() if math.isfinite(limit)}
    return [
        Bound(operator, _plain(limit), number_text(column, limit))
        for operator, limit in (finite or {">": -math.nextafter(math.inf, 0)}).items()
    ]


def _plain(number: float) -> float:
    return int(number) if number == int(number) and abs(number) < 2**53 else number
