"""Small schemas whose references are known."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

START = date(2024, 3, 4)
CURRENCIES = {"NO": "NOK", "PT": "EUR", "JP": "JPY", "IE": "EUR"}
SHOP_REFERENCES = {
    "orders.customer_id=customers.customer_id",
    "items.order_id=orders.order_id",
    "items.product_id=products.product_id",
}
TRADE_REFERENCES = {
    "nation.n_regionkey=region.r_regionkey",
    "supplier.s_nationkey=nation.n_nationkey",
    "customer.c_nationkey=nation.n_nationkey",
    "partsupp.ps_partkey=part.p_partkey",
    "partsupp.ps_suppkey=supplier.s_suppkey",
    "orders.o_custkey=customer.c_custkey",
    "lineitem.l_orderkey=orders.o_orderkey",
    "lineitem.l_partkey=part.p_partkey",
    "lineitem.l_suppkey=supplier.s_suppkey",
    "lineitem.l_partkey,l_suppkey=partsupp.ps_partkey,ps_suppkey",
}


def shop(nights=20, a_night=100, seed=0):
    """Four tables with no error in them. Ages and quantities fit inside every table's ids."""
    random, size = np.random.default_rng(seed), nights * a_night
    customers = pd.DataFrame(
        {
            "customer_id": range(1, 301),
            "country": random.choice(list(CURRENCIES), 300),
            "age": random.integers(18, 90, 300),
        }
    )
    products = pd.DataFrame(
        {
            "product_id": range(1, 41),
            "sku": [f"ART-{n:03d}" for n in range(40)],
            "shelf": np.tile(["tools", "paper", "food", "toys"], 10),
        }
    )
    buyers = customers.sample(size, replace=True, random_state=seed).reset_index(drop=True)
    orders = buyers[["customer_id", "country"]].assign(
        currency=buyers["country"].map(CURRENCIES),
        loaded_on=[START + timedelta(n // a_night) for n in range(size)],
    )
    orders.insert(0, "order_id", range(1, size + 1))
    lines = orders.loc[orders.index.repeat(random.integers(1, 3, size))].reset_index(drop=True)
    items = pd.DataFrame(
        {
            "item_id": range(1, len(lines) + 1),
            "order_id": lines["order_id"],
            "product_id": random.integers(1, 41, len(lines)),
            "quantity": random.integers(1, 6, len(lines)),
            "loaded_on": lines["loaded_on"],
        }
    )
    return {"customers": customers, "products": products, "orders": orders, "items": items}


def trade(parts=200, seed=0):
    """Laid out like TPC-H: prefixed names, sparse order keys, and amounts that span the keys."""
    random = np.random.default_rng(seed)
    suppliers, buyers, sales = parts // 4, parts * 3 // 4, parts * 5

    def table(prefix, **columns):
        return pd.DataFrame(columns).add_prefix(prefix)

    def named(word, size):
        return [f"{word}#{n:06d}" for n in range(size)]

    def among(size, rows, first=1):
        return random.integers(first, size + first, rows)

    stocked = np.repeat(np.arange(1, parts + 1), 4)
    stockists = (stocked + np.tile(range(4), parts) * (suppliers // 4)) % suppliers + 1
    order_keys = np.arange(1, sales + 1) // 8 * 32 + np.arange(1, sales + 1) % 8
    lines = among(7, sales)
    sold = among(len(stocked), lines.sum(), 0)
    return {
        "region": table("r_", regionkey=range(5), name=named("Region", 5)),
        "nation": table(
            "n_", nationkey=range(25), name=named("Nation", 25), regionkey=np.arange(25) % 5
        ),
        "supplier": table(
            "s_",
            suppkey=range(1, suppliers + 1),
            name=named("Supplier", suppliers),
            nationkey=among(25, suppliers, 0),
        ),
        "customer": table(
            "c_",
            custkey=range(1, buyers + 1),
            name=named("Customer", buyers),
            nationkey=among(25, buyers, 0),
        ),
        "part": table(
            "p_", partkey=range(1, parts + 1), name=named("Part", parts), size=among(50, parts)
        ),
        "partsupp": table(
            "ps_", partkey=stocked, suppkey=stockists, availqty=among(parts, len(stocked))
        ),
        "orders": table(
            "o_",
            orderkey=order_keys,
            custkey=among(buyers, sales),
            orderstatus=random.choice(list("FOP"), sales),
            shippriority=0,
        ),
        "lineitem": table(
            "l_",
            orderkey=np.repeat(order_keys, lines),
            partkey=stocked[sold],
            suppkey=stockists[sold],
            linenumber=np.concatenate([np.arange(1, n + 1) for n in lines]),
            quantity=among(50, len(sold)),
        ),
    }


def put(db, tables):
    for name, frame in tables.items():
        db.put(name, frame)


def read_only(db):
    """The URL of a PostgreSQL user who may only SELECT: not even a temporary table."""
    database = db.url.rsplit("/", 1)[1]
    db.run(
        f"CREATE ROLE reader_{database} LOGIN",
        f"REVOKE ALL ON DATABASE {database} FROM PUBLIC",
        f"GRANT CONNECT ON DATABASE {database} TO reader_{database}",
        f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader_{database}",
    )
    return db.url.replace("//postgres@", f"//reader_{database}@")
