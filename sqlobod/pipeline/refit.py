"""What a fit keeps of the model that it replaces."""

from dataclasses import replace
from typing import Any

from sqlobod.errors import SqlobodError
from sqlobod.passwords import holds_password
from sqlobod.pipeline.label import rebound
from sqlobod.pipeline.rank import ranking_of
from sqlobod.progress import notice
from sqlobod.rules import Rule
from sqlobod.rules.loads import Load
from sqlobod.settings import DISCOVERY_OPTIONS, FLEETING_OPTIONS, Settings
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

CHANGES_NAMED = 10
# A limit is said to have changed by this factor, if it is of at least this share of the rows.
SEEN_CHANGE, SEEN_SHARE = 1.5, 0.0005


def refit_settings(earlier: Definition | None, options: dict[str, Any]) -> Settings:
    """An option that is left off keeps its stored value, and an empty one clears it."""
    kept = {} if earlier is None else vars(earlier.settings)
    forgotten = {*FLEETING_OPTIONS, *(name for name, value in options.items() if value == "")}
    if options.get("where") is None and kept.get("where"):
        notice(f"Keeping the last fit's rows, where {kept['where']}. Give where for others.")
    if options.get("rediscover"):
        forgotten.add("combinations")
        if kept.get("max_combinations") == 0:  # it would leave nothing to discover
            forgotten.add("max_combinations")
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


def judge_of_loads(
    earlier: Definition | None, source: Source, settings: Settings
) -> Definition | None:
    """The earlier model with today's decisions, if it can say which of the new loads fail."""
    if not (earlier and earlier.loads and earlier.loads.is_given and settings.load_column):
        return None
    if source.column(settings.load_column).name != earlier.loads.feature.name:
        return None
    return replace(earlier, settings=replace(earlier.settings, decisions=settings.decisions))


def changes(earlier: Definition, model: Definition) -> list[str]:
    """How a refit's rules and limits differ from those before, a line for each kind of change."""
    was, now = ({_identity(r): r for r in each.all_rules} for each in (earlier, model))
    moved = []
    for own in (own for own in now if own in was):
        old, new = earlier.limits.get(was[own].id), model.limits.get(now[own].id)
        if old and new:
            low, high = (max(band.high or 0, band.drifted or 0) for band in (old, new))
            if max(low, high) >= max(SEEN_SHARE, SEEN_CHANGE * min(low, high)):
                moved.append(f"{now[own].claim()} ({low:.2%} of the rows, now {high:.2%})")
        elif isinstance(now[own], Load) and was[own].claim() != now[own].claim():
            moved.append(f"{was[own].claim()} (now: {now[own].claim()})")
    lists = {
        "New rules": [now[own].claim() for own in now if own not in was],
        "Rules that are gone": [was[own].claim() for own in was if own not in now],
        "New limits": moved,
    }
    lines = [f"{title} ({len(own)}): {_first(own)}." for title, own in lists.items() if own]
    return lines or ["The rules are those of the last fit, and no limit has changed much."]


def _first(claims: list[str]) -> str:
    return "; ".join([*claims[:CHANGES_NAMED], *["…"] * bool(claims[CHANGES_NAMED:])])


def _identity(rule: Rule) -> tuple[Any, ...]:
    """A rule is the same one when only its fitted numbers have changed."""
    return type(rule), rule.columns, rule.target.presence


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
