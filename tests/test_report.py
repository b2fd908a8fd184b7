"""What the report holds and leaves out, and the same things in a notebook."""

import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import A, B, table_of, with_ids
from test_report_support import HOSTILE, all_text, data_of, figures_of

import sqlobod
from sqlobod.passwords import without_passwords

PAIR = [("kind", "segment")]
WRONG = B | {("corp", "mass"): 2}


@pytest.fixture(scope="module")
def result():
    columns = ("type", "segment")
    return sqlobod.scan(table_of(A, columns), key="id", combinations=[columns])


def marked(figure, name):
    """The values of the squares that have this mark."""
    labels = {axis: figure["layout"][f"{axis}axis"]["ticktext"] for axis in "xy"}
    (trace,) = (each for each in figure["data"] if each.get("name") == name)
    spots = zip(trace["x"], trace["y"], strict=True)
    return {(labels["x"][x], labels["y"][y]) for x, y in spots}


def test_the_page_has_the_verdict_the_findings_and_the_clusters(result):
    page = result.to_html()
    assert "17 of 105,167 rows look wrong" in page
    assert "type <b>corporate</b>, segment <b>large</b>" in page
    findings = data_of(page)["findings"]
    assert [each["explanation"] for each in findings] == list(result.findings["explanation"])
    (five,) = (each for each in findings if each["rows"] == 5)
    assert five["keys"] == [str(key) for key in range(105_151, 105_156)]


def test_the_page_and_plot_mark_outliers_and_local_clusters(result):
    for figure in (figures_of(result.to_html())["type, segment"], result.plot().to_dict()):
        assert marked(figure, "Flagged") == {("corporate", "affluent"), ("individual", "sme")}
        assert marked(figure, "Local cluster") == {("corporate", "large")}


def test_plot_takes_a_combination_or_the_map(result):
    assert result.plot(["Segment", "type"]).layout.title.text == "type, segment"
    assert set(result.plot("map").layout.xaxis.ticktext) == {"type", "segment"}
    with pytest.raises(sqlobod.SqlobodError, match="Did you mean 'type, segment'"):
        result.plot(["type", "segmnt"])


def test_bins_are_drawn_in_order():
    x = np.arange(2000) / 7
    scanned = sqlobod.scan(pd.DataFrame({"x": x, "y": -x}), combinations=[("x", "y")], bins=20)
    layout = scanned.plot(["x", "y"]).layout
    for axis in (layout.xaxis, layout.yaxis):
        starts = [float(label[1:].split(",")[0]) for label in axis.ticktext]
        assert len(starts) >= 10
        assert starts == sorted(starts)
        assert max(map(len, axis.ticktext)) <= len("(-123.456, -123.456]")


def test_a_triple_is_a_row_of_panels():
    counts = {(a, b, "xy"[(a == "p") ^ (b == "r")]): 500 for a in "pq" for b in "rs"}
    frame = table_of(counts | {("p", "r", "y"): 1}, "abc")
    figure = sqlobod.scan(frame, combinations=[("a", "b", "c")]).plot()
    assert [trace.type for trace in figure.data].count("heatmap") == 2
    (cross,) = (trace for trace in figure.data if trace.name == "Flagged")
    assert cross.hovertext == ("<b>1 row</b><br>a: p<br>b: r<br>c: y",)


def test_a_check_marks_its_own_findings_on_the_fitted_counts():
    model = sqlobod.fit(table_of(WRONG), combinations=PAIR)
    page = model.check(table_of(B | {("retail", "large"): 1})).to_html()
    assert marked(figures_of(page)["kind, segment"], "Flagged") == {("retail", "large")}


def test_a_check_of_no_rows_is_not_called_clean():
    page = sqlobod.fit(table_of(B), combinations=PAIR).check(table_of(B), where="1=0").to_html()
    assert "No rows were checked." in page
    assert "No wrong values" not in page


