"""Whether a column of text holds measurements, dates or just text, and how they are spelt."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sqlobod.database import Column, Kind
from sqlobod.sources.sheets import Texts
from sqlobod.sources.spellings import (
    BOOLEAN,
    CLOCK,
    COMMA,
    POINT,
    RIVALS,
    SPELLINGS,
    TYPED_DATES,
    YEAR_FIRST,
    Spelling,
)
from sqlobod.sources.survey import Survey
from sqlobod.sources.units import Unit

ODD_SHARE = 0.05  # of a column may fail to parse
CODE_SHARE = 0.01  # of a column may have a leading zero
FEWEST_PARSED = 5  # values that excuse a single odd one
MANY_VALUES = 20  # distinct ones, beside which a repeated word stands for "no value"
FEW_UNITS = 5  # more endings than these make codes, such as the seats 12A to 12F
_POINT_CURRENCIES = ("$", "US$", "£")  # written with a decimal point wherever they are at home
_DATE_NAME = re.compile(r"date$|(^|[\W_])(date|day|time|at|on)([\W_]|$)", re.I)
_OR = " or "  # between the two spellings in Column.spelling

_TYPES = {
    **dict.fromkeys((Kind.INTEGER, Kind.BIG), "BIGINT"),
    **dict.fromkeys((Kind.FLOAT, Kind.DECIMAL), "DOUBLE"),
    Kind.BOOLEAN: "BOOLEAN",
    Kind.DATE: "DATE",
    Kind.TIMESTAMP: "TIMESTAMP",
    Kind.ZONED: "TIMESTAMP WITH TIME ZONE",
}


@dataclass(frozen=True)
class Reading:
    """How to parse a column."""

    spelling: Spelling
    kind: Kind
    unit: Unit | None = None
    mixed: bool = False  # whether some of its dates come year first
    proven: bool = True  # false where the rival spelling reads it just the same
    missing: str | None = None

    @property
    def type(self) -> str:
        return _TYPES[self.kind]

    @property
    def spellings(self) -> list[Spelling]:
        return [self.spelling, YEAR_FIRST] if self.mixed else [self.spelling]

    def column(self, name: str) -> Column:
        spelling = _OR.join(each.name for each in self.spellings) if self.proven else None
        unit = self.unit.written if self.unit else None
        return Column(name, name, self.type, self.kind, None, spelling, unit, self.missing)


def choose_unit(survey: Survey, fitted: Column | None) -> Unit | None:
    """The unit of a column's numbers. People often leave out a currency, but 12A is not 12."""
    if fitted and fitted.unit:
        return Unit(fitted.unit)
    if not survey.with_unit:
        return None
    rows, written = survey.with_unit[0]
    unit = Unit(written)
    enough = rows > ODD_SHARE * survey.values if unit.is_currency else _nearly_all(rows, survey)
    return unit if enough else None


def choose_readings(
    texts: Texts,
    surveys: Mapping[int, Survey],
    units: Mapping[int, Unit | None],
    fitted: Mapping[int, Column | None],
    notices: list[str],
) -> dict[int, Reading]:
    """A reading for each column that is not text, by its place."""
    mixed = {
        place for place in surveys if _is_mixed(surveys[place], fitted[place], texts.has_cells)
    }
    possible = {
        place: _best_spellings(survey, fitted[place], place in mixed)
        for place, survey in surveys.items()
    }
    proofs = [
        (spelling, fitted[place])
        for place, spellings in possible.items()
        for spelling in spellings
        if spelling in RIVALS and RIVALS[spelling] not in spellings
    ]
    proven = {spelling for spelling, _ in proofs}
    # The model's spelling holds until one of its columns shows that this file has the other.
    dropped = {RIVALS[new] for new, column in proofs if RIVALS[new] in _spellings_of(column)}
    readings = {}
    for place, spellings in possible.items():
        name, survey, column = texts.names[place], surveys[place], fitted[place]
        alike = len(spellings) > 1 and not survey.two_way
        if len(spellings) > 1 and survey.two_way:
            kept = [each for each in _spellings_of(column) if each in set(spellings) - dropped]
            doubted = spellings[0]
            spellings = kept or _settle(spellings, proven, survey, units[place], column, texts)
            if not spellings:
                notices.append(_ambiguity(name, doubted))
        elif not spellings and not column and _has_several_units(survey):
            notices.append(
                f"Column {name!r} is compared as text, because its numbers differ in unit."
            )
        if spellings:
            kind = _kind(spellings[0], survey, column.kind if column else None)
            readings[place] = Reading(spellings[0], kind, units[place], place in mixed, not alike)
            notices += _doubts(name, survey, readings[place])
    return readings


def _spellings_of(fitted: Column | None) -> list[Spelling]:
    names = (fitted.spelling or "").split(_OR) if fitted else []
    return [spelling for spelling in SPELLINGS if spelling.name in names]


def _is_mixed(survey: Survey, fitted: Column | None, has_cells: bool) -> bool:
    """Whether dates come in two spellings. In a text file, a rare second one is an odd value."""
    fewer = min(survey.parsed(YEAR_FIRST), max(map(survey.parsed, TYPED_DATES)))
    expected = has_cells or len(_spellings_of(fitted)) > 1
    return fewer > (0 if expected else max(ODD_SHARE * survey.values, 1))


