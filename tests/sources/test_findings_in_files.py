"""Files and frames, from the call or the command to the findings."""

import json
import random
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pytest
from reading import write

import sqlobod

ROWS = [("retail", "mass")] * 600 + [("corp", "mass")] + [("corp", "large")] * 400
FRAME = pd.DataFrame(ROWS, columns=["type", "segment"])
WRITERS = {
    "data.csv": lambda path: FRAME.to_csv(path, index=False),
    "data.txt": lambda path: FRAME.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "data.csv.gz": lambda path: FRAME.to_csv(path, index=False, sep=";"),
    "data.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "data.json": lambda path: FRAME.to_json(path, orient="records", indent=1),
    "data.xlsx": lambda path: FRAME.to_excel(path, index=False, engine="xlsxwriter"),
    "data.parquet": FRAME.to_parquet,
}


def flagged(source, **options):
    return set(sqlobod.scan(source, **options).rows()["row_number"])


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_row(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert flagged(tmp_path / name) == {601}


@pytest.mark.parametrize("frame", [FRAME, pl.from_pandas(FRAME)], ids=["pandas", "polars"])
def test_every_frame_gives_the_same_row(frame):
    assert flagged(frame) == {601}


def test_a_code_is_not_its_number(tmp_path):
    path = write(tmp_path, "a,b\n" + "x,7\n" * 30_000 + "y,8\n" * 9000 + "x,7.4\nx,007\nx,7.0\n")
    rows = sqlobod.scan(path, combinations=[("a", "b")]).rows()
    assert dict(zip(rows["row_number"], rows["value"], strict=True)) == {39001: "7.4", 39002: "007"}


def test_a_model_checks_a_file_that_is_spelt_another_way(tmp_path):
    fitted = write(tmp_path, "code,fee\n" + "7,1.5\n" * 600 + "A1,2.5\n" * 400, "fitted.csv")
    model = sqlobod.fit(fitted, db=duckdb.connect(), name="m", combinations=[("code", "fee")])
    checked = write(tmp_path, "Fee;Code\n1,50;7\n2,5;7\n")
    assert set(model.check(checked).rows()["row_number"]) == {2}


def test_the_command_reads_a_file_as_people_save_it(tmp_path):
    lines = ["Customers;;", " type; segment;", *(f"{a};{b};" for a, b in ROWS), ";;"]
    path = write(tmp_path, "\r\n".join(lines).encode("utf-8-sig"), "sales [2].CSV")
    arguments = ["scan", path, "--combination", "TYPE,Segment", "--format", "json"]
    run = subprocess.run(
        [sys.executable, "-m", "sqlobod", *arguments], capture_output=True, text=True, check=True
    )
    report = json.loads(run.stdout)
    assert (report["rows_checked"], report["rows_flagged"]) == (1001, 1)
    assert "Rows above it were left out: 1" in " ".join(run.stderr.split())


def test_a_findings_id_does_not_depend_on_the_case_of_the_header():
    lower, upper = (
        sqlobod.scan(each).findings for each in (FRAME, FRAME.rename(columns=str.upper))
    )
    assert lower["id"].item() == upper["id"].item()


def test_a_value_past_the_limit_is_refused_for_its_length(tmp_path):
    with pytest.raises(sqlobod.SqlobodError, match="line 2: a value is longer than the limit"):
        sqlobod.scan(write(tmp_path, f"a,b\nx,{'y' * 17_000_000}\n"))


def orders(written):
    """Amounts near a price for each product. The 51st is a desk at the price of a bulb."""
    draw = random.Random(1)
    prices = {"bulb": 4, "whisk": 9, "lamp": 40, "chair": 150, "desk": 900}
    rows = [(name, prices[name] * draw.uniform(0.9, 1.1)) for name in list(prices) * 120]
    rows[50] = ("desk", 4.1)
    return [(name, written(amount)) for name, amount in rows]


def as_csv(rows):
    return "product;amount\n" + "".join(f"{name};{amount}\n" for name, amount in rows)


@pytest.mark.parametrize(
    "written",
    [
        "${:,.2f}".format,
        "({:.2f})".format,
        "{:.1f} kg".format,
        lambda n: f"{int(n // 60)}:{int(n % 60):02}:{int(n * 60 % 60):02}",
    ],
    ids=["money", "brackets", "unit", "time of day"],
)
def test_a_spelt_measurement_is_checked_by_value(tmp_path, written):
    path = write(tmp_path, as_csv(orders(written)))
    assert flagged(path) == {51}
    model = sqlobod.fit(path, db=duckdb.connect(), name="m")
    assert set(model.check(path).rows()["row_number"]) == {51}


def test_the_files_word_for_missing_is_one_notice_and_no_finding(tmp_path):
    rows = orders("{:.2f}".format)[51:]
    rows[::10] = [(name, "NA") for name, _ in rows[::10]]
    result = sqlobod.scan(write(tmp_path, as_csv(rows)))
    assert (result.rows_flagged, len(result.notices)) == (0, 1)


def test_a_stored_model_knows_how_its_dates_were_spelt(tmp_path):
    db = str(tmp_path / "models.duckdb")
    fitted = write(tmp_path, "day,term\n" + "31/01/2024,a\n12/02/2024,b\n02/12/2024,c\n" * 300)
    sqlobod.fit(fitted, db=db, name="m", combinations=[("day", "term")])
    day = write(tmp_path, "day,term\n" + "12/02/2024,b\n" * 50 + "12/02/2024,c\n")
    assert set(sqlobod.load("m", db).check(day).rows()["row_number"]) == {51}


def test_a_file_that_is_cut_short_is_no_plain_pass(tmp_path):
    whole = FRAME.to_csv(index=False)
    model = sqlobod.fit(write(tmp_path, whole), db=duckdb.connect(), name="m")
    with pytest.raises(sqlobod.SqlobodError, match="ends in the middle of a row, on line 1002"):
        model.check(write(tmp_path, whole[:-9]))
    assert "may be cut short" in model.check(write(tmp_path, whole[:-3])).notices[0]
    assert sqlobod.scan(write(tmp_path, whole[:-9])).rows_checked == 1001
