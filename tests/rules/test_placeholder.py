"""A value that stands for "none" is one finding, and a real value that looks like one is none."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from databases import with_ids
from one_column import checked, found, scan, words

import sqlobod

RANDOM = np.random.default_rng(0)
AGES = RANDOM.integers(18, 90, 2000).tolist()
EMAILS = [f"user{n}@example.com" for n in range(2000)]
DAYS = [date(2024, 1, 1) + timedelta(n % 700) for n in range(2000)]
TIMES = [datetime(2024, 1, 1) + timedelta(hours=7 * n) for n in range(2000)]
BIRTHDAYS = [date(1940, 1, 1) + timedelta(int(n)) for n in RANDOM.integers(22_000, size=2000)]


@pytest.mark.parametrize(
    ("usual", "placeholder", "rows", "label"),
    [
        (EMAILS, "n/a", 120, "n/a"),
        (AGES, 999, 1, "999"),
        (DAYS, date(1900, 1, 1), 1, "1900-01-01"),
        (TIMES, datetime(9999, 12, 31, 23, 59, 59), 400, "9999-12-31 23:59:59"),
    ],
)
def test_many_rows_of_a_placeholder_are_one_finding(db, usual, placeholder, rows, label):
    findings = scan([*usual, *[placeholder] * rows], db).findings
    assert findings[["kind", "values", "rows"]].values.tolist() == [["placeholder", (label,), rows]]


@pytest.mark.parametrize(
    ("usual", "placeholders"),
    [
        (AGES, {"-1": [-1], "999": [999] * 30, "9999": [9999]}),
        (AGES, {"99": [99] * 300}),
        (RANDOM.normal(20, 9, 2000).round(1).tolist(), {"-200": [-200.0] * 100}),
        (BIRTHDAYS, {"1970-01-01": [date(1970, 1, 1)] * 40}),
        (words(500, 0), {" ": [" "], "?": ["?"] * 7, "#REF!": ["#REF!"], "NULL": ["NULL"]}),
        (EMAILS, {"unknown": ["unknown"] * 9}),
        ([f"555-201-{n:04d}" for n in range(500)], {"000-000-0000": ["000-000-0000"] * 3}),
    ],
)
def test_placeholders_stand_apart_from_the_real_values(usual, placeholders):
    values = [*usual, *(value for rows in placeholders.values() for value in rows)]
    assert set(found(scan(values), "placeholder")) == set(placeholders)


@pytest.mark.parametrize(
    "values",
    [
        [*words(500, 0), "xXx", "Missing", "Unknown", "None"],
        {"US": 900, "FR": 500, "DE": 300, "NA": 3},
        {"yes": 900, "no": 500, "N/A": 300},
        {"+": 900, "-": 50},
        {"*": 900, "...": 40, "x": 2},
        [f"{n % 24:02d}.00.00" for n in range(500)],
        [f"{n:05d}" for n in range(500)],
        [*AGES, 99],
        [*range(1, 1001), 999],
        [*RANDOM.lognormal(4, 1, 2000).round(2), *[0.0] * 300],
        [*RANDOM.integers(-1, 4, 2000)],
        [*RANDOM.choice([4.99, 9.99, 14.99, 19.99, 24.99, 29.99, 39.99], 2000), *[99.99] * 5],
        [*BIRTHDAYS, date(1970, 1, 1)],
        [*DAYS[:500], *[date(9999, 12, 31)] * 1500],
    ],
)
def test_real_values_that_look_like_placeholders(values):
    assert found(scan(values), "placeholder") == {}


def test_a_word_that_is_the_tables_one_way_to_write_missing_is_no_finding():
    frame = with_ids(pd.DataFrame({"email": EMAILS, "other": EMAILS[::-1]}))
    frame.loc[:199, "email"] = frame.loc[7, "other"] = "NA"
    assert sqlobod.scan(frame, key="id", without=["unique"]).findings.empty


def test_a_place_at_zero_is_one_finding_for_each_coordinate_and_its_zip_is_not_blamed():
    zips = RANDOM.integers(30, size=3000)
    frame = pd.DataFrame(
        {
            "zip": [f"40{200 + n}" for n in zips],
            "latitude": 38 + zips % 6 / 10 + RANDOM.uniform(0, 0.1, 3000),
            "longitude": -85 - zips // 6 / 10 - RANDOM.uniform(0, 0.1, 3000),
        }
    )
    frame.loc[:11, ["latitude", "longitude"]] = 0
    findings = sqlobod.scan(with_ids(frame), key="id").findings
    assert sorted(findings[["column", "kind", "rows"]].values.tolist()) == [
        ["latitude", "placeholder", 12],
        ["longitude", "placeholder", 12],
    ]


def test_placeholders_that_the_fitted_rows_lack_are_found_in_new_ones(db):
    cities = {"Lyon": 100, "Paris": 100}
    assert set(found(checked(db, cities, ["???", "N/A", "Metz"]), "placeholder")) == {"???", "N/A"}
    new = [date(1970, 1, 1), date(2026, 1, 1)]
    assert set(found(checked(db, DAYS, new), "placeholder")) == {"1970-01-01"}
