"""A reference as an option gives it: columns of one table that point at the key of another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlobod.decision import folded


@dataclass(frozen=True)
class Link:
    columns: tuple[str, ...]
    parent: str  # a table or a file, named as a source is
    key: tuple[str, ...]  # its columns, in the same order

    @classmethod
    def of(cls, given: "Link | str | Mapping[str, Any]") -> "Link":
        """From `customer_id=customers.id`, or a mapping with columns, parent and key."""
        if isinstance(given, Link):
            return given
        if isinstance(given, str):
            columns, _, target = given.partition("=")
            parent, _, key = target.strip().rpartition(".")
            given = {"columns": columns.split(","), "parent": parent, "key": key.split(",")}
        entry = dict(given)
        link = cls(
            _names(entry.pop("columns", ())), entry.pop("parent", ""), _names(entry.pop("key", ()))
        )
        is_whole = isinstance(link.parent, str) and all((link.parent, *link.columns, *link.key))
        if entry or not is_whole or not 0 < len(link.columns) == len(link.key):
            raise ValueError
        return link

    def starts_at(self, columns: tuple[str, ...]) -> bool:
        return list(map(folded, self.columns)) == list(map(folded, columns))

    def __str__(self) -> str:
        return f"{','.join(self.columns)}={self.parent}.{','.join(self.key)}"


def _names(value: Any) -> tuple[str, ...]:
    names = (value,) if isinstance(value, str) else tuple(value)
    if not all(isinstance(name, str) for name in names):
        raise TypeError
    return names
