"""A small table that obeys a rule of every kind, but for a few rows."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

TOWNS = {"Lyon": "France", "Nantes": "France", "İzmir": "Türkiye", "Leeds": "England"}
GOODS = {"lamp": 2.0, "whisk": 0.1, "desk": 30.0}
BUYERS = pd.DataFrame({"id": range(2, 120, 2)})
# A column, and what becomes of its value, in one row each.
MISTAKES = [
    ("land", lambda land: "Türkiye" if land == "France" else "France"),
    ("town", lambda town: town.upper() + " "),
    ("carrier", lambda _: "Parcelfroce"),
    ("weight", lambda weight: weight * 1000),
    ("phone", lambda _: "555 01x"),
    ("phone", lambda _: "n/a"),
    ("status", lambda _: None),
    ("age", lambda _: 999),
    ("arrived", lambda day: day - timedelta(60)),
    ("total", lambda total: total + 7),
    ("month", lambda month: month % 12 + 1),
    ("town", lambda _: "Ä°zmir"),
    ("buyer", lambda _: 77),
    ("code", lambda _: "P-00500"),
]


def parcels(size=600, seed=0):
    random = np.random.default_rng(seed)
    towns, goods = random.choice(list(TOWNS), size), random.choice(list(GOODS), size)
    sent = [date(2024, 1, 1) + timedelta(int(day)) for day in random.integers(0, 200, size)]
    net, tax = random.uniform(10, 200, size).round(2), random.uniform(1, 30, size).round(2)
    frame = pd.DataFrame(
        {
            "id": range(1, size + 1),
            "code": [f"P-{number:05}" for number in range(1, size + 1)],
            "town": towns,
            "land": [TOWNS[town] for town in towns],
            "carrier": random.choice(["Parcelforce", "Colissimo"], size),
            "goods": goods,
            "weight": ([GOODS[each] for each in goods] * random.normal(1, 0.05, size)).round(3),
            "phone": [f"(555) 01{n % 10}-{n:04}" for n in random.integers(0, 9999, size)],
            "status": random.choice(["open", "closed"], size),
            "age": random.integers(18, 90, size),
            "sent": sent,
            "arrived": [day + timedelta(int(random.integers(1, 9))) for day in sent],
            "month": [day.month for day in sent],
            "buyer": 2 * random.integers(1, 60, size),
            "net": net,
            "tax": tax,
            "total": (net + tax).round(2),
        }
    )
    for place, (column, spoil) in enumerate(MISTAKES):
        frame.loc[7 * place, column] = spoil(frame.loc[7 * place, column])
    return frame
