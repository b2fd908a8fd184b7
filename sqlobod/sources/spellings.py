"""The ways in which numbers, dates and truth values are written. macros.sql parses them."""

from dataclasses import dataclass
from itertools import product

from sqlobod.database import Kind
from sqlobod.database.columns import TIME_OF_DAY


@dataclass(frozen=True)
class Spelling:
    name: str
    kind: Kind
    pattern: str  # what the whole text must match
    decimal_mark: str | None = None
    formats: tuple[str, ...] = ()  # for strptime, with a dash for all that stands between parts


_SPACE = r"[\s\x{A0}\x{202F}]"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?"
_HALF = rf"({_SPACE}?[ap]\.?m\.?)?"
_TIME_FORMATS = ("", "-%H-%M-%S", "-%H-%M", "-%I-%M-%S-%p", "-%I-%M-%p", "-%H-%M-%S-%n")
_TWO_PARTS = r"\d\d?[-/]\d\d?[-/]\d{4}|\d\d?/\d\d?/\d\d"
_MONTH = r"[a-z]{3,9}\.?"


def _padded(pattern: str) -> str:
    return f"(?i){_SPACE}*({pattern}){_SPACE}*"


def _number(name: str, mark: str, thousands: str) -> Spelling:
    # A leading zero makes a code.
    grouped = rf"[1-9]\d{{0,2}}(([{thousands}'\x{{2019}}]|{_SPACE})\d{{3}})+"
    lakhs = rf"[1-9]\d?([{thousands}]\d\d)+[{thousands}]\d{{3}}"
    size = rf"((0|[1-9]\d*|{grouped}|{lakhs})([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+|{_SPACE}?%)?"
    # Accounts write a negative number in brackets, or with its minus at the end.
    pattern = rf"[-+\x{{2212}}]?{size}|\({size}\)|{size}-"
    return Spelling(name, Kind.FLOAT, _padded(pattern), decimal_mark=mark)


def _date(name: str, pattern: str, *formats: str) -> Spelling:
    timed = tuple(date + time for time, date in product(_TIME_FORMATS, formats))
    pattern = f"({pattern})((T|,? +){_TIME}{_HALF})?"
    return Spelling(name, Kind.TIMESTAMP, _padded(pattern), formats=timed)


POINT = _number("point", ".", thousands=",")
COMMA = _number("comma", ",", thousands=".")
YEAR_FIRST = _date("year_first", r"\d{4}[-/.]\d\d?[-/.]\d\d?", "%Y-%m-%d")
# %y comes first, because %Y would read 24 as the year 24. Dots are for day first alone.
DAY_FIRST = _date(
    "day_first", rf"{_TWO_PARTS}|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d", "%d-%m-%y", "%d-%m-%Y"
)
MONTH_FIRST = _date("month_first", _TWO_PARTS, "%m-%d-%y", "%m-%d-%Y")
MONTH_NAME = _date(
    "month_name",
    rf"\d\d?[- /]{_MONTH}[- /](\d\d)?\d\d|{_MONTH} \d\d?,? \d{{4}}",
    *("%d-%b-%y", "%d-%b-%Y", "%d-%B-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y"),
)
ZONED = Spelling(
    "zoned", Kind.ZONED, _padded(rf"\d{{4}}-\d\d-\d\d[T ]{_TIME} ?(Z|UTC|[-+]\d\d(:?\d\d)?)")
)
CLOCK = Spelling(
    TIME_OF_DAY,
    Kind.TIMESTAMP,
    _padded(_TIME + _HALF),
    formats=tuple(time.removeprefix("-") for time in _TIME_FORMATS if time),
)
BOOLEAN = Spelling("truth", Kind.BOOLEAN, _padded("true|false|t|f|1|0"))

SPELLINGS = (POINT, COMMA, YEAR_FIRST, DAY_FIRST, MONTH_FIRST, MONTH_NAME, ZONED, CLOCK, BOOLEAN)
# A sheet that has dates typed in these ways often has date cells too, which come year first.
TYPED_DATES = (DAY_FIRST, MONTH_FIRST, MONTH_NAME)

# The spellings that can read one text as two different values.
RIVALS = {POINT: COMMA, COMMA: POINT, DAY_FIRST: MONTH_FIRST, MONTH_FIRST: DAY_FIRST}

# What people write for "no value". It says nothing about its column's kind.
PLACEHOLDER = _padded(r"n[./]?a\.?|-?nan|nat|null|none|nil|missing|<na>|\\N|#.*|[-.?\x{2013}]+")
