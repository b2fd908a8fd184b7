"""The keys that a table declares."""

from typing import NamedTuple

from sqlobod.link import Link


class Declared(NamedTuple):
    key: tuple[str, ...] = ()
    references: tuple[Link, ...] = ()
