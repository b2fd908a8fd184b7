"""A file as people save it reads like a clean one, or is refused with the cause."""

import bz2
import gzip
import lzma
import re
import zipfile
from datetime import date
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from reading import read, write

from sqlobod.database import connect
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import open_source
from sqlobod.sources.tables import name_parts

CLEAN = "type,amount,day\nretail,1.5,2024-01-15\ncorp,20.25,2024-02-03\nretail,3,2024-03-25\n"
VALUES = {
    "type": ["retail", "corp", "retail"],
    "amount": [1.5, 20.25, 3],
    "day": [date(2024, 1, 15), date(2024, 2, 3), date(2024, 3, 25)],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "title": "Sales of 2024\n" + CLEAN,
    "padded title": "Sales of 2024,,\n,,\n" + CLEAN,
    "title and details": 'Sales\nExported,2024-04-01\n"By\nhand",Ann\n\n' + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\ncorp", "\n\n,,\n  \ncorp") + ",,\n , ,\n\n",
    "rows of separators": CLEAN + ",,\n,,\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join("," + line for line in CLEAN.splitlines(keepends=True)),
    "separator after the rows only": CLEAN.replace("5\n", "5,\n"),
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces after separators": CLEAN.replace(",", ", ").replace("1.5", '"1.5"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "bom": "\ufeff" + CLEAN.replace("type", '"type"'),
    "sep line": "sep=;\r\n" + EUROPEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "spaces in the header": CLEAN.replace("type,amount,day", " type, amount ,day "),
}


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize("way", SAVED)
def test_a_saved_file_reads_like_the_clean_one(tmp_path, way, name):
    found = read(write(tmp_path, SAVED[way], name))
    assert (found.values, found.numbers) == (VALUES, [1, 2, 3])
    assert bool(found.notices) == ("title" in way or "utf-16" in way)


@pytest.mark.parametrize("content", [CLEAN, SAVED["utf-16"]], ids=["utf-8", "utf-16"])
@pytest.mark.parametrize("suffix", ["gz", "GZ", "bz2", "xz", "zst", "zip"])
def test_compressed(tmp_path, suffix, content):
    plain = write(tmp_path, content)
    packed = tmp_path / f"data.csv.{suffix}"
    if suffix == "zip":
        with zipfile.ZipFile(packed, "w") as archive:
            archive.write(plain, plain.name)
    elif suffix == "zst":
        packed.write_bytes(pa.compress(plain.read_bytes(), "zstd", asbytes=True))
    else:
        codec = {"gz": gzip, "bz2": bz2, "xz": lzma}[suffix.lower()]
        packed.write_bytes(codec.compress(plain.read_bytes()))
    assert read(packed).values == VALUES


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("Windows-1252", ["société privée", "crème brûlée à 5 €", "œuvre française"]),
        ("Windows-1254", ["bireysel müşteri", "İstanbul şubesi", "Muğla çalışanı"]),  # noqa: RUF001
    ],
)
def test_a_windows_encoding_is_named_in_a_notice(tmp_path, encoding, words):
    texts = ["plain"] * 30_000 + words * 20
    path = write(tmp_path, ("a,b\n" + "".join(f"{t},x\n" for t in texts)).encode(encoding))
    found = read(path)
    assert found.values["a"] == texts
    assert encoding in found.notices[0]


def test_the_encoding_option_settles_a_short_text(tmp_path):
    path = write(tmp_path, "a,b\nş,x\n".encode("cp1254"))
    found = read(path, encoding="windows-1254")
    assert (found.values["a"], found.notices) == (["ş"], [])
    with pytest.raises(SqlobodError, match=r"not all utf-8 text.*--encoding"):
        read(path, encoding="utf8")
    with pytest.raises(SqlobodError, match="no encoding 'turkish'"):
        read(path, encoding="turkish")


