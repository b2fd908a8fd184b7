"""`fix`: mended copies, scripts and splits."""

import datetime as dt
import gzip
import json
import random
import zipfile

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter
from commands import cli
from databases import table_of
from pages import HOSTILE, phones
from python_calamine import CalamineWorkbook

import sqlobod
from sqlobod.database import Column, Kind
from sqlobod.sources.rewriting.edit import typed

PAIR = [("kind", "segment")]
KINDS = {"retail": "mass", "shop": "mass", "firm": "large", "corp": "large"}
CLEAN = table_of(dict.fromkeys(KINDS.items(), 250))
WRONG = CLEAN.copy()
WRONG.loc[[3, 900], "segment"] = "large", None


def wrong(column, value, expected, **more):
    cell = {"columns": [column], "values": [value], "expected": expected}
    return {"verdict": "wrong", "reason": ""} | cell | more


@pytest.mark.parametrize("seed", range(5))
def test_every_other_byte_of_a_delimited_file_stays(tmp_path, seed):
    pick = random.Random(seed).choice
    separator, end = ",;\t|"[seed % 4], pick(["\n", "\r\n"])
    encoding = ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be")[seed % 5]
    notes = ["", " é ", '"two\nlines"', f'"a{separator}""b"""', "007", '""', "1.50"]
    head = "\ufeff" * (encoding == "utf-16-be") + pick(["", f"A title{end}{end}"])
    texts = [head + separator.join(["kind", '"note"', "segment"]) + end] * 2
    for rows in zip(WRONG.fillna("").itertuples(), CLEAN.itertuples(), strict=True):
        note, quote, gap = pick(notes), pick(["", '"']), pick(["", "", "", end, separator + end])
        for place, row in enumerate(rows):
            line = separator.join([row.kind, note, quote + row.segment + quote])
            texts[place] += gap + line + end
    source, out, stop = tmp_path / "t.csv", tmp_path / "out.csv", pick([None, -len(end)])
    source.write_bytes(texts[0][:stop].encode(encoding))
    named = encoding.removesuffix("-be")
    repair = sqlobod.fix(source, out=out, combinations=PAIR, encoding=named)
    assert out.read_bytes() == texts[1][:stop].encode(encoding)
    assert list(repair.changes["row_number"]) == [4, 901]


def test_the_command_lists_each_change_and_splits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = WRONG.assign(id=WRONG["id"] + 5000).to_csv(index=False)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(text.encode()))
    outputs = ["--out", "out.csv", "--good", "good.csv", "--flagged", "bad.csv"]
    done = cli("fix", "t.csv.gz", "--key", "id", *outputs)
    assert done.stdout.splitlines() == [
        "id 5004: segment 'large' -> 'mass'",
        "id 5901: segment none -> 'large'",
        "t.csv.gz: 2 cells to mend, and 0 left for a person.",
    ]
    assert list(pd.read_csv("out.csv")["segment"]) == list(CLEAN["segment"])
    assert list(pd.read_csv("bad.csv")["id"]) == [5004, 5901]
    assert len(pd.read_csv("good.csv")) == 998


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--out", "t.csv"], "would overwrite the input"),
        (["--out", "t.xlsx"], "must end in .csv"),
        (["--sql", "t.sql"], "For a file, give --out"),
        (["--good", "g.csv", "--where", "id > 1"], "would be neither"),
        (["--good", "g.csv", "--out", "g.csv"], "same file"),
        (["--good", "g.csv", "--out", "g.json"], "must end in .csv"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    WRONG.to_csv("t.csv", index=False)
    done = cli("fix", "t.csv", "--combination", "kind,segment", *flags)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


def test_a_clean_file_is_copied_as_it_is(tmp_path):
    CLEAN.to_csv(tmp_path / "t.csv", index=False)
    assert sqlobod.fix(tmp_path / "t.csv", out=tmp_path / "out.csv").cells_mended == 0
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "t.csv").read_bytes()


