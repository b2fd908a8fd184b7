"""One table in brief: the columns that may be keys or point at one, and what it declares."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from sqlobod.database import Column, Database, Kind
from sqlobod.database.declared import Declared
from sqlobod.decision import folded
from sqlobod.profiling import Feature, Sample, draw_sample, features_of
from sqlobod.schema.naming import ID_ENDINGS, Claim, Name, column_words, stems_of_table
from sqlobod.sources import Source

SAMPLE_SIZE = 5000
MOST_COLUMNS = 750  # as for a scan
DISTINCT = 0.99  # of a key's values: a dirty key is still one
DISTINCT_IF_NAMED = 0.9  # the same, where its name is the table's
FILLED = 0.9
PAIRED = 4  # the first columns, among which a key of two is looked for
LEAST_CODES = 20  # fewer words may all differ by chance
LOAD_STEMS = ("load", "ingest", "etl", "batch", "insert", "sync", "extract", "import", "snapshot")
PARTITIONS = ("dt", "ds", "partitiondate")


@dataclass(eq=False)
class Candidate:
    """A column of whole numbers or of texts."""

    table: "Profile"
    feature: Feature
    words: list[str]
    values: list[Any]  # the different ones in the sample; numbers ascend
    is_unique: bool

    @property
    def is_number(self) -> bool:
        return self.feature.ordered

    @cached_property
    def distinct(self) -> frozenset[Any]:
        return frozenset(self.values)

    @cached_property
    def name(self) -> Name:
        return Name.of(self.words)

    @cached_property
    def claim(self) -> Claim:
        """How plainly it is named as its own table's key."""
        if not self.name.ending:
            return Claim.NONE
        return self.table.stems.get(self.name.stem, Claim.NONE) if self.name.stem else Claim.WHOLE

    @property
    def is_first(self) -> bool:
        return self.feature.name == self.table.columns[0]

    @cached_property
    def is_key(self) -> bool:
        """Whether others may point at it. One that is named so may, even if it repeats."""
        if self.claim == Claim.WHOLE and self.name.ending in ID_ENDINGS:
            return True
        if self.table.declared.key == (self.feature.name,):
            return True
        are_codes = len(self.values) >= LEAST_CODES and not self.is_number
        are_codes = are_codes and not any(" " in str(value) for value in self.values)
        return self.is_unique and bool(self.name.ending or self.is_first or are_codes)


@dataclass(eq=False)
class Profile:
    name: str
    source: str  # what opens it
    relation: str
    rows: int
    columns: list[str]
    declared: Declared
    candidates: list[Candidate] = field(default_factory=list)
    key: tuple[str, ...] = ()
    load_column: str | None = None
    times: list[str] = field(default_factory=list)  # the columns that hold dates or times

    @cached_property
    def stems(self) -> dict[str, Claim]:
        return stems_of_table(self.name)

    @property
    def share(self) -> float:
        """Of its rows, those in the sample."""
        return min(1.0, SAMPLE_SIZE / self.rows)


def profile(table: Profile, source: Source, excluded: tuple[str, ...]) -> None:
    """Fill the profile in, from a sample and a count of each column that looks unique there."""
    words = dict(zip(table.columns, column_words(table.columns), strict=True))
    features = [
        feature
        for feature in features_of(source.columns)[:MOST_COLUMNS]
        if _may_matter(feature.column, Name.of(words[feature.name]))
        and folded(feature.name) not in map(folded, excluded)
    ]
    if not features:
        return
    sample = draw_sample(replace(source, key=[], row_number=None), features, SAMPLE_SIZE)
    for feature in features:
        if not feature.column.kind.temporal and (values := _values(feature, sample)):
            candidate = Candidate(table, feature, words[feature.name], values, is_unique=False)
            least = DISTINCT_IF_NAMED if candidate.claim >= Claim.END else DISTINCT
            is_measurement = candidate.is_number and not (
                candidate.name.ending or candidate.is_first
            )
            candidate.is_unique = not is_measurement and _is_unique(
                [feature], least, sample, source
            )
            table.candidates.append(candidate)
    table.key = table.declared.key or _key(table, sample, source)
    table.times = [each.name for each in features if each.column.kind.temporal]
    loads = (each for each in features if _tells_loads(each, words[each.name], sample))
    table.load_column = next((each.name for each in loads), None)


def _may_matter(column: Column, name: Name) -> bool:
    """A frame with a gap in its ids has made floats of them."""
    if column.kind in (Kind.FLOAT, Kind.DECIMAL):
        return bool(name.ending)
    return column.kind not in (Kind.OTHER, Kind.BOOLEAN)


def _values(feature: Feature, sample: Sample) -> list[Any]:
    variable = sample[feature]
    numbers = variable.numbers[: variable.distinct_numbers]
    if np.any(numbers % 1):
        return []
    return numbers.tolist() or [text for text in variable.texts if text]


def _is_unique(features: list[Feature], least: float, sample: Sample, source: Source) -> bool:
    """A sample of a big table holds few repeats of anything, so the table has the last word."""
    gaps = max(int(sample[f].counts[sample[f].is_missing].sum()) for f in features)
    filled = sample.size - gaps
    if filled < FILLED * sample.size or sample.groups(features) - bool(gaps) < least * filled:
        return False
    if sample.share == 1:
        return True
    database = source.database
    query = database.render("schema/distinct", rows=source.read(), features=features)
    ((distinct, rows),) = database.fetch(query)
    return bool(distinct >= least * int(rows or 0))


def _key(table: Profile, sample: Sample, source: Source) -> tuple[str, ...]:
    """The unique column that is most like a key, or else the first pair with an id that is."""
    named = [c for c in table.candidates if c.is_unique and (c.name.ending or c.is_first)]
    if named:
        return (max(named, key=lambda each: (each.claim, each.is_first)).feature.name,)
    leading = [each for each in table.candidates[:PAIRED] if each.name.ending]
    # A position within a parent is the likeliest partner.
    leading[1:] = sorted(leading[1:], key=lambda each: each.name.ending in ID_ENDINGS)
    for pair in combinations(leading, 2):
        if _is_unique([each.feature for each in pair], 1, sample, source):
            return tuple(each.feature.name for each in pair)
    return ()


def _tells_loads(feature: Feature, words: list[str], sample: Sample) -> bool:
    """By its name alone: the day of an event need not be the day on which its row arrived."""
    variable = sample[feature]
    if variable.counts[variable.is_missing].sum() > (1 - DISTINCT) * sample.size:
        return False
    is_named = any(word.startswith(LOAD_STEMS) for word in words) or "".join(words) in PARTITIONS
    if feature.column.kind.temporal:
        return is_named
    return "".join(words) in ("loadid", "batchid", "loaddate", "loadedon", "loadedat", *PARTITIONS)


def row_count(source: Source, database: Database) -> int:
    return int(database.fetch(database.render("statements/row_count", rows=source.read()))[0][0])