@pytest.mark.parametrize("title", ["", "Title\n"])
def test_hashes_and_late_quotes_are_data(tmp_path, title):
    body = "a,b\n#1,x\n" + "p,q\n" * 30_000 + '"x,y","say ""hi""\nagain"\n5" nail,q \n'
    found = read(write(tmp_path, title + body))
    assert found.values["a"] == ["#1", *["p"] * 30_000, "x,y", '5" nail']
    assert found.values["b"][-2:] == ['say "hi"\nagain', "q "]


@pytest.mark.parametrize("row", ['x, "y,z", w', 'x,"y,z", w'])
def test_a_space_after_each_separator_is_not_part_of_a_value(tmp_path, row):
    found = read(write(tmp_path, f"a, b, c\n{row}\n"))
    assert found.values == {"a": ["x"], "b": ["y,z"], "c": ["w"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["é", "Muğla", "東京上"])
def test_unicode_with_a_byte_order_mark(tmp_path, encoding, word):
    content = f"\ufeffa,b\r\nx,y\r\n{word},y\r\nx,y\r\n".encode(encoding)
    assert read(write(tmp_path, content)).values["a"] == ["x", word, "x"]


def test_names_are_trimmed_and_unique(tmp_path):
    found = read(write(tmp_path, "a,A,,a_2, b ,sqlobod_row,rowid,c0\nq,r,s,t,u,v,w,x\n"))
    assert list(found.values) == [
        "a",
        "A_3",
        "column_3",
        "a_2",
        "b",
        "sqlobod_row_2",
        "rowid",
        "c0",
    ]
    assert list(found.values.values()) == [[value] for value in "qrstuvwx"]


def test_awkward_names_stay_as_they_are(tmp_path):
    names = ["order", 'Seg "x" [1]', "Müşteri", "a,b", "{{ x }}", "sqlobod_text_0", "value_0"]
    header = ",".join('"{}"'.format(name.replace('"', '""')) for name in names)
    found = read(write(tmp_path, header + "\n" + ",".join(f"{n}.50" for n in range(7))))
    assert found.values == {name: [n + 0.5] for n, name in enumerate(names)}


def test_a_name_is_found_whatever_its_case_and_spaces(tmp_path):
    path = write(tmp_path, " type, segment\nretail,mass\n")
    with connect(None) as database, open_source(path, database, Settings()) as (source, _):
        assert source.names(["TYPE", "Segment"]) == ("type", "segment")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",a\n0,x\n1,y\n", ["column_1", "a"]),
        ("a,b,,\nx,y,1,2\nz,y,3,4\n", ["a", "b", "column_3", "column_4"]),
        ("Title\nland,2019,2020\nFR,1,2\nTR,3,4\n", ["land", "2019", "2020"]),
        ("only\nx;y\nz\nw\n", ["only"]),
    ],
)
def test_unusual_headers(tmp_path, content, names):
    assert list(read(write(tmp_path, content)).values) == names


ORDERS = "1,lamp,lighting,35.1\n2,desk,furniture,1650.9\n3,lamp,lighting,38\n4,desk,furniture,9\n"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("id,item,,amount\n,product,category,", "id product category amount"),
        ("id,item,item,amount\n,product,category,", "id product category amount"),
        (",Item,,Money\nid,product,category,amount", "id product category amount"),
        ("Order,Item,,\nid,product,category,amount", "id product category amount"),
        ("Title\nid,item,,\n,product,category,amount", "id product category amount"),
        ("A,,B,\nn,x,n,y", "A_n x B_n y"),
        (",product,category,amount", "column_1 product category amount"),
    ],
)
def test_a_header_of_two_rows(tmp_path, header, names):
    found = read(write(tmp_path, f"{header}\n{ORDERS}"))
    assert [name.replace(" ", "_") for name in found.values] == names.split()
    assert next(iter(found.values.values())) == [1, 2, 3, 4]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("units", "totals"), [(",,,kg\n", ""), ("", "Total,,,1733\n"), ("", ',"SUM:",,$1733\n,,,\n')]
)
def test_a_row_of_units_or_totals_is_left_out_with_a_notice(tmp_path, units, totals, pack):
    content = pack(f"id,product,category,amount\n{units}{ORDERS}{totals}".encode())
    found = read(write(tmp_path, content, "data.csv" if pack is bytes else "data.csv.gz"))
    assert found.values["amount"] == [35.1, 1650.9, 38, 9]
    assert ("units" if units else "totals") in found.notices[0]


