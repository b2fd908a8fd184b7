"""A column's values have one of a few shapes, or are numbers or dates."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sqlobod.database import Kind
from sqlobod.profiling import Feature
from sqlobod.rules.finding import Finding, percent
from sqlobod.rules.format.choice import Choice, beside_numbers, choose
from sqlobod.rules.learning import Learning
from sqlobod.rules.placeholder import words_for_missing
from sqlobod.rules.seam import Condition
from sqlobod.rules.texts import Pattern, text_counts

MOST_VALUES = 10_000  # where the sample has more, so many of its rows show the shapes well enough
# The score grows from the first to the second with the digits of "one row in so many breaks it".
LIKELY, SURE = 0.8, 0.94
SURE_DIGITS = 4
STYLE = 0.75  # the score of a value in small letters, or of a number among words


@dataclass(frozen=True, kw_only=True)
class Format(Condition):
    kind, finding, template = "format", "bad_format", "rules/format"

    says: str
    pattern: Pattern | None
    only_if: Pattern | None = None
    meant: tuple[str, ...] = ()

    @classmethod
    def propose(cls, learning: Learning) -> list["Format"]:
        if not learning.source.database.dialect.sql.has_patterns:
            return []
        rules = []
        for feature in learning.features:
            if choice := (_of_numbers if feature.ordered else _of_texts)(learning, feature):
                meant = (*choice.meant, *words_for_missing(learning, feature))
                fields = choice._replace(meant=tuple(dict.fromkeys(meant)))._asdict()
                rules.append(cls(features=(feature,), score=SURE, **fields))
        return rules

    def tallied(self, obeyed: int, broken: int) -> Self:
        digits = math.log10((obeyed + 1) / (broken + 1))
        score = STYLE if self.only_if else np.interp(digits, [1, SURE_DIGITS], [LIKELY, SURE])
        return replace(super().tallied(obeyed, broken), score=round(float(score), 3))

    @property
    def watched(self) -> tuple[str, ...]:
        return () if self.target.ordered or self.only_if else self.columns

    @property
    def gathered(self) -> str:
        return "(another format)"

    def claim(self) -> str:
        return f"{self.target.name} {self.says}"

    def explain(self, finding: Finding) -> str:
        rows = f"{percent(self.obeyed, self.rows)} of the {'fitted ' * finding.new_data}rows"
        have = finding.value.named
        if finding.is_gathered:
            have = f"one of {finding.n:,} values of {self.target.name} such as {finding.usual}"
        return f"{finding.rows_have} {have}; in {rows} it {self.says}."


def _of_texts(learning: Learning, feature: Feature) -> Choice | None:
    if feature.column.kind != Kind.TEXT:
        return None
    variable = learning.sample[feature]
    counts = text_counts(variable, MOST_VALUES if len(variable.words) > MOST_VALUES else None)
    missing = words_for_missing(learning, feature)
    return choose({text: n for text, n in counts.items() if text not in missing})


def _of_numbers(learning: Learning, feature: Feature) -> Choice | None:
    """Text stands among numbers and dates in a file, or in an engine with loose types."""
    variable, column = learning.sample[feature], feature.column
    numbers = variable.counts[~np.isnan(variable.numbers)].tolist()
    texts = text_counts(variable, MOST_VALUES if len(variable.words) > MOST_VALUES else None)
    if not numbers or not (column.typed_as or texts):
        return None
    return beside_numbers(column, texts, numbers)
