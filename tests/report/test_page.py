"""What the report holds and leaves out, and the same things in a notebook."""

import base64
import gzip
import json
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import A, B, table_of, with_ids
from pages import HOSTILE, all_text, cells_of, data_of, figures_of, flights, messy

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
    keys = [cell[-1] for cell in cells_of(page) if cell[0] == findings.index(five)]
    assert sorted(set(keys)) == [str(key) for key in range(105_151, 105_156)]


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
    frame = pd.DataFrame({"x": x, "y": -x})
    given = dict.fromkeys(["combinations", "local_cluster_exceptions"], (("x", "y"),))
    scanned = sqlobod.scan(frame, method="classic", bins=20, **given)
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
    assert cells_of(page)[0][-1] == "1"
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
    assert "&lt;i&gt;kind decides segment" in model._repr_html_()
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
    orders = Path(__file__).parents[2] / "examples/orders.csv"
    scanned = sqlobod.scan(orders, key="order_id")
    assert "Kingdom" in all_text(scanned.to_html())
    assert "Kingdom" not in all_text(scanned.to_html(mask="country"))


@pytest.fixture(scope="module")
def mess():
    return sqlobod.scan(messy(), key="id")


@pytest.mark.parametrize("column", messy().columns)
def test_a_mask_holds_for_every_kind_of_rule(mess, column):
    page = mess.to_html(mask=column)
    data, frame = data_of(page), messy()
    assert len(data["findings"]) == mess.findings_total
    # Hashes, and the coordinates of other columns' pictures, can hold any digits.
    words = re.sub(r"H4sI[\w+/=]+|<style>.*</style>", "", page, flags=re.S) + str(cells_of(page))
    words = re.sub(r'"(id|x|y|score|storage)":[^,]+', "", words)
    texts = {name: {str(v).removesuffix(".0") for v in frame[name].dropna()} for name in frame}
    own = texts.pop(column).difference(*texts.values())
    assert not own & set(re.findall(r"[\w./-]*\w", words))
    text = all_text(page)
    assert not [value for value in own if not value[0].isdigit() and value in text]
    if pd.api.types.is_numeric_dtype(frame[column]):
        assert not any(column in chart["title"].split(", ") for chart in data["charts"])


def test_a_masked_sentence_keeps_its_counts():
    frame = table_of({("corp", "large"): 171, ("corp", "mass"): 1, ("retail", "mass"): 900})
    scanned = sqlobod.scan(frame, combinations=PAIR)
    (plain,), (masked,) = (data_of(scanned.to_html(mask=m))["findings"] for m in ([], ["segment"]))
    counts = [re.findall(r"(?<!#)\b[\d,]+\b", each["explanation"]) for each in (plain, masked)]
    assert counts[0] == counts[1] != []


def test_a_finding_has_its_rows_beside_a_normal_one(mess):
    findings = data_of(mess.to_html())["findings"]
    (examples,) = (each["examples"] for each in findings if each["column"] == "country")
    assert examples["columns"] == ["id", "name", "city", "country"]
    assert examples["rows"] == [["k00011", "person00077", "Lyon", "Japan"]]
    assert examples["normal"][2:] == ["Lyon", "France"]
    assert examples["normal"][1:] in messy()[examples["columns"][1:]].to_numpy().tolist()


def test_rows_can_be_left_out_and_an_excluded_column_is_in_none(mess):
    assert "person00077" not in all_text(mess.to_html(example_rows=0))
    assert "person0" not in all_text(sqlobod.scan(messy(), key="id", exclude="name").to_html())


def test_a_picture_has_a_mark_at_the_spot_of_each_finding(mess):
    for result in (mess, sqlobod.scan(flights(every=24))):
        data = data_of(result.to_html())
        for finding in data["findings"]:
            if spot := finding.get("spot"):
                packed = base64.b64decode(data["charts"][spot["chart"]]["figure"])
                assert any(
                    (spot["x"], spot["y"]) in zip(trace["x"], trace["y"], strict=True)
                    for trace in json.loads(gzip.decompress(packed))["data"]
                    if trace.get("name") == "Flagged" and trace.get("xaxis", "x") == spot["xaxis"]
                )
            else:
                assert finding["kind"] not in ("contradiction", "out_of_range", "wrong_order")


def test_the_page_has_the_rules_and_the_columns_that_none_watches():
    page = sqlobod.scan(table_of(WRONG).assign(note="x"), combinations=PAIR).to_html()
    assert re.search(
        r"kind decides segment, in 99.8% of 1,002 rows<[^>]+>\d<[^>]+>[01].\d\d<", page
    )
    assert "would not be noticed: id, note." in page


def test_nothing_checked_is_not_called_clean():
    page = sqlobod.scan(pd.DataFrame({"a": [1.5, 2.5, 7.1]})).to_html()
    assert "Nothing was checked" in page
    assert "No wrong values" not in page


def test_no_folder_of_the_sender_is_in_the_page(tmp_path, monkeypatch):
    folder = tmp_path / "ann smith" / "private"
    folder.mkdir(parents=True)
    text = "A title\n" + table_of(WRONG).to_csv(index=False)  # which makes a notice
    (folder / "t.csv").write_text(text)
    table_of(WRONG).to_parquet(folder / "t.parquet")
    monkeypatch.chdir(tmp_path)
    query = f"SELECT * FROM '{folder / 't.parquet'}'"
    for source in (folder / "t.csv", "ann smith/private/t.csv", "ann smith/private/*.csv", query):
        text = all_text(sqlobod.scan(source, combinations=PAIR).to_html())
        assert not re.findall(f"smith|private|{tmp_path.name}|result\\.", text)


def test_a_change_in_a_load_has_a_decision_and_keeps_a_masked_load_column():
    random, days = np.random.default_rng(0), pd.date_range("2031-03-01", periods=31).date
    frame = pd.DataFrame({"day": days.repeat(200), "fee": random.lognormal(3, 1, 6200).round(2)})
    model = sqlobod.fit(frame[:6000], load_column="day")
    checked = model.check(frame[6000:].assign(fee=lambda t: t["fee"] * 100))
    change = data_of(checked.to_html())["findings"][0]
    assert [(each["columns"], each["values"]) for each in change["decisions"]] == [
        (["day"], ["2031-03-31"])
    ]
    assert "2031-03" not in all_text(checked.to_html(mask="day"))