@pytest.mark.parametrize(
    "rows",
    [
        "Total,1\nMen,2\nTotal,3\n",
        "Men,1\nTotal,2\nWomen,3\n",
        "Shell,oil\nTotal,oil\n",
        "NA,NA\n1,2\n3,4\n5,6\n",
        "a,abc\nb,2\nc,4\nd,6\n",
    ],
)
def test_data_that_looks_like_units_or_totals_is_kept(tmp_path, rows):
    assert len(read(write(tmp_path, "x,y\n" + rows)).numbers) == rows.count("\n")


def test_a_first_row_of_words_is_not_a_second_header(tmp_path):
    found = read(write(tmp_path, ",city,n\nAnn,Lyon,\nBob,Nice,1\nCem,Pau,2\nDia,Metz,3\n"))
    assert found.values["city"][0] == "Lyon"


@pytest.mark.parametrize("separator", ",;\t ")
def test_the_header_of_r_is_one_name_short(tmp_path, separator):
    lines = '"product","category","amount"\n' + re.sub(r"(?m)^(\d)", r'"\1"', ORDERS)
    found = read(write(tmp_path, lines.replace(",", separator)))
    assert list(found.values) == ["column_1", "product", "category", "amount"]
    assert found.values["amount"] == [35.1, 1650.9, 38, 9]
    assert "row names" in found.notices[0]


@pytest.mark.parametrize("row", ["{},35,10", "{},Lee, Ann"])
def test_a_bare_comma_in_every_row_makes_no_row_names(tmp_path, row):
    with pytest.raises(SqlobodError, match="line 2: 3 fields"):
        read(write(tmp_path, "\n".join(["id,x", *map(row.format, range(9))])))


@pytest.mark.parametrize("inner", ";|\t")
@pytest.mark.parametrize("last", ["", ",note"])
def test_a_separator_inside_quotes_never_wins(tmp_path, inner, last):
    found = read(write(tmp_path, f'id,"a{inner}b"{last}\n' + f'1,"home{inner}sale"\n' * 9))
    assert found.values[f"a{inner}b"][0] == f"home{inner}sale"


def test_columns_with_no_known_separator_get_a_notice(tmp_path):
    assert "one column" in read(write(tmp_path, "id   name\n1    Ann\n2    Bob\n")).notices[0]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("[dbo].[Order.Lines]", ["dbo", "Order.Lines"]),
        ('dbo.[a]]b]."c.d"', ["dbo", "a]b", "c.d"]),
        ("[old] orders", ["[old] orders"]),
    ],
)
def test_the_parts_of_a_tables_name(name, parts):
    assert name_parts(name) == parts


def test_a_header_that_looks_like_data_gets_a_notice(tmp_path):
    assert "looks like data" in read(write(tmp_path, "1,x\n2,x\n3,y\n")).notices[0]


