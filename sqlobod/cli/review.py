"""The commands that follow a finding up: explain and fix."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import sqlobod
from sqlobod.cli.console import progress_bar, say
from sqlobod.cli.options import format_option, model_db_option, settings_options
from sqlobod.cli.report import FILE, print_csv
from sqlobod.errors import SqlobodError
from sqlobod.settings import SCAN_OPTIONS

if TYPE_CHECKING:
    from sqlobod.report.repair import Repair

model_option = click.option("--name", help="Go by this stored model, and not by a scan of SOURCE.")


@click.command()
@click.argument("source")
@click.option(
    "--row",
    required=True,
    multiple=True,
    metavar="KEY",
    help="The row's key or, in a file without one, its number. Repeat it for a key of several.",
)
@model_db_option
@model_option
@format_option
@settings_options(SCAN_OPTIONS)
def explain(source: str, output_format: str, **options: Any) -> None:
    """Show one row of SOURCE, and what each rule says of it."""
    from sqlobod.report.explanation import WORD_COLUMNS

    with progress_bar():
        explanation = sqlobod.explain(source, **_given(options))
    if output_format == "json":
        click.echo(explanation.to_json())
    elif output_format == "csv":
        print_csv(explanation.records(), WORD_COLUMNS)
    else:
        say(explanation.lines())


@click.command()
@click.argument("source")
@click.option("--out", type=FILE, help="For a file: write a mended copy.")
@click.option("--good", type=FILE, help="For a file: write the rows that are not flagged.")
@click.option("--flagged", type=FILE, help="For a file: write the flagged rows, as they are.")
@click.option("--sql", type=FILE, help="For a table: write a script to read and run.")
@click.option(
    "--script",
    type=click.Choice(["view", "update", "split"]),
    help="What --sql holds: a mended view, UPDATEs, or views of the good and the flagged rows.  "
    "[default: view]",
)
@click.option("--decided-only", is_flag=True, help="Mend only what was decided wrong.")
@model_db_option
@model_option
@format_option
@settings_options(SCAN_OPTIONS)
def fix(source: str, output_format: str, **options: Any) -> None:
    """Apply the sure right values, in a copy or a script. SOURCE itself never changes."""
    if options["script"] and not options["sql"]:
        raise SqlobodError("--script says what --sql holds: give --sql FILE.")
    with progress_bar():
        repair = sqlobod.fix(source, **_given(options))
    say(repair.outcome.notices, err=True)
    if output_format == "json":
        click.echo(repair.to_json())
    elif output_format == "csv":
        print_csv(repair.records(), repair.columns)
    else:
        say(_change_lines(repair))
    written = [str(options[name]) for name in ("out", "good", "flagged", "sql") if options[name]]
    advice = "Nothing was written. Give --out FILE for a file, or --sql FILE for a table."
    say([f"Wrote {', '.join(written)}." if written else advice], err=True)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """A stored model refuses the options that only a scan has, so those not given must go."""
    return {name: value for name, value in options.items() if value is not None}


def _change_lines(repair: "Repair") -> Iterator[str]:
    for record in repair.records():
        *key, (_, column), (_, old), (_, new), _ = record.items()
        row = ", ".join(f"{name.replace('row_number', 'row')} {value}" for name, value in key)
        before = "none" if old is None else f"'{old}'"
        yield f"{row + ': ' if repair.outcome.origin.has_key else ''}{column} {before} -> '{new}'"
    yield f"{repair.outcome.source_name}: {repair.headline}."


COMMANDS = (explain, fix)
