"""Scoring rows against judged cells. One template does it for every caller."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from sqlobod.database import Column, Kind, Workspace
from sqlobod.database.literals import in_runs
from sqlobod.detection.counting import part_kinds
from sqlobod.detection.definition import Definition
from sqlobod.discovery import Feature
from sqlobod.errors import SqlobodError
from sqlobod.sources import Source

CELL_VALUES = part_kinds(
    [f"{name}_{part}" for name in ("first", "second", "value") for part in ("text", "number")]
)
CELL_INDEX = ["rule_id", *CELL_VALUES]
MOST_FINGERPRINTS = 50_000

Fingerprints = list[tuple[list[Feature], list[int]]]


@dataclass
class Flagged:
    """The outlier rows, in the workspace, and what was learnt on the way to them."""

    table: str
    rows_checked: int
    new_data: bool = False
    unjudged: dict[int, int] = field(default_factory=dict)  # rows, by combination
    out_of_range: dict[str, int] = field(default_factory=dict)  # rows, by column


def bind(model: Definition, source: Source) -> Definition:
    """The model, reading its columns from this source."""
    combinations = list(model.combinations)
    for number in model.checked:
        features = tuple(rebound(feature, source) for feature in combinations[number].features)
        combinations[number] = replace(combinations[number], features=features)
    return replace(model, combinations=combinations)


def rebound(feature: Feature, source: Source) -> Feature:
    """The feature, reading its column from this source. A missing or retyped one is an error."""
    fitted, column = feature.column, source.column(feature.name)
    kind = fitted.kind if column.type == "null" else column.kind
    if _family(kind) != _family(fitted.kind):
        raise SqlobodError(
            f"Column {column.name!r} was {fitted.type} when the model was fitted, and is "
            f"{column.type} in {source.name}. Cast it back, or fit the model again."
        )
    return replace(
        feature, column=replace(column, name=fitted.name, kind=kind, plain_cast=fitted.plain_cast)
    )


def _family(kind: Kind) -> str:
    if kind.temporal:
        return "date" if kind == Kind.DATE else "timestamp"
    return "number" if kind.ordered else "text" if kind != Kind.OTHER else "other"


def key_columns(model: Definition, source: Source) -> list[Column]:
    """What identifies a row: its key or, failing that, the columns that were checked."""
    return source.key or list(dict.fromkeys(feature.column for feature in model.features))


def key_names(keys: Sequence[Column], taken: Sequence[str]) -> list[str]:
    """The keys' names in an output that has the columns `taken` too."""
    return [f"source_{key.name}" if key.name.lower() in taken else key.name for key in keys]


def key_kind(key: Column) -> Kind:
    return Kind.TEXT if key.typed_as else key.kind


def predictions(model: Definition, source: Source, cells: str, in_order: bool = False) -> str:
    """The SELECT of each row's key, label and score. `cells` is in the source's database."""
    keys = key_columns(model, source)
    fields = [key.typed_as or key.field for key in keys]
    carried = dict(zip(key_names(keys, ("label", "score")), fields, strict=True))
    sortable = [place for place, key in enumerate(source.key, 1) if key.kind != Kind.OTHER]
    order = sortable if in_order else ()
    return labels_query(model, source, carried, cells=cells, order=order)


def flag_training_rows(
    model: Definition, source: Source, workspace: Workspace, cells: str
) -> Flagged:
    """Every training row is in a known cell, so it is enough to look for the few outliers."""
    table = workspace.step("detection/outliers", cells=cells, model=model)
    checked = [number for (number,) in workspace.fetch("detection/broken", outliers=table)]
    context = {"outliers": table, "checked": checked}
    fingerprints = _fingerprints(model, source, workspace, context)
    if workspace.database is source.database:
        flagged = _keep_flagged(model, source, workspace, fingerprints=fingerprints, **context)
    else:
        flagged = _flag_by_literals(model, source, workspace, table, fingerprints)
    return Flagged(flagged, model.rows)


