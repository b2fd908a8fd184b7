"""The report in headless Chromium and Firefox, opened from file://."""

import csv
import datetime as dt
import io
import tomllib

import pytest
from databases import B, table_of
from pages import HOSTILE, Browser, flights, messy, phones
from selenium.webdriver.support.ui import WebDriverWait

import sqlobod

PAIR = [("kind", "segment")]
in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def browsers():
    started = {}
    yield started
    for browser in started.values():
        browser.driver.quit()


@pytest.fixture
def browser(request, browsers, tmp_path_factory):
    name = getattr(request, "param", "chromium")
    if name not in browsers:
        browsers[name] = Browser(name, tmp_path_factory.mktemp("downloads"))
    return browsers[name]


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report. By the end of the test, it must have made no error or request."""

    def open_report(result, **options):
        result.to_html(tmp_path / "report.html", **options)
        browser.open(tmp_path / "report.html")

    yield open_report
    assert browser.faults() == []
    browser.driver.execute_script("localStorage.clear()")


@pytest.fixture(scope="module")
def typos():
    """Twelve findings, of 2 to 13 rows."""
    model = sqlobod.fit(table_of(B), combinations=PAIR)
    return model.check(table_of({("corp", f"typo {rows}"): rows for rows in range(2, 14)}))


def decisions_text(browser):
    return browser.one("#decisions-text").get_property("value")


def decisions(browser):
    return tomllib.loads(decisions_text(browser)).get("decisions", [])


def search(browser, text):
    browser.one("[name=search]").clear()
    browser.one("[name=search]").send_keys(text)


@pytest.mark.parametrize(
    ("browser", "table"),
    [("chromium", messy), ("chromium", flights), ("chromium", phones), ("firefox", messy)],
    indirect=["browser"],
)
def test_no_cell_comes_back_once_all_findings_are_accepted(browser, show, tmp_path, table):
    table().to_csv(path := tmp_path / "t.csv", index=False)
    result = sqlobod.scan(path)
    show(result)
    browser.one("#all [value=accepted]").click()
    browser.driver.switch_to.active_element.send_keys("Known")
    assert {each["reason"] for each in decisions(browser)} == {"Known"}
    assert browser.texts("#mark-count") == [str(result.findings_total)]
    browser.one("#save-decisions").click()
    (tmp_path / "config.toml").write_text(browser.downloaded("decisions.toml"), encoding="utf-8")
    again = sqlobod.scan(path, config=tmp_path / "config.toml")
    assert result.rows().merge(again.rows(), on=["row_number", "column"]).empty


@in_both
def test_an_owner_filters_marks_and_sees_a_finding(browser, show):
    show(sqlobod.scan(messy(), key="id"))
    browser.one("#trouble [data-column=country]").click()
    assert browser.texts(".change .column") == ["country"]
    browser.one(".finding [value=wrong]").click()
    browser.one(".finding [name=reason]").send_keys("A slip")
    browser.one(".finding [name=expected]").send_keys("France")
    assert decisions(browser) == [
        {"verdict": "wrong", "columns": ["city", "country"], "values": ["Lyon", "Japan"]}
        | {"column": "country", "expected": "France", "reason": "A slip"}
    ]
    browser.one(".see").click()
    browser.wait_for_charts()
    assert browser.all(".finding .heatmaplayer image")
    assert "This finding" in browser.texts(".finding .legendtext")


def test_marks_outlast_a_reload_an_undo_and_a_second_tab(browser, show, typos, tmp_path):
    show(typos)
    first = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("tab")
    browser.open(tmp_path / "report.html")
    browser.one(".finding:nth-child(2) [value=wrong]").click()
    browser.driver.close()
    browser.driver.switch_to.window(first)
    browser.one(".finding [value=accepted]").click()
    browser.one(".finding [name=reason]").send_keys("Typed once")
    WebDriverWait(browser.driver, 10, 0.1).until(lambda _: len(decisions(browser)) == 2)
    browser.one(".finding [value=accepted]").click()
    assert [each["verdict"] for each in decisions(browser)] == ["wrong"]
    show(typos)
    browser.one(".finding [value=accepted]").click()
    marked = {each["verdict"]: each["reason"] for each in decisions(browser)}
    assert marked == {"accepted": "Typed once", "wrong": "No reason was given."}

    browser.one(".group .together [value=accepted]").click()
    assert [each["verdict"] for each in decisions(browser)].count("accepted") == 11
    browser.one(".group .undo").click()
    assert len(decisions(browser)) == 2


def test_an_end_date_must_not_be_past(browser, show, typos):
    show(typos)
    browser.one(".finding [value=accepted]").click()
    expire = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
    for day in ("2099-06-30", "2001-01-01"):
        browser.driver.execute_script(expire, browser.one("[name=expires]"), day)
    assert "past" in browser.texts(".refusal")[0]
    assert decisions(browser)[0]["expires"] == dt.date(2099, 6, 30)


def test_search_finds_any_key_and_whole_values_first(browser, show, typos):
    show(typos)
    search(browser, "90")  # the last row of the finding with 13
    assert browser.texts(".value")[0] == "typo 13"
    assert browser.texts(".keys")[0].startswith("Row: 90, 78")
    search(browser, "2")
    assert browser.texts(".value")[0] == "typo 2"


def test_more_findings_come_under_the_keyboard_and_all_are_printed(browser, show, typos):
    show(typos)
    assert len(browser.all(".finding")) == 10
    browser.driver.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert len(browser.all(".finding")) == 12
    browser.driver.execute_script("dispatchEvent(new Event('afterprint'))")
    browser.one(".more").click()
    assert browser.texts(".rows") == [f"{rows} rows" for rows in range(13, 1, -1)]
    assert "typo 3" in browser.driver.switch_to.active_element.text


def test_a_phone_needs_no_scrolling_sideways(browser, show):
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    show(sqlobod.scan(messy()))
    width = browser.driver.execute_script("return document.documentElement.scrollWidth")
    browser.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 390


def test_hostile_values_stay_text(browser, show):
    columns = ("kind", HOSTILE[2])
    model = sqlobod.fit(table_of(B, columns), combinations=[columns])
    show(model.check(table_of({("corp", value): 1 for value in HOSTILE}, columns)))
    assert browser.driver.execute_script("return window.hacked") is None
    assert browser.all("img, [href=x], svg a") == []
    assert set(browser.texts(".value")) == set(HOSTILE)
    assert {HOSTILE[1], HOSTILE[3]} <= set(browser.texts("#picture .ytick"))

    browser.one("#all [value=wrong]").click()
    assert {each["values"][1] for each in decisions(browser)} == set(HOSTILE)
    browser.one("#save-cells").click()
    lines = csv.DictReader(io.StringIO(browser.downloaded("suspect-cells.csv"), newline=""))
    assert {line["value"] for line in lines} == {*HOSTILE, "'=1+1"} - {"=1+1"}


def test_a_mark_on_a_masked_finding_is_left_to_be_completed(browser, show):
    show(sqlobod.scan(table_of(B | {("corp", "mass"): 1}), combinations=PAIR), mask=["segment"])
    browser.one(".finding [value=accepted]").click()
    assert '"Row 1001"' in decisions_text(browser)
    assert "mass" not in decisions_text(browser)
    assert decisions(browser) == []


def test_a_finding_that_was_decided_wrong_shows_as_such(browser, show):
    wrong = {"verdict": "wrong", "columns": PAIR[0], "values": ["corp", "mass"], "reason": ""}
    frame = table_of(B | {("corp", "mass"): 1, ("retail", "large"): 1})
    show(sqlobod.scan(frame, combinations=PAIR, decisions=[wrong]))
    browser.choose("[name=verdict]", "wrong")
    assert browser.texts(".keys") == ["Row: 1001"]
    assert browser.one(".decided").is_displayed()


def test_a_clean_table_says_how_much_was_checked(browser, show):
    show(sqlobod.scan(table_of(B), combinations=PAIR))
    assert browser.one("h1").text == (
        "No wrong values were found in 1,000 rows, in the 2 of 3 columns that were checked."
    )


def test_a_forests_report_offers_no_decisions(browser, show):
    frame = messy()[["id", "age", "amount", "tax"]]
    show(sqlobod.scan(frame, key="id", method="forest", n_estimators=10))
    text = browser.one("body").text
    assert "1 row stands apart" in text
    assert "Accept" not in text


@in_both
def test_one_report_has_a_page_for_each_table(browser, duck, tmp_path):
    duck.put("clean", table_of(B))
    duck.put("our orders", table_of(B | {("corp", "mass"): 1}))
    sqlobod.scan_all(db=duck.url).to_html(tmp_path / "all.html")
    driver = browser.driver
    driver.get((tmp_path / "all.html").as_uri())
    assert browser.texts("#tables a") == ["our orders", "clean"]
    browser.one("#tables a").click()
    driver.switch_to.frame(WebDriverWait(driver, 30).until(lambda _: browser.all("iframe"))[0])
    browser.wait_for_charts()
    browser.one('nav [href="#checked"]').click()
    browser.one('.finding [value="accepted"]').click()
    (decision,) = tomllib.loads(decisions_text(browser))["tables"]["our orders"]["decisions"]
    assert decision["values"] == ["corp", "mass"]
    driver.execute_script("localStorage.clear()")
    driver.switch_to.default_content()
    browser.one("#table nav a").click()
    WebDriverWait(driver, 30).until(lambda _: browser.one("#summary").is_displayed())
    assert browser.faults() == []
