"""A bounded, repeatable sample of the source."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from sqlobod.database import DuckDatabase, Kind
from sqlobod.errors import SqlobodError
from sqlobod.profiling.features import Feature, parts_of
from sqlobod.profiling.variables import Variable, as_array, exact_variable
from sqlobod.sources import Source

PRIME = 2**31 - 1
# Rows without a key are drawn by their values, so that their order does not matter. That takes a
# GROUP BY of whole rows, so a table of more samples than this is drawn by position.
DRAWN_BY_VALUE = 3


@dataclass
class Sample:
    rows: pa.Table  # the parts of each exact feature, shuffled alike whatever the source's order
    source_rows: int
    show_sql: bool = False
    _variables: dict[Feature, Variable] = field(default_factory=dict)
    _groups: dict[frozenset[Feature], int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return int(self.rows.num_rows)

    @property
    def share(self) -> float:
        """Of the source's rows. At 1, the sample's counts are the table's."""
        return min(1.0, self.size / self.source_rows)

    def __getitem__(self, feature: Feature) -> Variable:
        if feature not in self._variables:
            self._variables[feature] = (
                exact_variable(feature, self.rows)
                if feature.is_exact
                else self[feature.exact].observed_as(feature)
            )
        return self._variables[feature]

    def groups(self, features: Iterable[Feature]) -> int:
        """About how many tuples of these features' values the source has.

        Those that the sample has once or twice tell how many it lacks (Chao, 1984).
        """
        if (key := frozenset(features)) not in self._groups:
            codes = np.zeros(1, np.int64)
            for feature in key:
                codes = codes * np.int64(1_000_003) + self[feature].codes
            (starts,) = np.nonzero(np.diff(np.sort(codes), prepend=-1, append=-1))
            once, twice = (np.count_nonzero(np.diff(starts) == size) for size in (1, 2))
            unseen = (1 - self.share) * once * (once - 1) / (2 * twice + 2)
            self._groups[key] = min(self.source_rows, len(starts) - 1 + int(unseen))
        return self._groups[key]

    def query(self, template: str, features: Sequence[Feature], **context: Any) -> pa.Table:
        """Run a template over the table `sample`, in DuckDB whatever engine the rows came from."""
        rows = self.rows.select(list(parts_of(feature.exact for feature in features)))
        with DuckDatabase.scratch() as database, database.registered(rows) as sample:
            database.show_sql = self.show_sql
            return database.arrow(
                database.render(template, sample=sample, features=features, **context)
            )


def draw_sample(source: Source, features: list[Feature], size: int) -> Sample:
    database = source.database
    ((rows,),) = database.fetch(database.render("statements/row_count", rows=source.read()))
    if not rows:
        cause = f" where {source.where}" if source.where else ""
        raise SqlobodError(f"There are no rows in {source.name}{cause}.")
    parts = parts_of(features)
    keyless = source.key in ([], [source.row_number])
    by_value = keyless and size < rows <= DRAWN_BY_VALUE * size and database.dialect.sql.has_digest
    query = database.render(
        "profiling/sample_by_value" if by_value else "profiling/sample",
        source=source,
        features=features,
        parts=parts,
        prime=PRIME,
        cut=math.ceil(PRIME * size / rows),
    )
    types = {
        name: pa.string() if kind == Kind.TEXT else pa.float64() for name, kind in parts.items()
    }
    schema = pa.schema(types | {"copies": pa.int64()})
    drawn = database.arrow(query).rename_columns(schema.names).cast(schema, safe=False)
    return Sample(_shuffled(drawn), rows, database.show_sql)


def _shuffled(drawn: pa.Table) -> pa.Table:
    rows = drawn.drop_columns("copies")
    with DuckDatabase.scratch() as database, database.registered(rows) as table:
        (hashes,) = database.arrow(database.render("profiling/row_hashes", rows=table)).columns
    order = np.argsort(as_array(hashes), kind="stable")
    order = np.repeat(order, as_array(drawn["copies"])[order])
    places = np.random.default_rng(0).permutation(order)
    return rows.take(pa.Array.from_buffers(pa.int64(), len(places), [None, pa.py_buffer(places)]))
