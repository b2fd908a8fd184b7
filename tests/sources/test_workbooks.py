"""Workbooks, as people lay them out."""

from datetime import date, datetime, time, timedelta

import pandas as pd
import pytest
import xlsxwriter
import xlwt
from reading import read

from sqlobod.database import Kind
from sqlobod.errors import SqlobodError


@pytest.fixture
def book(tmp_path):
    """A new workbook. Close it, and read its `filename`."""
    return xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy hh:mm"})


def test_cells_of_every_type(book):
    sheet = book.add_worksheet()
    sheet.write("B2", "Sales of 2024")
    sheet.write_row("B4", ["code", "n", "x", "day", "at", "paid", "start", "took"])
    sheet.write_row("B5", ["007", 7, 0.1 + 0.2, date(2024, 2, 1), datetime(2024, 2, 1), True])
    sheet.write_row("B7", [8, 2**52, 1.234, date(2024, 3, 1), datetime(2024, 2, 1, 9, 30)])
    sheet.write("H5", time(9, 30), book.add_format({"num_format": "hh:mm"}))
    sheet.write("I5", timedelta(hours=25.5), book.add_format({"num_format": "[h]:mm"}))
    book.close()
    found = read(book.filename)
    assert found.values == {
        "code": ["007", "8"],
        "n": [7, 2**52],
        "x": [0.3, 1.234],
        "day": [date(2024, 2, 1), date(2024, 3, 1)],
        "at": [datetime(2024, 2, 1), datetime(2024, 2, 1, 9, 30)],
        "paid": ["true", None],
        "start": [datetime(1970, 1, 1, 9, 30), None],
        "took": [25.5, None],
    }
    assert found.kinds["n"] is Kind.INTEGER


def test_the_fullest_sheet_or_the_named_one(book):
    cover = book.add_worksheet("Cover")
    cover.write_column("A1", ["note", "read me"])
    cover.write("Z99", "page 1")
    book.add_worksheet("Sales").write_column("A1", ["n", 1, 2, 3])
    book.add_worksheet("Blank")
    book.close()
    found = read(book.filename)
    assert found.values == {"n": [1, 2, 3]}
    assert found.notices[0].endswith("read, 'Sales'. Give --sheet for another: 'Cover'.")
    assert read(book.filename, sheet="sales").notices == []
    with pytest.raises(SqlobodError, match=r"no sheet 'Sale'. Did you mean 'Sales'"):
        read(book.filename, sheet="Sale")
    with pytest.raises(SqlobodError, match="is empty"):
        read(book.filename, sheet="Blank")


def test_an_error_cell_is_a_value(book):
    sheet = book.add_worksheet()
    sheet.write_column("A1", ["n", 1, 2])
    sheet.write_formula("A4", "=1/0", None, "#DIV/0!")
    book.close()
    assert read(book.filename).values == {"n": [1, 2, "#DIV/0!"]}


@pytest.mark.parametrize("typed", ["31/01/2024", "01/31/2024", "31 Jan 2024"])
def test_date_cells_beside_date_text(book, typed):
    book.add_worksheet().write_column("A1", ["day", typed, *[date(2024, 2, 20)] * 50])
    book.close()
    found = read(book.filename)
    assert (found.values["day"][:2], found.notices) == ([date(2024, 1, 31), date(2024, 2, 20)], [])


def test_dates_that_a_spreadsheet_may_have_swapped_get_a_notice(book):
    days = [date(2024, day, 3) if day <= 12 else f"{day}/03/2024" for day in range(1, 32)]
    book.add_worksheet().write_column("A1", ["day", *days * 3])
    book.close()
    assert "swapped day and month" in read(book.filename).notices[0]


def test_number_cells_beside_number_text(book):
    book.add_worksheet().write_column("A1", ["n", *[1650.97, 1.234, "1.650,50", "2,5 €"] * 9])
    book.close()
    assert read(book.filename).values["n"][:4] == [1650.97, 1.234, 1650.5, 2.5]


def test_merged_cells(book):
    sheet = book.add_worksheet()
    sheet.merge_range("C2:F2", "Orders of 2024")
    sheet.merge_range("C4:C5", "id")
    sheet.merge_range("D4:E4", "address")
    sheet.merge_range("F4:F5", "region")
    sheet.write_row("D5", ["billed", "shipped"])
    sheet.write_column("C6", [1, 2, 3])
    sheet.merge_range("D6:E7", "Lyon")
    sheet.write_row("D8", ["Nice", "Pau"])
    sheet.merge_range("F6:F7", "east")
    sheet.write_row("C10", ["Total", None, None, 3])
    book.close()
    assert read(book.filename).values == {
        "id": [1, 2, 3],
        "billed": ["Lyon", "Lyon", "Nice"],
        "shipped": ["Lyon", "Lyon", "Pau"],
        "region": ["east", "east", None],
    }


def test_years_under_their_groups(book):
    sheet = book.add_worksheet()
    sheet.merge_range("A1:A2", "land")
    sheet.merge_range("B1:C1", "sales")
    sheet.merge_range("D1:E1", "costs")
    sheet.write_row("B2", [2023, 2024, 2023, 2024])
    sheet.write_row("A3", ["FR", 1, 2, 3, 4])
    book.close()
    names = ["land", "sales 2023", "sales 2024", "costs 2023", "costs 2024"]
    assert list(read(book.filename).values) == names


MERGED = {"kind": ["a", "a", "b"], "id": [1, 2, 3], "x": [1.5, 2.5, 3.5]}


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales")
    for row, cells in enumerate([MERGED, *zip(*MERGED.values(), strict=True)]):
        for column, cell in enumerate(cells):
            if cell != "a":
                sheet.write(row, column, cell)
    sheet.write_merge(1, 2, 0, 0, "a")
    book.save(tmp_path / "book.xls")
    assert read(tmp_path / "book.xls").values == MERGED


@pytest.mark.parametrize(("name", "engine"), [("book.ods", "odf"), ("book.xlsx", "xlsxwriter")])
def test_the_merged_index_of_pandas(tmp_path, name, engine):
    frame = pd.DataFrame(MERGED).set_index(["kind", "id"])
    frame.to_excel(tmp_path / name, engine=engine, merge_cells=True)
    assert read(tmp_path / name).values == MERGED
