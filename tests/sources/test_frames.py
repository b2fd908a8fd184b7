"""pandas, Polars and Arrow frames."""

from datetime import datetime
from decimal import Decimal
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reading import read

from sqlobod.database import Kind, connect
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources import open_source

DATA = {"code": ["7", "007", None], "x": [1.5, None, 3.0]}
MAKERS = {
    "pandas": pd.DataFrame,
    "pandas objects": lambda data: pd.DataFrame(data, dtype=object),
    "pandas on Arrow": lambda data: pa.table(data).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "arrow views": lambda data: pa.table(pl.DataFrame(data)),
    "arrow batch": pa.record_batch,
    "arrow stream": lambda data: pa.table(data).to_reader(),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_every_frame_reads_alike(maker):
    found = read(MAKERS[maker](DATA))
    assert (found.values, found.numbers) == (DATA, [1, 2, 3])
    assert found.kinds == {"code": Kind.TEXT, "x": Kind.FLOAT}
    assert read(MAKERS[maker](DATA), where="code = '007'").numbers == [2]


@pytest.mark.parametrize(
    ("series", "values"),
    [
        (pd.Series([1, "a", 2.5, None, np.nan, pd.NA, pd.NaT]), ["1", "a", "2.5", *[None] * 4]),
        (pd.Series([1, pd.NA], dtype="Int64"), [1, None]),
        (pd.Series([True, None]), [True, None]),
        (pd.Series([True, 2]), ["True", "2"]),
        (pd.Series([2.5, True]), ["2.5", "True"]),
        (pd.Series(["a", b"b"]), ["a", "b'b'"]),
        (pd.Series([2**70, 1]), [str(2**70), "1"]),
        (pd.Series([1.5, np.nan], dtype="float16"), [1.5, None]),
        (pd.Series([Decimal("1.5"), None]), [Decimal("1.5"), None]),
        (pd.Series([UUID(int=1)]), [str(UUID(int=1))]),
        (pd.Series([1j]), ["1j"]),
        (
            pd.Series([datetime(2024, 1, 31), pd.NaT, np.nan], dtype=object),
            [datetime(2024, 1, 31), None, None],
        ),
        (pd.Series([1.5, 2, pd.NA, pd.NaT], dtype=object), [1.5, 2, None, None]),
        (pd.Series([None, None]), [None, None]),
        (pd.Series(pd.to_datetime(["2024-01-31", None])), [datetime(2024, 1, 31), None]),
        (pd.Series(["a", None], dtype="category"), ["a", None]),
        (pd.Series([1, "a"], dtype="category"), ["1", "a"]),
        (pd.Series(pd.cut([1, 9], [0.5, 5.5])), ["(0.5, 5.5]", None]),
        (pd.Series(pd.period_range("2024-01", periods=1, freq="M")), ["2024-01"]),
        (pd.Series(pd.arrays.SparseArray([0, 1])), [0, 1]),
    ],
)
def test_pandas_types(series, values):
    assert read(series.to_frame("x")).values["x"] == values


def test_polars_types():
    frame = pl.DataFrame(
        [
            pl.Series("category", ["a"], pl.Categorical),
            pl.Series("enum", ["a"], pl.Enum(["a"])),
            pl.Series("huge", [2**70], pl.Int128),
            pl.Series("object", [1j], pl.Object),
            pl.Series("list", [[1]]),
        ]
    )
    found = read(frame)
    assert list(found.values.values()) == [["a"], ["a"], [str(2**70)], ["1j"], [[1]]]
    assert found.kinds["list"] is Kind.OTHER


def test_pandas_names_and_a_named_index():
    frame = pd.DataFrame([[1, 2, 3, 4]], pd.Index(["k"], name="id"), [0, "a", "a", ("b", "c")])
    assert read(frame).values == {"id": ["k"], "0": [1], "a": [2], "a_2": [3], "b c": [4]}
    assert read(pd.DataFrame({"a": [1, 2]}, [9, 5])).values == {"a": [1, 2]}
    assert read(pd.DataFrame({"a": [1]}).set_index("a", drop=False)).values == {"a": [1]}


def test_the_fields_of_a_struct_are_columns():
    found = read(pa.table({"item": [{"a": 1, "b c": {'"': 3}}], "twins": [{"a": 1, "A": 2}]}))
    assert list(found.values) == ["item.a", 'item.b c."', "twins"]
    assert (found.values['item.b c."'], found.kinds["twins"]) == ([3], Kind.OTHER)


def test_marks():
    frame = pd.DataFrame({"t": ["?", "a"], "n": [-200, 1], "f": np.float32([99.9, 1])})
    found = read(frame, null=["?", -200, 99.9])
    assert found.values == {"t": [None, "a"], "n": [None, 1], "f": [None, 1]}


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind not in (Kind.LABEL, Kind.OTHER)])
def test_an_empty_column_takes_the_models_kind(kind):
    assert read(pd.DataFrame({"x": [np.nan]}), kinds={"x": kind}).kinds["x"] is kind


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([1, 2], "not a list"),
        (pd.Series([1]), "not a Series"),
        (pd.DataFrame(), "no columns"),
        (pd.DataFrame(np.zeros((1, 2001))), "2,001 columns"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(SqlobodError, match=message):
        read(given)


def test_nothing_is_left_on_the_callers_connection():
    connection = duckdb.connect()
    read(pa.table(DATA), db=connection)
    with pytest.raises(SqlobodError, match="nowhere"):
        read(pa.table(DATA), db=connection, where="nowhere")
    assert connection.execute("SHOW ALL TABLES").fetchall() == []


def test_a_frame_is_read_in_duckdb_whatever_the_database():
    with connect("sqlite://") as db, open_source(pa.table(DATA), db, Settings()) as (source, _):
        assert source.database.fetch(f"SELECT COUNT(*) FROM {source.read()}") == [(3,)]
