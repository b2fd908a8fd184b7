"""A finding on a whole load, worded as the change."""

import math
from dataclasses import dataclass

from sqlobod.rules.finding import Finding, Seen, listed, plural

# What the rows that count towards each share are, after "COLUMN is" or "COLUMN has".
SHARES = {
    "missing": "is missing",
    "new": "has a value that is new",
    "below": "is unusually {low}",
    "above": "is unusually {high}",
    "zero": "is {zero}",
    "negative": "is negative",
    "night": "is before 06:00",
    "morning": "is between 06:00 and 12:00",
    "afternoon": "is between 12:00 and 18:00",
    "evening": "is after 18:00",
    "padded": "has spaces around it",
    "upper": "has capitals",
    "lower": "has small letters",
    "digit": "starts with a digit",
}
ROUND_FACTOR = 1.15  # so near a power of ten, a factor is that


@dataclass(frozen=True)
class Change(Finding):
    """Its figure is `part` over `whole`. Each value that it names is a `Seen`, for the mask."""

    figure: str = ""
    slot: int = 0
    part: float = 0.0
    whole: float = 1.0
    wanted: float = 0.0  # the usual figure
    fails: bool = True
    in_every_row: bool = False
    values: tuple[Seen, ...] = ()  # those that it is about
    new_values: tuple[Seen, ...] = ()  # those that came in their place
    more: int = 0  # values that have vanished besides
    alike: tuple[str, ...] = ()  # the other columns that have changed with it
    broken: str = ""  # for the figure "broken": which rule

    @property
    def sentence(self) -> str:
        name, part = self.blamed.name, round(self.part)
        if self.figure == "size":
            usual = self.wanted * self.whole
            size = f"{plural(part, 'row')}, {_times(part / usual)} the usual {usual:,.0f}"
            copies = f", and {listed(self.alike)} repeats" if self.alike else ""
            return f"The load has {size}{copies}."
        if self.figure == "age":
            return f"A load is overdue: the newest {name} is {plural(part, 'day')} old."
        if self.figure == "column":
            return f"There is a new column, {name}, which no rule watches."
        if not self.fails:
            values = listed(map(str, self.values))
            some = "new values" if self.values[1:] else "a new value"
            return f"{name} has {some} in {plural(part, 'row')}: {values}."
        text = self._of_mean() if self.figure == "mean" else self._of_share()
        others = f" It changed together with {listed(self.alike)}." if self.alike else ""
        return f"{name} {text}.{others}"

    def _of_mean(self) -> str:
        shift, kind = self.part / self.whole - self.wanted, self.blamed.column.kind
        rows = "in every row" if self.in_every_row else "on average"
        if kind.temporal:
            unit, side = "day" if kind == "date" else "hour", "later" if shift > 0 else "earlier"
            return f"is {plural(max(1, round(abs(shift))), unit)} {side} than usual, {rows}"
        size = "size" if kind.ordered else "length"
        return f"is {_times(math.exp(shift), 'about ')} its usual {size}, {rows}"

    def _of_share(self) -> str:
        values, new = (
            listed(map(str, each)) if each else "" for each in (self.values, self.new_values)
        )
        usual = _percent(self.wanted)
        if self.figure == "value" and not self.part:
            if self.more:
                fate = f"become others, such as {new}" if new else "vanished"
                return f"{values} and {plural(self.more, 'more value')} have {fate}"
            return f"{values} has " + (
                f"become {new}" if new else f"vanished, from {usual} of the rows"
            )
        share = self.part / self.whole
        rows = f"{plural(round(self.part), 'row')} ({_percent(share)})"
        rows = "every row" if share == 1 else rows if share else "no row"
        example = f", such as {values}" * bool(values)
        if self.figure == "broken":
            return f"breaks {self.broken}, in {rows}{example}"
        if self.figure == "other":
            return f"is {values} in {rows}; usually no such value is nearly so common"
        if self.figure == "value":
            return f"is {values} in {rows}; the usual share is {usual}"
        kind = self.blamed.column.kind
        low, high = ("early", "late") if kind.temporal else ("low", "high")
        words = {"low": low if kind.ordered else "short", "high": high}
        what = SHARES[self.figure].format(**words, zero="0" if kind.ordered else "empty")
        return f"{what} in {rows}{example}; the usual share is {usual}"


def _times(factor: float, hedge: str = "") -> str:
    power = 10.0 ** round(math.log10(factor))
    is_round = power != 1 and 1 / ROUND_FACTOR < factor / power < ROUND_FACTOR
    return f"{power:,.10g} times" if is_round else f"{hedge}{float(f'{factor:.2g}'):,.10g} times"


def _percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.1 else f"{round(100 * share, 2):.2g}%"
