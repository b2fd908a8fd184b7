"""The owner's decisions, wherever rows are labelled."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import B, cells_of, table_of, with_ids

import sqlobod
from sqlobod.decision import Decision

COLUMNS = ("kind", "segment")
OPTIONS = {"key": "id", "combinations": [COLUMNS]}
DIRTY = B | {("corp", "mass"): 1, ("retail", None): 1}


def decision(verdict, *values, columns=COLUMNS, **more):
    return {"verdict": verdict, "columns": columns, "values": values, "reason": "known", **more}


def flagged(db, model, table="t", **options):
    """The flagged ids, on which predict, check and (unless given options) the views must agree."""
    labels = model.predict(table, **options)
    ids = set(labels["id"][labels["label"] == -1])
    assert set(model.check(table, **options).rows()["id"]) == ids
    if not options:
        assert {i for (i,) in db.run("SELECT id FROM m_predictions WHERE label = -1")} == ids
        assert {i for (i,) in db.run("SELECT id FROM m_violations")} == ids
    return ids


@pytest.fixture
def config(tmp_path):
    return tmp_path / "sqlobod.toml"


@pytest.mark.parametrize("method", ["adaptive", "classic"])
def test_an_accepted_cell_is_an_inlier_everywhere(db, method):
    tomorrow = date.today() + timedelta(1)
    options = OPTIONS | {"method": method, "local_cluster_exceptions": [COLUMNS]}
    options["decisions"] = [
        decision("accepted", "corp", "mass", expires=tomorrow),
        decision("accepted", "retail", {}),
        decision("accepted", "never", "corp", columns=("Segment", "kind"), expires=tomorrow),
    ]
    assert sqlobod.scan(db.put("t", table_of(DIRTY)), db.url, **options).rows_flagged == 0
    model = sqlobod.fit("t", db.url, "m", view=True, **options)
    db.run("INSERT INTO t VALUES ('corp', 'never', 1003), ('retail', 'never', 1004)")
    assert model.outliers.empty
    assert flagged(db, model) == {1004}


def test_a_view_stops_following_a_decision_on_the_day_after_it_expires(db, monkeypatch):
    monkeypatch.setattr(Decision, "expired", False)  # as it was when the view was made
    ended = decision("accepted", "corp", "mass", expires=date.today() - timedelta(2))
    decisions = [ended, decision("accepted", "retail", {}, expires=date.today() + timedelta(1))]
    sqlobod.fit(
        db.put("t", table_of(DIRTY)), db.url, "m", view=True, decisions=decisions, **OPTIONS
    )
    assert db.run("SELECT id FROM m_predictions WHERE label = -1") == [(1001,)]


def test_a_decision_after_the_fit_holds_at_once_and_outlives_a_refit(db, config):
    model = sqlobod.fit(db.put("t", table_of(B)), db.url, "m", view=True, **OPTIONS)
    db.run("INSERT INTO t VALUES ('corp', 'mass', 1001), ('retail', 'large', 1002)")
    assert flagged(db, model, decisions=[decision("accepted", "retail", "large")]) == {1001}
    load = table_of({("corp", "mass"): 1})
    (finding,) = model.check(load, history=True).findings["id"]
    sqlobod.decide(finding, "accepted", "known", config, db=db.url, name="m")
    assert flagged(db, model) == {1002}
    assert flagged(db, sqlobod.fit("t", db.url, "m", key="id", rediscover=True)) == {1002}
    config.write_text("")
    assert flagged(db, model.rejudge(config=config)) == {1001, 1002}


@pytest.mark.parametrize("method", ["adaptive", "classic"])
def test_a_cell_confirmed_wrong_is_never_normal_however_big(db, method):
    counts = B | {("corp", "default"): 50_000, ("retail", "niche"): 150}
    wrong = [decision("wrong", "corp", "default"), decision("wrong", "retail", "niche")]
    options, frame = OPTIONS | {"method": method, "decisions": wrong}, table_of(counts)
    result = sqlobod.scan(frame, **options)
    assert cells_of(result, frame) == {("corp", "default"): 50_000, ("retail", "niche"): 150}
    assert result.local_clusters.empty
    assert dict(result.findings[["values", "expected"]].values)["retail", "niche"] == "mass"

    model = sqlobod.fit(db.put("t", frame), db.url, "m", **options)
    assert model.outliers["count"].tolist() == [150, 50_000]
    assert not model.check(table_of(B | {("corp", "default"): 30})).passed
    undone = model.rejudge(decisions=[], local_cluster_exceptions=[COLUMNS])
    assert 50_000 in undone.inliers["count"].tolist()


def test_a_decision_may_name_a_range():
    def fees(seed, *odd):
        draw = np.random.default_rng(seed)
        rows = [("retail", x) for x in draw.uniform(0, 100, 3000)]
        rows += [("corp", x) for x in draw.uniform(1000, 1100, 3000)]
        return with_ids(pd.DataFrame([*rows, *(("corp", x) for x in odd)], columns=["kind", "fee"]))

    options = {"key": "id", "combinations": [("kind", "fee")]}
    interval, low, high = "(49, 51]", 49, 51
    options["decisions"] = [decision("accepted", "corp", interval, columns=("kind", "fee"))]
    later = fees(1, low, low + 1e-9, high, high + 1e-9)
    ids = sqlobod.scan(later, **options).rows()["id"]
    assert set(ids[ids > 6000]) == {6001, 6004}


@pytest.mark.parametrize(
    "values",
    [
        pd.to_datetime(["2024-01-01", "2024-01-02"]).date,
        pd.to_datetime(["2024-01-01 10:00:00.25", "2024-01-01 11:00:00.00"], utc=True),
        np.array([0.1, 0.2], np.float32),
        [2**62 + 1, 2**62 + 2],
        [float("inf"), 1.5],
        [True, False],
        ["(1, 2]", ""],
    ],
    ids=str,
)
def test_a_finding_of_any_type_can_be_accepted_by_its_text(values):
    frame = table_of({("a", 0): 600, ("b", 1): 400, ("b", 0): 1})
    frame["segment"] = pd.Series(values).take(frame["segment"]).reset_index(drop=True)
    options = OPTIONS | {"method": "classic", "local_cluster_exceptions": [COLUMNS]}
    (shown,) = sqlobod.scan(frame, **options).findings["values"]
    assert not sqlobod.scan(frame, decisions=[decision("accepted", *shown)], **options).rows_flagged


def test_a_decision_that_matches_nothing_is_reported():
    decisions = [
        decision("accepted", "corp", "mass", expires="2001-01-01"),
        decision("accepted", "corp", "gone"),
        decision("wrong", "corp", "x", columns=("kind", "dropped")),
    ]
    result = sqlobod.scan(table_of(DIRTY), decisions=decisions, **OPTIONS)
    assert result.rows_flagged == 2
    assert result.notices == [
        "The decision on kind 'corp' and segment 'mass' expired on 2001-01-01.",
        "The decision on kind 'corp' and segment 'gone' matches no fitted row.",
        "The decision on kind 'corp' and dropped 'x' names a column that is not read.",
        "No rule watches 1 of 3 columns: id.",
    ]


ORDERS = Path(__file__).parents[2] / "examples/orders.csv"


def test_accepting_every_finding_leaves_none_under_any_rule(config):
    ids = sqlobod.scan(ORDERS, key="order_id").findings["id"]
    for finding in ids:
        sqlobod.decide(finding, "accepted", "known", config, source=ORDERS, key="order_id")
    assert len(ids) >= 5
    assert sqlobod.scan(ORDERS, key="order_id", config=config).rows_flagged == 0


def branches():
    cells = {(f"b{n}", f"c{n % 30}", f"r{n % 5}"): 40 for n in range(120)}
    return table_of(cells, ("branch", "city", "region"))


def test_a_decision_settles_its_own_cell_and_no_other_of_the_row():
    frame = branches()
    frame.loc[0, ["city", "region"]] = "c5", "r3"
    accepted = decision("accepted", "b0", "c5", columns=("branch", "city"), column="city")
    rows = sqlobod.scan(frame, key="id", decisions=[accepted]).rows()
    assert rows[["id", "column", "expected"]].values.tolist() == [[1, "region", "r0"]]


def test_one_column_and_a_value_accept_it_in_every_context(db):
    model = sqlobod.fit(db.put("t", branches()), db.url, "m", key="id", view=True)
    db.run("INSERT INTO t VALUES ('b0', 'new', 'r0', 9001), ('b1', 'new', 'r1', 9002)")
    assert flagged(db, model) == {9001, 9002}
    model.rejudge(decisions=[decision("accepted", "new", columns=["city"])])
    assert flagged(db, model) == set()


def test_a_finding_that_was_decided_wrong_says_so_and_keeps_its_id(config):
    frame = branches()
    frame.loc[0, "city"] = "c1"
    (before,) = sqlobod.scan(frame, key="id").findings.itertuples()
    sqlobod.decide(before.id, "wrong", "a slip", config, source=frame, key="id")
    (after,) = sqlobod.scan(frame, key="id", config=config).findings.itertuples()
    assert (before.decision, after.decision) == (None, "wrong")
    assert (after.id, after.expected) == (before.id, "c0")
    assert after.explanation.endswith("It was decided wrong.")
