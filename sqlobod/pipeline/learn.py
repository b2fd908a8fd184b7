"""From a source to a model: propose rules, count every row, and judge the counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from sqlobod.database import Kind, Workspace
from sqlobod.errors import SqlobodError, unknown
from sqlobod.pipeline.count import Scan, count
from sqlobod.pipeline.judge import judge
from sqlobod.pipeline.plain import Plain
from sqlobod.pipeline.rank import rank
from sqlobod.profiling import Feature, Skipped, features_of
from sqlobod.rules import KINDS, Rule
from sqlobod.rules.learning import Learning
from sqlobod.rules.ranking import Ranked
from sqlobod.rules.reference import Reference
from sqlobod.settings import Settings
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS

MAX_COLUMNS = 750  # each takes up to two columns of the sample, and PostgreSQL allows 1,600


@dataclass
class Learnt:
    model: Definition
    groups: str  # the workspace's table of judged groups, less those of `plain`
    scans: list[Scan]  # the counts that those were rolled up from
    ranked: Ranked | None = None
    sample: pa.Table | None = None  # as `Sample.rows`. A ranking draws its own
    plain: Plain = field(default_factory=lambda: Plain({}))

    def groups_of(self, workspace: Workspace, rows: str | None = None) -> str:
        """The workspace's table of all its groups, or of enough of them for a table of `rows`."""
        return self.plain.restored(self.model.counted, self.groups, workspace, rows)


def learn(learning: Learning) -> Learnt:
    model, workspace = propose(learning), learning.workspace
    if model.ranking:
        ranked = rank(model, learning.source, workspace, learning)
        groups = workspace.step("statements/empty_table", schema=GROUPS)
        return Learnt(replace(model, learnt=[ranked.rule]), groups, [], ranked)
    model, counts, scans, plain = count(model, learning)
    model, groups = judge(model, counts, workspace, summarised=True)
    return Learnt(model, groups, scans, sample=learning.sample.rows, plain=plain)


def propose(learning: Learning) -> Definition:
    """A model whose rules the sample suggests. Nothing is counted yet."""
    source, settings = learning.source, learning.settings
    for kind in _kinds(settings):
        proposed = enumerate(kind.propose(learning), len(learning.rules))
        learning.rules += [replace(rule, id=number) for number, rule in proposed]
    source.notices += _unchecked_references(learning)
    excluded = source.names(settings.exclude)
    model = Definition(
        settings,
        columns=tuple(column.name for column in source.columns),
        features=[
            feature
            for feature in features_of(source.columns)
            if feature.column.kind != Kind.OTHER and feature.name not in excluded
        ],
        learnt=learning.rules,
        skipped=learning.skipped,
    )
    if model.ranking:  # it has drawn a sample of its own
        return replace(model, rows=model.ranking.rows)
    return replace(model, binned=learning.binned, rows=learning.sample.source_rows)


def start(
    source: Source, workspace: Workspace, settings: Settings, earlier: Sequence[Rule] = ()
) -> Learning:
    """Sort the source's columns into those that rules may watch, and those that are left out."""
    asked = [*(settings.combinations or ()), *settings.always, *(rule.columns for rule in earlier)]
    asked += [(settings.load_column,)] if settings.load_column else []
    needed = {name for group in asked for name in source.names(group)}
    excluded, only = source.names(settings.exclude), source.names(settings.columns)
    ignored = {source.names(group) for group in settings.ignore}
    links = settings.references if Reference in _kinds(settings) else ()
    linked = {name for link in links for name in source.names(link.columns)}
    learning = Learning(source, workspace, settings, [], [], [], [], earlier)
    readable: dict[str, Feature] = {}
    for feature in features_of(source.columns):
        column, name = source.column(feature.name), feature.name  # two of one name are refused
        if reason := _unreadable(feature, excluded):
            if name in needed:
                raise SqlobodError(f"Column {name!r} cannot be in a combination: {reason}.")
            learning.skipped.append(Skipped((name,), reason))
            continue
        readable[name] = feature
        is_in_view = not only or name in only
        is_chosen = settings.combinations is None and is_in_view
        if (name,) in ignored:
            reason = "it is on the ignore list"
        elif source.key == [column] and name not in only:
            reason = "it is the key"
        if is_chosen and not reason:
            learning.features.append(feature)
        elif name in needed or (name in linked and is_in_view and not reason):
            learning.named.append(feature)
        elif is_chosen and reason:
            learning.skipped.append(Skipped((name,), reason))
    key = source.names(settings.key)
    if all(name in readable and (name,) not in ignored for name in key):
        learning.key = [readable[name] for name in key]
    learning.skipped += [
        Skipped(group, "it is on the ignore list") for group in sorted(ignored) if group[1:]
    ]
    _check_width(source, len(learning.features + learning.named or learning.key))
    return learning


def _kinds(settings: Settings) -> list[type[Rule]]:
    known = {kind.kind for kind in KINDS}
    for name in set(settings.without) - known:
        raise unknown("kind of rule", name, sorted(known))
    return [
        kind
        for kind in KINDS
        if settings.method in kind.methods
        and kind.kind not in settings.without
        and (settings.combinations is None or kind.is_combination or kind is Reference)
    ]


def _unchecked_references(learning: Learning) -> list[str]:
    """A notice for each one that was named, and that another option stands against."""
    settings = learning.settings
    if Reference.kind in settings.without:
        return []
    reason = "its column is left out, or cannot be compared by value"
    if settings.method not in Reference.methods:
        reason = f"the method {settings.method} has no references"
    checked = [rule.columns for rule in learning.rules if isinstance(rule, Reference)]
    return [
        f"The reference from {', '.join(link.columns)} to {link.parent} is not checked: {reason}."
        for link in settings.references
        if learning.source.names(link.columns) not in checked
    ]


def _unreadable(feature: Feature, excluded: Sequence[str]) -> str | None:
    if feature.name in excluded:
        return "it is excluded"
    if feature.column.kind == Kind.OTHER:
        return f"its type, {feature.column.type}, cannot be compared by value"
    return None


def _check_width(source: Source, columns: int) -> None:
    if not columns:
        raise SqlobodError(f"No column of {source.name} is left to check.")
    if columns > MAX_COLUMNS:
        raise SqlobodError(
            f"{source.name} has {columns:,} columns to look at, and the limit is "
            f"{MAX_COLUMNS}. Choose some with columns, or leave some out with exclude."
        )
