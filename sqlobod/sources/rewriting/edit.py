"""One cell's new value, and how a file would type it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlobod.database import Column, Kind
from sqlobod.sources.spellings import CLOCK, COMMA, DAY_FIRST, MONTH_FIRST, MONTH_NAME

_TRUTHS = (("true", "false"), ("True", "False"), ("TRUE", "FALSE"), ("t", "f"), ("T", "F"), "10")


@dataclass(frozen=True)
class Edit:
    column: Column
    old: str | None
    new: str  # as the file types it. Empty is no value
    standard: str | None = None  # for a number or a date: 1234.5, 2030-06-30


Edits = Mapping[int, Mapping[str, Edit]]  # by the row's number, and then by the column's name
Keep = Callable[[int], bool]  # whether the copy gets the row with this number
Cell = tuple[int, str]


def typed(column: Column, value: str, like: str | None) -> str:
    """A value in its standard text, as the column's file would have it in the place of `like`."""
    like = (like or "").strip()
    if column.kind == Kind.BOOLEAN and value in _TRUTHS[0]:
        words = next((pair for pair in _TRUTHS if like in tuple(pair)), _TRUTHS[0])
        return words[value == "false"]
    if not column.typed_as or not column.kind.ordered:
        return value
    if column.kind.temporal:
        return _moment(column, value, like)
    mark = "," if column.spelling == COMMA.name else "."
    is_percent = like.endswith("%") and not column.unit
    whole, _, fraction = f"{Decimal(value).scaleb(2 * is_percent):f}".partition(".")
    if places := re.search(rf"[{mark}](\d+)\D*$", like):
        fraction = fraction.ljust(len(places[1]), "0")
    if grouping := re.search(rf"\d(?!\{mark})([.,'\u2019\s])\d{{3}}(?!\d)", like):
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", grouping[1], whole)
    return column.written(whole + mark * bool(fraction) + fraction) + "%" * is_percent


def _moment(column: Column, value: str, like: str) -> str:
    if column.spelling == CLOCK.name or column.kind == Kind.ZONED:
        return column.written(value)
    moment, time = datetime.fromisoformat(value), value.partition(" ")[2]
    found = re.match(r"\d+([-/.])", like)
    mark = (
        found[1] if found else "/" if column.spelling in (DAY_FIRST.name, MONTH_FIRST.name) else "-"
    )
    forms = {DAY_FIRST.name: "%d-%m-%Y", MONTH_FIRST.name: "%m-%d-%Y", MONTH_NAME.name: "%d-%b-%Y"}
    day = moment.strftime(forms.get(column.spelling or "", "%Y-%m-%d").replace("-", mark))
    return f"{day}{'T' if re.search(r'[0-9]T[0-9]', like) else ' '}{time}" if time else day