def test_decisions_choose_and_give_the_right_values(tmp_path):
    def new_values(*decisions, **options):
        repair = sqlobod.fix(WRONG, combinations=PAIR, decisions=decisions, **options)
        return list(repair.changes["new"])

    cell = {"columns": PAIR[0], "values": ["retail", "large"], "column": "segment", "reason": ""}
    assert new_values(cell | {"verdict": "accepted"}) == ["large"]
    assert new_values(decided_only=True) == []
    assert new_values(cell | {"verdict": "wrong"}, decided_only=True) == ["mass"]
    assert new_values(cell | {"verdict": "wrong", "expected": "vip"}) == ["vip", "large"]
    with pytest.raises(sqlobod.SqlobodError, match="gives the right value"):
        new_values(cell | {"verdict": "accepted", "expected": "vip"})

    model, config = sqlobod.fit(CLEAN, db := tmp_path / "m.duckdb", "m"), tmp_path / "c.toml"
    finding = model.check(WRONG).rows().set_index("row_number")["finding_id"][4]
    sqlobod.decide(finding, "wrong", "", config, expected="vip", db=db, name="m", source=WRONG)
    assert list(sqlobod.fix(WRONG, db, "m", decided_only=True).changes["new"]) == ["vip"]


@pytest.mark.parametrize(
    ("spelling", "unit", "value", "like", "written"),
    [
        ("comma", "{} €", "1234.5", "9.876,00 €", "1.234,50 €"),
        ("point", "${}", "-1234567.125", "$1,000.00", "-$1,234,567.125"),
        ("point", None, "0.125", "80%", "12.5%"),
        ("point", None, "35640", "3x640", "35640"),
        ("day_first", None, "2030-06-01", "31.12.2029", "01.06.2030"),
        ("month_first", None, "2030-06-01 09:30:00", None, "06/01/2030 09:30:00"),
    ],
)
def test_a_new_value_is_typed_as_its_file_would(spelling, unit, value, like, written):
    kind = Kind.TIMESTAMP if "first" in spelling else Kind.FLOAT
    assert typed(Column("x", "x", "", kind, "text", spelling, unit), value, like) == written


