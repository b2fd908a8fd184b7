"""A value of another shape is found where a few shapes cover the column."""

import re
import sqlite3
from uuid import UUID

import numpy as np
import pytest
from one_column import checked, column_of, found, scan, words

import sqlobod
from sqlobod.database.dialect import dialect
from sqlobod.rules.format import shapes

ROWS = range(1000)
RANDOM = np.random.default_rng(0)
PHONES = [f"({200 + n % 700}) 555-{n * 7:04d}" for n in ROWS]
EMAILS = [f"{name.lower()}{'.x' * (n % 3)}@example.com" for n, name in enumerate(words(1000, 0))]
WEIGHTS = [f"{amount:,.1f} kg netto" for amount in RANDOM.lognormal(5, 2, 1000)]
DATES = [f"{1 + n % 12}/{1 + n % 28}/2024" for n in ROWS]
UUIDS = [str(UUID(bytes=RANDOM.bytes(16))) for _ in ROWS]
CASES = {
    "phones": (PHONES, ["555-0134", "(201) 555-013", "(201) 555-O134"], ["(999) 123-4567"]),
    "emails": (EMAILS, ["ann.example.com"], ["Ann_O'Neil+1@mail.co.uk"]),
    "weights": (
        WEIGHTS,
        ["12 kg", "1o.5 kg netto", "3 kg nteto"],
        ["1,000,000,000.25 kg netto", "7 kg netto"],
    ),
    "dates": (DATES, ["1/5/204", "15/2024", "1/105/2024"], ["12/5/2031"]),
    "uuids": (UUIDS, [UUIDS[0][:-1]], [str(UUID(int=123))]),
}


@pytest.mark.parametrize("case", CASES)
def test_other_shapes_are_found_in_fitted_rows_and_in_new_ones(db, case):
    usual, wrong, right = CASES[case]
    assert set(found(scan([*usual, *wrong], db), "bad_format")) == set(wrong)
    assert set(found(checked(db, usual, [*wrong, *right, None]), "bad_format")) == set(wrong)


def test_a_finding_says_the_format():
    (sentence,) = scan([*PHONES[:999], "555-0134"]).findings["explanation"]
    assert sentence == (
        "1 row has x '555-0134'; in 99.9% of the rows it looks like (999) 999-9999."
    )


@pytest.mark.parametrize(
    "values",
    [
        [f"{amount:,.2f}" for amount in [4.8, 45_865.8, *RANDOM.lognormal(5, 1, 2000)]],
        [f"${amount:,.2f}" for amount in [4.8, 1200, *RANDOM.uniform(100, 999, 2000)]],
        [f"{amount:.1f}" for amount in RANDOM.normal(900, 50, 2000)] + ["1e3", "-2.5"],
        [name + ("-Lee", "'s", *[""] * 98)[n % 100] for n, name in enumerate(words(1000, 1))],
        [f"{'C' * (n % 50 == 0)}{536_000 + n}" for n in ROWS],
        [f"order {n}" for n in range(1, 10_002)],
        [f"{100 + n % 80} min" for n in ROWS] + ["95 min"],
        [f"{85_000 + n % 50}" for n in ROWS] + ["POST"] * 15,
        [*words(1000, 2), "1984", "Apollo 13", "Rocky 2"],
    ],
)
def test_variety_is_no_bad_format(values):
    assert found(scan(values), "bad_format") == {}


def test_a_word_that_is_far_commoner_than_any_value_is_one_finding():
    result = scan([*EMAILS, *["keine Angabe"] * 60])
    assert result.findings[["values", "rows"]].values.tolist() == [[("keine Angabe",), 60]]


def test_a_note_among_capitals_and_a_number_among_words_are_found():
    names = words(1000, 3)
    assert set(found(scan([*map(str.upper, names), "damaged"]), "bad_format")) == {"damaged"}
    assert set(found(scan({"KY": 900, "IN": 99, "40211": 1}), "bad_format")) == {"40211"}


@pytest.mark.parametrize("seed", range(3))
def test_a_format_holds_with_a_fifth_of_the_column_spoilt(seed):
    random, values = np.random.default_rng(seed), list(PHONES)
    for row in random.choice(len(values), len(values) // 5, replace=False):
        at, text = random.integers(14), values[row]
        values[row] = text[:at] + random.choice(["", f"q{text[at]}"]) + text[at + 1 :]
    result = scan(values)
    assert set(result.rows()["value"]) == set(values) - set(PHONES)
    assert result.findings[["kind", "rows"]].values.tolist() == [["bad_format", 200]]


@pytest.mark.parametrize(
    ("others", "wrong"),
    [
        (["abc", *["NA"] * 100], {"abc"}),
        (["<0.5"] * 30, set()),
        ([f"C{536_000 + n}" for n in range(20)], set()),
    ],
)
def test_text_among_the_numbers_of_a_file(tmp_path, others, wrong):
    column_of([*(str(n / 8) for n in ROWS), *others]).to_csv(tmp_path / "t.csv", index=False)
    assert set(sqlobod.scan(tmp_path / "t.csv", key="id").rows()["value"]) == wrong


def test_a_mistyped_unit_is_no_second_format(tmp_path):
    wrong = [f"{n} patiemts" for n in range(30)]
    column_of([*(f"{n} patients" for n in ROWS), *wrong]).to_csv(tmp_path / "t.csv", index=False)
    rows = sqlobod.scan(tmp_path / "t.csv", key="id").rows()
    assert dict(rows[["value", "expected"]].values) == {
        text: text.replace("patiemts", "patients") for text in wrong
    }


@pytest.mark.parametrize("any_numbers", [False, True])
def test_a_pattern_means_the_same_without_regular_expressions(any_numbers):
    random, sql = np.random.default_rng(0), dialect("sqlite").sql
    characters = list("0179" * 4 + "aZé.,.,- [*?]^\\$'(|")
    texts = ["".join(random.choice(characters, random.integers(1, 5))) for _ in range(400)]
    texts += ["1" * 40, "1.2.3.4.5.6", "1,234,567.5"]
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (x TEXT)")
    connection.executemany("INSERT INTO t VALUES (?)", [(text,) for text in texts])
    for text in texts[-100:]:
        shape = shapes.exact(text)
        pattern = shapes.whole([shapes.any_numbers(shape) if any_numbers else shape], any_numbers)
        fitting = connection.execute(f"SELECT x FROM t WHERE {sql.matches('x', pattern)}")
        assert pattern.fits(text)
        assert [x for (x,) in fitting] == [x for x in texts if re.search(pattern.regex, x)]
    connection.close()