def _doubts(name: str, survey: Survey, reading: Reading) -> Iterator[str]:
    """Signs that a spreadsheet has changed a column's dates."""
    # What is left when it opens 31/01/2024 dates, and expects the month first.
    swapped = (
        reading.mixed and reading.spelling in RIVALS and not (survey.late_days or survey.two_way)
    )
    if swapped and survey.parsed(YEAR_FIRST) > MANY_VALUES:
        yield (
            f"Column {name!r} has date cells up to the 12th of a month, and text for later days. "
            "A spreadsheet may have swapped day and month in those cells."
        )
    if _DATE_NAME.search(name) and not reading.unit and _nearly_all(survey.serials, survey):
        yield (
            f"Column {name!r} is read as numbers, but they look like a spreadsheet's dates. "
            "If they are, format them as dates and save the file again."
        )


def _has_several_units(survey: Survey) -> bool:
    numbers = max(map(survey.parsed, (POINT, COMMA))) + sum(rows for rows, _ in survey.with_unit)
    is_measurement = survey.distinct > MANY_VALUES and _nearly_all(numbers, survey)
    return is_measurement and 0 < len(survey.with_unit) <= FEW_UNITS


def _best_spellings(survey: Survey, fitted: Column | None, mixed: bool) -> list[Spelling]:
    """The spellings that read the most of a column, if that is enough."""
    parsed = {each: survey.parsed(each) for each in SPELLINGS if _suits(each, fitted)}
    if mixed:
        parsed = {s: n + survey.parsed(YEAR_FIRST) for s, n in parsed.items() if s in TYPED_DATES}
    most = max(parsed.values(), default=0)
    if fitted:
        # One 02/13/2024 among a day's 12/02/2024 is an odd value, and proves nothing.
        for own in _spellings_of(fitted):
            if parsed.get(own, most) < most and _nearly_all(parsed[own], survey):
                return [own]
        # A database's integers may be too long for a double. They are then matched by their text.
        known = most + (survey.long_integers if fitted.kind in (Kind.BIG, Kind.DECIMAL) else 0)
        # Numbers in another unit than the model's are all odd values.
        enough = bool(fitted.unit) or known >= ODD_SHARE * survey.values
    else:
        enough = _nearly_all(most, survey)
    return [spelling for spelling, count in parsed.items() if enough and count == most]


def _suits(spelling: Spelling, fitted: Column | None) -> bool:
    if fitted is None:
        return spelling is not BOOLEAN  # or a column of only F would be one
    if CLOCK in (spelling, *_spellings_of(fitted)):
        return spelling in _spellings_of(fitted)
    if fitted.kind is Kind.DATE:
        return spelling.kind is Kind.TIMESTAMP
    if fitted.kind.ordered and not fitted.kind.temporal:
        return spelling.kind is Kind.FLOAT
    return spelling.kind is fitted.kind


def _nearly_all(parsed: int, survey: Survey) -> bool:
    values = survey.values - (survey.commonest_word if survey.distinct > MANY_VALUES else 0)
    excused = int(parsed >= FEWEST_PARSED)
    return (
        parsed > 0
        and values - parsed <= max(ODD_SHARE * values, excused)
        and survey.zero_led <= max(CODE_SHARE * values, excused)
    )


def _settle(
    rivals: list[Spelling],
    proven: set[Spelling],
    survey: Survey,
    unit: Unit | None,
    fitted: Column | None,
    texts: Texts,
) -> list[Spelling]:
    """Choose between 1.234 and 1234, or 1 February and 2 January, by what else is known."""
    is_money = bool(unit and unit.is_currency)  # 1.234 € is seldom a fraction
    if POINT in rivals and survey.with_point and ";" not in texts.separators and not is_money:
        return [POINT]  # only files with semicolons are often written with decimal commas
    if len(used := [spelling for spelling in rivals if spelling in proven]) == 1:
        return used
    if POINT not in rivals:
        return []
    if unit and unit.symbol in _POINT_CURRENCIES:
        return [POINT]
    as_fraction, as_thousands = (POINT, COMMA) if survey.with_point else (COMMA, POINT)
    if (texts.separators == {","} and not survey.with_point) or (fitted and fitted.kind.whole):
        return [as_thousands]
    return [as_fraction] if fitted else []


def _kind(spelling: Spelling, survey: Survey, fitted: Kind | None) -> Kind:
    if spelling.kind is Kind.FLOAT:
        kind = fitted or Kind.INTEGER
        fractions = survey.point_fractions if spelling is POINT else survey.comma_fractions
        return Kind.FLOAT if kind.whole and fractions else kind
    if fitted:
        return fitted
    if spelling.kind is Kind.TIMESTAMP and survey.with_time <= ODD_SHARE * survey.values:
        return Kind.DATE
    return spelling.kind


def _ambiguity(name: str, spelling: Spelling) -> str:
    if spelling is POINT:
        doubt, fix = "whether it has decimals or thousands", "without a mark between thousands"
    else:
        doubt, fix = "whether the day or the month comes first", "as in 2024-01-31"
    return (
        f"Column {name!r} is compared as text, because nothing tells {doubt}. "
        f"To compare it by value, write it {fix}."
    )
