"""Each engine gives DuckDB's answer."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from agreement import assert_agree, assert_same, fitting, report, scanning
from databases import B, table_of, with_ids

import sqlobod

PAIR = [("kind", "segment")]
AWKWARD = "it's :x 5%\\ %% ${y} {{ z }} ? Müşteri 😀\n"
NOON = datetime(2024, 3, 31, 12, 0, 0, 250_000)
LONG = "x" * 3000

# Each ends with its wrong rows, and says how many there are.
CASES = {
    "clean": (B, 0),
    "one row": (B | {("corp", "mass"): 1}, 1),
    "second pattern": (B | {("corp", "mass"): 250}, 0),
    "null": (B | {("retail", None): 300, ("corp", None): 1}, 1),
    "empty": (B | {("retail", None): 300, ("retail", ""): 1}, 1),
    "spellings": (B | {("retail", "MASS"): 1, ("retail", "mass "): 1, ("corp", "lárge"): 1}, 3),
    "awkward": (B | {("corp", AWKWARD): 1}, 1),
    "long text": ({("a", LONG + "1"): 200, ("b", LONG + "2"): 200, ("a", LONG + "2"): 1}, 1),
    "long integers": ({(2**60, "a"): 500, (2**60 + 1, "b"): 500, (2**60 + 1, "a"): 1}, 1),
    "signed zero": ({(0.0, "a"): 500, (1.5, "b"): 500, (-0.0, "b"): 1}, 1),
    "close doubles": ({(0.3, "a"): 500, (0.1 + 0.2, "b"): 500, (0.3, "b"): 1}, 1),
    "decimals": (
        {(Decimal("1.10"), "a"): 500, (Decimal("-2.7"), "b"): 500, (Decimal("1.1"), "b"): 1},
        1,
    ),
    "dates": (
        {(date(1961, 1, 2), "a"): 500, (NOON.date(), "b"): 500, (date(1961, 1, 2), "b"): 1},
        1,
    ),
    "times": ({(NOON, "a"): 500, (NOON + timedelta(milliseconds=1), "b"): 500, (NOON, "b"): 1}, 1),
}


def payments(size):
    random = np.random.default_rng(0)
    period = random.choice(3, size, p=[0.85, 0.10, 0.05])
    used = np.where(random.random(size) < 0.001, (period + 1) % 3, period)
    fee, x = random.lognormal(4, 0.5, size).round(2), random.normal(size=size)
    columns = {
        "period": np.array(["monthly", "quarterly", "annual"])[period],
        "fee": fee,
        "total": fee * np.array([1, 3, 12])[used],
        "x": x,
        "y": np.where(np.arange(size) < 5, -3 * np.sign(x), x + 0.2 * random.normal(size=size)),
        "noise": random.integers(0, 9, size),
    }
    return with_ids(pd.DataFrame(columns))


@pytest.mark.parametrize("case", CASES)
def test_small_cases(engine, reference, name, case):
    counts, wrong = CASES[case]
    frame = pd.DataFrame([cell for cell, n in counts.items() for _ in range(n)], columns=PAIR[0])
    if (engine.name, case) == ("clickhouse", "times"):  # it has no time without a zone
        frame["kind"] = frame["kind"].dt.tz_localize("UTC")
    _, rows, *_ = assert_agree(
        scanning(name, with_ids(frame), combinations=PAIR), engine, reference
    )
    assert set(rows["id"]) >= set(range(len(frame) - wrong + 1, len(frame) + 1))


@pytest.mark.parametrize("method", ["classic", "adaptive"])
def test_fit_check_and_the_view(engine, reference, name, method):
    usual = {
        ("individual", "mass"): 3000,
        ("individual", "private"): 900,
        ("corporate", "sme"): 2000,
    }
    usual |= {("corporate", "large"): 150, ("corporate", None): 400, ("individual", AWKWARD): 900}
    training = table_of(usual | {("individual", "sme"): 1})
    new = [("corporate", "private"), ("corporate", "large"), ("corporate", None)]
    new += [("individual", AWKWARD), ("individual", "sme"), ("individual", "MASS")]
    options = {"combinations": PAIR, "local_cluster_exceptions": PAIR, "method": method}
    job = fitting(name, training, table_of(dict.fromkeys(new, 1)), **options)
    predicted, *_ = assert_agree(job, engine, reference)
    assert predicted["label"].tolist()[:5] == [-1, 1, 1, 1, -1]


@pytest.mark.never("bigquery")  # ZetaSQL would take minutes
def test_discovery_draws_the_same_sample_in_any_order_of_the_rows(engine, reference, name):
    frame = payments(20_000)

    def job(each):
        rows = frame if each is reference else frame.sample(frac=1, random_state=0)
        return scanning(name, rows, sample_size=8000)(each)

    findings, _, rules, _ = assert_agree(job, engine, reference)
    assert {"period", "fee", "total"} in map(set, rules["columns"])
    assert len(findings)


def test_a_key_of_text_and_dates_draws_the_same_sample(engine, reference, name):
    frame = payments(3000)[["x", "y", "id"]]
    frame["day"] = [date(2024, 1, 1 + n % 3) for n in frame["id"]]
    frame["id"] = [f"é{n // 3}" for n in frame["id"]]

    def job(each):
        rows = frame if each is reference else frame[::-1]
        return scanning(name, rows, key=["id", "day"], sample_size=1500)(each)

    assert len(assert_agree(job, engine, reference)[2])


# What makes an engine work on one thread, and on several.
THREADS = {
    "duckdb": (["SET threads = 1"], ["SET threads = 4"]),
    "postgresql": (
        ["SET max_parallel_workers_per_gather = 0"],
        ["SET parallel_setup_cost = 0", "SET parallel_tuple_cost = 0"],
    ),
    "clickhouse": (["SET max_threads = 1"], ["SET max_threads = 4", "SET max_block_size = 5000"]),
    "trino": (["SET SESSION task_concurrency = 1"], ["SET SESSION task_concurrency = 4"]),
    "spark": (["SET spark.sql.shuffle.partitions = 1"], ["SET spark.sql.shuffle.partitions = 5"]),
}


@pytest.mark.only(*THREADS)
def test_the_number_of_threads_changes_nothing(engine, name):
    # DuckDB gives a thread 122,880 rows at a time.
    engine.put(name, payments(300_000 if engine.name == "duckdb" else 20_000))
    reports = []
    for statements in THREADS[engine.name]:
        with engine.after(*statements) as db:
            reports.append(report(sqlobod.scan(name, db, key="id", sample_size=8000)))
    for frames in zip(*reports, strict=True):
        assert_same(*frames)
    assert len(reports[0][0])


def test_dates_and_times_in_a_model(engine, reference, name):
    counts = {(date(1961, 1, 2), NOON): 500, (NOON.date(), NOON + timedelta(seconds=59.75)): 500}
    frame = table_of(counts | {(NOON.date(), NOON): 1})
    if engine.name == "clickhouse":
        frame["segment"] = frame["segment"].dt.tz_localize("UTC")
    job = fitting(name, frame, frame[-2:], combinations=PAIR)
    assert assert_agree(job, engine, reference)[0]["label"].tolist() == [1, -1]


def test_bins_in_a_model(engine, reference, name):
    frame = payments(6000)
    new = frame[:300].assign(fee=frame["fee"][:300] * np.where(np.arange(300) < 9, 50, 1))
    combinations = [("period", "fee", "total"), ("x", "y")]
    job = fitting(name, frame, new, combinations=combinations)
    assert set(assert_agree(job, engine, reference)[0]["label"]) == {1, -1}
    assert_agree(
        lambda each: [sqlobod.load(name, each.db).with_bins(f"{name}_new", where="id = 20")],
        engine,
        reference,
    )


def test_a_table_with_no_key_is_sampled_and_its_view_keeps_every_row(engine, name):
    engine.put(name, table_of(B | {("corp", "mass"): 2}).drop(columns="id"))
    view = sqlobod.fit(name, engine.db, name, sample_size=500).create_view()
    counted = engine.fetch(f"SELECT label, COUNT(*) FROM {view} GROUP BY label ORDER BY label")
    assert counted == [(-1, 2), (1, 1000)]


def test_a_dissenter_in_a_small_group(engine, reference, name):
    frame = table_of({(10_000 + n, f"city {n // 4}"): 12 for n in range(500)}, ("zip", "city"))
    frame.loc[100, "city"] = "city 77"
    _, rows, *_ = assert_agree(scanning(name, frame), engine, reference)
    assert set(rows["id"]) == {101}


@pytest.mark.short
@pytest.mark.parametrize(
    "columns",
    [("order", 'Seg "x" `[1]` 5%'), ("score", "a,b {{ x }}"), ("text_2", "text_0")],
    ids=["keyword", "output", "alias"],
)
def test_awkward_names(engine, reference, name, columns):
    columns = [column.lower() for column in columns]  # as Trino keeps them
    frame = table_of(B | {("corp", "mass"): 1}, columns)
    assert len(assert_agree(scanning(name, frame), engine, reference)[0]) == 1


def test_a_query_and_a_condition(engine, reference, name):
    frame = table_of(B | {("corp", "mass"): 2})

    def job(each):
        query = f"SELECT * FROM {each.put(name, frame)} WHERE kind NOT LIKE '%:x%'"
        return report(sqlobod.scan(query, each.db, key="id", where="id <> 1001 -- why"))

    assert assert_agree(job, engine, reference)[1]["id"].unique().tolist() == [1002]
    with pytest.raises(sqlobod.SqlobodError, match="no rows"):
        sqlobod.scan(name, engine.db, where="1 = 0")
    with pytest.raises(sqlobod.SqlobodError, match=f"Did you mean '{name}'"):
        sqlobod.scan(f"{name}x", engine.db)


def test_outliers_too_many_for_one_statement(engine, reference, name, monkeypatch):
    frame = table_of({(f"zip {n}", f"city {n // 4}"): 30 for n in range(100)}, ("zip", "city"))
    frame["land"] = frame["city"].str.upper()
    frame.loc[::300, "city"] = "city 7"
    for each in (engine, reference):
        each.put(name, frame)
    monkeypatch.setattr(engine.sql, "temporary_tables", False)
    monkeypatch.setattr(engine.sql, "max_literals", 300)
    combinations = [("zip", "city"), ("city", "land")]

    def job(each):
        return report(sqlobod.scan(name, each.db, key="id", combinations=combinations))

    assert len(assert_agree(job, engine, reference)[1]) == 9


@pytest.mark.parametrize(
    "key",
    [date(1961, 1, 2), NOON, Decimal("1.25"), AWKWARD, 0.1, True],
    ids=lambda key: type(key).__name__,
)
def test_flagged_rows_can_be_kept_in_a_table(engine, name, key):
    frame = table_of(B | {("corp", "mass"): 1}).assign(ref=[key] * 1001, day=date(2024, 1, 1))
    table = engine.put(name, frame)
    result = sqlobod.scan(table, engine.db, key=["id", "ref", "day"], combinations=PAIR)
    result.write_rows_table(f"{name}_rows", engine.db)
    ((row, kept),) = engine.fetch(f"SELECT DISTINCT id, ref FROM {name}_rows")
    assert row == 1001
    assert kept == key or str(kept).removesuffix("+00:00") == str(key)


def test_a_second_fit_replaces_the_first_and_no_other_table(engine, name):
    first = sqlobod.fit(engine.put(name, table_of(B)), engine.db, name)
    assert first.outliers.empty
    engine.put(name, table_of(B | {("corp", "mass"): 1}))
    assert sqlobod.fit(name, engine.db, name).outliers["count"].tolist() == [1]
    engine.put(f"{name}x_outliers", table_of(B))
    with pytest.raises(sqlobod.SqlobodError, match="did not make it"):
        sqlobod.fit(name, engine.db, f"{name}x")
    assert engine.fetch(f"SELECT COUNT(*) FROM {name}x_outliers") == [(1000,)]
