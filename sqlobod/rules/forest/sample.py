"""Which columns a forest reads, and the sampled rows that it is grown on."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlobod.database import Column
from sqlobod.errors import SqlobodError
from sqlobod.profiling import Feature, Skipped, features_of
from sqlobod.profiling.sample import PRIME
from sqlobod.rules.forest.trees import Floats
from sqlobod.settings import Settings
from sqlobod.sources import Source

MOST_COLUMNS = 200
FEWEST_IDS = 100  # in fewer rows, a measurement too can differ in every one


class Tally(NamedTuple):
    rows: int
    complete: int  # those that have every number, and so can be scored
    numbers: list[int]  # for each column


class Sample(NamedTuple):
    places: Floats  # in the chart of scores
    numbers: Floats


def choose(
    source: Source, settings: Settings
) -> tuple[list[Feature], list[Skipped], Tally, Sample]:
    """Columns that are named are all used, in their order. Else the useful numeric ones are."""
    features, skipped = _numeric(source, settings)

    def without(reasons: list[str | None]) -> list[int]:
        pairs = zip(features, reasons, strict=True)
        skipped.extend(Skipped((feature.name,), why) for feature, why in pairs if why)
        if all(reasons):
            raise _no_columns(source)
        return [side for side, why in enumerate(reasons) if not why]

    counts = tally(source, features)
    sparse = [
        "most of its values are missing" if 2 * n < counts.rows else None for n in counts.numbers
    ]
    if any(sparse) and not settings.columns:
        features = [features[side] for side in without(sparse)]
        counts = tally(source, features)
    size = min(settings.sample_size, max(settings.n_estimators * settings.max_samples, 10_000))
    places, numbers = draw(source, features, size, counts.complete)
    if len(numbers) < 2:
        cause = f" where {source.where}" if source.where else ""
        raise SqlobodError(
            f"A forest needs two rows with a number in each of {[f.name for f in features]}, "
            f"and found {len(numbers)} in {source.name}{cause}."
        )
    if not settings.columns:
        # Leaving out a column that has gaps would change which rows are complete.
        columns = zip(features, numbers.T, counts.numbers, strict=True)
        kept = without([_useless(f, own) if n == counts.rows else None for f, own, n in columns])
        features, numbers = [features[side] for side in kept], numbers[:, kept]
        counts = counts._replace(numbers=[counts.numbers[side] for side in kept])
    return features, skipped, counts, Sample(places, numbers)


def tally(source: Source, features: list[Feature]) -> Tally:
    database = source.database
    rows = database.render("rules/forest/rows", source=source, features=features, carried={})
    (counts,) = database.fetch(database.render("rules/forest/tally", rows=rows, features=features))
    total, complete, *numbers = map(int, counts)
    return Tally(total, complete, numbers)


def draw(source: Source, features: list[Feature], size: int, complete: int) -> Sample:
    """About `size` of the complete rows, in an order that does not depend on the engine."""
    query = source.database.render(
        "rules/forest/sample",
        source=source,
        features=features,
        place=place_in(source),
        prime=PRIME,
        cut=math.ceil(PRIME * min(1, size / (complete or 1))),
        most=2 * size,
    )
    rows = as_matrix(source.database.arrow(query))
    rows = rows[np.lexsort(rows.T[::-1])]
    return Sample(rows[:, 0], rows[:, 1:])


def place_in(source: Source) -> Column | str | None:
    """What puts the rows in order: a numeric key, or else SQL for the source's own row id."""
    match source.key:
        case [key] if _is_number(key):
            return key
    return source.row_id


def place_name(source: Source) -> str:
    """What to call that. It is empty where the rows have no order."""
    place = place_in(source)
    return place.name if isinstance(place, Column) else "row" if place else ""


def as_matrix(rows: pa.Table) -> Floats:
    return np.column_stack([each.cast(pa.float64(), safe=False) for each in rows.columns])


def _numeric(source: Source, settings: Settings) -> tuple[list[Feature], list[Skipped]]:
    named = source.names(settings.columns)
    reasons = {
        **{source.column(each[0]).name: "it is on the ignore list" for each in _ignored(settings)},
        **({} if named else {key.name: "it is the key" for key in source.key}),
        **dict.fromkeys(source.names(settings.exclude), "it is excluded"),
    }
    known, features, skipped = features_of(source.columns), [], []
    for name in dict.fromkeys(named or (column.name for column in source.columns)):
        column = source.column(name)
        if name in reasons:
            skipped.append(Skipped((name,), reasons[name]))
        elif _is_number(column) or (named and column.kind.temporal):
            features.append(known[source.columns.index(column)])
        elif named:
            raise SqlobodError(f"A forest reads numbers, and column {name!r} is {column.type}.")
        else:
            skipped.append(Skipped((name,), "it is not a number"))
    if not features:
        raise _no_columns(source)
    if len(features) > MOST_COLUMNS:
        raise SqlobodError(
            f"{source.name} has {len(features):,} numeric columns, and a forest takes "
            f"{MOST_COLUMNS}. Choose some with columns."
        )
    return features, skipped


def _ignored(settings: Settings) -> list[tuple[str, ...]]:
    return [group for group in settings.ignore if len(group) == 1]


def _is_number(column: Column) -> bool:
    return column.kind.ordered and not column.kind.temporal


def _useless(feature: Feature, numbers: Floats) -> str | None:
    different = len(np.unique(numbers))
    if different == 1:
        return "it has only one value"
    is_id = feature.column.kind.whole and different == len(numbers) >= FEWEST_IDS
    return "every value is different" if is_id else None


def _no_columns(source: Source) -> SqlobodError:
    return SqlobodError(
        f"{source.name} has no numeric column left for a forest. Name some with columns, "
        "or use the method adaptive."
    )
