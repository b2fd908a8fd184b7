"""What the data's owner has settled about one finding."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from sqlobod.errors import SqlobodError, unknown

VERDICTS = ("accepted", "wrong")


@dataclass(frozen=True)
class Decision:
    verdict: str
    columns: tuple[str, ...]
    values: tuple[str | None, ...]  # as findings show them; None is a missing value
    reason: str
    expires: date | None = None  # the last day on which it holds
    column: str | None = None  # the one whose cell it settles; without it, all of them
    expected: str | None = None  # the right value of that cell, if it is wrong. Empty is no value

    @classmethod
    def of(cls, given: "Decision | Mapping[str, Any]") -> "Decision":
        """Check a decision as the config file, or a caller, wrote it."""
        if isinstance(given, Decision):
            return given
        entry, keys = dict(given), [each.name for each in fields(cls)]
        for key in set(entry) - set(keys):
            raise unknown("key of a decision", key, keys)
        columns, values = entry.get("columns"), entry.get("values")
        if not (
            isinstance(columns, list | tuple)
            and isinstance(values, list | tuple)
            and 1 <= len(set(columns)) == len(columns) == len(values)
        ):
            raise SqlobodError(f"A decision needs columns and a value for each, not {entry!r}.")
        if entry.get("verdict") not in VERDICTS:
            raise unknown("verdict", str(entry.get("verdict", "")), VERDICTS)
        if not isinstance(entry.get("reason"), str):
            raise SqlobodError(f"The decision on {list(values)!r} needs a reason.")
        column = entry.get("column")
        if column is not None and folded(str(column)) not in map(folded, map(str, columns)):
            raise unknown("column in this decision", str(column), map(str, columns))
        expected = entry.get("expected")
        if expected is not None and (entry["verdict"] != "wrong" or (columns[1:] and not column)):
            raise SqlobodError(
                f"The decision on {list(values)!r} gives the right value, so it must have the "
                'verdict "wrong" and name the one `column` that is to have it.'
            )
        return cls(
            entry["verdict"],
            tuple(map(str, columns)),
            tuple(map(_value, values)),
            entry["reason"],
            _day(entry.get("expires")),
            column,
            None if expected is None else _value(expected) or "",
        )

    @property
    def cell(self) -> dict[str, str | None]:
        """Its values by column. As everywhere, a name's case and outer spaces do not count."""
        return dict(zip(map(folded, self.columns), self.values, strict=True))

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < date.today()

    def __str__(self) -> str:
        return " and ".join(
            f"no {column}" if value is None else f"{column} {value!r}"
            for column, value in zip(self.columns, self.values, strict=True)
        )


def folded(name: str) -> str:
    return name.strip().casefold()


def _value(value: object) -> str | None:
    if value is None or value == {}:  # TOML has no null
        return None
    if isinstance(value, list | tuple | dict):
        raise SqlobodError(f"A decision's value is a text, or {{}} if missing, not {value!r}.")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _day(value: object) -> date | None:
    try:
        return None if value is None else date.fromisoformat(str(value))
    except ValueError:
        raise SqlobodError(f"expires must be a date such as 2030-06-30, not {value!r}.") from None
