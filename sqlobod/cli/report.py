"""Where a result goes: standard output, and the files that were asked for."""

import sys
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sqlobod.cli.console import say
from sqlobod.cli.options import Command, format_options
from sqlobod.errors import SqlobodError
from sqlobod.writing import check_output

if TYPE_CHECKING:
    from sqlobod.report.many import Results
    from sqlobod.report.result import Result
    from sqlobod.report.tables import Record

FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def report_options(command: Command) -> Command:
    for option in (
        click.option(
            "--mask", multiple=True, metavar="COLUMN", help="Hide this column's values in --html."
        ),
        click.option(
            "--example-rows",
            type=click.IntRange(0),
            default=3,
            metavar="N",
            help="Rows that --html shows of each finding. 0 leaves them out.  [default: 3]",
        ),
        click.option("--html", type=FILE, help="Write a report that opens offline in a browser."),
        click.option("--rows-table", metavar="NAME", help="Keep the suspect cells in this table."),
        click.option(
            "--rows", type=FILE, help="Write the suspect cells to a .csv, .parquet or .xlsx."
        ),
        click.option(
            "--top",
            type=click.IntRange(1),
            default=10,
            metavar="N",
            help="Findings to show.  [default: 10]",
        ),
        format_options("junit", "markdown"),
    ):
        command = option(command)
    return command


@dataclass
class Report:
    output_format: str
    top: int
    rows: Path | None
    rows_table: str | None
    html: Path | None
    mask: tuple[str, ...]
    example_rows: int

    @classmethod
    def take(cls, options: dict[str, Any], source: str, db: str | None) -> "Report":
        """Take its flags out of `options`, and refuse now what could not be written later."""
        from sqlobod.report.spreadsheet import check_rows_path

        report = cls(**{each.name: options.pop(each.name) for each in fields(cls)})
        if report.rows:
            check_rows_path(report.rows)
        if report.rows_table and not db:
            raise SqlobodError("--rows-table needs a database: give --db.")
        if report.mask and not report.html:
            raise SqlobodError("--mask hides values only in the report: give --html.")
        if len({path.resolve() for path in report.paths}) < len(report.paths):
            raise SqlobodError("--rows and --html name the same file.")
        for path in report.paths:
            if not path.parent.is_dir():
                raise SqlobodError(f"There is no folder {str(path.parent)!r} to write to.")
            check_output(path, filter(None, (source, db, options.get("config"))))
        return report

    @property
    def paths(self) -> list[Path]:
        return [value for value in vars(self).values() if isinstance(value, Path)]

    def deliver(self, result: "Result", db: str | None) -> None:
        from sqlobod.report.many import Results
        from sqlobod.report.terminal import result_lines

        for path in self.paths:  # all of them, before any is written
            check_output(path, result.outcome.inputs)
        if self.html:
            result.to_html(self.html, self.mask, self.example_rows)
        if self.rows:
            result.write_rows(self.rows)
        if self.rows_table:
            result.write_rows_table(self.rows_table, db)
        say(result.notices, err=True)
        if self.output_format == "json":
            click.echo(result.to_json())
        elif self.output_format == "csv":
            print_csv(result.records(), result.finding_columns)
        elif self.output_format == "table":
            say(result_lines(result.outcome, self.top))
        else:
            self._print_for_others(Results.of(result))

    def deliver_many(self, results: "Results", in_full: bool = False) -> None:
        from sqlobod.report.overview import error_lines, results_lines
        from sqlobod.report.result import FINDING_COLUMNS

        if self.html:
            results.to_html(self.html, self.mask, self.example_rows)
        say((f"{name}: {each}" for name in results for each in results[name].notices), err=True)
        if self.output_format == "table":
            say(results_lines(results, self.top, in_full))
            return
        say(error_lines(results.errors), err=True)
        if self.output_format == "json":
            click.echo(results.to_json())
        elif self.output_format == "csv":
            print_csv(results.records(), ("table", *FINDING_COLUMNS))
        else:
            self._print_for_others(results)

    def _print_for_others(self, results: "Results") -> None:
        is_junit = self.output_format == "junit"
        click.echo(results.to_junit(self.top) if is_junit else results.to_markdown(self.top))


def print_csv(records: "list[Record]", columns: tuple[str, ...]) -> None:
    from sqlobod.report.spreadsheet import write_records

    write_records(records, columns, sys.stdout.buffer)
