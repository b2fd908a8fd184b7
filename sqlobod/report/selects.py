"""The SELECT that returns a finding's rows, for a person to copy."""

import glob
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from sqlobod.database import Column
from sqlobod.database.dialect import Dialect
from sqlobod.passwords import without_passwords
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import bin_bounds, number_text
from sqlobod.report.masking import Mask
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
        )
        if source.lasting:
            return origin
        if source.name == frames.NAME:
            advice = "Run it with duckdb.sql(), where the variable `frame` holds the data."
            return replace(origin, relation="frame", advice=advice)
        form = paths.format_of(Path(source.name))
        if form in ("workbook", "json lines"):
            advice = f"Run it in DuckDB, with the file loaded as {STAND_IN}."
            return replace(origin, relation=STAND_IN, advice=advice, untyped=True)
        path = glob.escape(source.name) if Path(source.name).is_file() else source.name
        is_text = form != "parquet"
        relation = dialect.render("report/file", path=path, is_text=is_text)
        if is_text:
            advice = "Run it in DuckDB. It expects plain UTF-8, decimal points and ISO dates."
            origin = replace(origin, advice=advice)
        return replace(origin, relation=relation, untyped=is_text)

    def shareable(self, mask: Mask) -> Self:
        """The origin without what could give away a masked value or a password."""
        origin = self
        # A query can rename a column, so there is no telling whose values it quotes.
        if mask.columns and self.relation.startswith("("):
            advice = f"{origin.advice} Put the query that was checked in place of {STAND_IN}."
            origin = replace(origin, relation=STAND_IN, advice=advice)
        if self.where and mask.columns and (origin is not self or mask.is_named_in(self.where)):
            advice = f"{origin.advice} Add the filter that was used, which is hidden here."
            origin = replace(origin, where=None, advice=advice)
        where = origin.where and without_passwords(origin.where)
        return replace(origin, relation=without_passwords(origin.relation), where=where)

    def select_numbers(self, features: list[Feature], numbers: list[float]) -> str:
        pairs = zip(features, numbers, strict=True)
        return self._select([Condition(f.column, None, _bounds(f, n)) for f, n in pairs], ())

    def _select(self, conditions: list[Condition], missing: tuple[str, ...]) -> str:
        return self.dialect.render(
            "report/select", origin=self, conditions=conditions, missing=missing
        )


def _bounds(feature: Feature, number: float | None) -> list[Bound]:
    if number is None:
        return []
    limits = {"=": number}
    if feature.binned:
        low, high = bin_bounds(feature)[int(number)]
        limits = {">" if low.closed else ">=": low.value, "<=" if high.closed else "<": high.value}
        if low.value == high.value:
            limits = {"=": low.value}
    finite = {operator: limit for operator, limit in limits.items() if math.isfinite(limit)}
    return [
        Bound(operator, _plain(limit), number_text(feature.column, limit))
        for operator, limit in (finite or {">": -math.nextafter(math.inf, 0)}).items()
    ]


def _plain(number: float) -> float:
    return int(number) if number == int(number) and abs(number) < 2**53 else number
