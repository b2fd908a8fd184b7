"""The flagged rows as a workbook, with the suspect cells coloured and the reason beside them."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from sqlobod.database import Column
from sqlobod.errors import SqlobodError
from sqlobod.report.outcome import Outcome, explain
from sqlobod.report.tables import Record
from sqlobod.writing import add_sheet, new_workbook

MOST_ROWS = 1_048_575  # of a sheet, below its header
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9])?")  # that a sheet shows as it is
SUSPECT = {"bg_color": "#FFC7CE", "font_color": "#9C0006"}
EXPECTED = {"bg_color": "#C6EFCE", "font_color": "#006100"}
NARROW, WIDE = 16, 90  # characters


def write_workbook(outcome: Outcome, file: BinaryIO) -> None:
    """One sheet has a line for each suspect cell, and one a line for each flagged row."""
    ((cells,),) = outcome.fetch("statements/row_count", rows=outcome.violations.table)
    if cells > MOST_ROWS:
        raise SqlobodError(f"A sheet cannot hold {cells:,} suspect cells. Write .csv or .parquet.")
    reasons = {finding.id: explain(rule, finding) for rule, finding in outcome.findings()}
    keys, features = outcome.violations.keys, outcome.features
    columns = {feature.name: feature.column for feature in features}
    others = [name for name in columns if name not in {key.name for key in keys.values()}]
    with new_workbook(file) as workbook:
        suspect, expected = map(workbook.add_format, (SUSPECT, EXPECTED))
        header = [*outcome.key_names.values(), "column", "value", "expected", "reason", "score"]
        by_cell = _sheet(
            workbook,
            "Suspect cells",
            [*header, "finding_id"],
            cells,
            header.index("reason", len(keys)),
        )
        header = [*(key.name for key in keys.values()), *others, "reason"]
        by_row = _sheet(workbook, "Flagged rows", header, outcome.rows_flagged, len(header) - 1)
        line = 0
        for number, row in enumerate(_rows(outcome), 1):
            key = list(map(_value, keys.values(), row["key"]))
            values = dict(zip(columns, map(_value, columns.values(), row["labels"]), strict=True))
            said = {}
            for cell in row["cells"]:
                name, line = cell["column_name"], line + 1
                said[name] = (
                    reasons.get(cell["finding_id"]) or outcome.rules[cell["rule_id"]].claim()
                )
                right = _value(columns[name], cell["expected"])
                own = [
                    *key,
                    name,
                    values[name],
                    right,
                    said[name],
                    cell["score"],
                    cell["finding_id"],
                ]
                by_cell.write_row(line, 0, own)
                by_cell.write(line, len(key) + 1, values[name], suspect)
                by_cell.write(line, len(key) + 2, right, None if right is None else expected)
            reason = " ".join(dict.fromkeys(said.values()))
            for place, value in enumerate([*key, *(values[name] for name in others)]):
                by_row.write(number, place, value, suspect if header[place] in said else None)
            by_row.write(number, len(header) - 1, reason)


def _rows(outcome: Outcome) -> Iterator[Record]:
    context = {"keys": outcome.violations.keys, "features": outcome.features}
    for batch in outcome.store.database.stream(outcome.render("report/whole_rows", **context)):
        yield from batch.to_pylist()


def _sheet(workbook: Any, name: str, header: list[str], rows: int, reason: int) -> Any:
    sheet = add_sheet(workbook, name)
    sheet.set_column(0, len(header) - 1, NARROW)
    sheet.set_column(reason, reason, WIDE)
    sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows, len(header) - 1)
    return sheet


def _value(column: Column, text: str | None) -> str | float | None:
    is_number = column.kind.ordered and not column.kind.temporal
    return float(text) if text and is_number and PLAIN_NUMBER.fullmatch(text) else text
