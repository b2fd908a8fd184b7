"""The query that labels rows: its two forms, and what it costs."""

import duckdb
import pandas as pd
import pytest
from databases import SHIPPED, B, shipments, table_of

import sqlobod
from sqlobod.database.dialect import dialect

PAIR = [("kind", "segment")]


def answers(seed, method, key):
    new = shipments(400, seed + 100, novelty=0.06)
    with duckdb.connect() as db:
        db.from_df(shipments(3000, seed)).create("old")
        db.from_df(pd.concat([new, new[:50]])).create("new")  # neither rows nor keys are unique
        options = {"combinations": SHIPPED, "method": method, "key": key}
        model = sqlobod.fit("old", db, "m", **options)
        view, checked = model.create_view("new"), model.check("new")
        frames = [db.sql(f"FROM {name} ORDER BY ALL").df() for name in (view, "m_violations")]
        frames += [checked.findings, checked.skipped, sqlobod.scan("old", db, **options).findings]
        return frames, checked.notices


@pytest.mark.parametrize(
    ("seed", "method", "key"), [(0, "adaptive", "id"), (1, "adaptive", None), (2, "classic", "id")]
)
def test_both_forms_agree(seed, method, key, monkeypatch):
    wanted, notices = answers(seed, method, key)
    assert wanted[0]["label"].value_counts().min() > 20
    assert len(wanted[0]) == 450
    monkeypatch.setattr(dialect("duckdb").sql, "max_query_joins", 0)
    got, same_notices = answers(seed, method, key)
    assert same_notices == notices
    for frames in zip(got, wanted, strict=True):
        pd.testing.assert_frame_equal(*frames)


def test_a_check_reads_the_source_once_and_keeps_every_copy_of_a_row(db):
    model = sqlobod.fit(db.put("old", table_of(B)), db.url, "m", combinations=PAIR)
    new = table_of({("corp", "mass"): 3, ("corp", "large"): 2}).drop(columns="id")
    result = model.check(db.put("new", new))
    assert (result.source_reads, result.rows_checked, result.rows_flagged) == (1, 5, 3)


def test_keys_that_a_collation_takes_for_one_stay_apart(sqlite):
    sqlite.run(
        "CREATE TABLE new (id TEXT COLLATE NOCASE, kind TEXT, segment TEXT)",
        "INSERT INTO new VALUES ('a', 'corp', 'mass'), ('A', 'corp', 'mass')",
    )
    model = sqlobod.fit(
        sqlite.put("old", table_of(B)), sqlite.url, "m", key="id", combinations=PAIR
    )
    assert set(model.check("new").rows()["id"]) == {"a", "A"}


def test_sqlite_looks_the_groups_up_in_an_index(sqlite):
    table = sqlite.put("t", table_of(B | {("corp", "mass"): 1}))
    sqlobod.fit(table, sqlite.url, "m", combinations=PAIR, view=True)
    plan = [step for *_, step in sqlite.run("EXPLAIN QUERY PLAN SELECT * FROM m_predictions")]
    assert {step.split()[0] for step in plan if "LEFT-JOIN" in step} == {"SEARCH"}


def test_a_refit_does_not_run_the_views(sqlite, capsys):
    sqlobod.fit(sqlite.put("t", table_of(B)), sqlite.url, "m", view=True)
    sqlobod.fit("t", sqlite.url, "m", show_sql=True)
    asked = [
        each for each in capsys.readouterr().err.split(";\n\n") if 'FROM "m_violations"' in each
    ]
    assert asked
    assert all(each.endswith("WHERE 1 = 0") for each in asked)


@pytest.mark.parametrize("key", ["id", None])
def test_a_model_with_no_combinations_passes_every_row(db, key):
    table = db.put("t", table_of({(a, b): 100 for a in "xy" for b in "xy"}))
    model = sqlobod.fit(table, db.url, "m", key=key, view=True)
    result = model.check(table)
    assert (len(model.combinations), result.rows_checked, result.passed) == (0, 400, True)
    assert db.run("SELECT label, COUNT(*) FROM m_predictions GROUP BY label") == [(1, 400)]
    assert db.run("SELECT * FROM m_violations") == []
