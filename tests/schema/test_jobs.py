import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from commands import cli, dbt, dbt_project
from shops import put, read_only, shop

import sqlobod
from sqlobod import SqlobodError
from sqlobod.schema.starter import _place

LOSE_BUYERS = "UPDATE orders SET customer_id = 301 WHERE order_id > 1190"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def two_tables():
    tables = shop(nights=12)
    return {name: tables[name] for name in ("customers", "orders")}


def test_three_commands_reach_a_nightly_check_with_only_select(postgresql):
    put(postgresql, shop(nights=12))
    before, config = postgresql.tables(), ["--config", "shop.toml"]
    places = ["--db", read_only(postgresql), "--store", "models.duckdb"]
    assert cli("init", "public", *places, *config).returncode == 0
    orders = tomllib.loads(Path("shop.toml").read_text())["tables"]["orders"]
    assert (orders["key"], orders["load_column"]) == (["order_id"], "loaded_on")
    assert cli("fit", "--all", *config).returncode == 0
    assert cli("check", "--all", *config).returncode == 0
    assert postgresql.tables() == before

    postgresql.run(LOSE_BUYERS, "ALTER TABLE items DROP COLUMN product_id")
    done = cli("check", "--all", *config, "--format", "junit")
    assert done.returncode == 2
    cases = {each.get("name"): each[0] for each in ElementTree.XML(done.stdout).iter("testcase")}
    assert {name: each.tag for name, each in cases.items()} == {
        "orders": "failure",
        "items": "error",
        "customers": "system-out",
        "products": "system-out",
    }
    assert "10 rows have customer_id 301" in cases["orders"].text
    assert cli("check", "--all", *config, "--skip-tables", "it*").returncode == 1


def test_a_decision_goes_to_the_section_of_its_table(duck):
    put(duck, two_tables())
    sqlobod.init(db=duck.url, config="shop.toml")
    written = Path("shop.toml").read_text()
    assert not sqlobod.fit_all("shop.toml").errors
    duck.run(LOSE_BUYERS)
    results = sqlobod.check_all("shop.toml")
    assert list(results.summary["status"]) == ["failed", "passed"]
    finding = results.findings.query("kind == 'orphan'")["id"].item()
    done = cli("decide", finding, "accepted", "--reason", "a guest", "--config", "shop.toml")
    assert done.returncode == 0, done.stderr
    text = Path("shop.toml").read_text()
    assert text.startswith(written)
    assert tomllib.loads(text)["tables"]["orders"]["decisions"][0]["values"] == ["301"]
    done = cli("check", "orders", "--name", "orders", "--config", "shop.toml", "--format", "json")
    assert "orphan" not in {each["kind"] for each in json.loads(done.stdout)["findings"]}
    assert list(sqlobod.scan_all(db=duck.url, without="combination")) == ["orders", "customers"]


