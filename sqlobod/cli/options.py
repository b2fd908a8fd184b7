"""The options of `Settings`, as flags."""

import csv
import json
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import Field, fields
from typing import Any, TypeVar

import click

from sqlobod.names import Address
from sqlobod.passwords import SECRET
from sqlobod.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


def db_option(command: Command) -> Command:
    url = click.option(
        "--db",
        metavar="URL",
        envvar="SQLOBOD_DB",
        show_envvar=True,
        callback=_address,
        help="A SQLAlchemy URL, or the path of a DuckDB file.",
    )
    arguments = click.option(
        "--connect-arg",
        metavar="NAME=VALUE",
        envvar="SQLOBOD_CONNECT_ARGS",
        show_envvar=True,
        multiple=True,
        is_eager=True,  # so that --db finds them
        expose_value=False,
        callback=_note_arguments,
        help="An argument for the driver of --db, such as private_key_file=key.p8.",
    )
    return url(arguments(command))


def model_db_option(command: Command) -> Command:
    """--db, and --store for a model that is not there."""
    store = click.option(
        "--store",
        metavar="FILE|URL",
        envvar="SQLOBOD_STORE",
        show_envvar=True,
        help="Where models are kept, if not in --db, which is then only read.",
    )
    return db_option(store(command))


def home_of(db: str | None, store: object) -> object:
    """The database that holds the models."""
    if db is None and store is None:
        raise click.UsageError("Missing option '--db', or '--store'.")
    return store or db


def _note_arguments(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> None:
    arguments = context.meta["connect_args"] = {}
    for name, equals, text in (each.partition("=") for each in given):
        if not equals:
            raise click.BadParameter("Write each as NAME=VALUE.")
        arguments[name] = text
        if not SECRET.search(name):  # a password of digits is still a text
            with suppress(ValueError):
                arguments[name] = json.loads(text)


def _address(context: click.Context, flag: click.Parameter, url: str | None) -> Address | None:
    if url is None:
        return None
    address = Address(url)
    address.arguments = context.meta["connect_args"]
    return address


name_option = click.option(
    "--name", required=True, help="The model's name, which its tables start with: [SCHEMA.]NAME."
)


def format_options(*more: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "json", "csv", *more]),
        default="table",
        help="What goes to standard output.",
    )


format_option = format_options()


def settings_options(only: Collection[str]) -> Callable[[Command], Command]:
    """Add a flag for each option in `only`. One that is not given is None."""

    def decorate(command: Command) -> Command:
        for option in reversed(fields(Settings)):
            if option.metadata["shape"].name in _FORMS and option.name in only:
                command = _flag(option)(command)
        return command

    return decorate


def _split(text: str) -> list[str]:
    """A,B gives two names. A name with a comma in it goes in double quotes."""
    return next(csv.reader([text]), [])


def _repeated(metavar: str, read: Callable[[tuple[str, ...]], Any]) -> dict[str, Any]:
    def callback(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> Any:
        # An empty name is none, so that it can clear a stored option. An empty mark is one.
        kept = given if metavar == "MARK" else tuple(filter(None, given))
        return read(kept) if given else None

    return {"multiple": True, "metavar": metavar, "callback": callback}


_FORMS: dict[str, dict[str, Any]] = {
    "text": {},
    "file": {"metavar": "FILE"},
    "limit": {"metavar": "N|P%"},
    "size": {"metavar": "SIZE"},
    "integer": {"type": int, "metavar": "N"},
    "float": {"type": float, "metavar": "X"},
    "flag": {"is_flag": True, "default": None},
    "names": _repeated("COLUMN", list),
    "kinds": _repeated("KIND", list),
    "links": _repeated("COLUMN=TABLE.KEY", list),
    "marks": _repeated("MARK", list),
    "name list": _repeated("A,B", lambda given: [name for each in given for name in _split(each)]),
    "groups": _repeated("A,B[,C]", lambda given: [_split(each) for each in given]),
}


def _flag(option: Field[Any]) -> Callable[[Command], Command]:
    name = (option.metadata["flag"] or option.name).replace("_", "-")
    default = f"  [default: {option.default}]" if option.default else ""
    form = _FORMS[option.metadata["shape"].name]
    return click.option(f"--{name}", option.name, help=option.metadata["help"] + default, **form)
