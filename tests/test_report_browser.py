"""The report in headless Chromium."""

import datetime as dt
import tomllib
from pathlib import Path

import pytest
from databases import B, table_of
from forests import readings
from test_report_support import HOSTILE, Browser, flights

import sqlobod

HOSPITAL = Path(__file__).parents[2] / "shared/data/hospital/dirty.csv"
TABLES = {"flights": flights} | ({"hospital": lambda: HOSPITAL} if HOSPITAL.exists() else {})
PAIR = [("kind", "segment")]


@pytest.fixture(scope="module")
def browser():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report. By the end of the test, it must have made no error or request."""

    def open_report(result, **options):
        result.to_html(tmp_path / "report.html", **options)
        browser.open(tmp_path / "report.html")

    yield open_report
    assert browser.faults() == []
    browser.driver.execute_script("localStorage.clear()")


def decisions_text(browser):
    return browser.one("#decisions-text").get_property("value")


def decisions(browser):
    return tomllib.loads(decisions_text(browser)).get("decisions", [])


@pytest.mark.parametrize("table", TABLES)
def test_an_owner_filters_and_marks_a_real_report(browser, show, table):
    result = sqlobod.scan(TABLES[table]())
    show(result)
    assert f"{result.rows_flagged:,} of {result.rows_checked:,} rows" in browser.texts("h1")[0]
    assert browser.texts(".sentence")[0] == result.findings["explanation"][0]

    last = result.findings.iloc[-1]
    browser.choose("[name=kind]", last["kind"])
    browser.choose("[name=column]", last["column"])
    assert all(last["column"] in title for title in browser.texts(".group h3"))
    assert {kind.lower() for kind in browser.texts(".kind")} == {last["kind"].replace("_", " ")}
    browser.one("[name=search]").send_keys(last["id"])
    assert browser.texts(".sentence") == [last["explanation"]]

    browser.one(".finding [value=accepted]").click()
    browser.one(".finding [name=reason]").send_keys("Known")
    (decision,) = decisions(browser)
    assert decision == {
        "verdict": "accepted",
        "columns": list(last["columns"]),
        "values": [{} if value is None else value for value in last["values"]],
        "reason": "Known",
    }

    browser.one(".group a").click()
    browser.wait_for_charts()
    assert browser.one("#picture").get_attribute("data-drawn") == ", ".join(last["columns"])
    assert browser.all("#picture .heatmaplayer image")
    assert browser.all("#picture .scatterlayer .point")


def test_marks_can_expire_outlast_a_reload_and_be_undone(browser, show):
    result = sqlobod.scan(table_of(B | {("corp", None): 1}), combinations=PAIR)
    show(result)
    browser.one(".finding [value=wrong]").click()
    expire = "arguments[0].value = '2030-06-30'; arguments[0].dispatchEvent(new Event('input'))"
    browser.driver.execute_script(expire, browser.one("[name=expires]"))
    show(result)
    (decision,) = decisions(browser)
    assert (decision["verdict"], decision["values"]) == ("wrong", ["corp", {}])
    assert decision["expires"] == dt.date(2030, 6, 30)

    browser.choose("[name=verdict]", "none")
    assert browser.texts("#groups") == ["No finding matches."]
    browser.choose("[name=verdict]", "wrong")
    browser.one(".finding [value=wrong]").click()
    assert decisions(browser) == []


def test_the_config_file_takes_the_marks_as_they_are(browser, show, tmp_path):
    frame = table_of(B | {("corp", None): 1, ("corp", "mass"): 2})
    show(sqlobod.scan(frame, combinations=PAIR))
    browser.one("[name=search]").send_keys("1001")
    browser.one(".finding [value=accepted]").click()
    (tmp_path / "config.toml").write_text(decisions_text(browser), encoding="utf-8")
    decided = sqlobod.scan(frame, combinations=PAIR, config=tmp_path / "config.toml")
    assert set(decided.rows()["row_number"]) == {1002, 1003}
    show(decided)
    assert browser.texts(".rows") == ["2 rows"]


def test_findings_are_sorted_and_come_a_few_at_a_time(browser, show):
    model = sqlobod.fit(table_of(B), combinations=PAIR)
    show(model.check(table_of({("corp", f"typo {rows}"): rows for rows in range(2, 14)})))
    browser.choose("[name=order]", "rows")
    assert len(browser.all(".finding")) == 10
    browser.one(".more").click()
    assert browser.texts(".rows") == [f"{rows} rows" for rows in range(13, 1, -1)]


def test_hostile_values_stay_text(browser, show):
    columns = ("kind", HOSTILE[2])
    model = sqlobod.fit(table_of(B, columns), combinations=[columns])
    show(model.check(table_of({("corp", value): 1 for value in HOSTILE}, columns)))
    assert browser.driver.execute_script("return window.hacked") is None
    assert browser.all("img, [href=x], svg a") == []
    assert set(browser.texts(".value")) == set(HOSTILE)
    assert {HOSTILE[1], HOSTILE[3]} <= set(browser.texts("#picture .ytick"))

    for place in range(1, len(HOSTILE) + 1):
        browser.one(f".finding:nth-child({place}) [value=wrong]").click()
    assert {each["values"][1] for each in decisions(browser)} == set(HOSTILE)


def test_a_mark_on_a_masked_finding_is_left_to_be_completed(browser, show):
    show(sqlobod.scan(table_of(B | {("corp", "mass"): 1}), combinations=PAIR), mask=["segment"])
    browser.one(".finding [value=accepted]").click()
    assert '"Row 1001"' in decisions_text(browser)
    assert "mass" not in decisions_text(browser)
    assert decisions(browser) == []


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        (B, "No row was flagged in the 1 combination"),
        ({(a, b): 250 for a in "pq" for b in "rs"}, "No columns go together"),
    ],
)
def test_a_clean_table_says_so(browser, show, counts, words):
    show(sqlobod.scan(table_of(counts)))
    assert browser.one("h1").text == "No wrong values were found in 1,000 rows."
    assert words in browser.one("header").text


def test_a_forests_report_offers_no_decisions(browser, show):
    show(sqlobod.scan(readings(), key="id", method="forest", n_estimators=10))
    text = browser.one("body").text
    assert "1 row stands apart" in text
    assert "Reason" not in text
