"""What a name or an address is, beyond its text."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any


class Quoted(str):
    """A name that means just this spelling, also on an engine that folds names to upper case."""

    is_quoted = True

    def __add__(self, suffix: str) -> "Quoted":
        return Quoted(f"{self}{suffix}")


class Address(str):
    """A database's URL or path, with arguments for its driver that cannot be part of it."""

    arguments: Mapping[str, Any]


def written(*parts: str) -> str:
    """A table's name as a user would give it."""
    return ".".join(
        part if re.fullmatch("[a-z_][a-z0-9_]*", part) else '"{}"'.format(part.replace('"', '""'))
        for part in parts
    )


def printable(text: str) -> str:
    """Control characters as escapes, so that no value can move the cursor or fake a line."""
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cf", "Cn", "Cs", "Zl", "Zp")
        else char
        for char in text
    )
