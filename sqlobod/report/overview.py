"""Many tables as a few plain lines."""

from collections.abc import Iterator, Sequence

from sqlobod.report.check import CheckResult
from sqlobod.report.many import Results
from sqlobod.report.terminal import result_lines
from sqlobod.rules.finding import plural
from sqlobod.storage.definition import Definition


def results_lines(results: Results, top: int, in_full: bool) -> Iterator[str]:
    """A line for each table. One that failed, or each if `in_full`, has its findings too."""
    yield f"{results.title}: {results.headline}"
    rows = [
        (
            *(line["table"], line["status"]),
            *(f"{line[each]:,}" for each in ("rows", "rows_flagged", "findings")),
            f"{line['worst']} (id {line['id']})" if line["worst"] else "",
        )
        for line in results.lines
    ]
    yield from _table(("table", "status", "rows", "flagged", "findings", "worst finding"), rows, 2)
    if not results.is_check and (links := results.reference_records()):
        yield from ("", f"{plural(len(links), 'reference')} checked:")
        for each in links:
            own, key = (", ".join(each[side]) for side in ("columns", "key"))
            yield f"  {each['table']} ({own}) -> {each['parent']} ({key})"
    for line in results.lines:
        if line["status"] == "failed" or (in_full and line["findings"]):
            yield ""
            yield from result_lines((result := results[line["table"]]).outcome, top)
            if isinstance(result, CheckResult):
                yield from ("", result.verdict)
    if results.empty:
        yield from ("", f"Empty: {', '.join(results.empty)}.")
    yield from error_lines(results.errors)


def models_lines(models: dict[str, Definition], errors: dict[str, str]) -> Iterator[str]:
    yield f"Fitted {len(models):,} of {plural(len(models) + len(errors), 'table')}."
    rows = [
        (table, f"{model.rows:,}", f"{len(model.rules):,}", ", ".join(model.unchecked))
        for table, model in models.items()
    ]
    yield from _table(("table", "rows", "rules", "unchecked columns"), rows, 1)
    yield from error_lines(errors)


def error_lines(errors: dict[str, str]) -> Iterator[str]:
    yield from [""] * bool(errors)
    yield from (f"{name} could not be read: {error}" for name, error in errors.items())


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]], texts: int) -> Iterator[str]:
    """The first columns are `texts`, and so is the last. The numbers between stand to the right."""
    widths = [max(map(len, column)) for column in zip(titles, *rows, strict=True)]
    yield from [""] * bool(rows)
    for *cells, last in (titles, *rows) if rows else ():
        sides = (str.ljust if place < texts else str.rjust for place in range(len(cells)))
        padded = (
            side(cell, width) for side, cell, width in zip(sides, cells, widths, strict=False)
        )
        yield "  ".join((*padded, last)).rstrip()
