"""Arithmetic, bins and number types."""

import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest
from databases import B, table_of, with_ids

import sqlobod

PAIR = [("kind", "segment")]


def test_v_has_no_yates_correction(db):
    table = db.put("t", table_of({("a", "x"): 4, ("b", "y"): 4}))
    (found,) = sqlobod.discover(table, db.url).combinations.itertuples()
    assert found.cramers_v == 1
    assert found.p_value == pytest.approx(0.004677735)


def test_counts_do_not_overflow(db):
    frame = table_of({(1, 10): 60_000, (2, 20): 60_000}).astype("int32")
    result = sqlobod.scan(db.put("t", frame), db.url, combinations=PAIR)
    assert result.combinations["cramers_v"].tolist() == [1]
    assert result.rows_checked == 120_000


def test_a_tiny_share_is_not_zero(db):
    table = db.put("t", table_of({("a", "x"): 299_999, ("a", "y"): 1, ("b", "y"): 9}))
    (cell,) = sqlobod.fit(table, db.url, "m", combinations=PAIR).outliers.itertuples()
    assert (cell.value_1, cell.value_2, cell.count, cell.total_2) == ("a", "y", 1, 300_000)
    assert cell.share_2 == pytest.approx(1 / 300_000)


def test_constant_and_unique_columns_are_skipped_with_reasons(db):
    result = sqlobod.scan(db.put("t", table_of(B).assign(land="TR")), db.url)
    assert dict(result.skipped.values) == {
        ("id",): "every value is different",
        ("land",): "it has only one value",
    }
    assert result.combinations["columns"].tolist() == PAIR


def test_a_very_common_number_has_its_own_bin(db):
    x = [0] * 9800 + list(range(1, 201))
    db.put("t", with_ids(pd.DataFrame({"x": x, "zero": np.equal(x, 0)})))
    model = sqlobod.fit("t", db.url, "m", combinations=[("x", "zero")])
    assert model.bins["interval"].tolist() == ["(-inf, 0)", "0", "(0, 100]", "(100, inf)"]
    assert model.with_bins("t")["x_bins"].value_counts().to_dict() == {
        "0": 9800,
        "(0, 100]": 100,
        "(100, inf)": 100,
    }


@pytest.mark.parametrize("seed", range(3))
def test_classic_edges_are_the_quantiles(db, seed):
    x = np.random.default_rng(seed).lognormal(size=1500).round(2)
    db.put("t", pd.DataFrame({"x": x, "y": x > 1}))
    model = sqlobod.fit("t", db.url, "m", combinations=[("x", "y")], method="classic", bins=20)
    quantiles = np.unique(np.sort(x)[74:-1:75])
    assert model.bins["high"].tolist() == [*quantiles, np.inf]


@pytest.mark.parametrize("method", ["classic", "adaptive"])
def test_infinities_nan_and_null_are_classes_of_their_own(db, method):
    db.put("t", pd.DataFrame({"x": np.arange(1.0, 201), "y": "a"}))
    # SQLite has no NaN, but can keep the word among numbers.
    odd = ["9e999", "-9e999", "'NaN'"] if db.engine == "sqlite" else ["'inf'", "'-inf'", "'NaN'"]
    db.run(*(f"INSERT INTO t VALUES ({value}, 'b')" for value in [*odd, "NULL"]))
    pair = [("x", "y")]
    options = {"combinations": pair, "local_cluster_exceptions": pair, "outlier_threshold": 0}
    model = sqlobod.fit("t", db.url, "m", method=method, **options)
    assert np.isfinite(model.bins["high"][:-1]).all()
    classes = model.inliers.query("value_2 == 'b'")["value_1"].fillna("null")
    assert sorted(classes) == ["-inf", "NaN", "inf", "null"]
    assert model.predict("t")["label"].tolist() == [1] * 204


def test_numbers_beyond_the_fitted_range(db):
    db.put("t", table_of({(n, n): 50 for n in range(1, 201)}, ("x", "y")))
    model = sqlobod.fit("t", db.url, "m", combinations=[("x", "y")], key="id")
    db.put("new", table_of({(900, 900): 1, (900, 1): 1}, ("x", "y")))
    assert model.predict("new")["label"].tolist() == [1, -1]
    assert "y is beyond the fitted range in 1 row." in model.check("new", where="id = 1").notices


def test_a_short_float_matches_in_another_process(db):
    db.put("plain", table_of({(0.1, "a"): 500, (0.2, "b"): 500, (0.1, "b"): 1}))
    db.run("CREATE TABLE t AS SELECT id, CAST(kind AS REAL) AS kind, segment FROM plain")
    model = sqlobod.fit("t", db.url, "m", combinations=PAIR, key="id")
    assert model.outliers["value_1"].tolist() == ["0.1"]
    program = f"import sqlobod; print(*sqlobod.load('m', {db.url!r}).predict('t')['label'])"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["1"] * 1000 + ["-1"]


def test_integers_too_long_for_a_double_stay_apart(db):
    big = 2**60
    frame = table_of({(big, "a"): 500, (big + 1, "b"): 500, (big + 1, "a"): 1})
    findings = sqlobod.scan(db.put("t", frame), db.url, combinations=PAIR).findings
    assert findings["values"].tolist() == [(str(big + 1), "a")]


@pytest.mark.parametrize("engine", ["duck", "postgresql"])
def test_a_zoned_timestamp_matches_in_any_zone(request, monkeypatch, engine):
    db = request.getfixturevalue(engine)
    noon, night = (pd.Timestamp(f"2024-03-31 {at}", tz="UTC") for at in ("12:00:00.25", "23:30"))
    db.put("t", table_of({(noon, "a"): 500, (night, "b"): 500, (noon, "b"): 1}))

    def connected(zone):
        if engine == "postgresql":
            monkeypatch.setenv("PGTZ", zone)
            return db.url
        return duckdb.connect(db.url).execute(f"SET TimeZone = '{zone}'")

    fitted = sqlobod.fit("t", connected("Asia/Tokyo"), "m", combinations=PAIR, key="id")
    assert fitted.outliers["value_1"].tolist() == ["2024-03-31 12:00:00.25 UTC"]
    labels = sqlobod.load("m", connected("America/Lima")).predict("t")["label"]
    assert labels.tolist() == [1] * 1000 + [-1]
