"""The config file that `init` writes. What it proposes stands there, to be read and changed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from sqlobod.link import Link
from sqlobod.passwords import SECRET, without_passwords
from sqlobod.progress import notice
from sqlobod.rules.finding import plural
from sqlobod.schema.catalog import Catalog
from sqlobod.schema.profile import Profile
from sqlobod.schema.survey import Survey
from sqlobod.storage.store import Store
from sqlobod.storage.tables import MAX_NAME_BYTES

HEAD = """\
# Written by `sqlobod init`. Read it, and change what is wrong: nothing is guessed at run time.
#   sqlobod fit --all --config FILE      learns a model of each table
#   sqlobod check --all --config FILE    checks each table against its model
# An option up here holds for every table, and one in a section for that table alone:
#   source        the table, view, query or file
#   name          of its model
#   key           the columns that identify a row
#   load_column   the column that tells one load from the next
#   references    columns whose values must be in the key of a parent
# `sqlobod decide` adds your decisions to the sections. Paths start at this file."""


def starter(
    catalog: Catalog, survey: Survey, path: Path, store: object, options: dict[str, dict[str, Any]]
) -> str:
    """`options` has, for each table, those that the user gave."""
    if catalog.db is None and store is None:
        store = path.with_name(f"{path.stem}_models.duckdb")
    lines = [HEAD, ""]
    for key, place in (("db", catalog.db), ("store", store)):
        if text := _place(key, place, path):
            lines.append(_entry(key, text))
    tables, taken = {source: name for name, source in catalog.sources.items()}, set[str]()
    for name, table in survey.tables.items():
        source = _from_file(table.source, path) if catalog.local else table.source
        lines += ["", f"[tables.{tomlkit.key(name).as_string()}]  # {plural(table.rows, 'row')}"]
        lines += [_entry("source", source), _entry("name", _model_name(name, catalog, taken))]
        links = [_link(link, tables.get(link.parent)) for link in survey.references[name]]
        lines += _proposals(table, links, options[name])
    left_out = dict.fromkeys(survey.empty, "It has no rows.") | survey.errors
    lines += [""] * bool(left_out)
    lines += [_comment(f"{name} is left out. {why}") for name, why in left_out.items()]
    return "\n".join(lines) + "\n"


def _proposals(table: Profile, links: list[str], given: dict[str, Any]) -> Iterator[str]:
    if key := given.get("key") or table.key:
        yield _entry("key", list(key)) + "  # as declared" * (key == table.declared.key)
    else:
        yield "# No column is unique, so there is no key."
    if table.load_column:
        yield _entry("load_column", table.load_column)
    elif table.times:
        yield _comment(f"No column is named as a load's. If rows arrive by {table.times[0]}:")
        yield _comment(_entry("load_column", table.times[0]))
    if links:
        yield from ("references = [", *(f"    {link}," for link in links), "]")
    yield from (_entry(name, value) for name, value in given.items() if name != "key")


def _link(link: Link, table: str | None) -> str:
    parts = {"columns": list(link.columns), "parent": table or link.parent, "key": list(link.key)}
    return f"{{ {', '.join(_entry(*part) for part in parts.items())} }}"


def _entry(key: str, value: Any) -> str:
    return f"{key} = {tomlkit.item(value).as_string()}"


def _comment(text: str) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in text)


def _model_name(table: str, catalog: Catalog, taken: set[str]) -> str:
    """A plain name, under which neither another model nor a table of the user's would be hit."""
    words = re.findall("[a-z0-9]+", f"{catalog.schema or ''} {table}".lower())
    stem = re.sub("^(?![a-z])", "table_", "_".join(words))[: MAX_NAME_BYTES - 4].rstrip("_")
    theirs = {name.lower() for name in catalog.sources}
    for name in (stem, *(f"{stem}_{number}" for number in range(2, len(theirs) + 3))):
        if name not in taken and not {f"{name}_{each}" for each in Store.schemas} & theirs:
            break
    taken.add(name)
    return name


def _place(key: str, given: object, path: Path) -> str | None:
    """A database as the file names it: with no password, and not at all if it is a connection."""
    if not isinstance(given, str | os.PathLike):
        return None
    text = os.fspath(given).removeprefix("duckdb:///")
    if ":" not in text or os.path.isabs(text):
        return _from_file(text, path)
    public = text.partition("?")[0]
    if "://" in text:
        import sqlalchemy as sa

        url = sa.make_url(text)._replace(password=None)
        public = str(url.difference_update_query(filter(SECRET.search, url.query)))
        if sa.make_url(public) == sa.make_url(text):
            return text
    elif without_passwords(text) == text:
        return text
    notice(f"The password of --{key} is not written down. Give it in SQLOBOD_{key.upper()}.")
    return public


def _from_file(given: str, path: Path) -> str:
    if os.path.isabs(given):
        return given
    return Path(os.path.relpath(given, path.parent)).as_posix() + "/" * given.endswith("/")
