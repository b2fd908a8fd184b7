"""A column is much the same in each load: in its missing share, values, scale and shapes."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sqlobod.database import Kind
from sqlobod.profiling.variables import Floats, Variable
from sqlobod.rules.finding import listed
from sqlobod.rules.loads.bands import Band, Series, mean_band, share_band, shares_of
from sqlobod.rules.loads.loads import DAY, Load
from sqlobod.rules.loads.trends import follows_load, is_calendar, trend

MOST_VALUES = 120  # a column with more, or with many that occur once, has new values all the time
MAJOR = 0.03  # a value with a smaller share may come and go, as products do
TAIL = 0.01  # of the fitted rows lie beyond each of `lowest` and `highest`
MOST_NEW = 0.5  # of a load's rows may have new values
HOUR = DAY / 24
QUARTERS = ("night", "morning", "afternoon", "evening")
SHAPES = ("padded", "upper", "lower", "digit")
# The smallest change that is unusual, however steady the loads were: in odds, and as a share.
LEAST_CHANGE = {"missing": (2.0, 0.01), "value": (1.6, 0.03), "other": (3.0, 0.05)}
LEAST_CHANGE |= dict.fromkeys(("below", "above", *QUARTERS), (2.5, 0.05))
LEAST_CHANGE |= dict.fromkeys(("zero", "negative", *SHAPES), (2.5, 0.02))
LEAST_SCALE, LEAST_SCALE_OF_A_TREND = 1.25, 5.0
LEAST_HOURS = 2.0  # summer time moves everything by one
_ID = re.compile(r"(^|[\W_])(id|key|no|nr|num|number)$|[a-z]I[dD]$")


@dataclass(frozen=True, kw_only=True)
class Steady(Load):
    """Its measure is a number, the length of a text, or a date in days and a time in hours."""

    figures: tuple[str, ...] = ("missing",)
    known: tuple[tuple[str | None, float | None], ...] = ()  # values; the first has the slot 1
    is_closed: bool = False  # any other value is new
    from_load: bool = False  # a date or time is measured from the day of its load
    lowest: float | None = None
    highest: float | None = None
    deviation: float = 0.0  # of one row's part of the figure "mean"
    least_shift: float = 0.0  # of that figure

    @classmethod
    def of(cls, variable: Variable, places: Floats, days: Floats | None) -> "Steady":
        """`places` and `days` are those of each sampled row's load."""
        rule = cls(features=(variable.feature,))
        kind = variable.feature.column.kind
        if variable.is_missing[variable.codes].all():
            return rule
        if kind.temporal:
            return rule._of_times(variable, days)
        follows = follows_load(variable, places)
        if is_calendar(variable) or (follows and not kind.ordered):
            return rule
        rule = rule if follows else rule._with_values(variable)
        if kind.ordered:
            return rule._of_numbers(variable, follows, trend(variable, places))
        return rule if rule.is_closed else rule._of_texts(variable)

    def claim(self) -> str:
        own = {"value": "values", "mean": "scale", "padded": "shapes", "night": "time of day"}
        if self.is_temporal:
            own["mean"] = "distance from its load"
        elif not self.target.ordered:
            own["mean"] = "length"
        watched = [own[figure] for figure in own if figure in self.figures]
        return f"{self.target.name} keeps its {listed(['missing share', *watched])} in each load"

    @property
    def is_temporal(self) -> bool:
        return self.target.column.kind.temporal

    @property
    def is_time(self) -> bool:
        return self.is_temporal and self.target.column.kind != Kind.DATE

    def fitted(self, series: Mapping[tuple[str, int], Series], wider: float) -> "Steady":
        """With a band for each figure and slot. `wider` multiplies the least changes."""
        return replace(self, bands=tuple(self._bands(series, wider)))

    def _bands(self, series: Mapping[tuple[str, int], Series], wider: float) -> Iterator[Band]:
        # Where one order can fill a tenth of a load, a rare value comes in bursts too.
        values = (shares_of(own) for (figure, _), own in series.items() if figure == "value")
        bursts = max((own.between for own in values), default=0.0)
        for (figure, slot), own in series.items():
            if figure == "mean":
                yield mean_band(figure, own, self.deviation, self.least_shift * wider)
            elif figure == "new":
                yield Band(figure, 0.0, None, MOST_NEW, slack=3.0)
            else:
                if figure == "value":  # one that is new counts from the load in which it came
                    own = own.where(np.cumsum(own.parts) > 0)
                if len(own.parts):
                    odds, points = LEAST_CHANGE[figure]
                    is_rare = figure == "value" and own.parts.sum() < MAJOR * own.wholes.sum()
                    band = share_band(figure, own, odds * wider, points * wider, bursts * is_rare)
                    yield self._sided(replace(band, slot=slot))

    def _sided(self, band: Band) -> Band:
        """Fewer rows in a tail are no fault, nor are fewer of a value that is rare anyway."""
        if band.figure == "value":
            return (
                band if band.usual >= MAJOR or not self.target.ordered else replace(band, low=None)
            )
        is_rare = band.figure in ("below", "above", "other") or band.usual < 3 * MAJOR
        return replace(band, low=None) if is_rare else band

    def _with_values(self, variable: Variable) -> "Steady":
        counts = np.where(variable.is_missing, 0, variable.counts)
        kind, rows = self.target.column.kind, counts.sum()
        is_few = np.count_nonzero(counts) <= MOST_VALUES and (counts == 1).sum() <= TAIL * rows
        is_closed = bool(is_few and (kind.whole or not kind.ordered))
        codes = np.flatnonzero(counts >= (1 if is_closed else max(MAJOR * rows, 10)))
        texts, numbers = variable.texts, variable.numbers
        known = [(texts[c], None if np.isnan(numbers[c]) else float(numbers[c])) for c in codes]
        known.sort(key=lambda value: (value[0] or "", value[1] or 0))
        figures = (*self.figures, *["value"] * bool(known), "new" if is_closed else "other")
        return replace(self, figures=figures, known=tuple(known), is_closed=is_closed)

    def _of_numbers(self, variable: Variable, follows: bool, direction: int) -> "Steady":
        numbers = variable.row_numbers[~np.isnan(variable.row_numbers)]
        is_unique = 2 * variable.distinct_numbers > len(numbers)
        is_id = self.target.column.kind.whole and (is_unique or bool(_ID.search(self.target.name)))
        rule = replace(self, figures=(*self.figures, "zero", "negative"))
        if is_id or not len(numbers):  # the next may be any size
            return rule
        least = LEAST_SCALE_OF_A_TREND if follows or direction else LEAST_SCALE
        # A code has no tails, and a number that drifts soon leaves them.
        has_tails = not (follows or direction or self.is_closed)
        return (rule._with_tails(numbers) if has_tails else rule)._with_scale(numbers, least)

    def _of_texts(self, variable: Variable) -> "Steady":
        filled = variable.codes[~variable.is_missing[variable.codes]]
        texts = [text or "" for text in variable.texts]
        # Engines differ on the length and the case of other letters.
        if np.mean(np.array([not text.isascii() for text in texts])[filled]) > TAIL:
            return replace(self, figures=(*self.figures, "zero", "padded", "digit"))
        lengths = np.array([len(text) for text in texts], float)[filled]
        rule = replace(self, figures=(*self.figures, "zero", *SHAPES))._with_scale(lengths)
        # Serial numbers gain a digit, so only a text that is shorter counts.
        return replace(rule._with_tails(lengths), highest=None)

    def _of_times(self, variable: Variable, days: Floats | None) -> "Steady":
        known = ~np.isnan(variable.row_numbers)
        if not known.any():
            return self
        measures = variable.row_numbers[known]
        measures = np.floor(measures / HOUR) if self.is_time else measures
        rule = replace(self, figures=(*self.figures, *QUARTERS * self.is_time))
        if days is not None:
            offsets = measures - days[known] * (24 if self.is_time else 1)
            if _width(offsets) < 0.9 * _width(measures):
                rule = rule._with_tails(offsets)
                deviation = float(np.clip(offsets, rule.lowest, rule.highest).std())
                least = max(deviation / 2, LEAST_HOURS if self.is_time else 0.5)
                figures = (*rule.figures, "mean")
                return replace(
                    rule, figures=figures, from_load=True, deviation=deviation, least_shift=least
                )
        return replace(rule._with_tails(measures), highest=None)

    def _with_tails(self, measures: Floats) -> "Steady":
        """A bad load may be a few hundredths of the rows, so a tail ends near the body."""
        lowest, low, high, highest = np.quantile(
            measures, [TAIL, 0.1, 0.9, 1 - TAIL], method="nearest"
        ).tolist()
        reach = 3 * (high - low)
        lowest, highest = max(lowest, low - reach), min(highest, high + reach)
        figures = (*self.figures, "below", "above")
        return replace(self, figures=figures, lowest=lowest, highest=highest)

    def _with_scale(self, measures: Floats, least: float = LEAST_SCALE) -> "Steady":
        logs = np.log(np.abs(measures[measures != 0]))
        if not len(logs):
            return self
        figures, deviation = (*self.figures, "mean"), float(logs.std())
        return replace(self, figures=figures, deviation=deviation, least_shift=math.log(least))


def _width(measures: Floats) -> float:
    return float(np.subtract(*np.quantile(measures, [0.9, 0.1])))
