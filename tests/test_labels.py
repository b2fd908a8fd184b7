"""Rows get the same labels side by side and in long form."""

import duckdb
import pandas as pd
import pytest
from databases import SHIPPED, shipments

import sqlobod
from sqlobod.database.dialect import dialect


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