def test_100_000_findings_fit_in_5_mb(tmp_path):
    model = sqlobod.fit(table_of(B), combinations=PAIR)
    typos = [f"{number} {'long <text> ' * 5}" for number in range(100_000)]
    many = model.check(pd.DataFrame({"kind": "retail", "segment": typos}))
    assert many.findings_total == 100_000
    many.to_html(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    listed = len(data_of(page)["findings"])
    assert listed > 1000
    assert f"the worst {listed:,} of 100,000 findings" in page
    assert f"leaves out {100_000 - listed:,}" in page


def test_thousands_of_values_stay_readable():
    counts = {(f"code {n}", f"city {n // 3}"): 12 for n in range(3000)}
    frame = table_of(counts | {("code 2999", "city 7"): 1})
    page = sqlobod.scan(frame, combinations=PAIR).to_html()
    figure = figures_of(page)["kind, segment"]
    assert marked(figure, "Flagged") == {("city 7", "code 2999")}
    assert "city 999" in figure["layout"]["xaxis"]["ticktext"]  # where the row should be
    assert len(figure["data"][0]["z"]) <= 30
    assert "30 of at least" in " ".join(data_of(page)["charts"][0]["notes"])


def test_only_the_columns_of_findings_have_their_values_in_the_page(duck):
    frame = table_of(WRONG).assign(
        doctor=lambda t: "private-" + (t["id"] % 2).astype(str), ward=lambda t: t["doctor"] + "w"
    )
    scanned = sqlobod.scan(duck.put("t", frame), duck.url, combinations=[*PAIR, ("doctor", "ward")])
    assert scanned.rows_flagged == 2
    assert "private-" not in all_text(scanned.to_html())


@pytest.mark.parametrize("source", ["t", "SELECT * FROM t WHERE segment <> 'secret-query'"])
def test_masked_values_are_nowhere_in_the_page(duck, source):
    frame = table_of(A).assign(segment=lambda t: "secret-" + t["segment"])
    duck.put("t", frame)
    where = "\"SEGMENT\" <> 'secret-filter'"
    scanned = sqlobod.scan(source, duck.url, key=["id", "segment"], where=where, combinations=PAIR)
    assert "secret-" in scanned.to_html()
    text = all_text(scanned.to_html(mask="Segment"))
    assert "corporate" in text
    assert "secret-" not in text
    assert not any(finding_id in text for finding_id in scanned.findings["id"])
    assert "secret-" not in scanned.plot(mask=["segment"]).to_json()


def test_masked_measurements_leave_no_bins_and_no_ranges():
    grade = np.arange(20_000) % 10
    pay = 7_771_000 + 500 * grade + np.random.default_rng(1).normal(0, 150, len(grade))
    names = [f"g{each}" for each in grade]
    frame = with_ids(pd.DataFrame({"grade": names, "title": names, "pay": pay}))
    model = sqlobod.fit(frame, key="id", combinations=list(combinations(frame.columns[:3], 2)))
    scanned = model.check(frame[:1].assign(pay=7_775_500.5))
    (finding,) = data_of(scanned.to_html())["findings"]
    assert (finding["kind"], finding["value"]) == ("out_of_range", "7775500.5")
    page = scanned.to_html(mask=["pay"])
    assert data_of(page)["findings"][0]["keys"] == ["1"]
    assert "777" not in all_text(page).replace(data_of(page)["storage"], "")


def test_a_misspelt_mask_is_refused(result):
    with pytest.raises(sqlobod.SqlobodError, match="Did you mean 'segment'"):
        result.to_html(mask=["segmnt"])


def test_no_password_is_in_the_page(duck):
    duck.put("t", table_of(WRONG))
    query = "SELECT * FROM t WHERE kind <> 'postgresql://ann:hunter2@db/crm'"
    scanned = sqlobod.scan(query, duck.url, where="kind <> 'password=hunter2'", combinations=PAIR)
    assert "hunter2" not in all_text(scanned.to_html())
    assert without_passwords("PWD='a b';x=1") == "PWD=***;x=1"


def test_a_notebook_shows_a_result_and_a_model(result):
    assert "17 of 105,167 rows look wrong" in result._repr_html_()
    columns = ("<i>kind", "segment")
    frame = table_of(B | {("corp", HOSTILE[0]): 1}, columns)
    model = sqlobod.fit(frame, combinations=[columns])
    assert "fitted on 1,001 rows" in model._repr_html_()
    assert "&lt;i&gt;kind, segment" in model._repr_html_()
    shown = sqlobod.scan(frame, combinations=[columns])._repr_html_()
    assert "&lt;script&gt;" in shown
    assert "<script" not in shown


def test_the_command_writes_a_masked_report(command, tmp_path):
    table_of(WRONG).to_csv(tmp_path / "t.csv", index=False)
    done = command("scan", "t.csv", "--html", "report.html", "--mask", "kind")
    assert done.returncode == 0, done.stderr
    text = all_text((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "2 of 1,002 rows look wrong" in text
    assert "retail" not in text


def test_the_command_refuses_a_mask_without_a_report(command):
    done = command("scan", "t.csv", "--mask", "kind")
    assert (done.returncode, "give --html" in done.stderr) == (2, True)


def test_a_plain_scan_does_not_load_the_plotting_library(tmp_path):
    table_of(WRONG).to_csv(tmp_path / "t.csv", index=False)
    script = "import sys, sqlobod; sqlobod.scan('t.csv')._repr_html_(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "sqlobod.report.notebook" in modules
    assert "plotly" not in modules


def test_a_mask_covers_what_an_odd_value_goes_with():
    orders = Path(__file__).parent.parent / "examples/orders.csv"
    scanned = sqlobod.scan(orders, key="order_id")
    assert "'Leeds' goes with country 'United Kingdom'" in all_text(scanned.to_html())
    assert "Kingdom" not in all_text(scanned.to_html(mask="country"))