def _fingerprints(
    model: Definition, source: Source, workspace: Workspace, context: dict[str, Any]
) -> Fingerprints:
    """For each scan, its features and the hashes of its suspect cells: one probe for many joins."""
    if not (context["checked"] and source.scans and source.database.dialect.sql.has_fingerprint):
        return []
    by_id = {feature.id: feature for each in model.combinations for feature in each.features}
    scans = {table: [by_id[each] for each in ids] for table, ids in source.scans.items()}
    context = context | {"scans": scans, "most": MOST_FINGERPRINTS}
    found = workspace.fetch("detection/fingerprints", model=model, **context)
    by_scan = defaultdict(list)
    for scan, fingerprint in found if len(found) < MOST_FINGERPRINTS else ():
        by_scan[scan].append(fingerprint)
    features = list(scans.values())
    return [(features[scan], known) for scan, known in sorted(by_scan.items())]


def _flag_by_literals(
    model: Definition, source: Source, workspace: Workspace, table: str, fingerprints: Fingerprints
) -> str:
    """The outliers go to the engine inside the query: in rounds, if one cannot hold them all."""
    sql, tables = source.database.dialect.sql, []
    cells = sorted(workspace.fetch("statements/all_rows", source=table), key=itemgetter(0))
    schema = dict.fromkeys(("rule_id", "combination"), Kind.INTEGER) | CELL_VALUES
    context = {"outlier_schema": schema | {"score": Kind.FLOAT}, "fingerprints": fingerprints}
    for run in list(in_runs(cells, sql.max_literals)) or [[]]:
        own = {"outliers": run, "checked": sorted({number for _, number, *_ in run})}
        tables.append(_keep_flagged(model, source, workspace, **own, **context))
    if len(tables) == 1:
        return tables[0]
    columns = workspace.database.column_names(tables[0])
    return workspace.step("detection/rounds", tables=tables, columns=columns, parts=model.parts)


def flag_new_rows(model: Definition, source: Source, workspace: Workspace, cells: str) -> Flagged:
    """`cells` is in the source's database."""
    source.settle(workspace, [feature.column for feature in model.features])
    ranged = [feature for feature in model.features if feature.id in model.extents]
    carried, schema = _kept(model, source)
    schema |= {f"score_{number}": Kind.FLOAT for number in model.checked}
    totals = [*(f"total_{place}" for place in range(len(model.checked) + len(ranged))), "copies"]
    labels = labels_query(model, source, carried, cells=cells, details=True)
    context = {"model": model, "ranged": ranged, "labels": labels, "columns": schema}
    query = source.database.render("detection/coverage", **context)
    counted = schema | dict.fromkeys(totals, Kind.INTEGER)
    covered = workspace.land("coverage", source.database, query, counted)
    ((*counts, rows),) = workspace.fetch("detection/totals", covered=covered, totals=totals)
    flagged = workspace.step("detection/flagged", covered=covered, columns=schema)
    unjudged = dict(zip(model.checked, counts, strict=False))
    outside = zip(ranged, counts[len(model.checked) :], strict=True)
    return Flagged(
        flagged,
        rows,
        new_data=True,
        unjudged={number: n for number, n in unjudged.items() if n},
        out_of_range={feature.name: n for feature, n in outside if n},
    )


def _keep_flagged(model: Definition, source: Source, workspace: Workspace, **context: Any) -> str:
    carried, schema = _kept(model, source)
    query = labels_query(model, source, carried, details=True, flagged_only=True, **context)
    return workspace.land("flagged", source.database, query, schema)


def _kept(model: Definition, source: Source) -> tuple[dict[str, str], dict[str, Kind]]:
    """The source's fields that a flagged row carries, and all its columns."""
    keys = {f"key_{place}": key for place, key in enumerate(key_columns(model, source))}
    typed = {f"typed_{f.place}": f.column.typed_as for f in model.features if f.column.typed_as}
    carried = {name: key.typed_as or key.field for name, key in keys.items()} | typed
    schema = (
        {name: key_kind(key) for name, key in keys.items()}
        | dict.fromkeys(typed, Kind.TEXT)
        | part_kinds(model.parts)
        | {"label": Kind.INTEGER, "score": Kind.FLOAT}
    )
    return carried, schema


def labels_query(
    model: Definition, source: Source, carried: Mapping[str, str], **context: Any
) -> str:
    defaults = {"checked": model.checked, "details": False, "flagged_only": False, "order": ()}
    return source.database.render(
        "labels/labels", model=model, source=source, carried=carried, **defaults | context
    )
