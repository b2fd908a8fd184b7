import numpy as np
import pandas as pd
import pytest
from commands import cli, run_script
from numeric import only
from shops import put, shop

import sqlobod
from sqlobod import SqlobodError

BUYER = "customer_id=customers.customer_id"


def orphans(result):
    found = result.findings.query("kind == 'orphan'")
    return dict(zip(found["values"], found["rows"], strict=True))


def with_orphans(db, ids):
    tables = shop(nights=5)
    tables["orders"] = tables["orders"].astype({"customer_id": "Int64"} if None in ids else {})
    tables["orders"].loc[: len(ids) - 1, "customer_id"] = ids
    put(db, {name: tables[name] for name in ("customers", "orders")})


def test_each_value_without_a_parent_is_a_finding(db):
    with_orphans(db, [301, 301, 302, None])
    db.run("INSERT INTO customers SELECT * FROM customers")  # a repeated key adds no row
    result = sqlobod.scan("orders", db.url, references=BUYER)
    assert orphans(result) == {("301",): 2, ("302",): 1}
    assert result.rows_checked == 500
    assert result.findings["explanation"][0] == (
        "2 rows have customer_id 301, which is not in customers (customer_id)."
    )


def test_orphans_are_those_of_a_plain_anti_join(db):
    random = np.random.default_rng(0)
    texts = ["a", "A", "a ", "", "é", "it's", None]

    def pairs(size):
        codes = random.choice([1, 2, 2**53 + 1, 2**53 + 2], size)
        return pd.DataFrame({"tag": random.choice(texts, size), "code": codes})

    parents, children = pairs(25), pairs(60).assign(id=range(60))
    put(db, {"parents": parents, "children": children})
    known = set(parents.itertuples(index=False, name=None))
    expected = {row.id for row in children.dropna().itertuples() if row[1:3] not in known}
    options = only("reference") | {"key": "id", "references": "tag,code=parents.tag,code"}
    assert expected
    assert set(sqlobod.scan("children", db.url, **options).rows()["id"]) == expected


def test_a_number_meets_a_text_as_its_digits(db):
    db.put("codes", pd.DataFrame({"code": ["1", "20", "x"]}))
    db.put("uses", pd.DataFrame({"code": [1, 20, 20, 3]}))
    assert orphans(sqlobod.scan("uses", db.url, references="code=codes.code")) == {("3",): 1}
    assert orphans(sqlobod.scan("codes", db.url, references="code=uses.code")) == {("x",): 1}


def test_check_views_and_scripts_read_the_parent_as_it_is_now(db, tmp_path):
    put(db, shop(nights=5))
    model = sqlobod.fit("orders", db.url, "m", key="order_id", references=BUYER, view=True)
    assert model.check("orders").passed
    lost = {key for (key,) in db.run("SELECT order_id FROM orders WHERE customer_id <= 9")}
    db.run("DELETE FROM customers WHERE customer_id <= 9")
    result = model.check("orders")
    assert not result.passed
    assert set(result.rows()["order_id"]) == lost
    assert {key for (key,) in db.run("SELECT order_id FROM m_predictions WHERE label < 0")} == lost
    assert set(db.run("SELECT rule FROM m_violations")) == {
        ("every customer_id is in customers (customer_id)",)
    }
    model.export_sql(tmp_path)
    assert run_script(db, tmp_path / "predict.sql") == lost
    db.run("CREATE TABLE everyone AS SELECT customer_id FROM orders")
    assert model.check("orders", references="customer_id=everyone.customer_id").passed


def test_many_orphans_are_one_finding_that_one_decision_settles(duck, tmp_path):
    with_orphans(duck, [*range(301, 331), 305])
    options = {"references": BUYER, "key": "order_id"}
    result = sqlobod.scan("orders", duck.url, **options)
    assert orphans(result) == {("(not in customers)",): 31}
    assert "30 different ones, such as '305'" in result.findings["explanation"][0]
    assert set(result.rows()["value"]) == set(map(str, range(301, 331)))
    config, finding = tmp_path / "c.toml", result.findings["id"][0]
    sqlobod.decide(finding, "accepted", "guests", config, db=duck.url, source="orders", **options)
    result = sqlobod.scan("orders", duck.url, config=config, **options)
    assert orphans(result) == {}
    assert not any("decision" in each for each in result.notices)


def test_an_accepted_orphan_leaves_the_others(duck, tmp_path):
    with_orphans(duck, [301, 301, 302])
    model = sqlobod.fit("orders", duck.url, "m", references=BUYER)
    finding = model.check("orders").findings["id"][0]
    sqlobod.decide(finding, "accepted", "a guest", tmp_path / "c.toml", db=duck.url, name="m")
    assert orphans(model.check("orders")) == {("302",): 1}


def test_one_orphan_fails_a_check_whose_fitted_ones_were_all_accepted(duck):
    with_orphans(duck, [301] * 25)
    guests = {"verdict": "accepted", "columns": ["customer_id"], "values": [301], "reason": ""}
    options = only("reference") | {"references": BUYER, "decisions": [guests]}
    model = sqlobod.fit("orders", duck.url, "m", **options)
    assert model.check("orders").passed
    duck.run("UPDATE orders SET customer_id = 302 WHERE order_id = 100")
    assert not model.check("orders").passed


def test_a_file_refers_to_a_file_or_to_a_table(db, tmp_path):
    tables = shop(nights=2)
    tables["orders"].loc[0, "customer_id"] = 301
    for name in ("orders", "customers"):
        tables[name].to_csv(tmp_path / f"{name}.csv", index=False)
    db.put("customers", tables["customers"])
    for parent in ("customers", tmp_path / "customers.csv"):
        link = f"customer_id={parent}.customer_id"
        result = sqlobod.scan(tmp_path / "orders.csv", db.url, references=link)
        assert orphans(result) == {("301",): 1}
    with pytest.raises(SqlobodError, match="overwrite the input"):
        result.write_rows(tmp_path / "customers.csv")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("customer_id=customer.customer_id", "Did you mean 'customers'?"),
        ("customer_id=customers.customer", "Did you mean 'customer_id'?"),
        ("loaded_on=customers.customer_id", "cannot refer to"),
        ("customer_id", "references must be"),
    ],
)
def test_a_wrong_reference_is_refused(duck, link, message):
    with_orphans(duck, [1])
    done = cli("scan", "orders", "--db", duck.url, "--reference", link)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_named_reference_is_checked_beside_given_combinations(duck):
    with_orphans(duck, [301])
    options = {"references": BUYER, "combinations": [("country", "currency")]}
    result = sqlobod.scan("orders", duck.url, **options)
    assert orphans(result) == {("301",): 1}
    assert set(result.rules["kind"]) == {"reference", "combination"}
    assert not any("reference from" in each for each in result.notices)
    assert orphans(sqlobod.fit("orders", duck.url, "m", **options).check("orders")) == {("301",): 1}


@pytest.mark.parametrize(
    "options",
    [{"exclude": "customer_id"}, {"columns": ["country"]}, {"method": "classic"}],
    ids=str,
)
def test_a_reference_that_another_option_rules_out_gets_a_notice(duck, options):
    with_orphans(duck, [301])
    result = sqlobod.scan("orders", duck.url, references=BUYER, **options)
    assert not orphans(result)
    assert any("from customer_id to customers is not checked" in each for each in result.notices)
