"""Counting every row of the source into the cells of each combination."""

from dataclasses import replace

from sqlobod.database import Kind, Workspace
from sqlobod.detection.definition import Definition
from sqlobod.detection.plan import Scan
from sqlobod.errors import SqlobodError
from sqlobod.progress import step
from sqlobod.sources import Source

MAX_CELLS = 50_000_000


def part_kinds(parts: list[str]) -> dict[str, Kind]:
    return {part: Kind.TEXT if "text" in part else Kind.FLOAT for part in parts}


def count(
    source: Source, workspace: Workspace, model: Definition, scans: list[Scan]
) -> tuple[Definition, str]:
    """The model with its row count and extents, and the table of its cells' shares."""
    rollups, extents, rows, cells = [], {}, model.rows, 0
    for done, scan in enumerate(scans):
        step("Counting", done, len(scans))
        table = run_scan(source, workspace, scan)
        source.scans[table] = [feature.id for feature in scan.features]
        ordered = [feature for feature in scan.features if feature.ordered]
        ((rows, size, *ends),) = workspace.fetch("detection/extents", scan=table, features=ordered)
        cells += size
        if cells > MAX_CELLS:
            raise SqlobodError(
                f"The counts have passed the limit of {MAX_CELLS:,} cells. Leave out a column "
                f"with very many values, such as one of {sorted(f.name for f in scan.features)}."
            )
        for feature, low, high in zip(ordered, ends[::2], ends[1::2], strict=True):
            if low is not None:
                extents[feature.id] = (low, high)
        rollups += [(n, model.combinations[n].features, table) for n in scan.combinations]
    counts = workspace.step("detection/counts", rollups=rollups)
    shares = workspace.step("detection/shares", model=model, counts=counts)
    return replace(model, rows=rows, extents=extents), shares


def run_scan(source: Source, workspace: Workspace, scan: Scan) -> str:
    parts = [part for feature in scan.features for part in feature.parts]
    ends = [f"{end}_{f.id}" for f in scan.features if f.binned for end in ("lowest", "highest")]
    sql = source.database.dialect.sql
    marked = ["fingerprint"] if scan.combinations and sql.has_fingerprint else []
    context = {"source": source, "features": scan.features, "fingerprinted": bool(marked)}
    query = source.database.render("detection/scan", **context)
    schema = part_kinds(parts + ends) | dict.fromkeys((*marked, "n"), Kind.INTEGER)
    with source.database.tuned(sql.scan_tuning):
        return workspace.land("scan", source.database, query, schema)
