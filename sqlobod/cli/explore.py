"""The commands that store nothing."""

from typing import TYPE_CHECKING, Any

import click

import sqlobod
from sqlobod.cli.console import progress_bar, say
from sqlobod.cli.options import db_option, format_option, settings_options
from sqlobod.cli.report import Report, print_csv, report_options
from sqlobod.settings import SCAN_OPTIONS, Settings

if TYPE_CHECKING:
    from sqlobod.report.discovered import Discovered


@click.command()
@click.argument("source")
@db_option
@report_options
@click.option(
    "--dry-run", is_flag=True, help="Print the SQL and the number of scans. Read no rows."
)
@settings_options(SCAN_OPTIONS)
def scan(source: str, db: str | None, dry_run: bool, **options: Any) -> None:
    """Find the wrong values in SOURCE: a file, a table, a view or a SELECT."""
    report = Report.take(options, source, db)
    if dry_run:
        from sqlobod.dry_run import dry_run as rehearse

        click.echo(rehearse(source, db, **options))
        return
    with progress_bar():
        result = sqlobod.scan(source, db, **options)
    report.deliver(result, db)


@click.command()
@click.argument("source")
@db_option
@format_option
@click.option(
    "--write-config",
    metavar="FILE",
    help="Keep the combinations, and the options given here, in this config file.",
)
@settings_options(SCAN_OPTIONS)
def discover(
    source: str, db: str | None, output_format: str, write_config: str | None, **options: Any
) -> None:
    """Show which columns of SOURCE go together, or score those of --combination."""
    from sqlobod.report.discovered import DISCOVERED_COLUMNS
    from sqlobod.report.terminal import discovered_lines

    with progress_bar():
        discovered = sqlobod.discover(source, db, **options)
    say(discovered.notices, err=True)
    if write_config:
        _write_config(write_config, options, discovered)
    if output_format == "json":
        click.echo(discovered.to_json())
    elif output_format == "csv":
        print_csv(discovered.combination_records(), DISCOVERED_COLUMNS)
    else:
        say(discovered_lines(discovered))


def _write_config(path: str, options: dict[str, Any], discovered: "Discovered") -> None:
    from sqlobod.config import write_options

    settings = Settings().updated(**options)
    given = {name for name, value in options.items() if value is not None}
    given -= {"config", "memory_limit", "show_sql"}
    kept = {name: getattr(settings, name) for name in SCAN_OPTIONS if name in given}
    combinations = [record["columns"] for record in discovered.combination_records()]
    if combinations:  # an empty list would turn their search off for good
        # The option `combinations` would turn every other kind of rule off.
        kept |= {"always": combinations, "max_combinations": 0, "combinations": None}
    write_options(path, kept)
    say([f"Wrote {path}."], err=True)


COMMANDS = (scan, discover)
