"""Text and codes stay as they were typed. Measurements and dates are read by value."""

import csv
import random
from datetime import UTC, date, datetime
from functools import partial

import pytest
from reading import read, write

from sqlobod.database import Kind

TEN = [str(n) for n in range(1, 11)]

at = partial(datetime, 1970, 1, 1)


@pytest.fixture
def column(tmp_path):
    """Reads a file whose column `x` holds these texts."""

    def read_column(texts, separator=",", kind=None, **options):
        path = tmp_path / "column.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = [("id", "x"), *(("row", text) for text in texts)]
            csv.writer(file, delimiter=separator).writerows(rows)
        return read(path, kinds={"X": kind} if kind else None, **options)

    return read_column


def test_late_values_are_not_rounded_into_the_rest(column):
    found = column(["7"] * 30_000 + ["7.4", "007"])
    assert found.kinds["x"] is Kind.FLOAT
    assert found.values["x"][-3:] == [7, 7.4, "007"]
    assert found.typed["x"][-3:] == ["7", "7.4", "007"]


@pytest.mark.parametrize(
    "texts",
    [
        ["NO"] * 3,
        ["F"] * 3,
        ["NA", "FR", "None", "null"],
        ["NA"] * 3,
        ["mass", "mass ", "MASS"],
        ["01", "02", *TEN * 9],
        ["12345678901234567890", "9007199254740993"],
        ["0x1F", "1_000", "1e999"],
        ["1.2.10", "1.3.11"],
        ["18.00.00", "19.00.00"],
        ["01-02-03", "04-05-06"],
        ["1", "2", "many", "few"],
        ["R4", "R5", "INV 12"],
        ["12A", "12B", "14"],
        ["5k", "5000", "6k", "7000"],
        ["$5", "€5"],
        ["(212) 555-0100"],
    ],
)
def test_text_and_codes_stay_as_typed(column, texts):
    found = column(texts)
    assert (found.kinds["x"], found.values["x"], found.notices) == (Kind.TEXT, texts, [])


@pytest.mark.parametrize(
    "odd", [["abc"], ["NA"] * 500, ["#DIV/0!", "-"] * 50, ["unknown"] * 90, ["9007199254740993"]]
)
def test_odd_text_in_a_measurement_is_a_value_of_its_own(column, odd):
    found = column([*map(str, range(50)), *odd, "", " "])
    assert found.kinds["x"] is Kind.INTEGER
    assert found.values["x"] == [*range(50), *odd, None, None]


def test_a_sparse_measurement_is_still_one(column):
    assert column([""] * 50_000 + ["1.5", "2.5"]).kinds["x"] is Kind.FLOAT


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["1", "-20", ""], Kind.INTEGER),
        (["1.5", "2.0", "1.234"], Kind.FLOAT),
        (["2024-01-31"], Kind.DATE),
        (["2024-01-31 10:00:00"], Kind.TIMESTAMP),
    ],
)
def test_plain_values_need_no_companion(column, texts, kind):
    found = column(texts)
    assert (found.kinds["x"], found.typed) == (kind, {})


