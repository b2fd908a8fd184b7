"""What a page must not show: the values of masked columns."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sqlobod.errors import unknown


class Mask:
    """Gives each value of a masked column an alias, which is the same all over one page."""

    def __init__(self, names: str | Iterable[str], known: Iterable[str]) -> None:
        known = list(known)
        self.columns: list[str] = []
        for name in [names] if isinstance(names, str) else names:
            matches = [each for each in known if each.strip().casefold() == name.strip().casefold()]
            if not matches:
                raise unknown("column to mask", name, known)
            self.columns += [each for each in matches if each not in self.columns]
        self._aliases: dict[str, dict[str, str]] = defaultdict(dict)

    def hides(self, *columns: str) -> bool:
        return any(column in self.columns for column in columns)

    def is_named_in(self, text: str) -> bool:
        """Free text that names a masked column may quote its values too."""
        # A name's quotes are doubled in SQL, so compare without them.
        return any(_letters(column) in _letters(text) for column in self.columns)

    def label(self, column: str, label: str | None) -> str | None:
        if label is None or not self.hides(column):
            return label
        aliases = self._aliases[column]
        return aliases.setdefault(label, f"hidden #{len(aliases) + 1}")


def _letters(text: str) -> str:
    return re.sub(r"""[\s"'`\[\]\\]""", "", text).casefold()
