from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from numeric import cells, only, prices, scanned, table

ALONE = only("unique")
KEYS = {
    "serial": lambda random, n: 5000 + random.permutation(n),
    "code": lambda random, n: [f"P-{number:05d}" for number in random.permutation(n)],
    "uuid": lambda random, n: [str(UUID(bytes=random.bytes(16))) for _ in range(n)],
}


def test_a_repeated_key_is_one_finding(db):
    frame = table(500, price=prices)
    frame.loc[20, "id"] = 7
    result = scanned(frame, db, **ALONE)
    assert list(result.findings["explanation"]) == [
        "2 rows have id 7, which should be in one row only."
    ]


def test_columns_that_look_like_keys_are_checked_too(db):
    frame = table(1000, **KEYS)
    for row, column in enumerate(KEYS):
        frame.loc[row, column] = frame.loc[row + 100, column]
    expected = {(row + copy, column) for row, column in enumerate(KEYS) for copy in (0, 100)}
    assert set(cells(scanned(frame, db, **ALONE))) == expected


def test_a_key_is_known_with_a_fifth_of_it_overwritten():
    frame = table(2000, **KEYS)
    frame.loc[1600:, "serial"] = np.resize(frame.loc[:9, "serial"], 400)
    assert {row for row, _ in cells(scanned(frame, **ALONE))} == {*range(10), *range(1600, 2000)}


@pytest.mark.parametrize("seed", range(3))
def test_values_that_repeat_by_chance_or_by_right_are_no_keys(seed):
    frame = table(
        3000,
        seed,
        income=lambda random, n: random.lognormal(12, 1, n).round(),
        phone=lambda random, n: [f"555-{each:05d}" for each in random.integers(10**5, size=n)],
        order=lambda random, n: np.repeat(range(n), random.geometric(0.9, n))[:n],
        parent=lambda random, n: np.where(random.random(n) < 0.1, 0, random.permutation(n)),
    )
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_sample_does_not_make_a_key_of_a_customer():
    customers = KEYS["uuid"](np.random.default_rng(0), 10_000)
    frame = table(40_000, customer=lambda random, n: random.choice(customers, n))
    assert cells(scanned(frame, sample_size=300, **ALONE)) == {}


def sales(price):
    def choice(values):
        return lambda random, n: random.choice(list(values), n)

    return table(1500, shop=choice("abcdef"), item=choice("ghijklmnop"), price=price, paid=price)


def test_copied_rows_are_found(db):
    frame = sales(prices)
    frame = pd.concat([frame, frame[:3].assign(id=[2000, 2001, 2002])])
    result = scanned(frame, db, **ALONE)
    assert {row for row, _ in cells(result)} == {0, 1, 2, 2000, 2001, 2002}
    assert list(result.findings["rows"]) == [2, 2, 2]


def test_rows_that_are_equal_by_chance_are_no_copies():
    frame = sales(lambda random, n: random.integers(30, size=n))
    assert frame.drop(columns="id").duplicated().any()
    assert cells(scanned(frame, **ALONE)) == {}
