from datetime import date

import numpy as np
import pytest
from numeric import cells, days, only, scanned, table

import sqlobod
from sqlobod.profiling.gaps import Gaps

ALONE = only("range")
TAILS = {
    "log-normal": lambda random, n: random.lognormal(4, 2, n).round(2),
    "Pareto": lambda random, n: (100 * (1 + random.pareto(1.1, n))).round(),
    "mostly zero": lambda random, n: random.poisson(0.05, n),
    "zero or any size": lambda random, n: (random.random(n) < 0.02) * random.lognormal(6, 1, n),
    "both ways": lambda random, n: random.standard_t(2, n),
    "just crossing zero": lambda random, n: random.normal(12, 3.5, n).round(1),
    "codes in blocks": lambda random, n: (
        np.where(random.random(n) < 0.003, 90210, 40200 + n % 7) + random.integers(60, size=n)
    ),
}


def people(rows=2000):
    return table(
        rows,
        age=lambda random, n: random.integers(18, 90, n),
        height=lambda random, n: random.normal(171, 9, n).round(1),
        joined=lambda random, n: days("2024-01-01", random.integers(900, size=n)),
    )


def test_numbers_and_dates_beyond_a_gap_are_found(db):
    frame = people()
    wrong = {
        (1, "age"): 999,
        (2, "age"): -1,
        (3, "height"): 1.72,
        (4, "height"): 1720.0,
        (5, "joined"): date(1900, 1, 1),
        (6, "joined"): date(2125, 3, 4),
    }
    for cell, value in wrong.items():
        frame.loc[cell] = value
    result = scanned(frame, db, **ALONE)
    assert cells(result) == dict.fromkeys(wrong, ("out_of_range", None))
    assert "1 row has age 999, though nearly all lie between 18 and 89." in set(
        result.findings["explanation"]
    )


def test_many_placeholders_do_not_widen_the_range():
    frame = people()
    frame.loc[:199, "age"] = 999
    frame.loc[300, "age"] = 340
    found = cells(scanned(frame))
    assert found.pop((300, "age")) == ("out_of_range", None)
    assert found == {(row, "age"): ("placeholder", None) for row in range(200)}


def test_long_tails_are_not_out_of_range():
    assert cells(scanned(table(20_000, **TAILS), **ALONE)) == {}


def test_a_tail_beyond_the_sample_is_not_out_of_range():
    assert cells(scanned(table(60_000, **TAILS), sample_size=2000, **ALONE)) == {}


@pytest.mark.parametrize("rows", [100, 3000])
def test_chance_seldom_leaves_a_wide_gap(rows):
    gaps, random = Gaps(lambda *_: True), np.random.default_rng(rows)
    samples = [np.sort(TAILS[name](random, rows)) for name in ("Pareto", "both ways") * 150]
    assert sum(gaps.upper_end(each).limit < each[-1] for each in samples) <= 2


@pytest.mark.parametrize(("share", "factor"), [(0.01, 0.001), (0.2, 0.001), (0.1, 100)])
def test_numbers_in_another_unit_are_mended(share, factor):
    frame = table(3000, rent=lambda random, n: random.lognormal(7, 0.3, n).round())
    wrong = frame.sample(frac=share, random_state=0)["rent"]
    frame.loc[wrong.index, "rent"] *= factor
    expected = {(row, "rent"): ("out_of_range", f"{rent:.0f}") for row, rent in wrong.items()}
    assert cells(scanned(frame, **ALONE)) == expected


def test_a_column_that_stops_at_a_wall_has_near_limits():
    frame = table(3000, year=lambda random, n: 2016 - random.exponential(20, n).astype(int))
    frame.loc[4, "year"] = 2039
    assert set(cells(scanned(frame, **ALONE))) == {(4, "year")}


def test_many_lost_signs_are_mended_where_no_number_is_near_zero():
    frame = people()
    frame.loc[:99, "height"] *= -1
    found = cells(scanned(frame, **ALONE))
    assert set(found) == {(row, "height") for row in range(100)}
    assert float(found[0, "height"][1]) == -frame.loc[0, "height"]


def test_a_dropped_digit_is_found_and_not_guessed():
    frame = table(3000, year=lambda random, n: random.integers(1850, 2020, n))
    frame.loc[:149, "year"] //= 10
    assert cells(scanned(frame, **ALONE)) == {
        (row, "year"): ("out_of_range", None) for row in range(150)
    }


def test_another_scale_in_rows_of_another_kind_is_right():
    frame = table(3000, price=lambda random, n: random.lognormal(3, 0.2, n).round(2))
    frame["currency"] = np.where(frame["id"] < 200, "JPY", "USD")
    frame.loc[:199, "price"] *= 100
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_new_load_may_have_later_dates_and_higher_ids(duck):
    def load(first, rows):
        frame = table(rows, first, size=lambda random, n: random.normal(50, 5, n).round(1))
        numbers = first + frame["id"]
        return frame.assign(
            order=numbers // 2, week=numbers // 350, day=days("2026-01-01", numbers // 50)
        )

    model = sqlobod.fit(duck.put("old", load(0, 3000)), duck.url, name="m", key="id", **ALONE)
    later = load(40_000, 500)
    later.loc[7, "size"] = 5000
    assert set(cells(model.check(duck.put("new", later)))) == {(7, "size")}
