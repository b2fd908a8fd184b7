from pathlib import Path

import pytest
from commands import cli
from shops import put, read_only, shop

import sqlobod
from sqlobod import SqlobodError

SPOIL = "UPDATE orders SET currency = 'JPY' WHERE country = 'NO' AND order_id <= 60"


def fit_and_check(db, url, store):
    tables = db.tables()
    model = sqlobod.fit("orders", url, "m", store=store, key="order_id")
    assert model.definition.counted
    assert model.check("orders", history=True).passed
    db.run(SPOIL)
    spoilt = db.run("SELECT order_id FROM orders WHERE country = 'NO' AND currency = 'JPY'")
    model = sqlobod.load("m", url, store=store)
    result = model.check("orders", history=True)
    assert not result.passed
    assert set(result.rows()["order_id"]) == {key for (key,) in spoilt}
    assert (model.predict("orders")["label"] == -1).sum() == len(spoilt)
    assert db.tables() == tables
    assert sqlobod.list_models(store) == ["m"]


def test_a_model_is_kept_in_a_file(db, tmp_path):
    db.put("orders", shop()["orders"])
    fit_and_check(db, db.url, tmp_path / "models.duckdb")


def test_a_user_with_only_select_keeps_a_model(postgresql, tmp_path):
    postgresql.put("orders", shop()["orders"])
    fit_and_check(postgresql, read_only(postgresql), tmp_path / "models.duckdb")


def test_a_model_is_kept_on_a_server(duck, postgresql):
    duck.put("orders", shop()["orders"])
    fit_and_check(duck, duck.url, postgresql.url)


def test_a_model_of_development_checks_production(duck, postgresql, tmp_path):
    for db in (duck, postgresql):
        put(db, shop())
    postgresql.run("DELETE FROM customers WHERE customer_id < 9")
    model = ["--name", "m", "--store", tmp_path / "models.duckdb"]
    before = Path(duck.url).read_bytes()
    link = ["--reference", "customer_id=customers.customer_id"]
    assert cli("fit", "orders", "--db", duck.url, *model, *link).returncode == 0
    assert cli("check", "orders", "--db", duck.url, *model).returncode == 0
    assert Path(duck.url).read_bytes() == before
    done = cli("check", "orders", "--db", postgresql.url, *model)
    assert done.returncode == 1
    assert "is not in customers" in done.stdout


def test_views_and_scripts_say_what_they_need(sqlite, tmp_path):
    sqlite.put("orders", shop()["orders"])
    store = tmp_path / "models.duckdb"
    with pytest.raises(SqlobodError, match="both must be in one database"):
        sqlobod.fit("orders", sqlite.url, "m", store=store, view=True)
    sqlobod.fit("orders", sqlite.url, "m", store=store)
    places = ["--db", sqlite.url, "--store", store, "--name", "m"]
    assert "Run recount.sql" in cli("export", "sql", *places, "--out", tmp_path).stderr
    assert "SQLite" in (tmp_path / "predict.sql").read_text()


def test_a_store_may_be_the_database_itself(duck):
    duck.put("orders", shop()["orders"])
    assert sqlobod.fit("orders", duck.url, "m", store=Path(duck.url)).check("orders").passed
