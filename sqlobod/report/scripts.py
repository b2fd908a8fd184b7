"""SQL that mends or splits a table, for a person to read and run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlobod.database import Column, Kind
from sqlobod.errors import SqlobodError, refuse_password
from sqlobod.pipeline.observe import note
from sqlobod.pipeline.repair import Change
from sqlobod.report.outcome import Outcome
from sqlobod.report.selects import Condition, condition_of
from sqlobod.rules.finding import Seen
from sqlobod.sources.rewriting.edit import Edit
from sqlobod.sources.tables import name_parts

SCRIPTS = ("view", "update", "split")
KEYS_IN_A_LIST = 500


class Rows(NamedTuple):
    """Those with these values and, if the table has a key, one of these keys."""

    values: tuple[Condition, ...]
    keys: list[tuple[Any, ...]]
    edits: tuple[Edit, ...] = ()


def fits(edit: Edit) -> bool:
    """Whether a column of its type can hold the new value."""
    kind = edit.column.kind
    if kind == Kind.BOOLEAN:
        return edit.new in ("true", "false", "")
    is_long_number = not kind.temporal and re.fullmatch(r"-?\d+(\.\d+)?", edit.new)
    if kind.whole and "." in (edit.standard or ""):
        return False
    return bool(not kind.ordered or edit.standard or is_long_number or not edit.new)


@dataclass
class Scripts:
    outcome: Outcome

    def write(self, script: str, changes: Sequence[Change]) -> str:
        origin, name = self.outcome.origin, self.outcome.source_name
        refuse_password("the script", origin.relation, origin.where)
        is_query = origin.relation.startswith("(")
        if is_query and script == "update":
            raise SqlobodError("UPDATEs need a table, and the source is a query. Ask for a view.")
        *schema, stem = ["rows"] if is_query else name_parts(origin.relation)
        suffixes = ("mended", "good", "flagged")
        text = origin.dialect.render(
            f"report/{script}_script",
            origin=origin,
            title=note(name),
            views={each: origin.dialect.quote(*schema, f"{stem}_{each}") for each in suffixes},
            keys=self.keys,
            steps=list(self._flagged() if script == "split" else self._steps(changes)),
            plain=_plain,
        )
        return f"{text}\n"

    @property
    def keys(self) -> list[Column]:
        keys = list(self.outcome.violations.keys.values())
        is_usable = self.outcome.origin.has_key and Kind.OTHER not in (key.kind for key in keys)
        return keys if is_usable else []

    def _steps(self, changes: Sequence[Change]) -> Iterator[Rows]:
        """A row is mended whole, and only while it has the values for which it was flagged."""
        by_row = defaultdict(list)
        for change in changes:
            by_row[change.flagged_row].append(change)
        rows, alike = self._rows(), defaultdict(list)
        for number, own in by_row.items():
            names = {name for change in own for name in change.cause}
            key, values = rows[number]
            tested = tuple(seen for seen in values if not self.keys or seen.feature.name in names)
            alike[tested, tuple(change.edit for change in own)].append(key)
        for (tested, edits), keys in alike.items():
            yield from self._in_lists(tested, keys, edits)

    def _flagged(self) -> Iterator[Rows]:
        alike = defaultdict(list)
        for key, values in self._rows().values():
            alike[() if self.keys else values].append(key)
        for values, keys in alike.items():
            yield from self._in_lists(values, keys, ())

    def _in_lists(
        self, values: Sequence[Seen], keys: list[tuple[Any, ...]], edits: tuple[Edit, ...]
    ) -> Iterator[Rows]:
        keys, conditions = list(dict.fromkeys(keys)), tuple(map(condition_of, values))
        for start in range(0, len(keys), KEYS_IN_A_LIST):
            yield Rows(conditions, keys[start : start + KEYS_IN_A_LIST], edits)

    def _rows(self) -> dict[int, tuple[tuple[Any, ...], tuple[Seen, ...]]]:
        """Each flagged row's key, and its values in the columns that the rules read."""
        features = [each for each in self.outcome.features if each in self.outcome.model.read]
        keys = list(self.outcome.violations.keys) if self.keys else []
        return {
            number: (tuple(key), tuple(map(Seen, features, labels, are_texts)))
            for number, labels, are_texts, *key in self.outcome.fetch(
                "report/flagged_values", features=features, keys=keys
            )
        }


def _plain(number: str) -> str:
    return f"{Decimal(number):f}"
