import numpy as np
import pandas as pd
import pytest
from numeric import cells, days, only, prices, scanned, sentences, table

ALONE = only("arithmetic")
RATES = {"US": 0.08, "DE": 0.19, "it's": 0.0825, "HK": 0}


def orders(rows=1500, seed=0):
    frame = table(
        rows,
        seed,
        country=lambda random, n: random.choice(list(RATES), n),
        quantity=lambda random, n: random.geometric(0.7, n),
        price=prices,
    )
    frame["amount"] = (frame["quantity"] * frame["price"]).round(2)
    frame["tax"] = (frame["amount"] * frame["country"].map(RATES)).round(2)
    return frame.assign(total=(frame["amount"] + frame["tax"]).round(2))


def mended(right, wrong_cells):
    return {cell: ("wrong_arithmetic", f"{right.loc[cell]:.10g}") for cell in wrong_cells}


def test_the_wrong_number_is_blamed_and_mended(db):
    right = orders()
    frame, rows = right.copy(), right.index[(right["country"] == "US") & (right["quantity"] == 2)]
    wrong = dict(zip(rows, ["total", "tax", "amount", "price"], strict=False))
    frame.loc[rows[0], "total"] += 1
    frame.loc[rows[1], "tax"] = round(frame.loc[rows[1], "amount"] * 0.19, 2)
    frame.loc[rows[2], "amount"] += 0.9
    frame.loc[rows[3], "price"] *= 1000
    result = scanned(frame, db, **ALONE)
    assert cells(result) == mended(right, wrong.items())
    assert {each.split(", in ")[0] for each in sentences(result, "arithmetic")} >= {
        "total is amount + tax",
        "amount is quantity * price",
        "tax is amount times a ratio that country decides",
    }


def test_right_arithmetic_gives_no_findings():
    assert cells(scanned(orders(6000), without=["combination"])) == {}


@pytest.mark.parametrize(
    ("result", "formula"),
    [
        ("a + b + c + d", "a + b + c + d"),
        ("a + b - rebate", "a + b - rebate"),
        ("a - b", "a is b + result"),
        ("a * b / 100", "a * b / 100"),
        ("a * 2.2046", "a * 2.2046"),
    ],
)
@pytest.mark.parametrize("share", [0.002, 0.2])
def test_formulas_hold_with_up_to_a_fifth_wrong(result, formula, share):
    right = table(2000, a=prices, b=prices, c=prices, d=prices, rebate=prices)
    right.loc[right["id"] % 25 > 0, "rebate"] = 0
    right["result"] = right.eval(result).round(2)
    frame, rows = right.copy(), right.sample(frac=share, random_state=1).index
    frame.loc[rows, "result"] = np.roll(frame.loc[rows, "result"], 1)
    scan = scanned(frame, **ALONE)
    assert any(formula in sentence for sentence in sentences(scan, "arithmetic"))
    found = cells(scan)
    assert {row for row, _ in found} <= set(rows)
    are_right = [
        abs(float(value) - right.loc[cell]) < 0.0101 for cell, (_, value) in found.items() if value
    ]
    assert sum(are_right) >= 0.9 * len(rows)
    assert np.mean(are_right) >= 0.97


@pytest.mark.parametrize("spoil", [lambda x: np.roll(x, 1), lambda x: x * 10])
def test_a_wrong_term_is_blamed_and_not_the_total(spoil):
    right = table(3000, a=prices, b=prices)
    right["total"] = (right["a"] + right["b"]).round(2)
    frame = right.copy()
    frame.loc[:149, "a"] = spoil(frame.loc[:149, "a"])
    found = cells(scanned(frame, **ALONE))
    assert len(found.items() & mended(right, [(row, "a") for row in range(150)]).items()) >= 140


def test_a_number_too_large_to_multiply_is_out_of_range(db):
    frame = orders()
    frame.loc[frame["quantity"].idxmax(), "price"] = 1.7e308
    found = cells(scanned(frame, db, without=["combination"]))
    assert [column for _, column in found] == ["price"]


def test_a_fee_that_is_not_in_the_table_is_no_error():
    frame = orders().drop(columns="country")
    frame.loc[frame["id"] % 8 == 0, "total"] += 4.95
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_second_rate_is_no_error():
    frame = orders()[["id", "quantity", "price", "amount"]]
    frame = frame.assign(tax=(frame["amount"] * np.where(frame["id"] % 5, 0.2, 0.05)).round(2))
    assert cells(scanned(frame, **ALONE)) == {}


def test_numbers_that_were_rounded_apart_still_add_up():
    frame = table(2000, a=lambda r, n: r.lognormal(3, 1, n), b=lambda r, n: r.lognormal(3, 1, n))
    frame = frame.assign(c=frame["a"] + frame["b"]).round(1)
    frame.loc[4, "c"] += 3
    assert set(cells(scanned(frame, **ALONE))) == {(4, "c")}


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_small_numbers_obey_no_formula(seed):
    makers = {f"c{n}": lambda r, rows, n=n: r.poisson(0.1 + n / 8, rows) for n in range(30)}
    assert sentences(scanned(table(400, seed, **makers), **ALONE), "arithmetic") == []


def test_a_year_or_month_is_that_of_its_date(db):
    frame = table(1500, day=lambda random, n: days("2019-01-01", random.integers(2000, size=n)))
    parts = pd.to_datetime(frame["day"]).dt
    right = frame.assign(year=parts.year, month=parts.month)
    frame = right.copy()
    frame.loc[2, "year"] += 1
    frame.loc[5, "month"] = frame.loc[5, "month"] % 12 + 1
    assert cells(scanned(frame, db, **ALONE)) == mended(right, [(2, "year"), (5, "month")])


def test_another_time_zone_or_a_fiscal_year_is_no_error():
    frame = table(4000, hours=lambda random, n: random.integers(20_000, size=n))
    local = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.pop("hours"), "h")
    frame["utc"] = local + pd.Timedelta(hours=5)
    frame = frame.assign(month=local.dt.month, fiscal=(local + pd.Timedelta(days=92)).dt.year)
    assert cells(scanned(frame, **ALONE)) == {}
