"""The tables that speed is measured on. `scale` multiplies the rows of each."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb
import pandas as pd
import tables

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

WIDE_ROWS = 20_000
LEVELS = 37  # of each category that is spread over one-hot columns


class Table(NamedTuple):
    name: str
    key: str | None
    make: Callable[[float], str | pd.DataFrame]  # its rows at a scale: a DuckDB query, or a frame
    combinations: Sequence[tuple[str, ...]] = ()


def bank(scale):
    return tables.bank_sql(round(10_000_000 * scale))


def visits(scale):
    """Five visits for each customer, so most columns have very many values."""
    rows = round(2_000_000 * scale)
    return f"""
        SELECT id,
            concat('C', person) AS customer,
            format('user{{}}@example.org', person) AS email,
            format('{{}} Harbour Road', person) AS address,
            concat('Name ', hash('name', person) % {rows // 10}) AS name,
            format('+1-555-{{:08d}}', person) AS phone,
            format('{{:05d}}', district) AS zip,
            concat('City ', (district + is_wrong::INT) % 3000) AS city,
            concat('S', district % 50) AS state,
            TIMESTAMP '2025-01-01' + id * INTERVAL 3 SECOND AS visited_at,
            (hash('amount', id) % 100000) / 100 AS amount
        FROM (
            SELECT range AS id,
                hash('person', id) % {rows // 5} AS person,
                (hash('district', person) % 30000)::INT AS district,
                hash('slip', id) % 10000 = 0 AS is_wrong
            FROM range({rows})
        )"""


def orders(scale):
    """Eight weeks of a shop with 40,000 orders a night."""
    import nights

    size = round(40_000 * scale)
    sales = pd.concat(nights.night(number, size)["sales"] for number in range(56))
    names = {"sale_id": "order_id", "buyer_id": "customer_id", "sold_at": "ordered_at"}
    names |= {"due_on": "promised_on", "courier": "carrier", "net": "amount", "gross": "total"}
    return sales.rename(columns=names).assign(order_id=range(len(sales)))


def flights(scale):
    """The real flights of nycflights13, of which there are no more than 336,776."""
    rows = tables.real_table(None).convert_dtypes()
    rows = rows.assign(time_hour=pd.to_datetime(rows["time_hour"]))
    return rows.head(round(len(rows) * scale))


def rising(columns, scale):
    """Running totals, each at a pace of its own."""
    totals = (
        f"CAST(SUM(hash(range, {n}) % {n + 5}) OVER (ORDER BY range) AS BIGINT) AS total_{n}"
        for n in range(columns)
    )
    return f"SELECT range AS id, {', '.join(totals)} FROM range({round(WIDE_ROWS * scale)})"


def one_hot(columns, scale):
    """Unrelated categories, with a column of 0 and 1 for each of their levels."""
    flags = (
        f"CAST(hash(range * 100 + {category}) % {LEVELS} = {level} AS INT) AS is_{category}_{level}"
        for category, level in (divmod(n, LEVELS) for n in range(columns))
    )
    return f"SELECT range AS id, {', '.join(flags)} FROM range({round(WIDE_ROWS * scale)})"


def _combinations(*each):
    return [tuple(columns.split()) for columns in each]


# By the name of each one's file.
TABLES = {
    "bank": Table("customers", "id", bank, tables.BANK_COMBINATIONS),
    "visits": Table(
        "visits",
        "id",
        visits,
        _combinations(
            *("customer email", "customer address", "customer name", "customer phone"),
            *("customer zip", "email phone", "address zip", "zip city", "zip state", "city state"),
        ),
    ),
    "orders": Table(
        "orders",
        "order_id",
        orders,
        _combinations(
            *("customer_id country", "customer_id currency", "branch country", "country currency"),
            *("status carrier", "country amount tax", "amount total", "ordered_at loaded_on"),
        ),
    ),
    "flights": Table(
        "flights",
        None,
        flights,
        _combinations(
            *("tailnum carrier", "origin dest distance", "sched_dep_time hour"),
            *("sched_dep_time minute", "time_hour month", "time_hour day", "carrier flight origin"),
            *("carrier flight dest", "sched_dep_time dep_time dep_delay", "distance air_time"),
        ),
    ),
    **{f"rising_{n}": Table("wide", "id", partial(rising, n)) for n in (40, 400)},
    **{f"one_hot_{n}": Table("wide", "id", partial(one_hot, n)) for n in (74, 740)},
}


def stored(folder, name, scale):
    """The DuckDB file of a table. One that is in the folder already is taken as it is."""
    path = folder / (f"{name}.duckdb" if scale == 1 else f"{name}_x{scale:g}.duckdb")
    if not path.exists():
        table, unfinished = TABLES[name], path.with_suffix(".unfinished")
        unfinished.unlink(missing_ok=True)
        with duckdb.connect(unfinished) as db:
            db.execute("SET enable_progress_bar = false")
            rows = table.make(scale)
            (db.sql(rows) if isinstance(rows, str) else db.from_df(rows)).create(table.name)
        unfinished.rename(path)
    return path
