import numpy as np
import pandas as pd
import pytest
from shops import SHOP_REFERENCES, TRADE_REFERENCES, put, shop, trade

from sqlobod.schema import links, profile
from sqlobod.schema.catalog import open_catalog
from sqlobod.schema.survey import survey
from sqlobod.settings import Settings


def surveyed(db, tables=None, schema=""):
    put(db, tables or {})
    with open_catalog(schema, db.url, Settings(), (), ()) as catalog:
        found = survey(catalog)
    assert not found.errors
    return found


def references(db, tables=None, schema=""):
    found = surveyed(db, tables, schema).references
    return {f"{table}.{link}" for table, own in found.items() for link in own}


def frames(**tables):
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}


def test_a_shop_has_its_references_and_no_others(db):
    assert references(db, shop()) == SHOP_REFERENCES


@pytest.mark.parametrize(("parts", "sample_size"), [(200, 5000), (40, 5000), (800, 300)])
def test_prefixed_names_and_keys_of_two_columns(duck, parts, sample_size, monkeypatch):
    monkeypatch.setattr(profile, "SAMPLE_SIZE", sample_size)
    assert references(duck, trade(parts)) == TRADE_REFERENCES
    keys = {name: table.key for name, table in surveyed(duck).tables.items()}
    assert keys["partsupp"] == ("ps_partkey", "ps_suppkey")
    assert keys["lineitem"] == ("l_orderkey", "l_linenumber")
    assert keys["orders"] == ("o_orderkey",)


def test_declared_keys_need_no_likeness(db):
    db.run(
        'CREATE TABLE "Odd one" (x INTEGER, y INTEGER, PRIMARY KEY (x, y))',
        "CREATE TABLE b (n INTEGER PRIMARY KEY, p INTEGER, q INTEGER, "
        'FOREIGN KEY (p, q) REFERENCES "Odd one" (x, y))',
        'INSERT INTO "Odd one" VALUES (1, 2)',
        "INSERT INTO b VALUES (1, 1, 2)",
    )
    assert references(db) == {'b.p,q="Odd one".x,y'}
    assert surveyed(db).tables["Odd one"].key == ("x", "y")


@pytest.mark.parametrize(
    ("table", "key", "column"),
    [
        ("customers", "id", "customer_id"),
        ("categories", "id", "CategoryID"),
        ("dim_warehouse", "warehouse_key", "from_warehouse_key"),
        ("statuses", "id", "statusid"),
        ("people", "person_no", "person_no"),
        ("customers", "id", "cust_id"),
        ("customers", "id", "customer"),
    ],
)
def test_the_usual_ways_to_name_a_reference(duck, table, key, column):
    values = np.random.default_rng(0).integers(1, 31, 200)
    tables = {table: {key: range(1, 31)}, "others": {"id": range(1, 31)}}
    found = references(duck, frames(**tables, facts={"id": range(200), column: values}))
    assert found == {f"facts.{column}={table}.{key}"}


@pytest.mark.parametrize("seed", range(2))
def test_numbers_that_merely_fit_are_no_reference(duck, seed):
    random = np.random.default_rng(seed)
    names = ("quantity", "percent", "items", "order", "item_no", "store_id", "rank", "line2_id")
    mosts = (50, 100, 100, 4, 6, 100, 100, 50)
    facts = {
        name: random.integers(1, most + 1, 500) for name, most in zip(names, mosts, strict=True)
    }
    tables = frames(
        items={"id": range(1, 101), "rank": random.permutation(100) + 1},
        orders={"id": range(1, 501)},
        sales_2={"id": range(1, 51)},
        facts={"id": range(1, 501), **facts, "grade": random.choice(list("ABC"), 500)},
        letters={"letter": [*"ABCDEFGHIJKLMNOPQRSTU", *(f"{n:04d}.x" for n in range(300))]},
        gappy={"id": [*range(1, 101), *range(1000, 1010)]},
    )
    assert references(duck, tables) == set()


def test_values_alone_tell_codes_and_sparse_numbers(duck):
    random = np.random.default_rng(0)
    codes = sorted({"".join(random.choice(list("ABCDEFGHIJKLMNOPQRST"), 3)) for _ in range(300)})
    badges = random.choice(10**6, 200, replace=False)
    trips = {
        "start": random.choice(codes[:3], 1000),
        "end": random.choice([*codes[:80], "ZZZ"], 1000),
        "driver": random.choice(badges, 1000),
        "metres": random.integers(10**6, size=1000),
    }
    tables = frames(depots={"tag": codes}, staff={"badge": badges}, trips=trips)
    assert references(duck, tables) == {
        "trips.start=depots.tag",
        "trips.end=depots.tag",
        "trips.driver=staff.badge",
    }


def test_a_reference_points_at_the_table_that_it_names(duck):
    tables = frames(
        users={"user_id": [*range(50), 7], "manager_id": [None, *[0, 1] * 25]},
        user_settings={"user_id": range(40)},
        visits={"user_id": [1, 2, 3] * 20},
        power_users={"power_user_id": range(20)},
    )
    assert references(duck, tables) == {
        "users.manager_id=users.user_id",
        "user_settings.user_id=users.user_id",
        "visits.user_id=users.user_id",
    }


def test_a_namesake_with_few_parents_is_told(duck, caplog):
    caplog.set_level("INFO", "sqlobod.progress")
    tables = frames(users={"id": range(10)}, visits={"user_id": [*range(40)] * 2})
    assert references(duck, tables) == set()
    assert "visits.user_id is not checked against users: only 25%" in caplog.text


def test_joins_grow_with_the_columns_and_not_their_square(duck, monkeypatch):
    joins, share = [], links._share_with_parent
    monkeypatch.setattr(links, "_share_with_parent", lambda *x: joins.append(1) or share(*x))
    codes = [f"K{n:04d}" for n in range(0, 3000, 100)]
    alike = {"code": codes, "id": range(30), "a": codes[:15] * 2, "b": [*range(15)] * 2}
    references(duck, frames(**{f"t{n}": alike for n in range(15)}))
    assert len(joins) <= 15 * 2
