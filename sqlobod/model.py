"""A fitted model: its tables in the database, and what can be done with them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlobod.config import with_config
from sqlobod.database import Workspace, session
from sqlobod.decision import folded
from sqlobod.pipeline.blame import blame
from sqlobod.pipeline.check import check, newest_load
from sqlobod.pipeline.decide import decision_notices, status
from sqlobod.pipeline.explain import examine, key_parts
from sqlobod.pipeline.find import among_new_rows
from sqlobod.pipeline.job import Job, open_job, stored_groups
from sqlobod.pipeline.judge import judge
from sqlobod.pipeline.label import rebound
from sqlobod.pipeline.limits import rejudged_limits
from sqlobod.pipeline.rank import refuse_ranking
from sqlobod.pipeline.readable import model_tables, readable
from sqlobod.pipeline.upgrade import upgrade, upgrade_for_scripts
from sqlobod.pipeline.views import renewed_views, views_of
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import bin_bounds, bin_labels
from sqlobod.progress import notice
from sqlobod.report import tables
from sqlobod.report.check import CheckResult
from sqlobod.report.check_outcome import CheckOutcome
from sqlobod.report.explanation import Explanation
from sqlobod.report.figures import figure_records
from sqlobod.report.outcome import Outcome
from sqlobod.rules.finding import plural
from sqlobod.settings import (
    CHECK_OPTIONS,
    DECISION_OPTIONS,
    EXPORT_OPTIONS,
    READING_OPTIONS,
    VERDICT_OPTIONS,
)
from sqlobod.sources import Source
from sqlobod.storage import history
from sqlobod.storage.apart import refuse_views
from sqlobod.storage.definition import Definition
from sqlobod.storage.store import HISTORY, RECORDED, Store

if TYPE_CHECKING:
    import pandas as pd

    from sqlobod.export import Frozen


class Model:
    """A handle on a stored model. Each call connects anew, so it holds no lock between calls."""

    def __init__(self, name: str, db: object, definition: Definition, store: object = None) -> None:
        self.name = name
        self._db, self._kept_in, self.definition = db, store, definition

    @property
    def outliers(self) -> "pd.DataFrame":
        """The table NAME_outliers."""
        return self._table("outliers")

    @property
    def inliers(self) -> "pd.DataFrame":
        """The table NAME_inliers. Its `verdict` marks the local clusters."""
        return self._table("inliers")

    @property
    def rules(self) -> "pd.DataFrame":
        """Each rule, with its kind, its columns and its sentence."""
        return tables.frame(tables.rule_records(self.definition), tables.RULE_COLUMNS)

    @property
    def unchecked(self) -> list[str]:
        """The columns that no rule watches."""
        return self.definition.unchecked

    @property
    def combinations(self) -> "pd.DataFrame":
        return tables.frame(tables.combination_records(self.definition), tables.COMBINATION_COLUMNS)

    @property
    def skipped(self) -> "pd.DataFrame":
        records = tables.skipped_records(self.definition)
        return tables.frame(records, tables.SKIPPED_COLUMNS)

    @property
    def bins(self) -> "pd.DataFrame":
        """Each bin of each binned column, with its edges."""
        records = [
            {"column": feature.name, "interval": label, "low": low.value, "high": high.value}
            for feature in self.definition.binned
            for label, (low, high) in zip(bin_labels(feature), bin_bounds(feature), strict=True)
        ]
        return tables.frame(records, ("column", "interval", "low", "high"))

    @property
    def decisions(self) -> "pd.DataFrame":
        """The decisions that it was stored with, the fitted rows of each, and whether it holds."""
        model = self.definition
        records = [
            asdict(decision)
            | {"rows": model.decided_rows.get(str(decision)), "status": status(model, decision)}
            for decision in model.decisions
        ]
        columns = ("verdict", "columns", "values", "reason", "expires", "rows", "status", "column")
        return tables.frame(records, columns)

    @property
    def history(self) -> "pd.DataFrame":
        """The latest checks that were recorded in NAME_history, the newest first."""
        return tables.frame(self.checks(), list(HISTORY))

    def checks(self, most: int = 1000) -> list[dict[str, Any]]:
        """The same as dictionaries."""
        with self._store() as store:
            return history.checks(store, most)

    def with_bins(self, source: object, **options: Any) -> "pd.DataFrame":
        """The source, with a column `<column>_bins` added for each binned one."""
        with self._job(source, options) as job:
            model, rows = job.model, job.rows
            excluded = set(map(folded, model.settings.exclude))
            rows.columns = [each for each in rows.columns if folded(each.name) not in excluded]
            return binned_frame(model.binned, rows)

    def predict(self, source: object, **options: Any) -> "pd.DataFrame":
        """Each row's key, its label (1 for an inlier, -1 for an outlier) and its score."""
        with self._job(source, options) as job:
            query = job.labeller.predictions(job.rows.read(), in_order=True)
            return job.rows.database.frame(query)

    def check(self, source: object, **options: Any) -> CheckResult:
        """Find the rows of `source` that break this model, and give a verdict on the load.

        With a load column and no `where`, it reads the newest load.
        """
        with self._job(source, options, CHECK_OPTIONS) as job:
            model, rows = job.model, job.rows
            rows.notices += decision_notices(model, new_data=True)
            is_newest = bool(model.loads and model.loads.is_given and not rows.where)
            if is_newest:
                rows.where = newest_load(model, rows)
            checked = check(job.labeller, rows, job.workspace, is_newest)
            suspects = checked.suspects
            violations = blame(suspects, job.groups_of(suspects), rows, job.workspace)
            outcome = CheckOutcome(model, rows, violations, checked.figures, job.new_columns)
            failing = figure_records(model, outcome.failing)
            outcome.earlier = history.earlier_figures(job.store, failing)
            result = CheckResult(outcome, checked.rows_allowed, is_newest)
        if model.settings.history:
            with self._store(writes=True) as store:
                store.check_free(RECORDED)
                result.record(store, same_source=rows.lasting)
        return result

    def explain(self, source: object, row: object, **options: Any) -> Explanation:
        """What each rule says of the row of `source` that has this key."""
        with self._job(source, options) as job:
            key = key_parts(job.rows, row)
            found = examine(job.model, job.rows, job.workspace, job.groups, key, new_data=True)
            return Explanation(_by_row(job), key, found)

    def by_row(self, source: object, **options: Any) -> Outcome:
        """What `check` finds in the rows of all loads, with no verdict."""
        with self._job(source, options, CHECK_OPTIONS) as job:
            return _by_row(job)

    def create_view(self, source: str | None = None) -> str:
        """Make NAME_predictions, the SELECT of `predict` over a whole source, and give its name.

        Beside it goes NAME_violations: one line for each row and rule that it breaks.
        """
        refuse_views(self._kept_in)
        with self._store(writes=True) as store:
            store.lock()
            model = store.read()
            views = views_of(store, model, source or model.source)
            if store.is_outdated():
                upgrade(store, model, views)
            else:
                store.write_views(views)
        return f"{self.name}_predictions"

    def rejudge(self, **options: Any) -> "Model":
        """Judge the stored counts under other options or decisions, and store that."""
        with self._store(writes=True) as store:
            store.lock()
            stored, viewed = store.read(), store.view_source()
            with Workspace(store.database) as workspace:
                model, groups = _rejudged(
                    stored, workspace, stored_groups(store, workspace), options
                )
                views = renewed_views(store, model, viewed) if viewed else None
                store.save(
                    model, workspace, model_tables(model, workspace.database.dialect, groups), views
                )
        self.definition = model
        return self

    def sweep(self, **grid: Iterable[Any]) -> "pd.DataFrame":
        """What each setting in a grid would flag, from the stored counts. Nothing is changed."""
        records = []
        with self._store() as store, Workspace(store.database) as workspace:
            stored, counted = store.read(), stored_groups(store, workspace)
            for values in product(*grid.values()):
                options = dict(zip(grid, values, strict=True))
                model, groups = _rejudged(stored, workspace, counted, options)
                query = readable(model, workspace.database.dialect, groups, ["outlier"])
                ((outliers, rows),) = workspace.fetch("pipeline/flagged_groups", outliers=query)
                combinations = len(tables.combination_records(model))
                tally = {"combinations": combinations, "outliers": outliers, "rows": rows}
                records.append(options | tally)
        return tables.frame(records, (*grid, "combinations", "outliers", "rows"))

    def export_sql(
        self, out: str | Path, dialect: str | None = None, source: str | None = None, **options: Any
    ) -> list[Path]:
        """Write predict.sql and recount.sql, which run with no Python. Returns their paths."""
        from sqlobod import export

        frozen = self._frozen(dialect, source, options)
        if self._kept_in is not None and frozen.model.counted:
            notice("The counts are in the store. Run recount.sql once first, which makes tables.")
            return export.write(out, export.sql_files(frozen))
        outdated = upgrade_for_scripts(self._store, frozen.dialect.name)
        return export.write(out, export.sql_files(frozen, outdated))

    def export_dbt(
        self, out: str | Path, dialect: str | None = None, source: str | None = None, **options: Any
    ) -> list[Path]:
        """Write a test, and the models of its counts, into the dbt project at `out`.

        `source` is what they read, such as "ref('orders')" or "source('shop', 'orders')".
        """
        from sqlobod import export

        frozen = self._frozen(dialect, None, options)
        return export.write(out, export.dbt_files(frozen, source), export.outdated(frozen))

    def __repr__(self) -> str:
        model = self.definition
        size = plural(len(model.rules), "rule")
        return (
            f"<sqlobod.Model {self.name!r}: {model.method}, {size}, fitted on {model.rows:,} rows>"
        )

    def _repr_html_(self) -> str:
        from sqlobod.report.notebook import model_html

        return model_html(self.name, self.definition)

    def _table(self, suffix: str) -> "pd.DataFrame":
        with self._store() as store:
            query = store.database.render("statements/all_rows", source=store.table(suffix))
            cells = store.database.frame(query)
        order = ["combination", "count", "value_1", "value_2", "value_3"]
        return cells.sort_values(order, ignore_index=True)

    @contextmanager
    def _store(self, writes: bool = False) -> Iterator[Store]:
        with session(
            self._db if self._kept_in is None else self._kept_in, writes=writes
        ) as database:
            yield Store(database, self.name)

    def _job(
        self,
        source: object,
        options: dict[str, Any],
        allowed: tuple[str, ...] = (*READING_OPTIONS, *DECISION_OPTIONS),
    ) -> AbstractContextManager[Job]:
        # The config file's `where` picks the training rows, which a check must not keep to.
        options = with_config(options, (*allowed, "exclude"), ["where"], [self.name, source])
        return open_job(self._db, self._kept_in, self.name, source, options)

    def _frozen(self, dialect: str | None, source: str | None, options: dict[str, Any]) -> "Frozen":
        from sqlobod.export import Frozen

        options = with_config(options, (*EXPORT_OPTIONS, "decisions"), ["where"], [self.name])
        if is_home := not dialect:
            with session(self._db) as database:
                dialect = database.dialect.name
        with self._store() as store:
            return Frozen(self.name, store.read(), str(dialect), source, options, is_home)


def binned_frame(features: list[Feature], rows: Source) -> "pd.DataFrame":
    labels = {rebound(feature, rows): bin_labels(feature) for feature in features}
    return rows.database.frame(
        rows.database.render("profiling/with_bins", source=rows, features=labels)
    )


def _by_row(job: Job) -> Outcome:
    model, rows, workspace = job.model, job.rows, job.workspace
    rows.settle(workspace, [feature.column for feature in model.read])
    suspects = among_new_rows(job.labeller, rows, workspace, {})
    return Outcome(model, rows, blame(suspects, job.groups_of(suspects), rows, workspace))


def _rejudged(
    model: Definition, workspace: Workspace, groups: str, options: dict[str, Any]
) -> tuple[Definition, str]:
    refuse_ranking(model.settings, "judge again")
    options = with_config(options, (*VERDICT_OPTIONS, *DECISION_OPTIONS))
    changed = replace(model, settings=model.settings.updated(**options))
    changed, judged = judge(changed, groups, workspace)
    return rejudged_limits(model, changed, (groups, judged), workspace), judged
