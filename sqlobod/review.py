"""From findings to a mended table: ask why of one row, and apply the right values."""

from pathlib import Path
from typing import Any

from sqlobod.api import load, scan
from sqlobod.config import places, with_config
from sqlobod.database import session
from sqlobod.errors import SqlobodError
from sqlobod.model import Model
from sqlobod.pipeline.blame import blame
from sqlobod.pipeline.explain import examine, key_parts
from sqlobod.pipeline.find import among_fitted_rows
from sqlobod.pipeline.learn import learn, start
from sqlobod.pipeline.rank import refuse_ranking
from sqlobod.report.explanation import Explanation
from sqlobod.report.outcome import Outcome
from sqlobod.report.repair import Repair
from sqlobod.settings import SCAN_OPTIONS, Settings
from sqlobod.sources import open_source


def fix(
    source: object,
    db: object = None,
    name: str | None = None,
    *,
    out: str | Path | None = None,
    good: str | Path | None = None,
    flagged: str | Path | None = None,
    sql: str | Path | None = None,
    script: str = "view",
    decided_only: bool = False,
    store: object = None,
    **options: Any,
) -> Repair:
    """Find the sure right values, by a scan or by the model `name`. The source never changes.

    For a file, `out` is a mended copy, and `good` and `flagged` get its rows as they are.
    For a table, `sql` is a `script`: "view", "update" or "split".
    """
    targets = [Path(each) for each in (out, good, flagged, sql) if each]
    if len({path.resolve() for path in targets}) < len(targets):
        raise SqlobodError("Two of the outputs are the same file.")
    if sql and targets[1:]:
        raise SqlobodError("--sql is for a table, and --out, --good and --flagged are for a file.")
    for path in targets:
        if not path.parent.is_dir():
            raise SqlobodError(f"There is no folder {str(path.parent)!r} to write to.")
    if name:
        outcome = _model(name, db, store, options).by_row(source, **options)
    else:
        outcome = scan(source, db, **options).outcome
    refuse_ranking(outcome.model.settings, "mend by")
    repair = Repair(outcome, source, decided_only)
    for copy, is_part in ((out, False), (good, True), (flagged, True)):
        if copy:  # all of them, before any is written
            repair.check_copy(copy, is_part)
    for part, is_flagged in ((good, False), (flagged, True)):
        if part:
            repair.write_part(part, is_flagged)
    if out:
        repair.write(out)
    if sql:
        repair.write_sql(sql, script)
    return repair


def explain(
    source: object,
    db: object = None,
    name: str | None = None,
    *,
    row: object,
    store: object = None,
    **options: Any,
) -> Explanation:
    """What each rule says of the row with this key or, in a file without one, this number.

    The rules are those of a scan, or of the model `name`.
    """
    if name:
        return _model(name, db, store, options).explain(source, row, **options)
    db, _ = places(db, None, options.get("config"))
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS, about=[source]))
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        key = key_parts(rows, row)
        learnt = learn(start(rows, workspace, settings))
        groups = learnt.groups_of(workspace)
        found = examine(learnt.model, rows, workspace, groups, key, new_data=False)
        suspects = among_fitted_rows(learnt, rows, workspace)
        outcome = Outcome(learnt.model, rows, blame(suspects, groups, rows, workspace))
    return Explanation(outcome, key, found)


def _model(name: str, db: object, store: object, options: dict[str, Any]) -> Model:
    db, store = places(db, store, options.get("config"))
    if db is None and store is None:
        raise SqlobodError(f"To go by the model {name!r}, give its --db or --store.")
    return load(name, db, store=store)