def test_a_sum_is_mended_in_the_spelling_of_its_file(tmp_path):
    pick = random.Random(1).randrange
    cents = [(pick(10**4, 10**5), pick(100, 9000)) for _ in range(400)]
    lines = [";".join(f"{x / 100:.2f}" for x in (a, b, a + b)).replace(".", ",") for a, b in cents]
    text = "\n".join(["net;tax;total", *lines, ""])
    (tmp_path / "t.csv").write_text(
        text.replace(lines[7], lines[7].rsplit(";", 1)[0] + ";98765,40")
    )
    sqlobod.fix(tmp_path / "t.csv", out=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == text


@pytest.mark.parametrize("form", ["t.jsonl", "t.json"])
def test_json_keeps_all_its_other_text(tmp_path, form):
    def text(frame):
        rows = [
            f'{{"n":1.50, "a": {{"kind": "{kind}", "segment":{json.dumps(segment or None)}}}}}'
            for kind, segment, _ in frame.fillna("").to_numpy()
        ]
        return "\n".join(rows) + "\n" if form == "t.jsonl" else f'{{"data": [{", ".join(rows)}]}}'

    (source := tmp_path / form).write_text(text(WRONG))
    out, bad = source.with_stem("out"), source.with_stem("bad")
    sqlobod.fix(source, out=out, flagged=bad, combinations=[("a.kind", "a.segment")])
    assert out.read_text() == text(CLEAN)
    assert bad.read_text() == text(WRONG.loc[[3, 900]])


def test_parquet_and_frames_keep_their_types(tmp_path):
    def dated(frame):
        days = frame["kind"].map(lambda kind: dt.date(2030, len(KINDS[kind]), 1))
        return frame.assign(segment=frame["segment"].astype("category"), day=days, n=7)

    dirty, clean = dated(WRONG), dated(CLEAN)
    dirty.loc[5, "day"], dirty.loc[6, "n"] = dt.date(1999, 9, 9), 8
    options = {"combinations": [*PAIR, ("kind", "day")], "decisions": [wrong("n", "8", "7")]}
    dirty.to_parquet(tmp_path / "t.parquet")
    sqlobod.fix(tmp_path / "t.parquet", out=tmp_path / "out.parquet", **options)
    mended = pd.read_parquet(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(mended, clean, check_categorical=False)
    pd.testing.assert_frame_equal(sqlobod.fix(dirty, **options).mended(), clean)
    assert dirty.loc[6, "n"] == 8
    for make in (pa.table, pl.from_pandas):
        mended = pa.table(sqlobod.fix(make(dirty), **options).mended())
        assert mended.to_pylist() == pa.table(clean).to_pylist()


def test_a_workbook_keeps_its_formulas_formats_and_other_sheets(tmp_path):
    with xlsxwriter.Workbook(source := tmp_path / "t.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Hello")
        sheet, day = book.add_worksheet("Data"), book.add_format({"num_format": "dd/mm/yyyy"})
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, ["kind", "segment", "day", "n"])
        for line, row in enumerate(WRONG.fillna("").itertuples(), 4):
            sheet.write_row(line, 1, [row.kind, row.segment])
            sheet.write(line, 3, dt.date(2030, 1, 2 if row.id == 9 else 1), day)
            sheet.write(line, 4, 8 if row.id == 10 else 7)
        sheet.write_formula(20, 4, "=4+4", None, 8)
    decisions = [wrong("day", "2030-01-02", "2030-01-03"), wrong("n", "8", "7.5")]
    out, bad = tmp_path / "out.xlsx", tmp_path / "bad.xlsx"
    repair = sqlobod.fix(source, out=out, flagged=bad, combinations=PAIR, decisions=decisions)
    assert (repair.cells_mended, repair.cells_left) == (4, 1)
    rows = (
        CalamineWorkbook.from_path(out)
        .get_sheet_by_name("Data", load_merged_cells=False)
        .to_python()[4:]
    )
    assert [row[1] for row in rows] == list(CLEAN["segment"])
    assert (rows[8][2], rows[9][3], rows[16][3]) == (dt.date(2030, 1, 3), 7.5, 8)
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(out) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    assert (
        len(
            CalamineWorkbook.from_path(bad)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
        == 4 + 5
    )


def run(db, script):
    db.run(*filter(str.strip, script.split(";\n")))


@pytest.mark.parametrize("key", [[], ["id"], ["id", "kind"]])
def test_scripts_mend_and_split_a_table(db, key):
    column, odd = 'Seg "x"', HOSTILE[4]
    dirty, clean = (
        t.replace("mass", odd).rename(columns={"segment": column}) for t in (WRONG, CLEAN)
    )
    db.put("t", dirty)
    repair = sqlobod.fix("t", db.url, key=key, combinations=[("kind", column)])
    right = list(clean.itertuples(index=False, name=None))
    for script in ("view", "split", "view"):
        run(db, repair.sql(script))
    assert db.run("SELECT * FROM t_mended ORDER BY id") == right
    assert db.run("SELECT id FROM t_flagged ORDER BY id") == [(4,), (901,)]
    assert db.run("SELECT COUNT(*) FROM t_good") == [(998,)]

    db.run("UPDATE t SET kind = 'corp' WHERE id = 4")  # so that its segment is right after all
    run(db, repair.sql("update") * 2)
    right[3] = ("corp", "large", 4)
    assert db.run("SELECT * FROM t ORDER BY id") == right


def test_a_script_writes_numbers_dates_and_nulls(db):
    db.put("t", CLEAN.assign(day=dt.date(2030, 1, 1), fee=[0.1, 2.5] * 500))
    decisions = [
        wrong("day", "2030-01-01", "2031-02-03"),
        wrong("fee", "0.1", "0.25"),
        wrong("fee", "2.5", "no number"),
        wrong("segment", "mass", ""),
    ]
    repair = sqlobod.fix("t", db.url, key="id", combinations=PAIR, decisions=decisions)
    run(db, repair.sql("update"))
    ((day, fee, segment),) = db.run("SELECT day, fee, segment FROM t WHERE id = 1")
    assert (str(day), fee, segment, repair.cells_left) == ("2031-02-03", 0.25, None, 500)


def test_findings_that_are_gathered_can_be_decided_wrong_as_one():
    frame = phones()
    clean = frame["phone"].str.replace("x", "0")
    decision = wrong("phone", "(another format)", None)
    result = sqlobod.scan(frame, decisions=[decision])
    assert list(result.findings.query("column == 'phone'")["decision"]) == ["wrong"]
    repair = sqlobod.fix(frame, decisions=[decision], decided_only=True)
    assert repair.mended()["phone"].equals(clean)
