"""What a fit keeps of the model that it replaces."""

from typing import Any

from sqlobod.errors import SqlobodError
from sqlobod.passwords import holds_password
from sqlobod.pipeline.label import rebound
from sqlobod.pipeline.rank import ranking_of
from sqlobod.progress import notice
from sqlobod.rules import Rule
from sqlobod.settings import DISCOVERY_OPTIONS, FLEETING_OPTIONS, Settings
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition


def refit_settings(earlier: Definition | None, options: dict[str, Any]) -> Settings:
    """An option that is left off keeps its stored value, and an empty one clears it."""
    kept = {} if earlier is None else vars(earlier.settings)
    forgotten = {*FLEETING_OPTIONS, *(name for name, value in options.items() if value == "")}
    if options.get("where") is None and kept.get("where"):
        notice(f"Keeping the last fit's rows, where {kept['where']}. Give where for others.")
    if options.get("rediscover"):
        forgotten.add("combinations")
    if ranking_of(options.get("method")):  # it would refuse them
        forgotten |= {"combinations", "always"}
    kept = {name: value for name, value in kept.items() if name not in forgotten}
    return Settings().updated(**kept | {name: own for name, own in options.items() if own != ""})


def kept_rules(earlier: Definition | None, source: Source, settings: Settings) -> list[Rule]:
    """The rules whose columns and bins a refit keeps."""
    if not earlier or settings.rediscover or earlier.ranking:
        return []
    if change := _change(earlier, source, settings):
        notice(f"Choosing the combinations again, because {change}.")
        return []
    notice("Keeping the combinations and bins of the last fit. Give rediscover for new ones.")
    return [rule for rule in earlier.learnt if rule.is_combination]


def _change(earlier: Definition, source: Source, settings: Settings) -> str | None:
    """Why the earlier choice no longer stands."""
    combinations = [rule for rule in earlier.learnt if rule.is_combination]
    if settings.method != earlier.method:
        return "the method has changed"
    if not combinations:
        return "the last fit found none"
    if (source.name, lasting_name(source)) != (earlier.source_name, earlier.source):
        return "the source is another"
    for name in DISCOVERY_OPTIONS:
        if getattr(settings, name) != getattr(earlier.settings, name):
            return f"the option {name} has changed"
    for feature in {feature for rule in combinations for feature in rule.features}:
        try:
            rebound(feature, source)
        except SqlobodError:
            return f"column {feature.name!r} is gone or has another type"
    return None


def lasting_name(source: Source) -> str | None:
    """What opens a table or query again, however its name was spelt."""
    if not source.lasting or holds_password(source.relation):
        return None
    is_query = source.relation.startswith("(")
    return source.relation[1 : source.relation.rindex(")")].strip() if is_query else source.relation
