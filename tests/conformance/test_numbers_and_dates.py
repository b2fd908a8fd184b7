"""The rules on numbers, dates and keys give DuckDB's answer on each engine."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
from agreement import assert_agree, fitting, scanning
from databases import with_ids

ROWS = 600
WRONG = {
    (0, "total"): 1.23,
    (1, "tax"): 77.7,
    (2, "ended"): date(2023, 1, 1),
    (3, "month"): 12,
    (4, "weight"): None,
    (5, "serial"): 7,
}


def orders():
    random = np.random.default_rng(0)
    started = [date(2024, 1, 1) + timedelta(int(days)) for days in random.integers(300, size=ROWS)]
    quantity, price = random.integers(1, 6, ROWS), random.lognormal(3, 0.5, ROWS).round(2)
    land, amount = random.choice(["north", "south"], ROWS), (quantity * price).round(2)
    tax = (amount * np.where(land == "north", 0.08, 0.2)).round(2)
    frame = pd.DataFrame(
        {
            "serial": range(ROWS),
            "land": land,
            "quantity": quantity,
            "price": price,
            "amount": amount,
            "tax": tax,
            "total": (amount + tax).round(2),
            "started": started,
            "ended": [day + timedelta(int(random.integers(9))) for day in started],
            "month": [day.month for day in started],
            "weight": random.normal(2500, 200, ROWS).round(),
        }
    )
    for cell, value in WRONG.items():
        frame.loc[cell] = value
    frame.loc[10:29, "weight"] /= 1000
    return with_ids(frame)


def test_each_kind_finds_its_cell(engine, reference, name):
    job = scanning(name, orders(), without=["combination"])
    _, rows, *_ = assert_agree(job, engine, reference)
    wrong = {*WRONG, (7, "serial"), *((row, "weight") for row in range(10, 30))}
    assert set(zip(rows["id"] - 1, rows["column"], strict=True)) == wrong


def test_a_model_and_its_view_find_the_same(engine, reference, name):
    job = fitting(name, orders(), orders()[:40], without=["combination"])
    predicted, *_ = assert_agree(job, engine, reference)
    assert (predicted["label"] == -1).sum() == len(WRONG) + 21
