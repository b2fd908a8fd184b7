"""Parquet and JSON, and files that are not what their names say."""

import gzip
import json
from datetime import date, datetime, time

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import read, write

from sqlobod.database import connect
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import open_source


def test_parquet_keeps_its_types_and_is_not_copied(tmp_path):
    path = tmp_path / "it's [1].PARQUET"
    pq.write_table(pa.table({" code ": ["7", "8", "9"], "x": [1.5, -200, 2]}), path, 2)
    found = read(path, null="-200", where="code <> '7'")
    assert (found.values, found.numbers) == ({"code": ["8", "9"], "x": [None, 2]}, [2, 3])
    with connect(None) as database, open_source(path, database, Settings()):
        assert database.fetch("SHOW ALL TABLES") == []


@pytest.mark.parametrize("name", ["n", "file_row_number", "file_index"])
def test_parquet_rows_are_numbered_across_a_glob(tmp_path, name):
    for year, values in {2022: [10, 20, 30], 2023: [], 2024: [40, 50]}.items():
        (folder := tmp_path / f"year={year}").mkdir()
        pq.write_table(pa.table({name: pa.array(values, pa.int32())}), folder / "part.parquet")
    found = read(str(tmp_path / "**" / "*.parquet"), where=f"{name} > 20")
    assert found.values == {name: [30, 40, 50], "year": [2022, 2024, 2024]}
    assert found.numbers == [3, 4, 5]
    assert list(read(folder / "part.parquet").values) == [name]


def test_a_glob_may_not_mix_parquet_and_text(tmp_path):
    pq.write_table(pa.table({"a": [1]}), tmp_path / "data.parquet")
    write(tmp_path, "a\n1\n")
    with pytest.raises(SqlobodError, match="both Parquet and other files"):
        read(str(tmp_path / "data.*"))


def test_json_lines(tmp_path):
    lines = (
        '\ufeff{"n": 1, "code": "007", "a/b.~": true, "day": "2024-01-31", "*": "é"}\r\n\n'
        '{"code": "", "n": 2.5, "tags": ["x"], "day": null, "0": 12345678901234567890123}\n'
    )
    found = read(write(tmp_path, gzip.compress(lines.encode()), "data.jsonl.gz"))
    assert list(found.values.items()) == [
        ("n", [1, 2.5]),
        ("code", ["007", ""]),
        ("a/b.~", ["true", None]),
        ("day", [date(2024, 1, 31), None]),
        ("*", ["é", None]),
        ("tags", [None, '["x"]']),
        ("0", [None, "12345678901234567890123"]),
    ]
    assert found.numbers == [1, 2]


@pytest.mark.parametrize(
    ("lines", "message"),
    [('{"a": 1}\n\n{"a": \n', "line 3"), ('{"a": 1}\n[1]', "line 2"), ("", "is empty")],
)
def test_bad_json_lines(tmp_path, lines, message):
    with pytest.raises(SqlobodError, match=message):
        read(write(tmp_path, lines, "data.jsonl"))


def test_a_folder_of_parts_is_one_table(tmp_path):
    for name in ("year=2023/0", "year=2024/0", "year=2024/_temporary/0"):
        (path := tmp_path / f"{name}.parquet").parent.mkdir(exist_ok=True)
        pq.write_table(pa.table({"n": [1, 2]}), path)
    write(tmp_path, "", "_SUCCESS")
    found = read(tmp_path)
    assert found.values == {"n": [1, 2, 1, 2], "year": [2023, 2023, 2024, 2024]}
    with connect(None) as database, open_source(tmp_path, database, Settings()) as (source, _):
        assert {file.parent.name for file in source.files} == {"year=2023", "year=2024"}


def test_a_folder_of_different_tables_is_refused(tmp_path):
    for name in ("orders", "customers"):
        pq.write_table(pa.table({"id": [1], name: [1]}), tmp_path / f"{name}.parquet")
    with pytest.raises(SqlobodError, match="different columns"):
        read(tmp_path)


