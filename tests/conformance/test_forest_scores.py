"""Each engine scores a whole forest as scikit-learn does."""

import pytest
from forests import assert_same_scores, on_the_splits, readings, reference

import sqlobod


@pytest.mark.never("bigquery", "snowflake")  # too long a view for one, and too slow on the other
def test_a_forest_gives_scikit_learns_scores(engine, name):
    frame = readings()
    table = engine.put(name, frame)
    model = sqlobod.fit(table, engine.db, f"{name}_m", method="forest", key="id", view=True)
    forest = reference(frame)
    splits = on_the_splits(forest, frame)
    assert_same_scores(model.predict(engine.put(f"{name}_splits", splits)), forest, splits)
    viewed = engine.fetch(f"SELECT id FROM {name}_m_predictions WHERE label = -1")
    assert len(viewed) == 10
    assert set(model.check(table).rows()["id"]) == {key for (key,) in viewed}


@pytest.mark.only("bigquery", "snowflake")
def test_a_small_forest_on_a_stand_in(engine, name):
    table = engine.put(name, readings())
    options = {"method": "forest", "n_estimators": 3, "key": "id"}
    model = sqlobod.fit(table, engine.db, f"{name}_m", view=True, **options)
    viewed = engine.fetch(f"SELECT id FROM {name}_m_predictions WHERE label = -1")
    wanted = set(sqlobod.scan(readings(), **options).rows()["id"])
    assert set(model.check(table).rows()["id"]) == {key for (key,) in viewed} == wanted
