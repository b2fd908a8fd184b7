"""Opening a model of format 1, which sqlobod 0.1.0 stored.

Until it is refitted, it labels rows as it did. So each side of its combinations becomes a rule that
is never proposed, and whose verdict stays that of the release: see storage/format_1.sql.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sqlobod.database import Column, Kind
from sqlobod.database.dialect import Dialect
from sqlobod.decision import folded
from sqlobod.profiling import Edge, Feature, Skipped, features_of
from sqlobod.profiling.matches import Match, whole_bins
from sqlobod.rules import Rule
from sqlobod.rules.combinations import Classic
from sqlobod.rules.combinations.combination import Combination
from sqlobod.rules.decided import Ruling
from sqlobod.rules.finding import Finding
from sqlobod.rules.forest import Isolation
from sqlobod.rules.forest.trees import Forest, Node, Spread, Tree
from sqlobod.settings import Settings
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import KEYS

Json = dict[str, Any]

# The columns of its NAME_cells.
CELLS = [
    *("rule_id", "combination", "cell", "measured", *KEYS, "n", "total", "tail", "is_usual"),
    *("usual_n", "usual_text", "usual_number", "numbers", "value_n", "has_home", "is_stray"),
    *("low", "high", "new_odds", "reach", "most_odds", "side_score", "score", "verdict"),
    *("is_wrong", "expires", "later_score", "layout"),
]
SIDES = 3  # a rule's id is this many times its combination's number, plus the place of its target
NEW_CONTEXT_SCORE = 2 / 3


@dataclass(frozen=True, kw_only=True)
class _Side(Combination):
    template = "storage/format_1"
    is_classic: ClassVar[bool] = False

    rulings: tuple[Ruling, ...] = ()  # the decisions that hold for its combination alone

    def under(self, rulings: Sequence[Ruling]) -> Self:
        return replace(self, rulings=tuple(rulings))

    @property
    def decided(self) -> Iterator[tuple[Ruling, dict[Feature, Match], bool]]:
        """Each with the values or bins that it covers, and whether only fitted groups count."""
        for ruling in sorted(self.rulings, key=lambda each: not each.is_wrong):
            exact = {feature: ruling.matches[feature.exact] for feature in self.features}
            covered = {f: whole_bins(f, own) if f.binned else own for f, own in exact.items()}
            is_range = any(own.low != own.high for f, own in exact.items() if not f.binned)
            if all(covered.values()):
                yield ruling, {f: own for f, own in covered.items() if own}, is_range

    @property
    def cause(self) -> tuple[Feature, ...]:
        """With the target's bin, so that its findings keep their ids."""
        return self.features

    def claim(self) -> str:
        return f"{self.subject('narrow')} {self.target.name}"


@dataclass(frozen=True, kw_only=True)
class Classic1(_Side, Classic):
    is_classic = True


@dataclass(frozen=True, kw_only=True)
class Adaptive1(_Side):
    """Its thresholds are never fitted again. The odds of an error are even at each."""

    measured: bool  # whether a number near the usual one is normal
    target_id: int  # the same for all rules on this target
    max_share: float = 0.0  # of a group in its context
    misspelt: bool = False  # its rare values look like its usual ones
    new_share: float = 0.0  # like max_share, for a group that was never seen
    max_distance: float = 1.0  # of a number from its context's bulk, in widths of that bulk
    padding: float = 1.0  # added to each such width
    most_odds: float = 0.0  # however far that is

    @property
    def combination(self) -> int:
        return self.id // SIDES

    @property
    def side(self) -> int:
        return self.id % SIDES

    @property
    def is_binned(self) -> bool:
        return self.target.binned

    @property
    def is_triple(self) -> bool:
        return len(self.context) == 2

    @property
    def first_top(self) -> int | None:
        return self._last_bin(0)

    @property
    def second_top(self) -> int | None:
        return self._last_bin(1)

    def _last_bin(self, place: int) -> int | None:
        """Only for a context of two binned columns."""
        tops = [len(feature.edges) for feature in self.context if feature.edges is not None]
        return tops[place] if tops[1:] else None

    def usual(self, finding: Finding, have: str) -> str:
        if self.measured and finding.usual and finding.usual.label:
            return f"; the median is {finding.usual}"
        return super().usual(finding, have)