def test_short_rows_are_kept_with_a_notice(tmp_path):
    found = read(write(tmp_path, "a,b,c\nx,y,z\nx\nx,y,z\n"))
    assert found.values["c"] == ["z", None, "z"]
    assert "line 3" in found.notices[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\nx,y\nx,y,z\n", "line 3: 3 fields, but the header has 2"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: 3 fields"),
        ('a,b\n"x\nx",y\n' + "x,y\n" * 30_000 + "x,y,z\n", "line 30004: 3 fields"),
        ('a,b\nx,y\n"x,y\nx,y\n', "line 3: a value opens with a quote"),
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("a,b\n", "no rows"),
        (",".join(f"c{n}" for n in range(2001)), "2,001 columns"),
        (bytes(range(256)) * 9, "does not look like text"),
        ("a,b\nx,y\n".encode("utf-16-le"), "--encoding utf-16-le"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_and_spoils_no_transaction(tmp_path, content, message):
    connection = duckdb.connect()
    connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    with pytest.raises(SqlobodError, match=message):
        read(write(tmp_path, content), db=connection)
    assert connection.execute("SELECT name FROM (SHOW ALL TABLES)").fetchall() == [("mine",)]


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.xz", "zip", "xlsx", "parquet"])
def test_a_file_that_is_not_what_its_name_says(tmp_path, suffix):
    with pytest.raises(SqlobodError, match="Could not read"):
        read(write(tmp_path, CLEAN, f"data.{suffix}"))


def test_a_truncated_archive_is_refused(tmp_path):
    packed = gzip.compress(("a,b\né,x\n" + "".join(f"{n},x\n" for n in range(90_000))).encode())
    with pytest.raises(SqlobodError, match="Could not read"):
        read(write(tmp_path, packed[:-5000], "data.csv.gz"))


def test_a_path_that_exists_is_never_a_glob(tmp_path):
    write(tmp_path, "other,file\nx,y\n", "sales 2.CSV")
    assert read(str(write(tmp_path, CLEAN, "sales [2].CSV"))).values == VALUES


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("slaes.csv", "no file 'slaes.csv'. Did you mean 'sales.csv'"),
        ("*.tsv", "No file matches"),
        ("gone/sales.csv", "nor a folder"),
        ("./", "is a folder"),
        ("s3://bucket/sales.csv", "is a URL"),
    ],
)
def test_a_missing_file(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(write(tmp_path, CLEAN, "sales.csv").parent)
    with pytest.raises(SqlobodError, match=message):
        read(name)


def test_a_table_may_be_named_like_a_file():
    connection = duckdb.connect()
    connection.execute("CREATE SCHEMA exports; CREATE TABLE exports.json AS SELECT 1 AS a")
    with open_source("exports.json", connect(connection), Settings()) as (source, _):
        assert source.lasting


def test_the_files_of_a_glob_are_matched_by_name(tmp_path):
    write(tmp_path, "a,b\n1,x\n2,y\n", "1.csv")
    write(tmp_path, "Title\nB;c;A\nz;new;3\n", "2.csv")
    found = read(str(tmp_path / "*.csv"))
    assert found.values == {"a": [1, 2, 3], "b": ["x", "y", "z"], "c": [None, None, "new"]}
    assert found.numbers == [1, 2, 3]
    assert "1.csv lacks 'c'" in found.notices[-1]


@pytest.mark.parametrize("ordered", [True, False])
def test_rows_are_numbered_in_file_order_on_any_connection(tmp_path, ordered):
    path = tmp_path / "long.csv"
    duckdb.execute(f"COPY (SELECT range AS n, repeat('x', 70) FROM range(1, 300001)) TO '{path}'")
    connection = duckdb.connect(config={"preserve_insertion_order": ordered, "threads": 4})
    assert read(path, db=connection, where="n <> sqlobod_row OR n = 300000").numbers == [300_000]


PUBLIC = Path(__file__).parents[3] / "shared" / "data" / "files"
PUBLIC_ROWS = {
    "AirQualityUCI.csv": 9_357,
    "starwars_survey.csv": 1_187,
    "restaurant_scores.csv": 11_691,
    "healthcare_facilities.csv": 9_996,
}

if PUBLIC.is_dir():  # the files belong to their publishers, and are not in the repository

    @pytest.mark.parametrize(("name", "rows"), PUBLIC_ROWS.items())
    def test_public_files_open_with_no_options(name, rows):
        assert read(PUBLIC / name).numbers == list(range(1, rows + 1))
