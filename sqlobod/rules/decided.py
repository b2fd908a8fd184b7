"""The owner's decisions, as conditions on a row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlobod.decision import Decision, folded
from sqlobod.profiling import Feature
from sqlobod.profiling.matches import Match, match
from sqlobod.rules.finding import Finding, listed
from sqlobod.rules.seam import Condition


class Ruling(NamedTuple):
    """A decision in the model's own terms."""

    is_wrong: bool
    matches: dict[Feature, Match]
    settles: tuple[Feature, ...]  # the cells that it is about
    last_day: int | None  # since 1970
    expected: Match | None = None  # the right value of the cell that it settles


def ruling(decision: Decision, features: Iterable[Feature]) -> Ruling | None:
    """None if the model lacks one of its columns."""
    known = {folded(feature.name): feature for feature in features}
    if not set(decision.cell) <= set(known):
        return None
    matches = {known[name]: match(known[name].column, v) for name, v in decision.cell.items()}
    settles = (known[folded(decision.column)],) if decision.column else tuple(matches)
    last_day = (decision.expires - date(1970, 1, 1)).days if decision.expires else None
    right = None if decision.expected is None else match(settles[0].column, decision.expected)
    return Ruling(decision.verdict == "wrong", matches, settles, last_day, right)


@dataclass(frozen=True, kw_only=True)
class Decided(Condition):
    """Values that the owner has said are wrong, however common they become."""

    kind, finding, template = "decision", "contradiction", "rules/decided"
    quotes_values = False

    rulings: tuple[Ruling, ...]

    @classmethod
    def of(cls, rulings: Sequence[Ruling], first_id: int) -> list["Decided"]:
        """One rule for all the `wrong` decisions that name the same columns."""
        alike = defaultdict(list)
        for each in rulings:
            if each.is_wrong:
                alike[tuple(each.matches), each.settles].append(each)
        return [
            cls(id=number, features=features, rulings=tuple(own), score=1.0)
            for number, ((features, _), own) in enumerate(alike.items(), first_id)
        ]

    @property
    def suspects(self) -> tuple[Feature, ...]:
        return self.rulings[0].settles

    @property
    def watched(self) -> tuple[str, ...]:
        return ()

    def claim(self) -> str:
        return f"no row has a {listed(self.columns)} that was decided wrong"

    def explain(self, finding: Finding) -> str:
        return f"{finding.rows_have} {listed(seen.named for seen in finding.cause)}."
