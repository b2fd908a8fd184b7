"""The steps of a recount and of a check, as SQL that is written down instead of run."""

from dataclasses import replace
from typing import Any, cast

from sqlobod.database import Column, Database, Workspace
from sqlobod.database.dialect import LAYERS, dialect
from sqlobod.detection import Definition, adaptive, classic
from sqlobod.detection.decisions import in_force, overlay, trusted_shares
from sqlobod.detection.labels import predictions
from sqlobod.errors import SqlobodError, refuse_password, unknown
from sqlobod.profiling import Feature
from sqlobod.settings import Settings
from sqlobod.sources import Source, tables
from sqlobod.storage.store import VERDICTS

STAMP = "Exported by sqlobod"


class Steps:
    """Stands in for a database and its workspace. It keeps each step's query under a name."""

    def __init__(self, dialect_name: str) -> None:
        self.dialect, self.render = dialect(dialect_name), dialect(dialect_name).render
        self.queries: dict[str, str] = {}

    def keep(self, label: str, query: str) -> str:
        name = f"sqlobod_{len(self.queries) + 1}_{label}"
        self.queries[name] = query
        return name

    def step(self, template: str, /, **context: Any) -> str:
        return self.keep(template.split("/")[-1], self.render(template, **context))

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        """Nothing is learnt from the counts: all that a verdict would fit is frozen."""
        return []


class Frozen:
    def __init__(
        self,
        name: str,
        model: Definition,
        dialect_name: str,
        source: str | None,
        options: dict[str, Any],
    ) -> None:
        if dialect_name not in LAYERS:
            raise unknown("dialect", dialect_name, LAYERS)
        given = Settings().updated(**options)
        if given.decisions not in (None, model.decisions):
            raise SqlobodError(
                f"Model {name!r} has other decisions than these. Fit it with this config first."
            )
        settings = model.settings.updated(key=given.key or None, fail_above=given.fail_above)
        combinations = [
            replace(each, features=tuple(map(_in_a_table, each.features)))
            for each in model.combinations
        ]
        self.name, self.dialect, self.where = name, dialect(dialect_name), given.where
        self.model = replace(model, settings=settings, combinations=combinations)
        if forest := model.forest:
            forest = replace(forest, features=list(map(_in_a_table, forest.features)))
            self.model = replace(self.model, forest=forest)
        self.source = source or model.source
        refuse_password("an export", self.source, self.where, settings.where)

    def steps(self) -> Steps:
        return Steps(self.dialect.name)

    def relation(self) -> str:
        """The source, as it can follow FROM."""
        if not self.source:
            raise SqlobodError(
                "The model was fitted on a file or frame, or a query that it could not keep. "
                "Give a table as source."
            )
        if tables.is_query(self.source):
            return self.dialect.render("sources/query", query=self.source.strip().rstrip(";"))
        return self.dialect.quote(*tables.name_parts(self.source))

    def count(self, steps: Steps, relation: str) -> str:
        """Count the training rows: one pass for each combination."""
        source = self.rows(relation, self.model.settings.where)
        rollups = [
            (
                number,
                each.features,
                steps.step("detection/scan", source=source, features=each.features),
            )
            for number, each in enumerate(self.model.combinations)
        ]
        return steps.step("detection/counts", rollups=rollups)

    def judge(self, steps: Steps, counts: str, decisions: str) -> str:
        """Judge counts by the frozen thresholds, and a table of decisions. Gives the cells."""
        workspace, model = cast(Workspace, steps), replace(self.model, unchecked={})
        matched = steps.step("decisions/matched", counts=counts, decisions=decisions)
        shares = trusted_shares(workspace, model, counts, matched)
        if model.method == "classic":
            _, cells = classic.judge(workspace, model, shares)
        else:
            cells = steps.step("detection/adaptive", **adaptive.verdict_context(model, shares))
        return overlay(workspace, model, cells, matched)

    def readable(self, cells: str) -> dict[str, str]:
        """The queries of the outlier and inlier tables."""
        return {
            suffix: self.dialect.render(
                "detection/cells", model=self.model, cells=cells, verdicts=own
            )
            for suffix, own in VERDICTS.items()
        }

    def flagged(self, relation: str, where: str | None, cells: str) -> str:
        """One SELECT of the flagged rows, each with the number of them that is allowed."""
        source = self.rows(relation, where)
        labels = predictions(self.model, source, in_force(source.database, self.model, cells))
        return self.dialect.render("export/flagged", model=self.model, labels=labels, cells=cells)

    def rows(self, relation: str, where: str | None) -> Source:
        key = [Column.of(name, "text") for name in self.model.settings.key]
        return Source(cast(Database, self.steps()), self.name, relation, [], where=where, key=key)


def _in_a_table(feature: Feature) -> Feature:
    """A model that was fitted on a file is exported for a table with the same columns."""
    return replace(feature, column=replace(feature.column, field=feature.name, typed_as=None))
