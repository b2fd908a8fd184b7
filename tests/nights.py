"""A made-up shop that gets a load of sales and their lines each night, and what can go wrong."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

FIRST_NIGHT = date(2024, 3, 5)
FITTED_NIGHTS = 42
MARKETS = pd.DataFrame(
    [
        *(("US", "USD", 0.07, town) for town in ("Boston", "Denver", "Dallas")),
        *(("NL", "EUR", 0.21, town) for town in ("Delft", "Leiden")),
        *(("ES", "EUR", 0.10, town) for town in ("Bilbao", "Malaga")),
        *(("GB", "GBP", 0.20, town) for town in ("York", "Bristol")),
        ("CH", "CHF", 0.08, "Basel"),
    ],
    columns=["country", "currency", "rate", "branch"],
)
STATES = {"ordered": 0.16, "sent": 0.34, "arrived": 0.41, "cancelled": 0.06, "refunded": 0.03}
BY_WEEKDAY = (1.0, 0.95, 0.95, 1.0, 1.1, 1.3, 0.6)
AISLES = np.repeat(["books", "games", "tools", "plants", "lamps", "sofas"], 10)
PRICES = np.repeat([12, 20, 30, 40, 65, 240], 10) * np.random.default_rng(0).lognormal(0, 0.4, 60)


def night(number, size=2000, seed=0):
    """The sales and lines of one night, with about `size` sales. Its mix wanders a little."""
    random, day = np.random.default_rng([seed, number]), FIRST_NIGHT + timedelta(number)
    n = round(size * BY_WEEKDAY[day.weekday()] * random.lognormal(0, 0.04))
    ids, buyers = number * 100_000 + np.arange(1, n + 1), random.integers(1, 10 * size, n)
    sale_of_line = np.repeat(np.arange(n), random.choice([1, 2, 3], n, p=[0.6, 0.2, 0.2]))
    products = random.integers(60, size=len(sale_of_line))
    lines = pd.DataFrame({"line_id": number * 100_000 + np.arange(len(products))})
    lines = lines.assign(sale_id=ids[sale_of_line], product_id=products + 1, aisle=AISLES[products])
    lines = lines.assign(units=random.geometric(0.7, len(lines)), price=PRICES[products].round(2))
    lines = lines.assign(cost=(lines["units"] * lines["price"]).round(2), loaded_on=day)

    market = MARKETS.iloc[buyers % len(MARKETS)].reset_index(drop=True)
    branch = market.groupby("country")["branch"].transform(random.permutation)
    status = random.choice(list(STATES), n, p=random.dirichlet(1000 * np.array([*STATES.values()])))
    hours = (23.99 * random.beta(4, 2.4, n) * 3600).round()
    net = np.bincount(sale_of_line, lines["cost"]).round(2)
    sales = pd.DataFrame({"sale_id": ids, "buyer_id": buyers}).assign(
        sold_at=pd.Timestamp(day) + pd.to_timedelta(hours, "s"),
        due_on=[day + timedelta(int(days)) for days in random.integers(2, 9, n)],
        branch=branch,
        country=market["country"],
        currency=market["currency"],
        payment=random.choice(["card", "wallet", "cash"], n, p=[0.6, 0.3, 0.1]),
        status=status,
        courier=np.where(
            np.isin(status, ["ordered", "cancelled"]), None, random.choice(["van", "bike"], n)
        ),
        net=net,
        tax=(net * market["rate"]).round(2),
        gross=lambda own: (own["net"] + own["tax"]).round(2),
        loaded_on=day,
    )
    return {"sales": sales, "lines": lines}


def build(connection, nights, size=2000):
    """The tables `sales` and `lines`, in DuckDB."""
    loads = [night(number, size) for number in range(nights)]
    for table in KEYS:
        connection.from_df(pd.concat(load[table] for load in loads)).create(table)


def on(number):
    return f"loaded_on = '{FIRST_NIGHT + timedelta(number)}'"


KEYS = {"sales": "sale_id", "lines": "line_id"}
FITTED = f"loaded_on < '{FIRST_NIGHT + timedelta(FITTED_NIGHTS)}'"
SOME = "sale_id % 5 = 1"


def _update(table, change, rows="true"):
    return table, f"UPDATE {{t}} SET {change} WHERE {{night}} AND {rows}", change.split()[0]


def _delete(rows):
    return "sales", f"DELETE FROM {{t}} WHERE {{night}} AND {rows}", None


def _copy(table, rows="true"):
    return table, f"INSERT INTO {{t}} SELECT * FROM {{t}} WHERE {{night}} AND {rows}", None


# Each is a table, a statement on its night, and the column that a finding must name.
BROKEN = {
    "no_payment": _update("sales", "payment = NULL"),
    "no_courier": _update("sales", "courier = NULL"),
    "some_without_status": _update("sales", "status = NULL", SOME),
    "net_and_tax_swapped": _update("sales", "net = tax, tax = net"),
    "in_cents": _update("sales", "net = 100 * net, tax = 100 * tax, gross = 100 * gross"),
    "in_capitals": _update("sales", "status = upper(status)"),
    "respelt": _update("sales", "status = 'canceled'", "status = 'cancelled'"),
    "trailing_space": _update("sales", "branch = branch || ' '"),
    "buyer_zero": _update("sales", "buyer_id = 0", SOME),
    "due_in_1970": _update("sales", "due_on = '1970-01-01'", SOME),
    "due_in_9999": _update("sales", "due_on = '9999-12-31'", SOME),
    "other_time_zone": _update("sales", "sold_at = sold_at - INTERVAL 8 HOUR"),
    "three_wrong_currencies": _update(
        "sales",
        "currency = 'GBP'",
        "sale_id IN (SELECT sale_id FROM {t} WHERE {night} AND country = 'US' ORDER BY 1 LIMIT 3)",
    ),
    "twice": _copy("sales"),
    "one_aisle_twice": _copy("lines", "aisle = 'games'"),
    "half_gone": _delete("sale_id % 2 = 1"),
    "one_country_gone": _delete("country = 'CH'"),
}
HONEST = {
    "as_it_is": ("sales", "SELECT 1", None),
    "new_branch": _update("sales", "branch = 'Utrecht'", "country = 'NL' AND sale_id % 5 = 1"),
    "new_product": _update(
        "lines",
        "product_id = 61, aisle = 'games', price = 19.5, cost = 19.5 * units",
        "line_id % 40 = 3",
    ),
    "new_column": ("sales", "ALTER TABLE {t} ADD COLUMN voucher VARCHAR", "voucher"),
}
DEARER_BOOKS = _update(
    "lines",
    "price = round(1.03 * price, 2), cost = round(round(1.03 * price, 2) * units, 2)",
    "aisle = 'books'",
)


def with_incident(connection, name, incident, number):
    """A table called `name`, which has only that night, as the incident leaves it."""
    table, statement, _ = incident
    connection.execute(f"CREATE OR REPLACE TABLE {name} AS FROM {table} WHERE {on(number)}")
    connection.execute(statement.format(t=name, night=on(number)))
    return name
