"""A check of new rows: one pass finds those that break a rule, and one counts each column."""

from dataclasses import dataclass, replace

from sqlobod.database import Kind, Workspace
from sqlobod.pipeline.find import Suspects, among_new_rows
from sqlobod.pipeline.label import Labeller, bound_for_loads
from sqlobod.pipeline.verdict import Figure, Verdict
from sqlobod.progress import step
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition


@dataclass
class Checked:
    suspects: Suspects
    figures: list[Figure]
    rows_allowed: int


def check(labeller: Labeller, source: Source, workspace: Workspace, is_newest: bool) -> Checked:
    model = bound_for_loads(labeller.model, source)
    labeller = replace(labeller, model=model)
    source.settle(workspace, [each.column for each in (*model.read, *model.read_by_loads)])
    there, here = (
        Verdict(model, d.dialect, is_newest) for d in (source.database, workspace.database)
    )
    there.observe_load(labeller.tests.observer)
    suspects = among_new_rows(labeller, source, workspace, there.conditions(labeller.tests))
    tallies = suspects.tallies or _tallies_of_ranked(there, labeller, suspects, source, workspace)
    figures = None
    if there.columns:
        step("Counting the columns")
        query = there.column_counts(source.read())
        counts = workspace.land("columns", source.database, query, there.counts_schema)
        figures = workspace.keep("figures", here.column_figures(counts))
    verdicts = workspace.keep("verdicts", here.query(tallies, figures))
    ((allowed,),) = workspace.fetch("pipeline/allowance", verdicts=verdicts)
    lines = workspace.fetch("statements/all_rows", source=verdicts)
    return Checked(suspects, [Figure(*line) for line in lines], int(allowed))


def newest_load(model: Definition, source: Source) -> str:
    """The condition that picks it. Its value is looked up first, so that partitions are pruned."""
    assert model.loads
    database, column = source.database, source.column(model.loads.feature.name)
    macros = Verdict(model, database.dialect).macros
    ((value,),) = database.fetch(str(macros["newest"](model.loads, column, source.relation)))
    return f"{macros['mark'](model.loads, column)} = {database.dialect.sql.literal(value)}"


def _tallies_of_ranked(
    verdict: Verdict, labeller: Labeller, suspects: Suspects, source: Source, workspace: Workspace
) -> str:
    """A ranking has its own totals, so the rows are labelled again only to tell loads apart."""
    assert suspects.ranked
    ranked, counts = suspects.ranked, dict.fromkeys(("flagged", "judged", "copies"), Kind.INTEGER)
    schema = {"load_id": verdict.id_kind} | counts
    if verdict.loads:
        labelled = f"(\n{labeller.query(source.read(), {}, details=True)}\n) AS labelled"
        query = verdict.tallies(labeller.tests, labelled)
        return workspace.land("tallies", source.database, query, schema)
    ((flagged,),) = ranked.store.fetch("statements/row_count", rows=ranked.rows)
    totals = (0.0, flagged, ranked.rows_checked, ranked.rows_checked + ranked.rows_unscored)
    return workspace.keep("tallies", workspace.database.dialect.sql.literal_rows(schema, [totals]))
