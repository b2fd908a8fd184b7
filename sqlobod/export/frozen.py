"""The steps of a recount and of a check, as SQL that is written down instead of run."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from sqlobod.database import Column, Kind
from sqlobod.database.dialect import LAYERS, dialect
from sqlobod.errors import SqlobodError, refuse_password, unknown
from sqlobod.export.wrap import wrapped
from sqlobod.names import Quoted
from sqlobod.pipeline.blame import ONE_CAUSE, PROMISE
from sqlobod.pipeline.count import Scan, rolled_up
from sqlobod.pipeline.evidence import cells_of, evidence
from sqlobod.pipeline.judge import judged
from sqlobod.pipeline.label import Labeller, carried_keys, key_names
from sqlobod.pipeline.loads import without_loads
from sqlobod.pipeline.observe import note
from sqlobod.pipeline.verdict import Verdict
from sqlobod.profiling import Feature
from sqlobod.profiling.features import parts_of
from sqlobod.rules.seam import Rule, Table
from sqlobod.settings import Settings
from sqlobod.sources import tables
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS

STAMP = "Exported by sqlobod"
# What follows the keys of a flagged row.
OUTPUTS = ("label", "score", "rows_checked", "rows_allowed", "column", "value", "expected", "rule")


class Steps(dict[str, str]):
    """Queries by their names, each of which may read those before it."""

    def keep(self, label: str, query: str) -> str:
        name = f"sqlobod_{len(self) + 1}_{label}"
        self[name] = query
        return name


class Frozen:
    """A model for a table with the fitted columns, in the SQL of any engine."""

    def __init__(
        self,
        name: str,
        model: Definition,
        dialect_name: str,
        source: str | None,
        options: dict[str, Any],
        is_home: bool,
    ) -> None:
        if dialect_name not in LAYERS:
            raise unknown("dialect", dialect_name, LAYERS)
        given = Settings().updated(**options)
        if given.decisions not in (None, model.decisions):
            raise SqlobodError(
                f"Model {name!r} has other decisions than these. Fit it with this config first."
            )
        settings = model.settings.updated(key=given.key or None, fail_above=given.fail_above)
        self.name, self.dialect, self.where = name, dialect(dialect_name), given.where
        # A name's exact spelling holds only on the engine that it was read from. Another folds it.
        self._is_home, self._given = is_home and bool(model.source), source
        features = [_in_a_table(feature, self._is_home) for feature in model.features]
        settings = settings.updated(references=given.references or None)
        model = replace(model, settings=settings, features=features)
        self.model = model.with_tables(self._in_the_database)
        self.source = source or model.source
        refuse_password("an export", self.source, self.where, settings.where)

    def only(self, is_kept: Callable[[Rule], bool]) -> "Frozen":
        """The same export, of some of the rules."""
        part, learnt = copy(self), self.model.learnt
        rules = [rule if is_kept(rule) else replace(rule, skipped="apart") for rule in learnt]
        part.model = replace(self.model, learnt=rules)
        return part

    def relation(self) -> str:
        """The source, as it can follow FROM."""
        if not self.source:
            raise SqlobodError(
                "The model was fitted on a file or frame, or a query that it could not keep. "
                "Give a table as source."
            )
        return self._relation(self.source)

    def count(self, steps: Steps, relation: str) -> str:
        """Count the training rows, in one pass. Gives the step that has the counts."""
        loads, where = self.model.loads, self.model.settings.where
        if loads and loads.left_out:
            macros = Verdict(self.model, self.dialect).macros
            load_id = macros["source_id"](loads, _in_a_table(loads.feature, self._is_home).column)
            where = without_loads(where, macros["among"](load_id, loads.left_out))
        scan, rows = Scan(self.model.counted), self._rows(relation, where)
        table = steps.keep("scan", scan.query(self.model, self.dialect, rows, fingerprinted=False))
        return steps.keep("counts", rolled_up([replace(scan, table=table)], self.dialect))

    def judge(self, steps: Steps, counts: str) -> str:
        """Judge counts by the frozen thresholds. Gives the step that has the judged groups."""
        return steps.keep("groups", judged(self.model, counts, self.dialect, steps.keep))

    @property
    def reads_newest(self) -> bool:
        return bool(self.model.loads and self.model.loads.is_given and not self.where)

    def newest(self, relation: str) -> str:
        """The condition that picks the newest load."""
        loads, macros = self.model.loads, Verdict(self.model, self.dialect).macros
        column = loads and _in_a_table(loads.feature, self._is_home).column
        return f"{macros['mark'](loads, column)} = ({macros['newest'](loads, column, relation)})"

    def check(
        self, relation: str, where: str | None, groups: str, is_newest: bool, **context: object
    ) -> str:
        """export/check.sql, over the table of judged `groups`."""
        model, dialect = self.model, self.dialect
        labeller = self._labeller(groups)
        keys, rows = labeller.keys, self._rows(relation, where)
        verdict = Verdict(model, dialect, is_newest)
        verdict.observe_load(labeller.tests.observer)
        columns = verdict.columns and {
            "column_counts": verdict.column_counts(rows),
            "column_figures": verdict.column_figures("column_counts"),
        }
        steps = {"tallies": verdict.tallies(labeller.tests, "labelled"), **(columns or {})}
        steps["verdicts"] = verdict.query("tallies", "column_figures" if columns else None)
        return dialect.render(
            "export/check",
            model=model,
            groups=groups,
            steps=steps,
            changes=[(r.id, r.target.name, note(r.claim())) for r in model.load_rules],
            tests=labeller.tests,
            labels=labeller.query(rows, carried_keys(keys, dialect), details=True),
            keys=dict(zip(keys, key_names(keys, OUTPUTS), strict=True)),
            claims={rule.id: note(rule.claim()) for rule in model.rules},
            **{"evidence": None, "groups_query": None} | context,
        )

    def with_values(self, groups: str) -> dict[str, object]:
        """What `check` needs to give each row's column, value and expected value too."""
        model, labeller = self.model, self._labeller(groups)
        cells = cells_of(model, model.rules)
        features = {cell.place: model.features[cell.place] for cell in cells}
        carried = ["flagged_row", "row_score", *labeller.keys, *parts_of(features.values())]
        said = ("against", "expected_text", "expected_number", "sureness")
        return {
            "evidence": evidence(
                labeller.tests, self.dialect, cells, "flagged", groups, said, carried=carried
            ),
            "cells": [
                (c.id, c.width, c.is_target, c.feature.name, note(c.rule.claim())) for c in cells
            ],
            "features": features,
            "promise": PROMISE,
            "one_cause": ONE_CAUSE,
        }

    def no_groups(self) -> str:
        """The SELECT of the judged groups of a model that counts none."""
        return str(self.dialect.sql.literal_rows(GROUPS, []))

    def chained(self, steps: Steps, last: str) -> str:
        """The steps and a SELECT over them, as one query."""
        return self.dialect.render("export/chain", steps=steps, last=last)

    def wrapped(self, query: str) -> str:
        return wrapped(query, self.dialect)

    def file(self, template: str, **context: object) -> str:
        context = {"stamp": STAMP, "model": self.model} | context
        return self.dialect.render(f"export/{template}", **context) + "\n"

    def _labeller(self, groups: str) -> Labeller:
        read = {feature.name: feature.column.field for feature in self.model.features}
        names = self.model.settings.key
        key = [Column(name, read.get(name, name), "text", Kind.TEXT) for name in names]
        return Labeller(self.model, self.dialect, key, groups)

    def _in_the_database(self, table: Table) -> Table:
        """A parent that was a file is taken to be a table of that name."""
        relation = self._relation(table.title if table.is_file else table.name)
        is_home = self._is_home and not table.is_file
        return Table(table.name, tuple(_in_a_table(f, is_home) for f in table.features), relation)

    def _relation(self, source: str) -> str:
        if tables.is_query(source):
            return self.dialect.render("sources/query", query=source.strip().rstrip(";"))
        parts, is_exact = tables.name_parts(source), self._is_home or source == self._given
        return self.dialect.quote(*(parts if is_exact else map(str, parts)))

    def _rows(self, relation: str, where: str | None) -> str:
        rows = self.dialect.render("sources/filtered", relation=relation, where=where)
        return str(self.dialect.sql.source(rows))


def _in_a_table(feature: Feature, is_home: bool) -> Feature:
    """A model that was fitted on a file is exported for a table with the same columns."""
    field = Quoted(feature.column.field) if is_home else feature.name
    return replace(feature, column=replace(feature.column, field=field, typed_as=None))
