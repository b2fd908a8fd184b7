"""A number is the year, the month or the day of a date."""

from dataclasses import dataclass

import numpy as np

from sqlobod.profiling import Variable
from sqlobod.profiling.intervals import day_length
from sqlobod.profiling.variables import Floats
from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.measurements import numbers_and_dates
from sqlobod.rules.seam import Condition

SCORE = 0.93
MOST_DATES = 20
SCREEN_ROWS = 100
LEAST_ROWS = 30
LEAST_HELD = 0.6  # both columns may be a fifth wrong
FEW_BROKEN = 0.01
MOST_CHANCE = 0.9  # that another row's date gives the same part
# In days: none, that of a time zone, and that of a week which counts towards one year or month.
SLACKS = {"year": (0, 0.6, 7), "month": (0, 0.6, 7), "day": (0, 0.5)}
FIRST_DAY, LAST_DAY = -25_000, 120_000  # 1901 to 2298, which every engine can write


@dataclass(frozen=True, kw_only=True)
class DatePart(Condition):
    kind, finding, template = "arithmetic", "wrong_arithmetic", "rules/date_part"
    quotes_values = False
    first_day, last_day = FIRST_DAY, LAST_DAY

    part: str
    day: float  # its length, in the date's numbers
    slack: float  # the part may be that of so many days earlier or later

    @classmethod
    @np.errstate(all="ignore")
    def propose(cls, learning: Learning) -> list["DatePart"]:
        numbers, dates = numbers_and_dates(learning)
        heads = np.array([each.numbers[each.codes[:SCREEN_ROWS]] for each in numbers])
        rules = []
        for date in dates[:MOST_DATES] if numbers else []:
            days = date.row_numbers / day_length(date.feature.column)
            for part in SLACKS:
                parts = _parts(days[:SCREEN_ROWS], part)
                known = np.sum(~np.isnan(heads + parts), axis=1)
                for place in np.flatnonzero(np.sum(heads == parts, axis=1) > known / 2):
                    if learning.allows(date.feature, numbers[place].feature):
                        rules += _fit(date, days, numbers[place], part)
        return rules

    def claim(self) -> str:
        date, number = self.columns
        return f"{number} is the {self.part} of {date}"

    def explain(self, finding: Finding) -> str:
        date, number = finding.cause
        return f"{finding.rows_have} {number.named}, which is not the {self.part} of {date.named}."


def _fit(date: Variable, days: Floats, number: Variable, part: str) -> list[DatePart]:
    known = (days >= FIRST_DAY) & (days <= LAST_DAY) & ~np.isnan(number.row_numbers)
    days, numbers = days[known], number.row_numbers[known]
    parts = _parts(days, part)
    if len(days) < LEAST_ROWS or np.mean(numbers == np.roll(parts, 1)) > MOST_CHANCE:
        return []
    breaks = {
        slack: (numbers != _parts(days - slack, part)) & (numbers != _parts(days + slack, part))
        for slack in SLACKS[part]
    }
    # A slack must excuse most of what breaks the exact rule, and more than a stray row.
    fewest = min(each.sum() for each in breaks.values())
    slack, broken = next(each for each in breaks.items() if each[1].sum() <= 2 * fewest + 2)
    if broken.mean() > 1 - LEAST_HELD:
        return []
    # Many misses by one are another calendar, or the date of a later event.
    if broken.mean() > FEW_BROKEN and broken.sum() > 2:
        _, misses = np.unique((numbers - parts)[broken] % 12, return_counts=True)
        if misses.max() > LEAST_HELD * broken.sum():
            return []
    features, day = (date.feature, number.feature), day_length(date.feature.column)
    return [DatePart(features=features, score=SCORE, part=part, day=day, slack=slack)]


def _parts(days: Floats, part: str) -> Floats:
    dates = np.floor(np.nan_to_num(days)).astype(np.int64).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    parts = {
        "year": months.astype(int) // 12 + 1970,
        "month": months.astype(int) % 12 + 1,
        "day": (dates - months).astype(int) + 1,
    }
    return np.where(np.isnan(days), np.nan, parts[part])