@pytest.mark.parametrize("ending", ["", "/*.parquet", "/**/*", "/../*/*.parquet"])
@pytest.mark.parametrize(
    ("log", "name"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg")]
)
def test_a_table_with_a_log_is_refused(tmp_path, ending, log, name):
    (tmp_path / "table" / log).parent.mkdir(parents=True)
    write(tmp_path / "table", "{}", log)
    pq.write_table(pa.table({"n": [1]}), tmp_path / "table" / "removed.parquet")
    with pytest.raises(SqlobodError, match=name):
        read(f"{tmp_path}/table{ending}")


def test_periods_and_times_in_parquet(tmp_path):
    months = pd.period_range("2024-05", periods=2, freq="M")
    pd.DataFrame({"month": months, "at": [time(9, 30), None]}).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").values == {
        "month": ["2024-05", "2024-06"],
        "at": [datetime(1970, 1, 1, 9, 30), None],
    }
    assert read(tmp_path / "a.parquet", where="\"at\" > '09:00'").numbers == [1]


NESTED = [
    {"id": 1, "item": {"name": "lamp", "size": {"cm": 40}}},
    {"id": 2, "item": {"name": "desk", "size": None}},
    {"id": 3, "item": None},
]
NESTED_FILES = {
    "lines.jsonl": "\n".join(map(json.dumps, NESTED)),
    "lines.json": "\n\n".join(map(json.dumps, NESTED)),
    "array.json": json.dumps(NESTED),
    "array.jsonl": json.dumps(NESTED),
    "indented.json": "\ufeff\r\n" + json.dumps(NESTED, indent=1),
    "wrapped.json": json.dumps({"links": [{"next": None}], "result": {"rows": NESTED}}),
    "nested.parquet": None,
}


@pytest.mark.parametrize("name", NESTED_FILES)
def test_nested_fields_are_columns(tmp_path, name):
    path = write(tmp_path, NESTED_FILES[name] or "", name)
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(NESTED), path)
    found = read(path)
    assert found.values == {
        "id": [1, 2, 3],
        "item.name": ["lamp", "desk", None],
        "item.size.cm": [40, None, None],
    }
    assert bool(found.notices) == (name == "wrapped.json")
    assert read(path, where="\"item.name\" = 'desk'").numbers == [2]


def test_no_nested_value_is_lost(tmp_path):
    lines = '{"a": {"b": "x"}, "a.b": "y"}\n{"a": "none", "c": {"d": 1, "d": 1}}\n'
    found = read(write(tmp_path, lines, "data.jsonl")).values
    assert (found["a"][1], found["a.b"][0], found["a.b_2"][0]) == ("none", "x", "y")


def test_a_file_of_one_object_has_one_row(tmp_path):
    found = read(write(tmp_path, json.dumps(NESTED[1]), "data.json"))
    assert found.values == {"id": [2], "item.name": ["desk"], "item.size": [None]}


def test_an_object_with_data_for_keys_stays_whole(tmp_path):
    records = [{"stock": {f"sku{n}": 1}} for n in range(3000)]
    assert list(read(write(tmp_path, json.dumps(records), "data.json")).values) == ["stock"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"a": 1},\n{"a": ', "line 3: this is not JSON"),
        ('[{"a": 1}, 2]', "item 2"),
        ("[[1, 2], [3, 4]]", "no array of objects"),
        ('{"a": {"0": 1, "1": 2}}', "orient='records'"),
        ("[]", "is empty"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_bad_json(tmp_path, content, message):
    with pytest.raises(SqlobodError, match=message):
        read(write(tmp_path, content, "data.json"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("export.xls", '<table border="1"><tr><td>1</td></tr></table>', "HTML"),
        ("data.csv", "\n<!DOCTYPE html>\n<html><body>Sign in, please</body></html>", "HTML"),
        ("export.xls", '<?xml version="1.0"?>\n<Workbook/>', "XML"),
        ("data.txt", '{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n', "JSON"),
        ("data.csv", b"PK\x03\x04", "a workbook"),
        ("data.csv", gzip.compress(b"a,b\n1,2\n"), "compressed"),
        ("shop.db", b"SQLite format 3\0", "a database"),
    ],
    ids=range(7),
)
def test_another_format_is_refused_by_its_name(tmp_path, name, content, cause):
    with pytest.raises(SqlobodError, match=f"it is {cause}"):
        read(write(tmp_path, content, name))
