"""A model of 200 combinations stays within each engine's limits, and needs no nested loop."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from agreement import assert_agree, assert_same, fitting, report, scanning
from databases import SHIPPED, shipments, with_ids

import sqlobod

# How to ask for a plan, what a keyed join looks like in it, and what a nested loop does.
PLANS = {
    "duckdb": ("EXPLAIN", r"(?i)hash.join", r"(?i)nested.loop|blockwise|cross.product"),
    "sqlite": ("EXPLAIN QUERY PLAN", r"SEARCH .* LEFT-JOIN", r"SCAN \S+ .*LEFT-JOIN"),
    "postgresql": ("EXPLAIN", r"Hash (Left|Right) Join", r"Nested Loop|Merge \w+ Join"),
    "mysql": ("EXPLAIN FORMAT=TREE", r"(?i)index lookup|hash join", r"no condition"),
    "mariadb": ("EXPLAIN", r"\bref\b", r"BNL join|_cells (ALL|index|range)"),
    "clickhouse": ("EXPLAIN actions = 1", r"(?i)Algorithm: .*hash", r"(?i)Type: (cross|comma)"),
    "trino": (
        "EXPLAIN",
        r"(Left|Right)Join\[criteria",
        r"CrossJoin|(Left|Right)Join\[(?!criteria)",
    ),
    "spark": ("EXPLAIN", r"HashJoin|SortMergeJoin", r"NestedLoop|CartesianProduct"),
}


def related(columns, size=2000):
    """Columns of text and of numbers that all follow one hidden value, but for a row in each."""
    hidden = np.arange(size) % 20
    frame = pd.DataFrame({f"c{n}": (hidden + n) % 20 * 100 for n in range(columns)})
    for n in range(columns):
        frame.iloc[n, n] = frame.iloc[n + 10, n]
    return with_ids(frame.astype({f"c{n}": str for n in range(columns) if n % 4}))


def assert_no_nested_loop(engine, view, products=0):
    """In long form there is one product, of the rows with the list of combinations."""
    explain, keyed, loop = PLANS[engine.name]
    rows = engine.fetch(f"{explain} SELECT * FROM {view}")
    plan = "\n".join(" ".join(map(str, row)) for row in rows)
    assert re.search(keyed, plan), plan[:3000]
    assert len(re.findall(loop, plan)) == products, plan[:3000]


@pytest.mark.short
@pytest.mark.only(*PLANS)
def test_the_plan_of_a_view(engine, name):
    groups = [("c0", "c1"), ("c1", "c2", "c3")]
    model = sqlobod.fit(engine.put(name, related(4)), engine.db, name, combinations=groups)
    assert_no_nested_loop(engine, model.create_view())


def test_labels_in_long_form(engine, reference, name, monkeypatch):
    def job(each):
        given = {"combinations": SHIPPED}
        fitted = fitting(name, shipments(3000, 0), shipments(300, 1, 0.05), **given)(each)
        return fitted + report(sqlobod.scan(name, each.db, key="id", **given))

    wanted = job(reference)
    monkeypatch.setattr(engine.sql, "max_query_joins", 0)
    for frames in zip(job(engine), wanted, strict=True):
        assert_same(*frames)


GROUPS = list(combinations([f"c{n}" for n in range(21)], 2))[:198]
GROUPS += [("c0", "c1", "c2"), ("c3", "c4", "c5")]


@pytest.mark.never("bigquery", "snowflake")  # the stand-ins would take minutes
def test_a_scan_of_200_combinations(engine, reference, name):
    _, rows, rules, _ = assert_agree(
        scanning(name, related(21), combinations=GROUPS), engine, reference
    )
    assert len(set(map(frozenset, rules["columns"]))) >= 200
    assert set(rows["id"]) == set(range(1, 22))


@pytest.mark.only(*PLANS)
def test_a_model_of_200_combinations(engine, name):
    """The wrong rows are the first 21, which DuckDB's scan finds above."""
    table, wrong = engine.put(name, related(21)), list(range(1, 22))
    model = sqlobod.fit(table, engine.db, name, key="id", combinations=GROUPS)
    view = model.create_view()
    assert_no_nested_loop(engine, view, products=engine.sql.max_query_joins < 600)
    labels = dict(engine.fetch(f"SELECT id, label FROM {view}"))
    assert labels == {row: -1 if row in wrong else 1 for row in range(1, 2001)}
    assert sorted(set(model.check(table).rows()["id"])) == wrong
