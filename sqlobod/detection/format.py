"""A model's definition as plain data."""

from dataclasses import asdict
from typing import Any

from sqlobod.database import Column, Kind
from sqlobod.detection.definition import Definition, Thresholds
from sqlobod.discovery import Combination, Edge, Feature, Skipped
from sqlobod.forest.trees import Forest, Node, Spread, Tree
from sqlobod.settings import CHECK_ONLY, FIT_ONLY, Settings

FORMAT_VERSION = 1
FLEETING = ("config", "timeout", "show_sql", *FIT_ONLY, *CHECK_ONLY)  # they belong to one call


def to_json(model: Definition) -> dict[str, Any]:
    features = {*model.binned, *(f for each in model.combinations for f in each.features)}
    per_combination = list((model.settings.per_combination or {}).items())
    settings = {name: own for name, own in asdict(model.settings).items() if name not in FLEETING}
    return {
        "settings": settings | {"per_combination": per_combination},
        "features": [asdict(feature) for feature in sorted(features, key=lambda f: f.id)],
        "combinations": [
            vars(each) | {"features": [feature.id for feature in each.features]}
            for each in model.combinations
        ],
        "skipped": model.skipped,
        "rows": model.rows,
        "extents": model.extents,
        "thresholds": {rule: asdict(own) for rule, own in model.thresholds.items()},
        "unchecked": model.unchecked,
        "source": model.source,
        "source_name": model.source_name,
        "usual_rate": model.usual_rate,
        "decided_rows": model.decided_rows,
        "forest": model.forest and _forest_json(model.forest),
    }


def from_json(data: dict[str, Any]) -> Definition:
    features = {feature.id: feature for feature in map(_feature, data["features"])}
    per_combination = {tuple(columns): own for columns, own in data["settings"]["per_combination"]}
    return Definition(
        settings=Settings().updated(**data["settings"] | {"per_combination": per_combination}),
        combinations=[_combination(each, features) for each in data["combinations"]],
        binned=[feature for feature in features.values() if feature.binned],
        skipped=[Skipped(tuple(columns), reason) for columns, reason in data["skipped"]],
        rows=data["rows"],
        extents={int(feature): tuple(ends) for feature, ends in data["extents"].items()},
        thresholds={int(rule): Thresholds(**own) for rule, own in data["thresholds"].items()},
        unchecked={int(number): reason for number, reason in data["unchecked"].items()},
        source=data["source"],
        source_name=data["source_name"],
        usual_rate=data["usual_rate"],
        decided_rows={int(place): rows for place, rows in data["decided_rows"].items()},
        forest=_forest(data["forest"]) if data.get("forest") else None,
    )


def _forest_json(forest: Forest) -> dict[str, Any]:
    return {
        "features": list(map(asdict, forest.features)),
        "spreads": forest.spreads,
        "trees": [tree.nodes for tree in forest.trees],
        "limit": forest.limit,
    }


def _forest(data: dict[str, Any]) -> Forest:
    return Forest(
        list(map(_feature, data["features"])),
        [Spread(*spread) for spread in data["spreads"]],
        [Tree([Node(*node) for node in nodes]) for nodes in data["trees"]],
        data["limit"],
    )


def _feature(data: dict[str, Any]) -> Feature:
    column = Column(
        **{"plain_cast": True} | data["column"] | {"kind": Kind(data["column"]["kind"])}
    )
    edges = None if data["edges"] is None else tuple(Edge(*edge) for edge in data["edges"])
    return Feature(data["place"], column, edges, data["step"])


def _combination(data: dict[str, Any], features: dict[int, Feature]) -> Combination:
    data = data | {"features": [features[feature] for feature in data["features"]]}
    data |= {key: tuple(own) for key, own in data.items() if isinstance(own, list)}
    return Combination(**data)
