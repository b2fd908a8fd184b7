"""A column, and the few kinds that every engine's types come down to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Kind(StrEnum):
    TEXT = "text"
    LABEL = "label"  # not text, but compared by its text: a UUID, an enum, a time of day
    BOOLEAN = "boolean"
    INTEGER = "integer"  # always fits a double
    BIG = "big integer"
    DECIMAL = "decimal"
    FLOAT = "float"
    DATE = "date"
    TIMESTAMP = "timestamp"
    ZONED = "zoned timestamp"
    OTHER = "other"  # cannot be grouped by value

    @property
    def whole(self) -> bool:
        return self in (Kind.INTEGER, Kind.BIG)

    @property
    def temporal(self) -> bool:
        return self in (Kind.DATE, Kind.TIMESTAMP, Kind.ZONED)

    @property
    def ordered(self) -> bool:
        return self.whole or self.temporal or self in (Kind.DECIMAL, Kind.FLOAT)


Schema = Mapping[str, Kind]

TIME_OF_DAY = "time_of_day"  # the spelling of a column that is compared as timestamps of 1970-01-01

# The first pattern that matches the whole of a type's name wins.
_KINDS = {
    r"enum\d* ?\(.*\)|enum|uuid|time(\(\d\))?( without time zone)?": Kind.LABEL,
    r"inet|cidr|macaddr8?|ipaddress|ipv[46]": Kind.LABEL,
    r"bpchar|character|citext|name|(char|fixedstring)\(\d+\)": Kind.LABEL,
    r"(varchar|character varying|text|string|null)(\(\d+\))?( collate .*)?": Kind.TEXT,
    r"bool(ean)?": Kind.BOOLEAN,
    r"u?(tinyint|smallint|integer|int(8|16|32)?)": Kind.INTEGER,
    r"u?(bigint|hugeint|int(64|128|256))": Kind.BIG,
    r"(decimal|numeric|bignumeric)(\([\d, ]+\))?": Kind.DECIMAL,
    r"float(32|64)?|real|double( precision)?": Kind.FLOAT,
    r"date(32)?": Kind.DATE,
    r"timestamp(\(\d+\))? with time zone|timestamptz|timestamp_ltz": Kind.ZONED,
    r"timestamp(_[mn]?s|_ntz|\(\d+\))?( without time zone)?|datetime": Kind.TIMESTAMP,
}


def kind_of(type_name: str, own: Mapping[str, str] | None = None) -> Kind:
    """`own` holds the patterns of an engine that means something else by a name."""
    patterns = [*(own or {}).items(), *_KINDS.items()]
    matches = (kind for name, kind in patterns if re.fullmatch(name, type_name, re.I | re.S))
    return Kind(next(matches, Kind.OTHER))


@dataclass(frozen=True)
class Column:
    name: str  # as users know it
    field: str  # as SQL knows it, unquoted
    type: str
    kind: Kind
    # For numbers and dates read from a file, the field that keeps the text as it was typed.
    # Where that text does not parse, `field` is NULL and the text is the value.
    typed_as: str | None = None
    # How a file's text was read. A model keeps these, and reads later files in the same way.
    spelling: str | None = None  # the name of one in sources/spellings.py, such as "day_first"
    unit: str | None = None  # what stands around each number: "${}", "{} kg"
    missing: str | None = None  # the word that the file has in place of an empty field: "NA"

    def written(self, value: str) -> str:
        """A number or timestamp in its standard text, as this column has it: $4.1, 09:30:00."""
        if self.spelling == TIME_OF_DAY:
            return value.removeprefix("1970-01-01 ")
        sign = "-" if value.startswith("-") else ""
        return sign + (self.unit or "{}").replace("{}", value.removeprefix(sign))

    # Models of format 1 took a 4-byte float, or a long decimal, for the double that a cast gives.
    plain_cast: bool = False

    @property
    def is_short_float(self) -> bool:
        return self.type.lower() in ("float", "real", "float32")

    def is_too_long(self, number: Decimal) -> bool:
        """Whether a value is compared by its text, as `_is_odd` in macros/values.sql has it."""
        if self.kind in (Kind.BIG, Kind.DECIMAL) and abs(number) > 2**53:
            return True
        places = 0 if abs(number) >= 10**13 else 2 if abs(number) >= 10**11 else None
        is_exact = self.kind == Kind.DECIMAL and not self.plain_cast
        return is_exact and places is not None and number != round(number, places)

    @classmethod
    def of(cls, name: str, type_name: str, own: Mapping[str, str] | None = None) -> "Column":
        return cls(name, name, type_name, kind_of(type_name, own))
