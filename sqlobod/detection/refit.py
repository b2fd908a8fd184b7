"""What a fit counts: the combinations and edges of the model that it replaces, or new ones."""

from collections.abc import Callable
from dataclasses import replace

from sqlobod import discovery
from sqlobod.database import Workspace
from sqlobod.decision import folded
from sqlobod.detection.definition import Definition
from sqlobod.detection.labels import rebound
from sqlobod.detection.ranges import pinned_edges
from sqlobod.discovery import Discovery, Feature
from sqlobod.errors import SqlobodError
from sqlobod.passwords import holds_password
from sqlobod.progress import notice
from sqlobod.settings import DISCOVERY_OPTIONS, Settings
from sqlobod.sources import Source


def choose(
    source: Source, workspace: Workspace, settings: Settings, earlier: Definition | None = None
) -> tuple[Discovery, Settings]:
    """The combinations to count, and the settings with the options that chose them."""
    refuse_forest(settings, "plan in a dry run")
    if earlier and settings.decisions is None:
        settings = replace(settings, decisions=earlier.settings.decisions)
    if earlier and not settings.rediscover and (change := _change(earlier, source, settings)):
        notice(f"Choosing the combinations again, because {change}.")
        earlier = None
    if earlier and not settings.rediscover:
        notice("Keeping the combinations and bins of the last fit. Give rediscover for new ones.")
        kept = {name: getattr(earlier.settings, name) for name in DISCOVERY_OPTIONS}
        settings = replace(settings, **kept)
        found = _kept(source, workspace, settings, earlier)
    else:
        found = discovery.discover(source, workspace, settings)
    return _with_features(found, lambda feature: _pinned(feature, settings)), settings


def refuse_forest(settings: Settings, action: str) -> None:
    if settings.method == "forest":
        raise SqlobodError(
            f"A forest has no combinations to {action}. Tune it with columns and contamination."
        )


def _change(earlier: Definition, source: Source, settings: Settings) -> str | None:
    """Why the earlier choice no longer stands. An option that is left out has not changed."""
    if settings.method != earlier.method:
        return "the method has changed"
    if not earlier.combinations:
        return "the last fit found none"
    if (source.name, lasting_name(source)) != (earlier.source_name, earlier.source):
        return "the source is another"
    for name in DISCOVERY_OPTIONS:
        unchanged = (getattr(earlier.settings, name), getattr(Settings(), name))
        if getattr(settings, name) not in unchanged:
            return f"the option {name} has changed"
    for feature in {feature for each in earlier.combinations for feature in each.features}:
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


def _kept(
    source: Source, workspace: Workspace, settings: Settings, earlier: Definition
) -> Discovery:
    """The earlier choice. The sample is drawn only to plan the scans."""
    columns = tuple(combination.columns for combination in earlier.combinations)
    only = replace(settings, combinations=columns, always=(), ignore=(), columns=(), exclude=())
    found = discovery.discover(source, workspace, only)
    by_name = {folded(f.name): variable for f, variable in found.variables.items()}
    by_form = {(folded(f.name), f.binned): variable for f, variable in found.variables.items()}
    features = {feature for each in earlier.combinations for feature in each.features}
    found = replace(
        found,
        combinations=earlier.combinations,
        skipped=earlier.skipped,
        binned=earlier.binned,
        variables={
            f: by_form.get((folded(f.name), f.binned), by_name[folded(f.name)]) for f in features
        },
    )
    return _with_features(found, lambda f: rebound(f, source) if f in features else f)


def _pinned(feature: Feature, settings: Settings) -> Feature:
    """A decision on a range outlives new bins, because the bins bend to it."""
    values = [decision.cell.get(folded(feature.name)) for decision in settings.decisions or ()]
    return replace(feature, edges=pinned_edges(feature, values)) if feature.binned else feature


def _with_features(found: Discovery, changed: Callable[[Feature], Feature]) -> Discovery:
    return replace(
        found,
        combinations=[
            replace(each, features=tuple(map(changed, each.features)))
            for each in found.combinations
        ],
        binned=list(map(changed, found.binned)),
        variables={changed(feature): variable for feature, variable in found.variables.items()},
    )
