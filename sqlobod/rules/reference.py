"""Each value of a column is in another table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from sqlobod.database import Kind
from sqlobod.errors import SqlobodError
from sqlobod.link import Link
from sqlobod.profiling import Feature, features_of
from sqlobod.rules.finding import Finding, listed
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Condition, Table
from sqlobod.settings import Settings

SCORE = 0.96  # nothing is left to chance: the parent is not there


@dataclass(frozen=True, kw_only=True)
class Reference(Condition):
    kind, finding, template = "reference", "orphan", "rules/reference"
    quotes_values = False

    parent: Table

    @classmethod
    def propose(cls, learning: Learning) -> list["Reference"]:
        """Those of the option `references`. One table cannot tell which others it points at."""
        source, rules = learning.source, []
        watched = {each.name: each for each in (*learning.features, *learning.named, *learning.key)}
        for link in learning.settings.references:
            features = tuple(
                watched[name] for name in source.names(link.columns) if name in watched
            )
            if len(features) == len(link.columns) and learning.allows(*features):
                parent = source.beside(link.parent, link.key)
                key = tuple(features_of(map(parent.column, link.key)))
                _check_comparable(link, features, key)
                table = Table(link.parent, key, parent.relation)
                rules.append(cls(features=features, parent=table, score=SCORE))
        return rules

    @property
    def tables(self) -> tuple[Table, ...]:
        return (self.parent,)

    def with_tables(self, find: Callable[[Table], Table], settings: Settings) -> Self:
        """A check may name another parent than the fit did, such as the one in production."""
        names = [link.parent for link in settings.references if link.starts_at(self.columns)]
        name = names[0] if names and self.parent.name not in names else self.parent.name
        return replace(self, parent=find(replace(self.parent, name=name)))

    @property
    def compared(self) -> list[tuple[Feature, Feature, str]]:
        """Each column, the one of the parent's that it points at, and a part of their values."""
        return [
            (own, theirs, part)
            for own, theirs in zip(self.features, self.parent.features, strict=True)
            for part in (("number", "text") if own.ordered and theirs.ordered else ("text",))
        ]

    @property
    def join_keys(self) -> list[tuple[str, str, str]]:
        return [
            (f"earlier.rule_{self.id}__own_{place}", f"parents.rule_{self.id}__key_{place}", part)
            for place, (*_, part) in enumerate(self.compared, 1)
        ]

    @property
    def gathered(self) -> str:
        return f"(not in {self.parent.title})"

    def claim(self) -> str:
        return f"every {listed(self.columns)} is in {self._key}"

    def explain(self, finding: Finding) -> str:
        if finding.is_gathered:
            return (
                f"{finding.rows_have} a {listed(self.columns)} that is not in {self._key}: "
                f"{finding.n:,} different ones, such as {finding.usual}."
            )
        values = listed(seen.named for seen in finding.cause)
        return f"{finding.rows_have} {values}, which is not in {self._key}."

    @property
    def _key(self) -> str:
        return f"{self.parent.title} ({', '.join(each.name for each in self.parent.features)})"


def are_comparable(own: Kind, theirs: Kind) -> bool:
    """A number may point at a text, which is then its digits. A day is not a moment."""
    shapes = {(kind.temporal, kind == Kind.DATE) for kind in (own, theirs)}
    return len(shapes) == 1 and Kind.OTHER not in (own, theirs)


def _check_comparable(link: Link, own: tuple[Feature, ...], key: tuple[Feature, ...]) -> None:
    for column, other in zip((f.column for f in own), (f.column for f in key), strict=True):
        if not are_comparable(column.kind, other.kind):
            raise SqlobodError(
                f"Column {column.name!r} is {column.type}, so it cannot refer to {other.name!r} "
                f"of {link.parent}, which is {other.type}."
            )
