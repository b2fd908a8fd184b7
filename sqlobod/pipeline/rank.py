"""The steps for a rule that ranks rows. It counts no groups, and finds its rows itself."""

from dataclasses import replace

from sqlobod.database import Workspace
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.label import carried_by
from sqlobod.pipeline.testing import Tests
from sqlobod.rules import KINDS, Ranking
from sqlobod.rules.learning import Learning
from sqlobod.rules.ranking import Ranked, Reading
from sqlobod.settings import Settings
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition


def rank(
    model: Definition, source: Source, workspace: Workspace, learning: Learning | None = None
) -> Ranked:
    rule = model.ranking
    assert rule
    _, carried, schema = carried_by(Tests(model, source.database.dialect, [rule]), source)
    at_hand = {feature.alias: feature for feature in model.features}
    rule = replace(rule, features=tuple(at_hand[feature.alias] for feature in rule.features))
    kinds = {name: schema[name] for name in carried}
    return rule.rank(Reading(source, workspace, carried, kinds), learning)


def ranking_of(method: str | None) -> type[Ranking] | None:
    return next((k for k in KINDS if issubclass(k, Ranking) and method in k.methods), None)


def refuse_ranking(settings: Settings, action: str) -> None:
    """Come first in a step that needs counts or takes decisions."""
    if kind := ranking_of(settings.method):
        raise SqlobodError(kind.refusal.format(action))
