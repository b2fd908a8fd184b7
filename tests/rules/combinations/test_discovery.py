"""Which combinations are chosen, and the reasons for the rest."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from databases import with_ids

import sqlobod


@pytest.fixture(scope="module")
def shop():
    random = np.random.default_rng(0)
    city, size, pack, noise = (random.integers(n, size=6000) for n in (30, 5, 4, 6))
    columns = {"city": city, "country": city % 4, "size": size, "pack": pack}
    columns |= {"code": (size + pack) % 5, "noise": noise, "unit": 0 * city}
    return with_ids(pd.DataFrame(columns).astype(str))


def chosen(found):
    return set(found.combinations["columns"])


def reasons(found):
    return dict(zip(found.skipped["columns"], found.skipped["reason"], strict=True))


@pytest.mark.parametrize("method", ["adaptive", "classic"])
def test_pairs_and_triples_are_found_and_every_other_column_has_a_reason(db, shop, method):
    found = sqlobod.discover(db.put("t", shop), db.url, method=method)
    assert chosen(found) == {("city", "country"), ("size", "pack", "code")}
    assert {name: reasons(found)[name,] for name in ("id", "unit", "noise")} == {
        "id": "every value is different",
        "unit": "it has only one value",
        "noise": "it goes with no other column",
    }


def test_the_owners_lists(shop):
    lists = {"ignore": [("country", "city"), ["code"]], "always": [("noise", "size")]}
    found = sqlobod.discover(shop, **lists)
    assert chosen(found) == {("noise", "size")}
    assert reasons(found)["country", "city"] == reasons(found)["code",]
    assert "ignore list" in reasons(found)["code",]


def test_a_given_combination_is_scored_with_the_reason_it_would_not_be_chosen(shop):
    given = [("city", "country"), ("city", "noise"), ("city", "noise", "country")]
    scored = sqlobod.discover(shop, combinations=given).combinations
    assert scored["chosen"].tolist() == [True, False, False]
    assert "too weak" in scored["reason"][1]
    assert scored["reason"][2] == "no better than a pair inside it"


@pytest.mark.parametrize("seed", range(5))
def test_v_and_p_equal_scipys(seed):
    from scipy.stats import contingency

    random = np.random.default_rng(seed)
    a = random.integers(2 + 9 * seed, size=400)
    b = np.where(random.random(400) < 0.15, a % 3, random.integers(3 + seed, size=400))
    frame, table = pd.DataFrame({"a": a, "b": b}).astype(str), pd.crosstab(a, b)
    (scored,) = sqlobod.discover(frame, combinations=[("a", "b")]).combinations.itertuples()
    assert scored.cramers_v == pytest.approx(contingency.association(table, correction=False))
    expected = contingency.chi2_contingency(table, correction=False).pvalue
    assert scored.p_value == pytest.approx(expected)


def test_past_max_combinations_the_weakest_are_left_out(shop):
    found = sqlobod.discover(shop, max_combinations=1)
    assert len(chosen(found)) == 1
    assert "past max_combinations" in reasons(found).values()


def test_a_sorted_table_is_sampled_from_end_to_end(db):
    late = np.arange(20_000) // 500
    frame = pd.DataFrame({"batch": late, "site": np.where(late < 20, 0, late % 5)}).astype(str)
    assert chosen(sqlobod.discover(db.put("t", frame), db.url, sample_size=1000)) == {
        ("batch", "site")
    }


def test_a_refit_keeps_the_reason_for_stray_values():
    n = np.arange(1000)
    frame = pd.DataFrame({"measure": n % 25, "state": np.where(n < 20, "ak", "al")}).astype(str)
    frame["code"] = frame["state"] + "_" + frame["measure"]
    connection = duckdb.connect()
    for _ in ("fit", "refit"):
        model = sqlobod.fit(frame, connection, "m", without=["spelling", "load"])
        assert model.check(frame).rows_flagged == 0
