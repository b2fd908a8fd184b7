"""`--rows FILE.xlsx`."""

import re
import zipfile

from databases import B, table_of
from pages import HOSTILE
from python_calamine import CalamineWorkbook

import sqlobod


def test_suspect_cells_are_coloured_and_text_stays_text(tmp_path):
    values = [*HOSTILE, "<r><t>x</t></r>", "{=1}", "https://example.com", "007"]
    model = sqlobod.fit(table_of(B), combinations=[("kind", "segment")])
    result = model.check(table_of({("corp", value): 1 for value in values}))
    result.write_rows(path := tmp_path / "rows.xlsx")
    book = CalamineWorkbook.from_path(path)
    header, *cells = book.get_sheet_by_name("Suspect cells", load_merged_cells=False).to_python()
    assert header[:5] == ["row_number", "column", "value", "expected", "reason"]
    assert [line[:3] for line in cells] == [[n, "segment", v] for n, v in enumerate(values, 1)]
    assert {line[4] for line in cells} == set(result.findings["explanation"])
    header, first, *_ = book.get_sheet_by_name("Flagged rows", load_merged_cells=False).to_python()
    assert (header, first[:3]) == (
        ["row_number", "kind", "segment", "reason"],
        [1, "corp", values[0]],
    )
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet2.xml").decode()
    assert set(re.findall(r'<c r="([A-Z])(?!1")\d+" s=', sheet)) == {"C"}
    assert "<f>" not in sheet