def test_a_folder_goes_on_past_a_file_that_cannot_be_read():
    tables, folder = two_tables(), Path("data")
    (folder / "orders").mkdir(parents=True)
    tables["orders"].loc[0, "customer_id"] = 301
    for part in (0, 1):
        tables["orders"][part::2].to_parquet(folder / f"orders/part-{part}.parquet")
    tables["customers"].to_csv(folder / "customers.csv.gz", index=False)
    (folder / "broken.parquet").write_text("not this")
    (folder / "README.md").write_text("notes")
    done = cli("scan", "--all", folder, "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == 2
    assert done.stderr.startswith("Reading 1,500 rows in 2 tables.")
    assert (list(report["tables"]), list(report["errors"])) == (["orders", "customers"], ["broken"])
    assert report["tables"]["orders"]["findings"][0]["kind"] == "orphan"

    Path("checks").mkdir()
    sqlobod.init(folder, config="checks/shop.toml", skip_tables="broken")
    assert len(sqlobod.fit_all("checks/shop.toml")) == 2
    moved = Path.cwd().rename(Path.cwd().with_name("moved"))
    results = sqlobod.check_all(moved / "checks/shop.toml")
    assert not results.errors
    assert list(results.references["parent"]) == ["customers"]


def test_a_schema_of_its_own_with_an_empty_and_a_forbidden_table(postgresql):
    put(postgresql, two_tables())
    url = read_only(postgresql)
    postgresql.run(
        'CREATE SCHEMA "Sales"',
        'GRANT USAGE ON SCHEMA "Sales" TO PUBLIC',
        *(f'ALTER TABLE {name} SET SCHEMA "Sales"' for name in ("orders", "customers")),
        'CREATE TABLE "Sales".secret AS SELECT 1 AS x',
        'CREATE TABLE "Sales".later (x INTEGER) PARTITION BY LIST (x)',
        'CREATE TABLE "Sales".later_1 PARTITION OF "Sales".later FOR VALUES IN (1)',
        'GRANT SELECT ON "Sales".later TO PUBLIC',
    )
    results = sqlobod.scan_all("Sales", url, exclude="age")
    assert (set(results), list(results.errors)) == ({"orders", "customers"}, ["secret"])
    assert (results.empty, results.status, len(results.references)) == (["later"], 2, 1)
    assert "age" in results["customers"].unchecked


def test_one_dbt_export_tests_every_table(duck, tmp_path):
    put(duck, {f"raw_{name}": frame for name, frame in two_tables().items()})
    project = dbt_project(tmp_path / "project", duck)
    for name in ("customers", "orders"):
        (project / f"models/{name}.sql").write_text(f"SELECT * FROM raw_{name}")
        duck.run(f"CREATE VIEW {name} AS FROM raw_{name}")
    sqlobod.init(db=duck.url, config="shop.toml", store="models.duckdb", skip_tables="raw_*")
    sqlobod.fit_all("shop.toml")
    done = cli("export", "dbt", "--all", "--config", "shop.toml", "--out", project)
    assert len(done.stdout.splitlines()) <= 7, done.stderr
    duck.run("DELETE FROM raw_customers WHERE customer_id < 20")
    statuses = {name: status for name, (status, _) in dbt(project, "build").items()}
    assert statuses["orders_references"] == "fail"
    assert statuses["orders_check"] == "pass"


def test_a_table_with_no_rule_is_not_called_clean(duck):
    duck.put("one", pd.DataFrame({"x": [1]}))
    assert list(sqlobod.scan_all(db=duck.url).summary["status"]) == ["unchecked"]


def test_text_stays_text_in_junit_markdown_and_the_report(duck):
    odd = "<b>|x*\x01 @here"
    put(duck, {"codes": pd.DataFrame({"code_id": ["a", "b"]})})
    put(duck, {"us|es": pd.DataFrame({"code_id": ["a", "b"] * 20 + [odd]})})
    results = sqlobod.scan_all(db=duck.url)
    assert "<b>|x*\\x01" in ElementTree.XML(results.to_junit()).find(".//failure").text
    assert r"\<b\>\|x\*\\x01 @" + "\u2060here" in results.to_markdown()
    assert r"| us\|es | flagged | 41 | 1 | 1 |" in results.to_markdown()
    assert "&lt;b&gt;|x*" in results.to_html()
    assert "|x*" not in results.to_html(mask="code_id")


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (
            "postgresql://me:secret@db/shop?sslmode=require",
            "postgresql://me@db/shop?sslmode=require",
        ),
        ("postgresql://db/shop?password=secret", "postgresql://db/shop"),
        ("md:shop?motherduck_token=secret", "md:shop"),
    ],
)
def test_no_password_is_written_down(given, kept):
    assert _place("db", given, Path("shop.toml")) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("key = 'id'", "no section for any table"),
        ("[tables.a]\nkye = 'id'", r"under \[tables.a\].*Did you mean 'key'"),
        ("[tables.a]\n[tables.b]\nname = 'a'", "the same name"),
        ("[tables.a]\n[[decisions]]", "belongs to a table"),
        ("tables = ['a']", "needs a section"),
    ],
)
def test_a_wrong_file_is_refused_before_any_work(text, message):
    Path("c.toml").write_text(text)
    with pytest.raises(SqlobodError, match=message):
        sqlobod.fit_all("c.toml", store="models.duckdb")
    assert not Path("models.duckdb").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scan --all mian", "Did you mean 'main'?"),
        ("scan --all --only-tables cods", "Did you mean 'codes'?"),
        ("scan --all --exclude cod", "Did you mean 'code'?"),
        ("scan --all --rows x.csv", "--rows is for one table"),
        ("scan codes --skip-tables x", "need --all"),
        ("scan", "Missing argument"),
        ("check --all", "needs the --config"),
        ("fit codes", "Missing option '--name'"),
        ("init --config mine.toml", "may hold your decisions"),
    ],
)
def test_a_wrong_command_says_what_is_wrong(duck, line, message):
    duck.put("codes", pd.DataFrame({"code": [1]}))
    Path("mine.toml").write_text("# mine")
    done = cli(*line.split(), "--db", duck.url)
    assert done.returncode == 2
    assert message in done.stderr
