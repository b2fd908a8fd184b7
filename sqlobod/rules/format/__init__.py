"""A column's values have one of a few shapes, or are numbers or dates."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from rapidfuzz.distance import OSA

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
CHARACTERS_A_SLIP = 4  # in a unit; 'kg' for 'g' is another unit, and no slip
MOST_MENDED = 100  # texts whose right form is written into the SQL
STYLE = 0.75  # the score of a value in small letters, or of a number among words


@dataclass(frozen=True, kw_only=True)
class Format(Condition):
    kind, finding, template = "format", "bad_format", "rules/format"

    says: str
    pattern: Pattern | None
    only_if: Pattern | None = None
    meant: tuple[str, ...] = ()
    mended: tuple[tuple[str, str], ...] = ()  # a number with its unit mistyped, and written right

    @classmethod
    def propose(cls, learning: Learning) -> list["Format"]:
        if not learning.source.database.dialect.sql.has_patterns:
            return []
        rules = []
        for feature in learning.features:
            if choice := (_of_numbers if feature.ordered else _of_texts)(learning, feature):
                meant = (*choice.meant, *words_for_missing(learning, feature))
                fields = choice._replace(meant=tuple(dict.fromkeys(meant)))._asdict()
                rules.append(
                    cls(
                        features=(feature,), score=SURE, mended=_mended(learning, feature), **fields
                    )
                )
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


def _mended(learning: Learning, feature: Feature) -> tuple[tuple[str, str], ...]:
    """'21 pxtients' is '21 patients', where the other numbers have that unit."""
    unit = feature.column.unit or ""
    if not unit.startswith("{} "):
        return ()
    word, texts = unit.removeprefix("{} "), sorted(text_counts(learning.sample[feature]))
    parts = filter(None, (re.fullmatch(r"([0-9]{1,15}) (\D+)", text) for text in texts))
    near = (each for each in parts if OSA.distance(each[2], word) <= len(word) // CHARACTERS_A_SLIP)
    return tuple((each[0], f"{each[1]} {word}") for each in near)[:MOST_MENDED]
