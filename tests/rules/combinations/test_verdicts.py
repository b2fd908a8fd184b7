"""Small tables whose right findings are known, on every engine."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import A, B, cells_of, table_of, with_ids

import sqlobod

PAIR = [("kind", "segment")]
BOTH_METHODS = pytest.mark.parametrize("method", ["classic", "adaptive"])
TOWNS = {("US", "NYC"): 50_000, ("FR", "Paris"): 40_000}


def scan(db, frame, **options):
    return sqlobod.scan(db.put("t", frame), db.url, key="id", **options)


@BOTH_METHODS
def test_contradictions_are_flagged_and_a_small_segment_is_a_local_cluster(db, method):
    frame = table_of(A)
    result = scan(db, frame, combinations=PAIR, method=method)
    assert cells_of(result, frame) == {("corporate", "affluent"): 5, ("individual", "sme"): 12}
    assert result.local_clusters[["value_2", "count"]].values.tolist() == [["large", 150]]
    worst = result.findings.query("rows == 5").iloc[0]
    assert (worst["kind"], worst["values"]) == ("contradiction", ("corporate", "affluent"))
    assert worst["explanation"] == (
        "5 of 30,005 rows with segment 'affluent' have kind 'corporate'; "
        "the rest have 'individual'."
    )


@BOTH_METHODS
def test_known_values_that_never_met_are_an_outlier(db, method):
    model = sqlobod.fit(db.put("t", table_of(A)), db.url, "m", combinations=PAIR, method=method)
    new = db.put("new", table_of({("corporate", "private"): 1, ("corporate", "large"): 1}))
    assert model.predict(new, key="id")["label"].tolist() == [-1, 1]
    assert model.check(new, key="id").findings["kind"].tolist() == ["contradiction"]


@pytest.mark.parametrize(
    ("normal", "wrong"),
    [
        (B, {}),
        (B, {("corp", "mass"): 1}),
        ({cell: n * 1000 for cell, n in B.items()}, {("corp", "mass"): 1000}),
        (B, {("corp", "mass"): 40}),
        (B | {("corp", "mass"): 250}, {}),
        (B | {("retail", None): 300}, {("corp", None): 1}),
        (B | {("retail", None): 300}, {("retail", ""): 1}),
        (B, {("retail", "MASS"): 1}),
        (B, {("retail", "mass "): 1}),
        (TOWNS | {("US", f"town {n}"): 20 for n in range(500)}, {}),
        (TOWNS | {("US", f"town {n}"): 5 for n in range(500)}, {}),
    ],
)
def test_exactly_the_wrong_rows_are_flagged(db, normal, wrong):
    frame = table_of(normal | wrong)
    assert cells_of(scan(db, frame, combinations=PAIR), frame) == wrong


def test_an_empty_string_is_shown_as_different_from_null(db):
    frame = table_of(B | {("retail", None): 300, ("retail", ""): 1, ("corp", None): 1})
    findings = scan(db, frame, combinations=PAIR).findings
    assert set(findings["values"]) == {("retail", ""), ("corp", None)}
    sentences = " ".join(findings["explanation"])
    assert "segment ''" in sentences
    assert "no segment" in sentences


def test_a_case_blind_collation_hides_nothing(db):
    if db.engine == "postgresql":
        options = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        db.run(f"CREATE COLLATION nocase ({options})")
    frame = table_of(B | {("retail", "MASS"): 1})
    db.put("plain", frame)
    db.run(
        "CREATE TABLE t (kind TEXT, segment TEXT COLLATE nocase, id INTEGER)",
        "INSERT INTO t SELECT * FROM plain",
    )
    assert cells_of(sqlobod.scan("t", db.url, key="id"), frame) == {("retail", "MASS"): 1}
    labels = sqlobod.fit("t", db.url, "m", key="id").predict("t")["label"]
    assert labels.value_counts().to_dict() == {1: 1000, -1: 1}


@BOTH_METHODS
def test_values_are_never_joined_as_text(db, method):
    table = db.put("t", table_of({("a-b", "c"): 500, ("a", "z"): 500}))
    options = {"combinations": PAIR, "local_cluster_exceptions": PAIR, "method": method}
    model = sqlobod.fit(table, db.url, "m", **options)
    assert model.predict(db.put("new", table_of({("a", "b-c"): 1})))["label"].tolist() == [-1]


@pytest.mark.parametrize("postcode", [lambda n: f"P{n}", lambda n: 10_000 + n])
def test_a_dissenter_in_a_small_group_gets_its_groups_value(db, postcode):
    frame = table_of({(postcode(n), f"city {n // 4}"): 12 for n in range(500)}, ("zip", "city"))
    frame.loc[100, "city"] = "city 77"
    rows = scan(db, frame, combinations=[("zip", "city")]).rows()
    assert rows[["id", "column", "value", "expected"]].values.tolist() == [
        [101, "city", "city 77", "city 2"]
    ]


@pytest.mark.parametrize(("sigma", "decimals"), [(0.5, 2), (1.0, 6)])
def test_a_total_that_follows_from_two_columns(db, sigma, decimals):
    random, size = np.random.default_rng(0), 200_000
    period = random.choice(3, size, p=[0.85, 0.10, 0.05])
    used, wrong = period.copy(), random.choice(size, 100, replace=False)
    used[wrong] = (period[wrong] + random.integers(1, 3, 100)) % 3
    fee = random.lognormal(4, sigma, size).round(decimals)
    frame = pd.DataFrame(
        {
            "period": np.array(["monthly", "quarterly", "annual"])[period],
            "fee": fee,
            "total": fee * np.array([1, 3, 12])[used],
        }
    )
    result = scan(db, with_ids(frame))
    assert ("period", "fee", "total") in set(result.combinations["columns"])
    assert ("fee", "total") not in set(result.combinations["columns"])
    flagged = set(result.rows()["id"] - 1)
    assert len(flagged & set(wrong)) >= 95
    assert len(flagged - set(wrong)) <= 20


def test_two_correlated_measurements(db):
    random = np.random.default_rng(0)
    x = random.normal(size=200_000)
    y = x + 0.2 * random.normal(size=200_000)
    x[:20] = [1.5, -1.5] * 10
    y[:20] = -x[:20]
    result = scan(db, with_ids(pd.DataFrame({"x": x, "y": y})))
    flagged = set(result.rows()["id"])
    assert flagged >= set(range(1, 21))
    assert len(flagged) <= 40
    assert set(result.findings["kind"]) == {"out_of_range"}


def test_two_counts_that_now_and_then_differ_by_one_are_no_error():
    random = np.random.default_rng(0)
    opened = random.poisson(12, 20_000)
    satisfactory = opened - (random.random(20_000) < 0.02)
    opened[0], satisfactory[0] = 15, 3
    result = sqlobod.scan(pd.DataFrame({"opened": opened, "satisfactory": satisfactory}))
    assert set(result.rows()["row_number"]) == {1}


@BOTH_METHODS
def test_independent_columns_give_nothing_and_say_so(method):
    random = np.random.default_rng(0)
    sizes = [2, 3, 5, 8, 20, 50, 200, 1000, 5000, 50_000]
    codes = {f"c{n}": (random.random(100_000) ** 4 * n).astype(int).astype(str) for n in sizes}
    numbers = {f"x{n}": (random.pareto(2, 100_000) * n).round() for n in sizes}
    result = sqlobod.scan(pd.DataFrame(codes | numbers), method=method)
    assert result.combinations.empty
    assert result.findings.empty
    assert list(result.rows()) == [
        "row_number",
        "column",
        "value",
        "expected",
        "score",
        "finding_id",
    ]
    assert "No columns go together" in result.notices[0]


@pytest.mark.parametrize("rows_a_day", [1, 20])
def test_a_later_date_is_routine(db, rows_a_day):
    days = pd.date_range("2023-01-01", "2024-01-01").repeat(rows_a_day)
    db.put("t", with_ids(pd.DataFrame({"day": days.date, "weekday": days.day_name()})))
    options = {"combinations": [("day", "weekday")], "where": "day < '2024-01-01'"}
    result = sqlobod.fit("t", db.url, "m", **options).check("t", where="day = '2024-01-01'")
    assert (result.rows_checked, result.rows_flagged) == (rows_a_day, 0)
    assert result.combinations["rows_unjudged"].tolist() == [rows_a_day]


def test_a_new_value_is_a_finding_only_in_a_column_that_is_decided(db):
    planes = {(f"plane {n}", f"line {n % 5}"): 30 for n in range(200)}
    model = sqlobod.fit(db.put("t", table_of(planes)), db.url, "m", combinations=PAIR)
    cells = [("plane 999", "line 1"), ("plane 1", "line 2"), ("plane 1", "line 9")]
    new = db.put("new", table_of(dict.fromkeys(cells, 1)))
    assert model.predict(new, key="id")["label"].tolist() == [1, -1, -1]
    result = model.check(new)
    assert {"contradiction", "new_value"} <= set(result.findings["kind"])
    assert result.combinations["rows_unjudged"].tolist() == [1]


def test_one_wrong_cell_is_reported_once_however_many_combinations_it_breaks(db):
    columns = ("branch", "city", "region")
    frame = table_of({(f"b{n}", f"c{n % 30}", f"r{n % 5}"): 40 for n in range(120)}, columns)
    frame.loc[0, "city"] = "c1"
    frame.loc[400, "region"] = "r3"
    frame.loc[800, "branch"] = "b1"
    rows = scan(db, frame).rows().sort_values("id").fillna({"expected": "?"})
    assert rows[["id", "column", "expected"]].values.tolist() == [
        [1, "city", "c0"],
        [401, "region", "r0"],
        [801, "branch", "?"],
    ]


def test_a_number_that_breaks_two_combinations_is_blamed_for_both():
    months = {(y + m / 12, y, m + 1): 40 for y in range(2000, 2016) for m in range(12)}
    frame = table_of(months, ("date", "year", "month"))
    frame.loc[0, "date"] = 2009.5
    assert sqlobod.scan(frame, key="id").rows()[["id", "column"]].values.tolist() == [[1, "date"]]


@pytest.mark.parametrize("size", [1000, 20_000])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", ["apart", "adjoining"])
def test_a_bin_that_straddles_two_clusters_makes_no_finding(shape, seed, size):
    random = np.random.default_rng(seed)
    grade = random.integers(10, size=size)
    apart = 2.0**grade * random.normal(1, 0.03, size)
    pay = apart if shape == "apart" else 1000 * (grade + random.random(size))
    frame = pd.DataFrame({"grade": [f"g{n}" for n in grade], "pay": pay})
    frame.loc[np.argmin(pay), "grade"] = "g8"
    assert set(sqlobod.scan(frame).rows()["row_number"]) == {np.argmin(pay) + 1}


def test_a_true_tie_names_both_columns():
    frame = table_of({(f"code {n}", f"name {n}"): 50 for n in range(10)})
    frame.loc[0, "segment"] = "name 1"
    rows = sqlobod.scan(frame, key="id").rows()
    assert rows["column"].tolist() == ["kind", "segment"]
    assert rows["expected"].isna().all()  # either would be wrong half the time
    assert rows["finding_id"].nunique() == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_label_is_minus_one_exactly_when_the_row_is_in_rows(db, seed):
    random = np.random.default_rng(seed)
    code = random.integers(60, size=3000)
    size = code * 10 + random.normal(size=3000)
    frame = pd.DataFrame({"code": code, "group": code % 7, "size": size, "name": code.astype(str)})
    for name in frame:
        frame.loc[random.choice(3000, 6), name] = frame[name].iloc[:6].to_numpy()
    flagged = set(scan(db, with_ids(frame)).rows()["id"])
    model = sqlobod.fit("t", db.url, "m", key="id")
    labels = model.predict("t")
    assert len(flagged) >= 15
    assert set(labels.query("label == -1")["id"]) == flagged == set(model.check("t").rows()["id"])
    assert labels["score"].between(0, 1).all()


def test_sensitivity_moves_the_cut_without_reading_the_table(db):
    frame = table_of(B | {("corp", "mass"): 40, ("retail", "large"): 1})
    model = sqlobod.fit(db.put("t", frame), db.url, "m", combinations=PAIR)
    db.run("DROP TABLE t")
    assert model.sweep(sensitivity=[0.1, 0.5])["rows"].tolist() == [1, 41]
    assert model.rejudge(sensitivity=0.1).outliers["count"].tolist() == [1]


def test_among_several_real_values_the_commonest_does_not_read_as_the_right_one():
    found = sqlobod.scan(Path(__file__).parents[3] / "examples" / "orders.csv").findings
    (sentence,) = found.query("column == 'city'")["explanation"]
    assert sentence.endswith("; the rest have various values, most often 'Izmir' (122).")
