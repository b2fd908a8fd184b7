"""The SELECT that labels rows. It needs no connection, so jobs, views and exports all share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlobod.database import Column, Kind
from sqlobod.database.dialect import Dialect
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.testing import Tests
from sqlobod.profiling import Feature, Sample
from sqlobod.rules.seam import Table
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

SOURCE_ROW = "source_row"  # a suspect's number in its file or frame, whatever its key


@dataclass
class Labeller:
    model: Definition  # whose features read the columns of the rows at hand
    dialect: Dialect
    key: Sequence[Column]
    groups: str  # what follows FROM to read the judged groups
    literal_groups: str = ""  # their common table expression, where no table can hold them

    @cached_property
    def tests(self) -> Tests:
        return Tests(self.model, self.dialect, self.model.rules)

    @property
    def keys(self) -> dict[str, Column]:
        return keys_of(self.model, self.key)

    def predictions(self, rows: str, in_order: bool = False) -> str:
        """Each row's key, label and score. `rows` follows FROM."""
        names = dict(zip(self.keys, key_names(self.keys, ("label", "score")), strict=True))
        sortable = [place for place, key in enumerate(self.key, 1) if key.kind != Kind.OTHER]
        carried = carried_keys(self.keys, self.dialect)
        return self.query(rows, carried, outputs=names, order=sortable if in_order else ())

    def query(self, rows: str, carried: dict[str, str], **options: Any) -> str:
        """pipeline/labels.sql. `carried` names more SQL over the rows, to keep."""
        tests = self.tests
        observed = tests.observer.sql(rows, carried)
        defaults = {"details": False, "flagged_only": False, "order": ()}
        return self.dialect.render(
            "pipeline/labels",
            observed=",\n".join(filter(None, (self.literal_groups, observed))),
            tests=tests,
            stacked=tests.joins > self.dialect.sql.max_query_joins,
            groups=self.groups,
            cut=self.model.cut,
            **defaults | {"outputs": {name: name for name in carried}} | options,
        )


def keys_of(model: Definition, key: Sequence[Column]) -> dict[str, Column]:
    """What identifies a row, by its SQL name: its key, or else the columns that are read."""
    columns = key or [feature.column for feature in model.read]
    return {f"key_{place}": column for place, column in enumerate(columns)}


def carried_keys(keys: dict[str, Column], dialect: Dialect) -> dict[str, str]:
    """The SQL that reads each key: as it was typed, and in a type that can be grouped."""
    sql = dialect.sql
    fields = {name: str(sql.column(key.typed_as or key.field)) for name, key in keys.items()}
    odd = {name: key for name, key in keys.items() if key.kind == Kind.OTHER}
    return fields | {name: sql.groupable(fields[name], k.type.lower()) for name, k in odd.items()}


def carried_by(
    tests: Tests, source: Source
) -> tuple[dict[str, Column], dict[str, str], dict[str, Kind]]:
    """A suspect's keys, the SQL that reads those and its values as typed, and all its columns."""
    keys, sql = keys_of(tests.model, source.key), tests.dialect.sql
    features = (feature for feature in tests.observer.features if feature.column.typed_as)
    typed = {feature.typed: str(sql.column(feature.column.typed_as)) for feature in features}
    schema = {name: key_kind(key) for name, key in keys.items()} | dict.fromkeys(typed, Kind.TEXT)
    carried = carried_keys(keys, tests.dialect) | typed
    if source.row_number:
        carried[SOURCE_ROW] = str(sql.column(source.row_number.field))
        schema[SOURCE_ROW] = Kind.INTEGER
    return keys, carried, schema | tests.observer.schema


def key_names(keys: dict[str, Column], taken: Sequence[str]) -> list[str]:
    """The keys' names in an output that has the columns `taken` too."""
    return [f"source_{k.name}" if k.name.lower() in taken else k.name for k in keys.values()]


def key_kind(key: Column) -> Kind:
    return Kind.TEXT if key.typed_as else key.kind


def as_sampled(model: Definition, sample: Sample) -> Definition:
    """The model, reading those of its columns that the sample has from the sample's rows."""
    sampled = (feature for feature in model.features if feature.text in sample.rows.column_names)
    features = [replace(each, column=replace(each.column, type="sampled")) for each in sampled]
    return replace(model, features=features)


def bound_for_loads(model: Definition, source: Source) -> Definition:
    """A bound model, reading from this source for its rules on loads too."""
    read = {feature.alias: rebound(feature, source) for feature in model.read_by_loads}
    return replace(model, features=[read.get(f.alias, f) for f in model.features])


def bound(model: Definition, source: Source) -> Definition:
    """The model, reading its columns from this source."""
    read = {feature.alias: rebound(feature, source) for feature in model.read}
    known = set(map(folded, model.columns))
    added = (column.name for column in source.columns if folded(column.name) not in known)
    features = [read.get(feature.alias, feature) for feature in model.features]
    model = replace(model, features=features, columns=(*model.columns, *added))
    checked = [rule.columns for rule in model.learnt if rule.tables]
    source.notices += [
        f"The model lacks the reference {link}, so that is not checked. Fit it again."
        for link in model.settings.references
        if not any(map(link.starts_at, checked))
    ]
    return model.with_tables(lambda table: _beside(table, source))


def _beside(table: Table, source: Source) -> Table:
    fitted = [feature.column for feature in table.features]
    other = source.beside(table.name, [column.name for column in fitted], fitted)
    return Table(table.name, tuple(rebound(f, other) for f in table.features), other.relation)


def rebound(feature: Feature, source: Source) -> Feature:
    """The feature, reading its column from this source. A missing or retyped one is an error."""
    fitted, column = feature.column, source.column(feature.name)
    kind = column.kind
    if column.type.strip('"').lower() == "null":  # a label is cast to text, and a text is not
        kind = Kind.LABEL if fitted.kind == Kind.TEXT else fitted.kind
    if _family(kind) != _family(fitted.kind):
        raise SqlobodError(
            f"Column {column.name!r} was {fitted.type} when the model was fitted, and is "
            f"{column.type} in {source.name}. Cast it back, or fit the model again."
        )
    column = replace(column, name=fitted.name, kind=kind, plain_cast=fitted.plain_cast)
    return replace(feature, column=column)


def _family(kind: Kind) -> str:
    if kind.temporal:
        return "date" if kind == Kind.DATE else "timestamp"
    return "number" if kind.ordered else "text" if kind != Kind.OTHER else "other"
