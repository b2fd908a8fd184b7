"""From suspect rows to the table of violations: which cell is wrong, and what it should be."""

from dataclasses import dataclass, field

from sqlobod.database import Column, DuckDatabase, Kind, Workspace
from sqlobod.pipeline.evidence import cells_of, evidence
from sqlobod.pipeline.find import Suspects, among_fitted_rows
from sqlobod.pipeline.learn import Learnt
from sqlobod.profiling.intervals import bin_labels
from sqlobod.rules.ranking import Ranked
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS

# These three are logs of odds.
ONE_CAUSE = 4.0  # that two broken rules have one cause, not two
SPOILT = 1.5  # that a cell is wrong, for being in a column with twenty plain errors or more
TIE = 0.05
PROMISE = 0.9  # how sure a rule must be to name the right value
MOST_APART = 10  # findings of a rule that gathers them: more would be a list of its values
NOTABLE_GROUPS = 2500  # of each rule, to draw and to list

BLAMED = (
    dict.fromkeys(("flagged_row", "rule_id", "place"), Kind.INTEGER)
    | {"score": Kind.FLOAT, "kind": Kind.TEXT, "is_decided": Kind.INTEGER}
    | {"expected_text": Kind.TEXT, "expected_number": Kind.FLOAT}
    | {
        name: GROUPS[name]
        for name in (
            "n",
            "total",
            "usual_n",
            "usual_text",
            "usual_number",
            "usual_low",
            "usual_high",
        )
    }
)
SPELLINGS = {"place": Kind.INTEGER, "number": Kind.FLOAT, "typed": Kind.TEXT}


@dataclass
class Violations:
    """What a job found. It lives in a private DuckDB, so the user's database can be left clean."""

    store: Workspace
    table: str  # pipeline/violations.sql: one line for each wrong cell
    rows: str  # the rows that have one, as `Suspects` has them
    notable_groups: str
    keys: dict[str, Column]  # by their names in those tables
    rows_checked: int
    new_data: bool
    unjudged: dict[int, int] = field(default_factory=dict)  # rows, by rule id
    out_of_range: dict[str, int] = field(default_factory=dict)  # rows, by column
    ranked: Ranked | None = None


def fitted_violations(learnt: Learnt, source: Source, workspace: Workspace) -> Violations:
    """Those of the rows that a model was just learnt from."""
    suspects = among_fitted_rows(learnt, source, workspace)
    return blame(suspects, learnt.groups_of(workspace, suspects.table), source, workspace)


def blame(suspects: Suspects, groups: str, source: Source, workspace: Workspace) -> Violations:
    """`groups` is in the workspace."""
    if suspects.ranked:
        return _as_ranked(suspects, suspects.ranked)
    origin, tests, model = workspace.database, suspects.tests, suspects.tests.model
    cells = cells_of(model, (test.rule for test in tests.all))
    query = evidence(
        tests, origin.dialect, cells, suspects.table, groups, new_data=suspects.new_data, few=True
    )
    blamed = workspace.step(
        "pipeline/blame",
        evidence=workspace.keep("evidence", query),
        cells=cells,
        cut=model.cut,
        one_cause=ONE_CAUSE,
        spoilt=SPOILT,
        tie=TIE,
        promise=PROMISE,
    )
    store = Workspace(DuckDatabase.scratch())
    store.database.show_sql = origin.show_sql
    spellings = _spellings(model, blamed, source, workspace, store)

    def land(label: str, template: str, schema: dict[str, Kind], **context: object) -> str:
        return store.land(label, origin, origin.render(template, **context), schema)

    numbered = {"flagged_row": Kind.INTEGER} | suspects.schema
    rows = land("rows", "pipeline/blamed_rows", numbered, suspects=suspects.table, blamed=blamed)
    notable = {"groups": groups, "columns": GROUPS, "cut": model.cut, "most": NOTABLE_GROUPS}
    cells_blamed = land("blamed", "statements/all_rows", BLAMED, source=blamed)
    notable_groups = land("groups", "pipeline/notable", GROUPS, **notable)
    return _worded(suspects, store, cells_blamed, rows, spellings, notable_groups)


def _as_ranked(suspects: Suspects, ranked: Ranked) -> Violations:
    """A ranking has blamed the cells itself."""
    rule, store, features = ranked.rule, ranked.store, suspects.tests.model.features
    usual = zip(rule.columns, map(features.index, rule.features), rule.usual(), strict=True)
    context = {"rule": rule, "rows": ranked.rows, "usual": list(usual), "schema": BLAMED}
    blamed = store.step("pipeline/ranked_cells", **context)
    spellings, groups = (
        store.step("statements/empty_table", schema=schema) for schema in (SPELLINGS, GROUPS)
    )
    return _worded(suspects, store, blamed, ranked.rows, spellings, groups)


def _worded(
    suspects: Suspects, store: Workspace, blamed: str, rows: str, spellings: str, groups: str
) -> Violations:
    """All four tables are in the store."""
    tests = suspects.tests
    table = store.step(
        "pipeline/violations",
        blamed=blamed,
        rows=rows,
        spellings=spellings,
        keys=suspects.keys,
        rules=[test.rule for test in tests.all],
        features={tests.model.features.index(f): f for f in tests.observer.features},
        bin_labels=bin_labels,
        is_ranked=bool(suspects.ranked),
    )
    gathering = [test.rule for test in tests.all if test.rule.gathered]
    if gathering and store.fetch("statements/row_count", rows=table)[0][0] > MOST_APART:
        table = store.step("pipeline/gathered", lines=table, rules=gathering, most=MOST_APART)
    return Violations(
        store,
        table,
        rows,
        groups,
        suspects.keys,
        suspects.rows_checked,
        suspects.new_data,
        suspects.unjudged,
        suspects.out_of_range,
        suspects.ranked,
    )


def _spellings(
    model: Definition, blamed: str, source: Source, workspace: Workspace, store: Workspace
) -> str:
    """How the file writes each number or date that is expected, where some row has it."""
    places = {place for (place,) in workspace.fetch("pipeline/expecting", blamed=blamed)}
    typed = {p: f for p, f in enumerate(model.features) if f.column.typed_as and p in places}
    context = {"features": typed, "blamed": blamed, "source": source, "schema": SPELLINGS}
    query = workspace.database.render("pipeline/spellings", **context)
    return store.land("spellings", workspace.database, query, SPELLINGS)
