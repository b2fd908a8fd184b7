"""The verdict where errors are many. These floors keep the quality figures from slipping unseen."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from databases import table_of, with_ids

import sqlobod

ORDERS = Path(__file__).parents[3] / "examples/orders.csv"
WAYS = ("swapped", "mistyped", "emptied")


def word(random):
    return "".join(
        random.choice(list("bcdfgklmnprstv")) + random.choice(list("aeiou")) for _ in "1234"
    )


def towns(seed, rows=4000):
    """Skewed postcodes, each in one town, and each town in one county."""
    random = np.random.default_rng(seed)
    code = (random.random(rows) ** 1.5 * 300).astype(int)
    names = np.array([word(random) for _ in range(72)])
    return pd.DataFrame(
        {"zip": code + 10_000, "town": names[code % 60], "county": names[60 + code % 12]}
    )


def spoil(frame, column, rows, ways, random):
    """Gives a copy in which each of these rows has another value."""
    frame, values = frame.copy(), frame[column].dropna().to_numpy()
    for turn, row in enumerate(rows):
        right, at = frame.loc[row, column], random.integers(8)
        frame.loc[row, column] = {
            "swapped": random.choice(values[values != right]),
            "mistyped": f"{right[:at]}x{right[at + 1 :]}",
            "emptied": None,
        }[ways[turn % len(ways)]]
    return frame


def cells(frame, **options):
    """For each suspect cell, its expected value."""
    rows = sqlobod.scan(frame, **options).rows()
    return dict(
        zip(zip(rows["row_number"] - 1, rows["column"], strict=True), rows["expected"], strict=True)
    )


@pytest.mark.parametrize("rate", [0.002, 0.03, 0.2])
def test_quality_holds_at_every_rate(rate):
    random, clean = np.random.default_rng(0), towns(0)
    dirty, wrong = clean, set()
    for column in ("town", "county"):
        rows = random.choice(len(clean), round(rate * len(clean)), replace=False)
        dirty, wrong = spoil(dirty, column, rows, WAYS, random), wrong | {(r, column) for r in rows}
    found = cells(dirty)
    assert 2 * len(wrong & set(found)) / (len(wrong) + len(found)) >= 0.93
    offered = [value == clean.loc[cell] for cell, value in found.items() if pd.notna(value)]
    assert len(offered) >= 0.8 * len(wrong)
    assert np.mean(offered) >= 0.97


@pytest.mark.parametrize("seed", range(8))
def test_more_errors_never_hide_those_that_were_found(seed):
    random, clean = np.random.default_rng(seed), towns(seed)
    rows = random.permutation(len(clean))
    few = spoil(clean, "town", rows[:12], WAYS, random)
    ways = [WAYS[:1], WAYS[1:2], WAYS[2:], WAYS][seed % 4]
    many = spoil(few, "town", rows[12 : int(len(clean) * [0.2, 0.05][seed // 4])], ways, random)
    before = set(cells(few))
    assert len(before) >= 10
    assert len(before & set(cells(many))) >= 0.8 * len(before)


@pytest.mark.parametrize(("wrong", "missing"), [(20, 30), (300, 300)])
def test_missing_values_hide_no_wrong_ones(wrong, missing):
    random = np.random.default_rng(0)
    clean = table_of({(f"P{n}", f"city {n // 4:03}"): 12 for n in range(500)}, ("zip", "city"))
    rows = random.permutation(6000)[: wrong + missing]
    dirty = spoil(clean, "city", rows[:wrong], WAYS[:1], random)
    found = cells(spoil(dirty, "city", rows[wrong:], WAYS[2:], random).drop(columns="id"))
    mended = [found.get((row, "city")) == clean["city"][row] for row in rows]
    assert np.mean(mended) >= 0.95
    assert len(found) <= len(rows)


def test_two_rows_outvote_a_third():
    random = np.random.default_rng(0)
    places = [word(random) for _ in range(150)]
    people = {"person": range(2000), "born": random.integers(1930, 2005, 2000)}
    clean = pd.DataFrame(people | {"place": random.choice(places, 2000)}).loc[
        np.repeat(range(2000), 3)
    ]
    clean, rows = clean.reset_index(drop=True), random.permutation(2000) * 3
    dirty = spoil(clean, "place", rows[:90], WAYS[1:2], random)
    dirty.loc[rows[90:180], "born"] += random.choice([-30, -10, -1, 2, 20, 100], 90)
    wrong = [(row, "place") for row in rows[:90]] + [(row, "born") for row in rows[90:180]]
    assert cells(dirty) == {cell: str(clean.loc[cell]) for cell in wrong}


@pytest.mark.parametrize("seed", range(4))
def test_weights_a_thousand_times_too_big_are_found_by_scan_and_check(seed):
    clean = pd.read_csv(ORDERS).drop(index=780).reset_index(drop=True)
    desk, whisk = (clean.index[clean["product"] == name][seed] for name in ("desk", "whisk"))
    factors = dict.fromkeys(np.random.default_rng(seed).choice(999, 9, replace=False), 1000)
    factors = {desk: 1000, whisk: -1} if seed == 0 else factors
    dirty = clean.assign(weight_kg=clean["weight_kg"] * pd.Series(factors, clean.index).fillna(1))
    for result in (sqlobod.scan(dirty), sqlobod.fit(clean).check(dirty)):
        assert set(result.rows().query("column == 'weight_kg'")["row_number"] - 1) == set(factors)


@pytest.mark.parametrize("wrong", [100, 600])
@pytest.mark.parametrize("change", [lambda x: x * 1000, lambda x: x * 0 - 9999])
def test_many_far_numbers_do_not_hide_each_other(wrong, change):
    random = np.random.default_rng(0)
    part = random.integers(200, size=20_000)
    number = 50 + 10.0 * part + random.uniform(-2, 2, 20_000).round(1)
    number[:wrong] = change(number[:wrong])
    frame = pd.DataFrame({"part": [f"p{n}" for n in part], "number": number})
    for options in ({}, {"combinations": [("part", "number")]}):
        assert set(cells(frame, **options)) == {(row, "number") for row in range(wrong)}


def test_a_rare_quantity_with_its_right_total_is_no_error():
    random = np.random.default_rng(0)
    price = random.choice(random.lognormal(3, 0.7, 40).round(2), 20_000)
    quantity = np.minimum(random.geometric(0.85, 20_000), 9)
    assert not cells(
        pd.DataFrame({"price": price, "n": quantity, "total": (price * quantity).round(2)})
    )


def test_a_mistyped_code_is_never_given_another_owners(tmp_path):
    frame = table_of(
        {(f"hospital {n}", str(36_005 + 100 * n)): 20 for n in range(40)}, ("name", "zip")
    )
    frame.loc[::37, "zip"] = frame["zip"].str.replace("3", "x").str.replace("0", "x")
    frame.to_csv(tmp_path / "t.csv", index=False)
    rows = sqlobod.scan(tmp_path / "t.csv", key="id").rows()
    assert set(rows["id"]) == set(frame["id"][::37])
    assert (rows["expected"] == (36_005 + 100 * ((rows["id"] - 1) // 20)).astype(str)).all()


def test_a_second_format_of_invoice_numbers_is_no_error(tmp_path):
    random = np.random.default_rng(0)
    invoice = np.sort(random.integers(3000, size=20_000))
    numbers = [f"{'' if n % 50 else 'C'}{536_000 + n}" for n in invoice]
    pd.DataFrame({"invoice": numbers, "day": invoice // 60, "buyer": invoice * 7 % 900}).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert not cells(tmp_path / "t.csv")


def test_an_area_that_is_nearly_always_zero_makes_at_most_one_finding():
    random = np.random.default_rng(0)
    kind = random.choice(["sign", "house", "shed"], 9000)
    area = random.lognormal(np.select([kind == "house", kind == "shed"], [7.5, 5], 6), 0.3).round()
    area[(kind == "sign") & (random.random(9000) < 0.99)] = 0
    assert len(sqlobod.scan(pd.DataFrame({"kind": kind, "area": area})).findings) <= 1


def test_the_order_of_rows_without_a_key_changes_nothing():
    random = np.random.default_rng(0)
    frame = towns(0, 150_000).assign(
        size=lambda rows: rows["zip"] * random.normal(1, 1e-3, 150_000)
    )
    frame.loc[:40, ["town", "size"]] = frame.loc[41:81, ["town", "size"]].to_numpy()
    one, other = (
        sqlobod.scan(rows).findings for rows in (frame, frame[::-1].reset_index(drop=True))
    )
    assert len(one) > 30
    pd.testing.assert_frame_equal(one, other)


def test_a_pair_gives_the_same_findings_whether_it_is_found_or_given():
    random = np.random.default_rng(0)
    frame = spoil(towns(0), "town", range(60), WAYS[:1], random)[["zip", "town"]]
    found = sqlobod.scan(frame)
    (pair,) = found.combinations["columns"]
    pd.testing.assert_frame_equal(found.findings, sqlobod.scan(frame, combinations=[pair]).findings)
    assert sqlobod.discover(frame, combinations=[pair]).combinations["chosen"].all()


def test_a_findings_counts_are_those_of_a_select():
    random = np.random.default_rng(0)
    frame = spoil(towns(0), "town", range(40), WAYS[:1], random)[["zip", "town"]]
    frame = with_ids(
        frame.assign(size=(frame["zip"] % 7 + 1) * random.normal(10, 0.3, 4000).round(2))
    )
    frame.loc[100:104, "size"] *= 100
    findings = sqlobod.scan(frame, key="id", without=["range"]).findings
    assert {"contradiction", "out_of_range"} <= set(findings["kind"])
    for each in findings.itertuples():
        (context, target), (value, odd) = each.columns, each.values
        counts = (
            f"SELECT count_if({target} = '{odd}'), count(*) FROM frame WHERE {context} = '{value}'"
        )
        assert each.explanation.startswith(
            "{} of {} rows".format(*duckdb.sql(counts).fetchall()[0])
        )
        if each.kind == "out_of_range":
            assert float(odd) > float(each.explanation.rstrip(".").split(" to ")[-1])


def test_rare_values_that_another_column_accounts_for_are_no_errors():
    cells = {
        (state, f"m-{n}", f"{state}_m-{n}"): rows
        for state, rows in (("al", 40), ("ak", 1))
        for n in range(25)
    }
    frame = table_of(cells, ("state", "measure", "average"))
    frame.loc[[0, 50, 90], "average"] = ["al_x-0", "xl_m-1", "alxm-2"]
    assert set(sqlobod.scan(frame, key="id").rows()["id"]) == {1, 51, 91}


def test_times_that_run_past_midnight_are_a_pattern():
    random = np.random.default_rng(0)
    start = random.uniform(6, 22.5, 30_000).round(2)
    end = ((start + random.normal(1.3, 0.3, 30_000)) % 24).round(2)
    frame = pd.DataFrame({"start": start, "end": end})
    assert not cells(frame, combinations=[("start", "end")])


def test_a_big_second_value_is_no_misspelling_though_its_rule_has_some():
    random, frame = np.random.default_rng(0), towns(0)[["zip"]]
    frame["people"] = random.integers(1000, 9000, 60)[frame["zip"] % 60]
    shared = frame.index[frame["zip"] == frame["zip"].mode()[0]]
    frame.loc[shared[: len(shared) * 3 // 10], "people"] = 1001
    slips = random.choice(frame.index.difference(shared), 8, replace=False)
    frame.loc[slips, "people"] //= 10  # the last digit is lost
    assert set(cells(frame)) == {(row, "people") for row in slips}
