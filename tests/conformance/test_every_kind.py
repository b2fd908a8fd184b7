"""Each engine learns and tests every kind of rule as DuckDB does."""

import pytest
from agreement import assert_agree, fitting, scanning
from parcels import parcels

from sqlobod.rules import KINDS

pytestmark = pytest.mark.short
ALONE = {"classic", "forest"}  # methods of their own


def test_a_scan(engine, reference, name):
    _, rows, rules, _ = assert_agree(scanning(name, parcels()), engine, reference)
    assert len(rows)
    print(rules.to_string(), rows.to_string())


def test_a_model_and_its_views(engine, reference, name):
    predicted, *_ = assert_agree(fitting(name, parcels(), parcels(100, seed=1)), engine, reference)
    assert set(predicted["label"]) == {1, -1}
