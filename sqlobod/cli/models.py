"""The commands that work with a stored model."""

from typing import Any

import click

import sqlobod
from sqlobod.cli.console import progress_bar, say
from sqlobod.cli.options import home_of, model_db_option, name_option, settings_options
from sqlobod.cli.report import Report, report_options
from sqlobod.decision import VERDICTS
from sqlobod.settings import CHECK_OPTIONS, EXPORT_OPTIONS, FIT_OPTIONS

CHECKS_SHOWN = 10


@click.command()
@click.argument("source")
@model_db_option
@name_option
@settings_options(FIT_OPTIONS)
def fit(source: str, db: str, name: str, **options: Any) -> None:
    """Learn a model of SOURCE, and store it as NAME_outliers and NAME_inliers."""
    home_of(*_places(db, options["store"], options))
    with progress_bar():
        model = sqlobod.fit(source, db, name, **options)
    say([*_described(model), f"Stored {name}_outliers and {name}_inliers."])


@click.command()
@click.argument("source")
@model_db_option
@name_option
@report_options
@settings_options(CHECK_OPTIONS)
def check(source: str, db: str, name: str, **options: Any) -> int:
    """Check SOURCE against a stored model.

    With a load column and no --where, it reads the newest load. It exits with 0 if the load
    passes, 1 if it fails, 2 if it could not run, and 3 if there were no rows to check.
    """
    report = Report.take(options, source, db)
    with progress_bar():
        result = _load(name, db, options).check(source, **options)
    report.deliver(result, db)
    return 0 if result.passed else 1 if result.rows_checked + result.rows_unscored else 3


@click.command()
@click.argument("finding")
@click.argument("verdict", type=click.Choice(VERDICTS))
@click.option("--reason", required=True, help="Why, for whoever reads the file later.")
@click.option(
    "--expected", metavar="VALUE", help="For `wrong`: the right value, which `fix` applies."
)
@click.option("--expires", metavar="YYYY-MM-DD", help="The last day on which it holds.")
@click.option("--config", required=True, metavar="FILE", help="The file to record it in.")
@model_db_option
@click.option("--name", help="The model that found it, which then follows the decision at once.")
@click.option("--source", help="Where it was found.  [default: the model's history, or its source]")
@settings_options(("where", "null", "encoding", "sheet", "memory_limit"))
def decide(**options: Any) -> None:
    """Record that the finding with the id FINDING is accepted, or wrong."""
    with progress_bar():
        sqlobod.decide(**options)


@click.command()
@click.argument("target", type=click.Choice(["sql", "dbt"]))
@model_db_option
@name_option
@click.option("--out", required=True, metavar="DIR", help="A folder, or the root of a dbt project.")
@click.option("--dialect", help="The engine that will run it.  [default: that of --db]")
@click.option(
    "--source",
    help="What it reads: a table or, for dbt, ref('MODEL') or source('SOURCE', 'TABLE').  "
    "[default: the fitted table]",
)
@settings_options(EXPORT_OPTIONS)
def export(target: str, db: str, name: str, **options: Any) -> None:
    """Write a stored model as plain SQL, or for dbt. Neither needs sqlobod to run."""
    model = _load(name, db, options)
    with progress_bar():
        paths = (model.export_sql if target == "sql" else model.export_dbt)(**options)
    say(map(str, paths))


@click.command("list")
@model_db_option
def list_models(db: str, store: str | None) -> None:
    """List the models in a database."""
    say(sqlobod.list_models(home_of(db, store)))


@click.command()
@model_db_option
@name_option
def show(db: str, store: str | None, name: str) -> None:
    """Show a stored model: its rules, its decisions and its recent checks."""
    from sqlobod.pipeline.decide import status

    model = sqlobod.load(name, home_of(db, store))
    definition, checks = model.definition, model.checks(CHECKS_SHOWN)
    say(_described(model))
    say(f"{d.verdict}: {d} ({d.reason}). It {status(definition, d)}." for d in definition.decisions)
    say(["Recent checks, by their time in UTC:", *map(_check_line, checks)] if checks else [])


@click.command()
@model_db_option
@name_option
@click.option("--views", is_flag=True, help="Drop only its two views.")
def drop(db: str, store: str | None, name: str, views: bool) -> None:
    """Drop a stored model, with its views and its history."""
    dropped = sqlobod.drop(name, home_of(db, store), views)
    say([f"Dropped {', '.join(dropped) or 'nothing'}."])


def _check_line(check: dict[str, Any]) -> str:
    where = f" where {' '.join(check['filter'].split())}" if check["filter"] else ""
    return (
        f"  {str(check['checked_at'])[:16]}  {'passed' if check['passed'] else 'FAILED'}  "
        f"{check['rows_flagged']:,} of {check['rows_checked']:,} rows flagged; "
        f"new findings: {check['findings_new']:,}; {check['source']}{where}"
    )


def _places(db: str | None, store: str | None, options: dict[str, Any]) -> tuple[Any, Any]:
    from sqlobod.config import places

    return places(db, store, options["config"])


def _load(name: str, db: str | None, options: dict[str, Any]) -> "sqlobod.Model":
    """It takes `store` out of the options."""
    db, store = _places(db, options.pop("store"), options)
    home_of(db, store)
    return sqlobod.load(name, db, store=store)


def _described(model: "sqlobod.Model") -> list[str]:
    from sqlobod.report.tables import rule_records, unchecked_notice
    from sqlobod.report.terminal import rule_lines

    definition = model.definition
    where = f" where {definition.settings.where}" if definition.settings.where else ""
    return [
        f"{model.name}: {definition.method}, fitted on {definition.rows:,} rows of "
        f"{definition.source_name}{where}.",
        *(list(rule_lines(rule_records(definition))) or ["It has no rule to check."]),
        *([unchecked_notice(definition)] if definition.unchecked else []),
        f"It usually flags {100 * definition.usual_rate:.2g}% of new rows.",
    ]


COMMANDS = (fit, check, decide, export, list_models, show, drop)
