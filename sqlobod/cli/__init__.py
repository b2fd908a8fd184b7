"""The command line. Heavy imports wait inside the commands, so that --help is instant."""

import atexit
import gc
import io
import sys
from typing import NoReturn

import click

from sqlobod.cli import engines, explore, models, review, schema
from sqlobod.cli.streams import harden_streams
from sqlobod.errors import SqlobodError
from sqlobod.passwords import without_passwords


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="sqlobod")
def commands() -> None:
    """Find wrong values in a table without being told any rules."""


for command in (
    *explore.COMMANDS,
    *review.COMMANDS,
    *models.COMMANDS,
    *schema.COMMANDS,
    *engines.COMMANDS,
):
    commands.add_command(command)
for name, (for_all, text) in schema.FOR_ALL.items():
    schema.add_all(commands.commands[name], for_all, text)


def main() -> None:
    gc.set_threshold(200_000)  # or it walks all that is imported, again and again
    atexit.register(gc.freeze)  # and once more on the way out
    harden_streams()
    # Status 1 means that a check failed, so nothing else may end with it.
    try:
        status = commands.main(prog_name="sqlobod", standalone_mode=False)
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        click.echo(without_passwords(usage.getvalue()), err=True, nl=False)
        sys.exit(2)
    except click.Abort:
        _fail("Interrupted.", 130)
    except (SqlobodError, OSError) as error:
        _fail(str(error))
    except Exception as error:
        _fail(f"Unexpected {type(error).__name__}: {error}")
    sys.exit(status or 0)


def _fail(message: str, status: int = 2) -> NoReturn:
    from sqlobod.cli.console import say

    say([f"sqlobod: {without_passwords(message)}"], err=True)
    sys.exit(status)