@pytest.mark.parametrize(
    ("separator", "spelt"),
    [
        (",", {"12.0": 12, "+3": 3, " 4 ": 4, "1e3": 1000, "\u22125": -5}),
        (",", {"1,234.5": 1234.5, ".5": 0.5, "1'000": 1000, "1e300": 1e300}),
        (",", {"1,234": 1234, "950": 950}),
        (",", {"1,5": 1.5, "1,234": 1.234}),
        (";", {"1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "1.234": 1234, "-0,5": -0.5}),
        (";", {"1.5": 1.5, "1.234": 1.234}),
        ("\t", {"1.234": 1.234}),
        (",", {"31/01/2024": date(2024, 1, 31), "1/2/24": date(2024, 2, 1)}),
        (",", {"1/31/2024": date(2024, 1, 31), "01-02-2024": date(2024, 1, 2)}),
        (",", {"01.02.2024": date(2024, 2, 1), "03.04.24": date(2024, 4, 3)}),
        (",", {"2024/1/31": date(2024, 1, 31), "2024.02.01": date(2024, 2, 1)}),
        (",", {"31 Jan 2024": date(2024, 1, 31), "1-FEB-24": date(2024, 2, 1)}),
        (",", {"March 5, 2024": date(2024, 3, 5), "Apr. 6, 2024": date(2024, 4, 6)}),
        (",", {"1/31/2024 3:04 PM": datetime(2024, 1, 31, 15, 4)}),
        (",", {"2024-01-31 3:04 pm": datetime(2024, 1, 31, 15, 4)}),
        (",", {"31.01.2024 03:04:05,5": datetime(2024, 1, 31, 3, 4, 5, 500_000)}),
        (
            ",",
            {"2024-01-31T03:04": datetime(2024, 1, 31, 3, 4), "2024-02-01": datetime(2024, 2, 1)},
        ),
        (",", {"2024-01-31T03:04+02:00": datetime(2024, 1, 31, 1, 4, tzinfo=UTC)}),
        (",", {"2024-01-31T03:04:05.5Z": datetime(2024, 1, 31, 3, 4, 5, 500_000, tzinfo=UTC)}),
        (",", {"2024-01-31 03:04:05 -0100": datetime(2024, 1, 31, 4, 4, 5, tzinfo=UTC)}),
        (",", {"2024-01-31 03:04 +02:00": datetime(2024, 1, 31, 1, 4, tzinfo=UTC)}),
        (",", {"(35.10)": -35.1, "(1,650.97)": -1650.97, "4.10-": -4.1, "1,23,456": 123456}),
        (",", {"(5%)": -0.05, "-1e-3": -0.001, "1e-3-": -0.001}),
        (",", {"$1,650.97": 1650.97, "-$5": -5, "$-6": -6, "($7.50)": -7.5, "8": 8}),
        (",", {" $ (7.50)": -7.5, " $ -   ": 0, " $ 1.25 ": 1.25, "$.50": 0.5, "- $2": -2}),
        ("\t", {"£1,234": 1234, "£950": 950}),
        (";", {"1.650,97 €": 1650.97, "-5,00\u00a0€": -5, "(7,50 €)": -7.5, "€ 3": 3}),
        (";", {"R$ 1.650,97": 1650.97, "-R$ 2,00": -2}),
        (";", {"1 650,97 zł": 1650.97}),
        (";", {"kr. 1.650,97": 1650.97}),
        (",", {"USD 12.50": 12.5, "13 USD": 13}),
        (",", {"CHF 1'650.95": 1650.95}),
        (",", {"35.1 kg": 35.1, "1,650kg": 1650}),
        (",", {"1 day": 1, "2 days": 2}),
        (",", {"-3.5 °C": -3.5}),
        (";", {"72,5 m²": 72.5}),
        (",", {"50 km/h": 50}),
        (",", {"9:30": at(9, 30), "18:40:05": at(18, 40, 5), "00:00:01.5": at(0, 0, 1, 500_000)}),
        (",", {"12:05 AM": at(0, 5), "3:04pm": at(15, 4), "7:10:09 p.m.": at(19, 10, 9)}),
    ],
)
def test_spellings(column, separator, spelt):
    found = column(list(spelt), separator)
    assert (found.values["x"], found.notices) == (list(spelt.values()), [])
    assert found.typed.get("x", list(spelt)) == list(spelt)


def test_an_impossible_date_is_a_value_of_its_own(column):
    assert column(["2024-01-31"] * 9 + ["2024-02-30"]).values["x"][-1] == "2024-02-30"


@pytest.mark.parametrize("texts", [["01/02/2024", "03/04/2024"], ["1.234", "950"], ["1,234"]])
def test_what_reads_two_ways_is_text_with_a_notice(column, texts):
    found = column(texts, ";")
    assert found.values["x"] == texts
    assert "'x' is compared as text" in found.notices[0]


def test_other_columns_settle_what_reads_two_ways(tmp_path):
    found = read(write(tmp_path, "a;b;c;d\n1.234;2,5;01/02/2024;01/13/2024\n"))
    assert (found.values["a"], found.values["c"]) == ([1234], [date(2024, 1, 2)])


def test_a_mark_matches_measurements_by_value_and_codes_as_typed(tmp_path):
    path = write(tmp_path, "m;code;n\n-200;-200;-200\n-200,0;-200,0;?\n1,5;a;1\n2,5;b;2\n")
    found = read(path, null=["-200", "?"])
    assert found.values == {
        "m": [None, None, 1.5, 2.5],
        "code": [None, "-200,0", "a", "b"],
        "n": [None, None, 1, 2],
    }


def test_where_sees_names_and_typed_values(tmp_path):
    path = write(tmp_path, " Amount ;day\n10,5;13.01.2024\n9;13.01.2024\n11;14.01.2024\n")
    where = "amount > 10 AND day = DATE '2024-01-13'"
    assert read(path, where=where).numbers == [1]
    assert read(path, where=where, exclude=["amount", "day"]).numbers == [1]


def test_columns_that_are_left_out_are_not_typed(tmp_path):
    found = read(write(tmp_path, "a,b,c\n1,2,3\n"), columns=["A", "b"], exclude="b")
    assert found.values == {"a": [1], "b": ["2"], "c": ["3"]}


@pytest.mark.parametrize(
    ("fitted", "texts", "kind", "values"),
    [
        (Kind.TEXT, ["7"], Kind.TEXT, ["7"]),
        (Kind.FLOAT, ["7"], Kind.FLOAT, [7]),
        (Kind.INTEGER, ["7.5"], Kind.FLOAT, [7.5]),
        (Kind.INTEGER, ["7", "abc", "007"], Kind.INTEGER, [7, "abc", "007"]),
        (Kind.INTEGER, ["NA"], Kind.INTEGER, ["NA"]),
        (Kind.INTEGER, ["abc", "def"], Kind.TEXT, ["abc", "def"]),
        (Kind.BIG, ["9007199254740993"], Kind.BIG, ["9007199254740993"]),
        (Kind.DATE, ["7"], Kind.TEXT, ["7"]),
        (Kind.TIMESTAMP, ["2024-01-31"], Kind.TIMESTAMP, [datetime(2024, 1, 31)]),
        (Kind.BOOLEAN, ["t", "FALSE", "1", "0"], Kind.BOOLEAN, [True, False, True, False]),
        *((kind, [""], kind, [None]) for kind in Kind if kind.ordered or kind is Kind.BOOLEAN),
    ],
)
def test_a_file_is_read_as_the_model_read_its_own(column, fitted, texts, kind, values):
    found = column(texts, kind=fitted)
    assert (found.kinds["x"], found.values["x"]) == (kind, values)


@pytest.mark.parametrize("seed", range(8))
def test_any_amount_survives_any_way_of_writing_money(column, seed):
    draw = random.Random(seed)
    amounts = [round(draw.choice((-1, 1)) * 10 ** draw.uniform(-1, 9), 2) for _ in range(50)]
    marks = str.maketrans(",.", draw.choice([",.", ".,", " ,", "'."]))
    money = draw.choice(["${}", "{} €", "₺{}", "EUR {}", "{}\u00a0kr"])
    negative = draw.choice(["-{}", "({})", "{}-"])
    texts = [
        (negative if amount < 0 else "{}").format(
            money.format(f"{abs(amount):,.2f}".translate(marks))
        )
        for amount in amounts
    ]
    assert column(texts, draw.choice(",;")).values["x"] == amounts


@pytest.mark.parametrize(
    ("usual", "odd"), [("{} kg", "5 lb"), ("${}", "€5"), ("{}", "$5"), ("{} m", "5 ms")]
)
def test_another_unit_is_a_value_of_its_own(column, usual, odd):
    assert column([*map(usual.format, range(50)), odd]).values["x"] == [*range(50), odd]


def test_numbers_in_two_units_are_text_with_a_notice(column):
    found = column([f"{n} {unit}" for n in range(50) for unit in ("kg", "lb")])
    assert found.kinds["x"] is Kind.TEXT
    assert "differ in unit" in found.notices[0]


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [("$5", "-4.1", "-$4.1"), ("5 kg", "4", "4 kg"), ("9:00", "1970-01-01 09:30:00", "09:30:00")],
)
def test_a_column_shows_a_value_as_the_file_would(column, text, value, shown):
    assert column([text]).columns[1].written(value) == shown


def test_where_sees_a_time_of_day(column):
    assert column(["9:30", "3:04 PM"], where="x > '10:00'").numbers == [2]


def test_dates_in_two_spellings(column):
    texts = ["2024-01-02"] * 5 + ["31/01/2024"] * 5
    assert column(texts).values["x"][4:6] == [date(2024, 1, 2), date(2024, 1, 31)]
    assert column(texts[:5] * 9 + texts[-1:]).values["x"][-1] == "31/01/2024"


def test_serial_dates_get_a_notice(tmp_path):
    (notice,) = read(write(tmp_path, "order_date,salary,day\n45372,45372,3\n")).notices
    assert "'order_date' is read as numbers" in notice


def test_a_usual_word_in_place_of_empty_fields_is_missing(tmp_path):
    rows = [f"{'NA' if n % 10 == 0 else n},{'NA' if n == 7 else n},NA\n" for n in range(100)]
    found = read(write(tmp_path, "often,once,country\n" + "".join(rows)))
    assert (found.values["often"][:2], found.values["once"][7]) == ([None, 1], None)
    assert found.values["country"][0] == "NA"
    assert len(found.notices) == 1


@pytest.mark.parametrize("odd", [["NA"], ["#DIV/0!"] * 20])
def test_a_rare_word_or_an_error_is_not_missing(column, odd):
    found = column([*map(str, range(50)), *odd])
    assert (found.values["x"][-1], found.notices) == (odd[0], [])


@pytest.mark.parametrize(
    ("fitted", "texts", "values"),
    [
        (["31/01/2024"], ["12/02/2024"], [date(2024, 2, 12)]),
        (["01/31/2024"], ["12/02/2024"], [date(2024, 12, 2)]),
        (["31/01/2024"], ["2024-02-12"], [date(2024, 2, 12)]),
        (["31/01/2024"], ["02/13/2024"], [date(2024, 2, 13)]),
        (["31/01/2024"], ["12/02/2024"] * 9 + ["02/13/2024"], [date(2024, 2, 12), "02/13/2024"]),
        (
            ["31/01/2024", "2024-01-02"] * 2,
            ["12/02/2024"] * 99 + ["2024-02-12"],
            [date(2024, 2, 12)],
        ),
        (["1.234,5"], ["1.234"], [1234]),
        (["1,234.5"], ["1.234"], [1.234]),
        (["5 kg"], ["6 lb"], ["6 lb"]),
        (["5 kg"], ["6"], [6]),
        (["5"], ["$6"], [6]),
        (["9:30"], ["10:45"], [at(10, 45)]),
        (["1", "NA", "NA"], ["2"] * 99 + ["NA"], [2, None]),
        (["1"], ["2", "NA", "NA"], [2, "NA"]),
    ],
)
def test_a_later_file_is_spelt_as_the_fitted_one_was(column, fitted, texts, values):
    found = column(texts, ";", fitted=column(fitted, ";").columns)
    assert (list(dict.fromkeys(found.values["x"])), found.notices) == (values, [])


def test_one_column_can_show_that_a_later_file_is_spelt_otherwise(tmp_path):
    fitted = read(write(tmp_path, "a;b\n1.5;2.5\n")).columns
    assert read(write(tmp_path, "a;b\n1,5;2,500\n"), fitted=fitted).values["b"] == [2.5]
