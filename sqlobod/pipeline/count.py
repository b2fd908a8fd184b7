"""Counting every row of the source into groups, for the rules that judge groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.decide import covered
from sqlobod.pipeline.observe import Observer
from sqlobod.pipeline.plain import MANY_CONTEXTS, Plain
from sqlobod.pipeline.plan import plan_scans
from sqlobod.pipeline.tally import tallied, with_decided_rows
from sqlobod.profiling import Feature
from sqlobod.profiling.features import parts_of
from sqlobod.progress import notice, step
from sqlobod.rules import Counted
from sqlobod.rules.learning import Learning
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

MAX_GROUPS = 50_000_000
FEW_GROUPS = 0.25  # for each row; so few are quicker to test than the rows, query and all


@dataclass(frozen=True)
class Scan:
    """One GROUP BY over the source. The groups of its rules are rolled up from its own."""

    rules: Sequence[Counted]
    groups: int = 0  # about how many it will have
    table: str = ""

    @property
    def features(self) -> list[Feature]:
        return list(dict.fromkeys(feature for rule in self.rules for feature in rule.features))

    @property
    def parts(self) -> dict[str, Kind]:
        return parts_of(self.features)

    @property
    def on_grids(self) -> list[Feature]:
        return list(dict.fromkeys(feature.exact for feature in self.features if feature.grid))

    def query(self, model: Definition, dialect: Dialect, rows: str, fingerprinted: bool) -> str:
        observed = Observer(model, dialect).add_features(self.features).sql(rows)
        context = {"observed": observed, "scan": self, "fingerprinted": fingerprinted}
        return dialect.render("pipeline/scan", **context)


def count(model: Definition, learning: Learning) -> tuple[Definition, str, list[Scan], Plain]:
    """The model with its conditions tallied, the workspace's counts, and what they came from."""
    source, workspace = learning.source, learning.workspace
    database, sql = source.database, source.database.dialect.sql
    plan = plan_scans(model.counted, learning.sample, sql.scan_cells)
    notice(f"Rules to count: {len(model.learnt)}. Scans planned: {len(plan)}.")
    scans, groups = [], 0
    for done, scan in enumerate(map(Scan, plan)):
        step("Counting", done, len(plan))
        scan = replace(scan, groups=learning.sample.groups(scan.features))
        query = scan.query(model, database.dialect, source.read(), fingerprinted=True)
        ends = [f"{f.alias}__{end}" for f in scan.on_grids for end in ("lowest", "highest")]
        schema = scan.parts | dict.fromkeys(ends, Kind.FLOAT)
        schema |= {"fingerprint": Kind(sql.fingerprint_kind), "n": Kind.INTEGER}
        with database.tuned(sql.scan_tuning):
            scans.append(replace(scan, table=workspace.land("scan", database, query, schema)))
        groups += workspace.fetch("statements/row_count", rows=scans[-1].table)[0][0]
        if groups > MAX_GROUPS:
            raise SqlobodError(
                f"The counts have passed the limit of {MAX_GROUPS:,} groups. Leave out a column "
                f"with very many values, such as one of {sorted({f.name for f in scan.features})}."
            )
    dialect = workspace.database.dialect
    decided = covered(model, dialect, is_wrong=True)[1]
    plain = Plain(
        {
            rule.id: scan.table
            for scan in scans
            for rule in scan.rules
            if rule.has_plain_contexts
            and rule.id not in decided
            and learning.sample.groups(rule.context) > MANY_CONTEXTS
        }
    )
    whole = [replace(s, rules=[r for r in s.rules if r.id not in plain.scans]) for s in scans]
    tables = plain.counts([rule for rule in model.counted if rule.id in plain.scans], workspace)
    counts = workspace.step(
        "pipeline/plain/joined", counts=rolled_up(whole, dialect), tables=tables
    )
    few = {scan.table: scan.features for scan in scans if scan.groups <= FEW_GROUPS * model.rows}
    return with_decided_rows(tallied(model, source, workspace, few), source), counts, scans, plain


def rolled_up(scans: Sequence[Scan], dialect: Dialect) -> str:
    """The SELECT of every rule's counts."""
    rollups = [(rule, scan.table) for scan in scans for rule in scan.rules]
    return dialect.render("pipeline/counts", rollups=rollups)


def extents(model: Definition, source: Source) -> dict[str, tuple[float, float]]:
    """The lowest and highest number of each ordered column that is counted."""
    ordered = dict.fromkeys(f.exact for rule in model.counted for f in rule.features if f.ordered)
    if not ordered:
        return {}
    database = source.database
    observed = Observer(model, database.dialect).add_features(ordered).sql(source.read())
    (ends,) = database.fetch(
        database.render("pipeline/extents", observed=observed, features=ordered)
    )
    found = zip(ordered, ends[::2], ends[1::2], strict=True)
    return {feature.alias: (low, high) for feature, low, high in found if low is not None}
