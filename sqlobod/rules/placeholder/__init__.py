"""A column never holds a value that stands for "none", such as 'n/a', 999 or 1900-01-01."""

from dataclasses import dataclass

import numpy as np

from sqlobod.database import Kind
from sqlobod.database.columns import TIME_OF_DAY
from sqlobod.profiling import Feature
from sqlobod.profiling.variables import Variable
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.placeholder.numbers import placeholder_days, placeholder_numbers
from sqlobod.rules.placeholder.texts import EXPORTED, placeholder_texts
from sqlobod.rules.seam import Condition
from sqlobod.rules.texts import is_text, text_counts

SURE = 0.98
MICROSECONDS_A_DAY = 86_400e6
# A word is the way to write a missing value where it is commoner than NULL, and has
TABLES_WAY = 0.01  # this share of the rows of some column, for the whole table, or
COLUMNS_WAY = 0.02  # this share of the column's own.
FEWEST_MISSING = 5  # rows, in either case


@dataclass(frozen=True, kw_only=True)
class Placeholder(Condition):
    kind, finding, template = "placeholder", "placeholder", "rules/placeholder"
    quotes_values = False

    texts: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()  # of a date or timestamp, its day since 1970

    @classmethod
    def propose(cls, learning: Learning) -> list["Placeholder"]:
        rules = (
            cls(
                features=(feature,),
                score=SURE,
                texts=_texts(learning, feature),
                numbers=_numbers(learning.sample[feature]),
            )
            for feature in learning.features
        )
        return [rule for rule in rules if rule.texts or rule.numbers]

    @property
    def day(self) -> float | None:
        """The length of a day, for a timestamp."""
        return _day(self.target)

    @property
    def watched(self) -> tuple[str, ...]:
        return ()

    def claim(self) -> str:
        return f"{self.target.name} is no placeholder"

    def explain(self, finding: Finding) -> str:
        return f"{finding.rows_have} {finding.value.named}, which seems to stand for no value."


def words_for_missing(learning: Learning, feature: Feature) -> list[str]:
    """The texts that are simply how this column, or its whole table, writes a missing value."""
    if "missing words" not in learning.shared:
        learning.shared["missing words"] = _missing_words(learning)
    return list(learning.shared["missing words"][feature])


def _missing_words(learning: Learning) -> dict[Feature, list[str]]:
    sample, features = learning.sample, learning.features
    nulls = np.array([sample[f].counts[sample[f].is_missing].sum() for f in features])
    read_as_missing = {feature.column.missing for feature in features}
    words: dict[Feature, list[str]] = {feature: [] for feature in features}
    for word in EXPORTED:
        rows = np.array([_rows_of(word, sample[feature]) for feature in features])
        common = rows.max() >= max(TABLES_WAY * sample.size, FEWEST_MISSING)
        everywhere = word in read_as_missing or (common and rows.sum() > nulls.sum())
        here = (rows >= max(COLUMNS_WAY * sample.size, FEWEST_MISSING)) & (rows > nulls)
        for place in np.flatnonzero(everywhere | here):
            words[features[place]].append(word)
    return words


def _rows_of(text: str, variable: Variable) -> int:
    first = len(variable.numbers) - len(variable.words)
    texts = variable.texts[first:]
    return int(variable.counts[first + texts.index(text)]) if text in texts else 0


def _texts(learning: Learning, feature: Feature) -> tuple[str, ...]:
    counts = text_counts(learning.sample[feature])
    if not (is_text(feature) or (feature.ordered and (counts or feature.column.typed_as))):
        return ()
    found = placeholder_texts(counts, learning.sample.size, among_numbers=feature.ordered)
    missing = words_for_missing(learning, feature)
    return tuple(text for text in found if text not in missing)


def _numbers(variable: Variable) -> tuple[float, ...]:
    column, known = variable.feature.column, ~np.isnan(variable.numbers)
    values, n = variable.numbers[known].astype(float), variable.counts[known].astype(float)
    if not len(values) or column.spelling == TIME_OF_DAY:
        return ()
    if not column.kind.temporal:
        return tuple(placeholder_numbers(values, n))
    days, places = np.unique(values // (_day(variable.feature) or 1), return_inverse=True)
    return tuple(placeholder_days(days, np.bincount(places, n).astype(float)))


def _day(feature: Feature) -> float | None:
    return MICROSECONDS_A_DAY if feature.column.kind in (Kind.TIMESTAMP, Kind.ZONED) else None
