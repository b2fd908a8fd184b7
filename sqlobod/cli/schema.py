"""`init`, and what --all makes of the commands for one table."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

import sqlobod
from sqlobod.cli.console import progress_bar, say
from sqlobod.cli.options import Command, model_db_option, settings_options
from sqlobod.cli.report import Report
from sqlobod.settings import INIT_OPTIONS


def table_options(command: Command) -> Command:
    for name, text in (("skip", "Leave out"), ("only", "Read only")):
        text += " the tables whose names fit this, such as 'stg_*'."
        command = click.option(f"--{name}-tables", multiple=True, metavar="PATTERN", help=text)(
            command
        )
    return command


@click.command()
@click.argument("schema", default="")
@model_db_option
@click.option("--config", required=True, metavar="FILE", help="The file to write.")
@table_options
@settings_options(INIT_OPTIONS)
def init(**options: Any) -> int:
    """Write one config file for all the tables of SCHEMA, or all the files of a folder."""
    from sqlobod.report.overview import error_lines

    with progress_bar():
        errors = sqlobod.init(**options)
    say(error_lines(errors), err=True)
    return 2 if errors else 0


def scan_all(source: str | None, db: str | None, dry_run: bool, **options: Any) -> int:
    if not (source or db or options["config"]):
        raise click.UsageError("Give a folder, or a schema with its --db.")
    _refuse(dry_run=dry_run)
    report = _report(options, db)
    with progress_bar():
        results = sqlobod.scan_all(source or "", db, **options)
    is_asked = click.get_current_context().get_parameter_source("top") != ParameterSource.DEFAULT
    report.deliver_many(results, in_full=is_asked)
    return results.status


def fit_all(source: str | None, name: str | None, **options: Any) -> int:
    from sqlobod.report.overview import models_lines

    _refuse(SOURCE=source, name=name)
    with progress_bar():
        models = sqlobod.fit_all(_config(options), **options)
    say(models_lines({table: model.definition for table, model in models.items()}, models.errors))
    return 2 if models.errors else 0


def check_all(source: str | None, name: str | None, **options: Any) -> int:
    _refuse(SOURCE=source, name=name)
    report = _report(options, options["db"])
    with progress_bar():
        results = sqlobod.check_all(_config(options), **options)
    report.deliver_many(results)
    return results.status


def export_all(target: str, name: str | None, **options: Any) -> int:
    _refuse(name=name)
    if target != "dbt":
        raise click.UsageError("--all exports for dbt. For plain SQL, give each --name in turn.")
    with progress_bar():
        say(map(str, sqlobod.export_dbt_all(_config(options), **options)))
    return 0


def add_all(command: click.Command, for_all: Callable[..., int], text: str) -> None:
    """Give a command the flag --all, under which `for_all` runs and no one table is named."""
    for_one = command.callback
    naming = [each for each in command.params if each.required and each.name in ("source", "name")]
    for parameter in naming:
        parameter.required = False
    click.option("--all", "is_all", is_flag=True, help=text)(command)
    table_options(command)

    def run(is_all: bool, **options: Any) -> Any:
        if is_all:
            return for_all(**options)
        if any([options.pop("only_tables"), options.pop("skip_tables")]):
            raise click.UsageError("--only-tables and --skip-tables need --all.")
        for parameter in naming:
            if options[str(parameter.name)] is None:
                raise click.MissingParameter(ctx=click.get_current_context(), param=parameter)
        return for_one and for_one(**options)

    command.callback = run


def _config(options: dict[str, Any]) -> str:
    if not options["config"]:
        raise click.UsageError("--all needs the --config that `sqlobod init` writes.")
    return str(options.pop("config"))


def _report(options: dict[str, Any], db: str | None) -> Report:
    _refuse(rows=options["rows"], rows_table=options["rows_table"])
    return Report.take(options, options.get("store") or "", db)


def _refuse(**given: object) -> None:
    for name in (name for name, value in given.items() if value):
        flag = name if name.isupper() else f"--{name.replace('_', '-')}"
        raise click.UsageError(f"{flag} is for one table, so it does not go with --all.")


FOR_ALL: dict[str, tuple[Callable[..., int], str]] = {
    "scan": (scan_all, "Scan every table of the schema SOURCE, or every file of that folder."),
    "fit": (fit_all, "Fit every table of --config."),
    "check": (check_all, "Check every table of --config."),
    "export": (export_all, "Export every table of --config. --source then names a dbt source."),
}
COMMANDS = (init,)
