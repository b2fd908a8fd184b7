"""Setting aside the contexts that have one value changes no answer."""

import numpy as np
import pandas as pd
import pytest
from databases import with_ids

import sqlobod

RULES = [("customer", "city"), ("customer", "code"), ("shop", "till", "clerk")]


def visits(seed):
    random = np.random.default_rng(seed)
    customer, shop, till = (random.integers(most, size=4000) for most in (900, 40, 12))
    columns = {"customer": customer, "city": customer % 50, "code": customer * 7}
    frame = pd.DataFrame(columns | {"shop": shop, "till": till, "clerk": (shop * till) % 31})
    frame = frame.astype("Int64").assign(city=lambda rows: "city " + rows["city"].astype(str))
    for name in frame:
        rows = random.choice(4000, 12)
        frame.loc[rows, name] = [*frame[name][:8], *[None] * 4]
    return with_ids(frame)


def answers(db):
    options = {"key": "id", "combinations": RULES}
    model = sqlobod.fit("t", db.url, "m", rediscover=True, **options)
    frames = [sqlobod.scan("t", db.url, **options).rows(), model.check("new").rows()]
    return [*frames, model.outliers, model.inliers]


@pytest.mark.parametrize("engine", ["duck", "postgresql"])
def test_the_findings_and_the_stored_groups_are_the_same(request, monkeypatch, engine):
    db = request.getfixturevalue(engine)
    db.put("t", visits(0))
    db.put("new", visits(1))
    wanted = answers(db)
    monkeypatch.setattr("sqlobod.pipeline.count.MANY_CONTEXTS", 0)
    assert len(wanted[0]) > 40
    for ours, theirs in zip(answers(db), wanted, strict=True):
        ours, theirs = (each.sort_values(list(each)[:2], kind="stable") for each in (ours, theirs))
        pd.testing.assert_frame_equal(
            *(f.reset_index(drop=True) for f in (ours, theirs)), atol=0.02
        )
