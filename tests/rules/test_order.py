import pandas as pd
import pytest
from numeric import cells, days, only, scanned, sentences, table

ALONE = only("order")


def stays(rows=2000):
    frame = table(
        rows,
        first=lambda random, n: random.integers(400, size=n),
        length=lambda random, n: random.integers(9, size=n),
        hour=lambda random, n: random.integers(24, size=n),
    )
    start = pd.to_datetime(days("2025-01-01", frame["first"])) + pd.to_timedelta(frame["hour"], "h")
    end = days("2025-01-01", frame["first"] + frame["length"])
    return frame[["id"]].assign(start=start, end=end)


def test_a_date_before_a_time_is_found_but_not_one_on_the_same_day(db):
    frame = stays()
    frame.loc[3, "end"] = (frame.loc[3, "start"] - pd.Timedelta(days=1)).date()
    result = scanned(frame, db, **ALONE)
    assert cells(result) == {(3, "end"): ("wrong_order", None)}
    assert sentences(result, "order") == ["end is never before start, in 99.9% of 2,000 rows"]


@pytest.mark.parametrize("share", [0.01, 0.2])
def test_many_wrong_dates_do_not_hide_the_order(share):
    frame = stays()
    wrong = frame.sample(frac=share, random_state=0).index
    frame.loc[wrong, "end"] = frame.loc[wrong[::-1], "end"].to_numpy()
    early = frame.index[frame["end"] < frame["start"].dt.date]
    assert {row for row, _ in cells(scanned(frame, **ALONE))} == set(early)


@pytest.mark.parametrize("exchanged", [1, 100])
def test_exchanged_numbers_are_found(exchanged):
    frame = table(
        2000,
        low=lambda random, n: random.normal(10, 8, n).round(1),
        high=lambda random, n: random.uniform(1, 12, n),
    )
    frame["high"] = (frame["low"] + frame["high"]).round(1)
    rows = range(exchanged)
    frame.loc[rows, ["low", "high"]] = frame.loc[rows, ["high", "low"]].to_numpy()
    assert {row for row, _ in cells(scanned(frame, **ALONE))} == set(rows)


def test_ranges_that_do_not_overlap_give_no_rule():
    frame = table(
        2000,
        age=lambda random, n: random.integers(18, 70, n),
        salary=lambda random, n: random.integers(20_000, 90_000, n),
    )
    assert sentences(scanned(frame, **ALONE), "order") == []


@pytest.mark.parametrize("lead", [1.3, 2, 3])
def test_a_mere_tendency_gives_no_finding(lead):
    frame = table(
        3000,
        paid=lambda random, n: random.normal(200, 40, n).round(),
        due=lambda random, n: random.normal(10 * lead, 10, n).round(),
    )
    frame["due"] += frame["paid"]
    frame = frame.assign(
        paid_on=days("2025-01-01", frame.paid), due_on=days("2025-01-01", frame.due)
    )
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_tendency_that_only_the_biggest_rows_break_is_no_rule():
    frame = table(
        2000,
        games=lambda random, n: random.integers(1, 160, n),
        lead=lambda random, n: random.integers(1, 30, n),
    )
    lead, best = frame.pop("lead"), (frame["games"] > 145) & (frame["id"] % 2 == 0)
    frame["hits"] = frame["games"] - lead.mask(best, -lead)
    assert sentences(scanned(frame, **ALONE), "order") == []
