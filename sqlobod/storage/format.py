"""A model's definition as JSON."""

import json
from functools import cache
from typing import Any

from sqlobod.errors import SqlobodError
from sqlobod.profiling import Feature, Skipped
from sqlobod.rules import KINDS
from sqlobod.rules.loads import Band, Loads
from sqlobod.settings import FLEETING_OPTIONS, Settings
from sqlobod.storage import format_1
from sqlobod.storage.definition import Definition

FORMAT_VERSION = 2
# What is neither plain JSON, nor the settings, nor the rules.
_TYPES = {
    "columns": tuple[str, ...],
    "features": list[Feature],
    "binned": list[Feature],
    "skipped": list[Skipped],
    "extents": dict[str, tuple[float, float]],
    "loads": Loads | None,
    "limits": dict[int, Band],
}


def to_json(model: Definition) -> str:
    data = {name: getattr(model, name) for name in Definition.__dataclass_fields__}
    data |= {name: _adapter(type_).dump_python(data[name]) for name, type_ in _TYPES.items()}
    data["learnt"] = [
        {"class": type(rule).__name__} | _adapter(type(rule)).dump_python(rule)
        for rule in model.learnt
    ]
    options = {k: own for k, own in vars(model.settings).items() if k not in FLEETING_OPTIONS}
    options["per_combination"] = [
        {"columns": columns, **own} for columns, own in (options["per_combination"] or {}).items()
    ]
    options["references"] = list(map(vars, model.settings.references))
    options["decisions"] = list(map(vars, model.decisions))
    return json.dumps(data | {"settings": options}, default=str)


def from_json(text: str) -> Definition:
    data = json.loads(text)
    kinds = {kind.__name__: kind for kind in KINDS + format_1.RULES}
    for name in {rule["class"] for rule in data["learnt"]} - set(kinds):
        raise SqlobodError(
            f"The model has a kind of rule that is unknown, {name}. Upgrade sqlobod."
        )
    data |= {name: _adapter(type_).validate_python(data[name]) for name, type_ in _TYPES.items()}
    data["learnt"] = [
        _adapter(kinds[rule["class"]]).validate_python(rule) for rule in data["learnt"]
    ]
    return Definition(**data | {"settings": Settings().updated(**data["settings"])})


@cache
def _adapter(type_: Any) -> Any:
    from pydantic import TypeAdapter  # a scan stores nothing, and need not wait for it

    return TypeAdapter(type_)
