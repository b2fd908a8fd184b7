"""A nightly check of a made-up shop, and of small tables that change in other ways."""

import json
from datetime import date, timedelta

import duckdb
import nights
import numpy as np
import pandas as pd
import pytest
from commands import cli, dbt, dbt_project, run_script
from databases import Scratch
from nights import BROKEN, DEARER_BOOKS, FITTED, HONEST, KEYS, with_incident

import sqlobod

LAST = 55
INCIDENTS = BROKEN | HONEST


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The database, with a table for each incident, and the models of its first 42 nights."""
    path = str(tmp_path_factory.mktemp("shop") / "shop.duckdb")
    with duckdb.connect(path) as connection:
        nights.build(connection, LAST + 1, size=600)
        for name, incident in (INCIDENTS | {"dearer_books": DEARER_BOOKS}).items():
            with_incident(connection, name, incident, LAST)
    options = {"where": FITTED, "load_column": "loaded_on"}
    models = {t: sqlobod.fit(t, path, f"{t}_dq", key=key, **options) for t, key in KEYS.items()}
    return Scratch("duckdb", path), models


@pytest.mark.parametrize("table", KEYS)
def test_each_later_night_passes(shop, table):
    result = shop[1][table].check(table, where=f"NOT {FITTED}")
    assert (len(result.loads), result.passed, result.source_reads) == (14, True, 2)
    assert shop[1][table].unchecked == []


SENTENCES = {
    "in_cents": "net is 100 times its usual size, in every row.",
    "respelt": "status 'cancelled' has become 'canceled'.",
    "other_time_zone": "sold_at is 8 hours earlier than usual, in every row.",
    "new_branch": "branch has a new value in",
}


@pytest.mark.parametrize("name", INCIDENTS)
def test_an_incident_has_its_verdict_in_a_few_findings(shop, name):
    table, _, column = INCIDENTS[name]
    result = shop[1][table].check(name)
    findings = result.findings
    assert result.passed == (name in HONEST) == (not findings["fails"].any())
    assert len(findings) <= 5
    assert column is None or column in findings["column"][:3].tolist()
    assert set(result.rows()["finding_id"]) <= set(findings["id"])
    assert "".join(findings["explanation"][:1]).startswith(SENTENCES.get(name, ""))


def test_dbt_gives_each_verdict_and_stops_what_is_downstream(shop, tmp_path):
    db, models = shop
    project = dbt_project(tmp_path / "project", db)
    config = {"fail_calc": "CASE WHEN COUNT(*) > MAX(rows_allowed) THEN COUNT(*) ELSE 0 END"}
    tables = [
        {"name": name, "data_tests": [{f"sqlobod_{t}_dq": {"name": name, "config": config}}]}
        for name, (t, _, _) in INCIDENTS.items()
    ]
    source = {"name": "shop", "schema": "main", "tables": [*tables, {"name": "lines"}]}
    (project / "models/sources.yml").write_text(json.dumps({"version": 2, "sources": [source]}))
    (project / "models/fct_sales.sql").write_text("FROM {{ var('rows') }}")
    (project / "models/revenue.sql").write_text("SELECT SUM(net) FROM {{ ref('fct_sales') }}")
    models["sales"].export_dbt(project, source="fct_sales")
    models["lines"].export_dbt(project, source="source('shop', 'lines')")
    with (project / "dbt_project.yml").open("r+") as file:
        settings = json.load(file) | {"data_tests": {"shop": {"sales_dq_check": STORED}}}
        file.seek(0)
        json.dump(settings, file)

    tests = dbt(project, "build", "--vars", "{rows: three_wrong_currencies}")
    wanted = {name: "fail" if name in BROKEN else "pass" for name in INCIDENTS}
    wanted |= {"sales_dq_check": "fail", "lines_dq_check": "pass"}
    assert {name: status for name, (status, _) in tests.items()} == wanted
    assert "revenue" not in db.tables()
    told = db.run('SELECT "column", value, expected, rule FROM main_failures.sales_dq_check')
    assert [line[:3] for line in told] == [("currency", "GBP", "USD")] * 3
    assert "currency" in told[0][3]

    empty = "{rows: (FROM sales LIMIT 0)}"
    assert dbt(project, "build", "-s", "fct_sales", "--vars", empty)["sales_dq_check"][0] == "fail"


STORED = {"+store_failures": True, "+schema": "failures"}


def test_one_decision_settles_a_rise_in_prices(shop, tmp_path):
    db, models = shop
    (finding,) = models["lines"].check("dearer_books").records()
    options = {"db": db.url, "name": "lines_dq", "source": "dearer_books"}
    sqlobod.decide(finding["id"], "accepted", "New list", tmp_path / "c.toml", **options)
    result = models["lines"].check("dearer_books")
    models["lines"].rejudge(decisions=[])
    assert (finding["column"], result.passed, result.findings_total) == ("price", True, 0)


def days(count, first=date(2024, 1, 1), rows=300, seed=0):
    """A load for each day, of about so many rows."""
    random = np.random.default_rng([seed, first.toordinal()])
    day = np.repeat([first + timedelta(k) for k in range(count)], random.poisson(rows, count))
    country = random.choice(["FR", "GB", "US"], len(day))
    frame = pd.DataFrame({"day": day, "country": country})
    return frame.assign(
        currency=frame["country"].map({"FR": "EUR", "GB": "GBP", "US": "USD"}),
        branch=frame["country"] + random.choice([" north", " south"], len(day)),
        customer=["".join(random.choice(list("abcdefghijklm"), 8)).title() for _ in day],
        amount=random.lognormal(3, 1, len(day)).round(2),
    )


USUAL, NEXT, AFTER = days(30), days(1, date(2024, 1, 31)), days(1, date(2024, 2, 1))


def fit(frame, db=None, **options):
    return sqlobod.fit(frame, db, "m", **{"load_column": "day"} | options)


@pytest.fixture(scope="module")
def model():
    return fit(USUAL)


def test_the_verdict_is_the_same_on_each_engine_and_in_the_script(db, tmp_path):
    cents, lost = AFTER.assign(amount=100 * AFTER["amount"]), days(1, date(2024, 2, 2), rows=100)
    wrong = days(1, date(2024, 2, 3))
    wrong.loc[:9, ["country", "branch", "currency"]] = ["FR", "FR north", "USD"]
    rows = pd.concat([USUAL, NEXT, cents, lost, wrong], ignore_index=True)
    table = db.put("t", rows.assign(id=rows.index))
    model = fit(table, db.url, key="id", where="day < '2024-01-31'")
    wanted = {"2024-01-31": [], "2024-02-01": ["amount"], "2024-02-02": [None], "": ["currency"]}
    for day, columns in wanted.items():
        where = f"day = '{day}'" if day else None
        result = model.check(table, where=where)
        assert [each["column"] for each in result.records()] == columns
        lines = run_script(db, model.export_sql(tmp_path, where=where)[0])
        assert bool(lines) == bool(columns) != result.passed
    assert result.records()[0]["expected"] == "EUR"


def test_a_check_downloads_only_the_groups_of_its_flagged_rows(sqlite, capsys, monkeypatch):
    codes = np.arange(20_000) // 4
    model = sqlobod.fit(
        sqlite.put("t", pd.DataFrame({"code": codes.astype(str), "kind": codes % 7})),
        sqlite.url,
        "m",
        combinations=[("code", "kind")],
    )
    load, streamed = sqlobod.database.DuckDatabase.load, []

    def counting(self, table, batches, *rest):
        batches = list(batches)
        streamed.extend(map(len, batches))
        return load(self, table, iter(batches), *rest)

    monkeypatch.setattr(sqlobod.database.DuckDatabase, "load", counting)
    result = model.check("SELECT code, CASE code WHEN '8' THEN 5 ELSE kind END AS kind FROM t")
    assert result.rows()["expected"].tolist() == ["1"] * 4
    assert 0 < sum(streamed) < 100


def test_a_refit_leaves_out_a_bad_load_until_it_is_accepted(duck, tmp_path, caplog):
    fit(duck.put("t", USUAL), duck.url)
    duck.put("t", pd.concat([USUAL, NEXT.assign(currency=None), AFTER]))
    with caplog.at_level("INFO"):
        model = fit("t", duck.url)
    assert "Left out 1 of 2 new loads, for failing the check: day 2024-01-31." in caplog.text
    assert model.definition.rows == len(USUAL) + len(AFTER)
    again = days(1, date(2024, 2, 2)).assign(currency=None)
    assert model.check(again).findings["column"].tolist() == ["currency"]

    duck.put("t", pd.concat([USUAL, NEXT.assign(amount=3 * NEXT["amount"]), AFTER]))
    (finding,) = model.check("t", where="day = '2024-01-31'", history=True).records()
    sqlobod.decide(finding["id"], "accepted", "Sale", tmp_path / "c.toml", db=duck.url, name="m")
    assert model.check("t", where="day = '2024-01-31'").passed
    dear = days(1, date(2024, 2, 2)).eval("amount = 3 * amount")
    assert not model.check(dear).passed
    assert fit("t", duck.url).check(dear).passed


def test_a_bad_load_in_a_first_fit_changes_nothing():
    rows = USUAL.assign(currency=USUAL["currency"].where(USUAL["day"] != date(2024, 1, 9)))
    model = fit(rows)
    assert model.check(NEXT).passed
    assert not model.check(NEXT.assign(currency=None)).passed


def test_a_thing_that_the_fit_hardly_saw_may_change():
    planes = np.minimum(np.random.default_rng(0).zipf(1.2, 20_000), 3000)
    rows = pd.DataFrame({"plane": [f"N{k}" for k in planes], "owner": planes % 5})
    model, load = sqlobod.fit(rows, combinations=[("plane", "owner")]), rows[:1000]
    sold = rows[rows.groupby("plane")["owner"].transform("size") == 5][:1].eval(
        "owner = (owner + 1) % 5"
    )
    assert model.check(pd.concat([load, *[sold] * 6])).passed
    assert not model.check(pd.concat([load, *[sold] * 30])).passed


def test_a_new_branch_that_is_learnt_loosens_no_limit(duck):
    def opened(load):
        return load.assign(branch=load["branch"].mask(load["branch"].index % 20 == 0, "Online"))

    fit(USUAL, duck.url)
    model = fit(pd.concat([USUAL, opened(NEXT)]), duck.url)
    assert model.check(opened(AFTER)).passed
    wrong = AFTER["currency"].mask((AFTER["country"] == "FR") & (AFTER.index % 14 == 0), "USD")
    assert not model.check(opened(AFTER).assign(currency=wrong)).passed


@pytest.mark.parametrize("value", [None, "???", "Unknown"])
@pytest.mark.parametrize("has_load_column", [True, False])
def test_a_column_that_goes_with_no_other_is_watched(model, value, has_load_column):
    model = model if has_load_column else sqlobod.fit(USUAL[["customer", "amount"]])
    result = model.check(NEXT.assign(customer=value))
    assert result.findings.query("fails")["column"].tolist() == ["customer"]
    assert any("size of the load is not watched" in n for n in result.notices) != has_load_column


@pytest.mark.parametrize("load_column", ["day", None])
@pytest.mark.parametrize("first", [date(2024, 2, 1), date(2024, 4, 1)])
def test_the_first_day_of_a_month_passes(first, load_column):
    def with_calendar(load):
        day = pd.to_datetime(load["day"]).dt
        serial = (day.day_of_year * 1000 + load.index % 1000).to_numpy()
        return load.assign(a=day.strftime("%Y-%m"), month=day.month, b=day.day_name(), c=serial)

    model = fit(
        with_calendar(days((date(2024, 5, 1) - first).days, first)), load_column=load_column
    )
    result = model.check(with_calendar(days(1, date(2024, 5, 1))))
    assert result.passed, result.findings["explanation"].tolist()


def test_a_value_that_was_decided_wrong_fails_once_and_is_not_usual():
    wrong = {"verdict": "wrong", "columns": ["branch"], "values": ["US south"], "reason": "Shut"}
    model = fit(USUAL, decisions=[wrong], without="load", load_column=None)
    mended = NEXT.replace({"branch": {"US south": "US north"}})
    assert model.check(mended).passed
    once = pd.concat([mended, NEXT.query("branch == 'US south'")[:1]])
    assert not model.check(once).passed
    assert [model.check(once, fail_above=most).passed for most in (0, 1)] == [False, True]
    assert json.loads(model.check(mended).to_json())["usual_rate"] < 0.001
    assert fit(USUAL, decisions=[wrong]).check(NEXT.query("branch != 'US south'")).passed


def test_with_combinations_only_a_load_column_watches_the_other_columns():
    options, emptied = {"combinations": [("country", "currency")]}, NEXT.assign(customer=None)
    assert not fit(USUAL, **options).check(emptied).passed
    assert sqlobod.fit(USUAL, **options).check(emptied.drop(columns="day")).passed


def test_an_unusual_load_fails_whatever_fail_above_allows(model):
    assert not model.check(NEXT[:100], fail_above="100%").passed


def test_a_load_is_overdue_only_in_a_table_that_was_up_to_date(model):
    today = date.today()
    rows = days(30, today - timedelta(30))
    fresh = fit(rows)
    assert fresh.check(rows).passed
    (finding,) = fresh.check(rows[rows["day"] < today - timedelta(1)]).records()
    assert finding["explanation"] == "A load is overdue: the newest day is 2 days old."
    assert model.check(USUAL).passed


@pytest.mark.parametrize(
    "name",
    [
        lambda day: f"batch_{day.toordinal() - 738885}",
        lambda day: day.toordinal(),
        lambda day: pd.Timestamp(day) + pd.Timedelta(hours=3),
        lambda day: (
            pd.Timestamp(day) + pd.Timedelta(seconds=np.random.default_rng().integers(9999))
        ),
    ],
)
def test_the_newest_load_is_found_by_a_name_a_number_or_a_time(name):
    rows = pd.concat([USUAL, NEXT[::2]], ignore_index=True)[["day", "country"]]
    rows["day"] = rows["day"].map(name)
    result = fit(rows[: len(USUAL)]).check(rows)
    assert (result.rows_checked, result.passed, result.findings_total) == (len(NEXT[::2]), False, 1)


def test_a_model_that_cannot_judge_the_load_does_not_pass_it():
    rows = USUAL.assign(weekday=pd.to_datetime(USUAL["day"]).dt.day_name())
    model = sqlobod.fit(rows, combinations=[("day", "weekday")])
    result = model.check(NEXT.assign(weekday="Wednesday"))
    assert (result.passed, result.findings_total) == (False, 0)
    assert "can judge only 0 of" in result.verdict

    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)), columns=["x", "y"])
    forest = sqlobod.fit(numbers, method="forest", n_estimators=5)
    assert not forest.check(numbers.assign(x=numbers["x"].where(numbers.index < 5))).passed


def test_history_keeps_each_figure_and_a_second_check_changes_no_status(duck, tmp_path):
    model = fit(duck.put("t", USUAL), duck.url)
    model.check(duck.put("t", NEXT), history=True)
    duck.put("t", AFTER.assign(amount=100 * AFTER["amount"], customer=None, currency=None, x=1))
    first, second = (model.check("t", history=True, max_findings=most) for most in (9, 2))
    assert first.findings["status"].tolist() == ["new"] * 3
    assert (second.findings["status"].tolist(), len(second.resolved)) == (["new"] * 2, 0)
    scale = (
        "SELECT observed / usual FROM m_figures WHERE rule_columns = 'amount' AND figure = 'mean'"
    )
    (usual,), *_, (in_cents,) = duck.run(f"{scale} ORDER BY run")
    assert (usual, in_cents) == pytest.approx((1, 100), rel=0.2)

    shown = cli("show", "--db", duck.url, "--name", "m").stdout
    assert (shown.count("FAILED"), shown.count("passed")) == (2, 1)
    band, line, _ = first.plot(["amount"]).data
    assert line.y[0] < band.base[0] + band.y[0] < line.y[1]
    assert "is unusual in 2 ways" in first.to_html()
    printed = cli("check", "t", "--db", duck.url, "--name", "m").stdout
    assert (printed.count("fails the check"), printed.count("only news")) == (2, 1)