RULES: tuple[type[Rule], ...] = (Adaptive1, Classic1)


def groups(cells: str, model: Definition, dialect: Dialect) -> str:
    """What follows FROM to read its NAME_cells as judged groups."""
    has_wrong = any(decision.verdict == "wrong" for decision in model.decisions)
    return str(_Side.sql(dialect).as_groups(cells, model.layout, has_wrong)).strip()


def from_json(text: str) -> Definition:
    data = json.loads(text)
    per_combination = {tuple(names): own for names, own in data["settings"]["per_combination"]}
    settings = Settings().updated(**data["settings"] | {"per_combination": per_combination})
    forest = data.get("forest")
    features = _features((forest or data)["features"])
    exact = list(dict.fromkeys(features[number].exact for number in sorted(features)))
    skipped = [Skipped(tuple(names), reason) for names, reason in data["skipped"]]
    # It kept no list of the source's columns. These are all that it names.
    names = [*(feature.name for feature in exact), *(n for each in skipped for n in each.columns)]
    decisions = list(map(str, settings.decisions or ()))
    return Definition(
        settings,
        columns=tuple(dict.fromkeys(names)),
        features=exact,
        learnt=[_forest(forest, features)] if forest else list(_sides(data, features, settings)),
        binned=[feature for feature in features.values() if feature.binned],
        skipped=skipped,
        rows=data["rows"],
        extents={features[int(n)].alias: tuple(ends) for n, ends in data["extents"].items()},
        source=data["source"],
        source_name=data["source_name"],
        usual_rate=data["usual_rate"],
        decided_rows={d: data["decided_rows"].get(str(n), 0) for n, d in enumerate(decisions)},
        confined=decisions,
    )


def _features(stored: list[Json]) -> dict[int, Feature]:
    """By their ids, in the order given."""
    columns = {
        each["place"]: Column(
            **each["column"] | {"kind": Kind(each["column"]["kind"])}, plain_cast=True
        )
        for each in sorted(stored, key=lambda each: each["place"])
    }
    exact = dict(zip(columns, features_of(columns.values()), strict=True))
    features = {}
    for each in stored:
        edges = None if each["edges"] is None else tuple(Edge(*edge) for edge in each["edges"])
        features[2 * each["place"] + (edges is not None)] = replace(
            exact[each["place"]], edges=edges
        )
    return features


def _sides(data: Json, features: dict[int, Feature], settings: Settings) -> Iterator[Rule]:
    for number, combination in enumerate(data["combinations"]):
        own = tuple(features[each] for each in combination["features"])
        for side, target in enumerate(own):
            shared = {name: combination[name] for name in ("cramers_v", "p_value", "strength")} | {
                "id": SIDES * number + side,
                "features": (*own[:side], *own[side + 1 :], target),
                "source_rows": data["rows"],
                "skipped": data["unchecked"].get(str(number)),
            }
            if settings.method == "classic":
                yield Classic1(**shared, **_classic_thresholds(settings, own))
                continue
            thresholds = dict(data["thresholds"].get(str(shared["id"]), {}))
            is_routine = thresholds.pop("new_contexts", False)
            yield Adaptive1(
                **shared | thresholds,
                measured=combination["measured"][side],
                target_id=combination["features"][side],
                new_context_score=None if is_routine else NEW_CONTEXT_SCORE,
            )


def _classic_thresholds(settings: Settings, features: Sequence[Feature]) -> Json:
    for columns, options in (settings.per_combination or {}).items():
        if set(map(folded, columns)) == {folded(feature.name) for feature in features}:
            settings = settings.updated(**options)
    names = ("outlier_threshold", "local_cluster_threshold", "jump_threshold")
    return {name: getattr(settings, name) for name in names}


def _forest(stored: Json, features: dict[int, Feature]) -> Isolation:
    spreads = [Spread(*spread) for spread in stored["spreads"]]
    trees = [Tree([Node(*node) for node in nodes]) for nodes in stored["trees"]]
    return Isolation(
        features=tuple(features.values()), forest=Forest(spreads, trees, stored["limit"])
    )
