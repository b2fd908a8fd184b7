"""The SELECT that a finding offers returns its rows."""

import datetime as dt
from collections import defaultdict

import duckdb
import numpy as np
import pandas as pd
import pytest
from databases import B, table_of, with_ids
from pages import HOSTILE, data_of

import sqlobod

STRAYS = [0, 999, 1000, 1999, 2000, 2999]


def scan(source, db=None, columns=("kind", "segment"), **options):
    """By the classic rule, so that every stray cell is a finding whatever its type."""
    exact = {"method": "classic", "combinations": [columns], "local_cluster_exceptions": [columns]}
    return sqlobod.scan(source, db, key="id", **exact | options)


def selected(result, run):
    """The ids that all the SELECTs return. Each must return just the rows of its finding."""
    expected = defaultdict(set)
    for row, finding in result.rows()[["id", "finding_id"]].itertuples(index=False):
        expected[finding].add(int(row))
    returned = {
        finding["id"]: {int(row[-1]) for row in run(finding["select"])}
        for finding in data_of(result.to_html())["findings"]
    }
    assert returned == expected
    return set().union(*returned.values())


def in_duckdb(query):
    with duckdb.connect() as connection:
        return connection.execute(query).fetchall()


def banded(values):
    """Each third of 3,000 values has its own kind, except in the rows STRAYS."""
    kinds = np.repeat(["low", "middle", "high"], 1000)
    kinds[STRAYS] = ["middle", "high", "low", "high", "low", "middle"]
    return with_ids(pd.DataFrame({"kind": kinds, "segment": values}))


START = dt.datetime(2020, 1, 1)
ORDERED = {
    "floats": np.arange(3000) / 7 - 100,
    "short floats": (np.arange(3000) / 7).astype("float32"),
    "whole numbers": np.arange(3000),
    "codes": np.repeat([0.1, 7, -3], 1000),
    "dates": [START.date() + dt.timedelta(days) for days in range(3000)],
    "three dates": np.repeat([dt.date(2020, month, 29) for month in (1, 2, 3)], 1000),
    "times": [START + dt.timedelta(seconds=90.5 * step) for step in range(3000)],
    "zoned times": pd.date_range(START, periods=3000, freq="h", tz="Europe/Istanbul"),
}


def test_missing_empty_and_hostile_values(db):
    odd = {("corp", value): 1 for value in HOSTILE} | {("corp", None): 2, ("corp", ""): 1}
    columns = ('Seg "x" [1]', "order")
    db.put("t", table_of({("retail", "mass"): 6000, ("corp", "large"): 4000} | odd, columns))
    result = scan("t", db.url, columns)
    assert selected(result, db.run) == set(range(10_001, 10_001 + sum(odd.values())))


@pytest.mark.parametrize("values", ORDERED)
def test_bins_numbers_and_dates(db, values):
    db.put("t", banded(ORDERED[values]))
    assert selected(scan("t", db.url, bins=3), db.run) >= {1, 3000}


def test_decimals_and_booleans(db):
    db.put("t", table_of({(1, 0.1): 600, (0, 19.99): 400, (0, 0.1): 1}))
    query = "SELECT kind = 1 AS kind, CAST(segment AS DECIMAL(9, 2)) AS segment, id FROM t"
    assert selected(scan(query, db.url), db.run) == {1001}


def test_an_open_bin_holds_no_infinity(db):
    values = np.arange(3000.0)
    values[[1, 2998]] = -np.inf, np.inf
    frame = banded(values)
    frame.loc[[1, 2998], "kind"] = "middle"
    db.put("t", frame)
    assert selected(scan("t", db.url, bins=3), db.run) >= {1, 2, 2999, 3000}


@pytest.mark.parametrize("source", ["t", "SELECT * FROM t -- all of it"])
def test_the_filter_is_kept(db, source):
    db.put("t", table_of(B | {("corp", "mass"): 3}))
    result = scan(source, db.url, where="id < 1002 OR id = 1003 -- not 1002")
    assert selected(result, db.run) == {1001, 1003}


def test_a_case_blind_collation_adds_no_rows(sqlite):
    sqlite.put("given", table_of(B | {("retail", "MASS"): 1}))
    sqlite.run(
        "CREATE TABLE t (kind TEXT, segment TEXT COLLATE NOCASE, id INTEGER)",
        "INSERT INTO t SELECT * FROM given",
    )
    assert selected(scan("t", sqlite.url), sqlite.run) == {1001}


@pytest.mark.parametrize("values", ORDERED)
@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_duckdb_finds_the_rows_of_a_file(tmp_path, monkeypatch, form, values):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / f"it's [2].{form}"
    getattr(banded(ORDERED[values]), f"to_{form}")(path, index=False)
    assert selected(scan(path, bins=3), in_duckdb) >= {1, 3000}


def test_codes_and_missing_marks_in_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts = {("a", "7"): 600, ("b", "8"): 400, ("a", "007"): 1, ("b", "n/a"): 1, ("b", None): 1}
    table_of(counts).to_csv(tmp_path / "t.csv", index=False)
    assert selected(scan(tmp_path / "t.csv", null="n/a"), in_duckdb) == {1001, 1002, 1003}


def test_duckdb_finds_the_rows_of_a_frame():
    frame = table_of(B | {("corp", "mass"): 2})
    with duckdb.connect() as connection:
        connection.register("frame", frame)
        assert selected(scan(frame), lambda sql: connection.sql(sql).fetchall()) == {1001, 1002}
