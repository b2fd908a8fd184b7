"""A table, a view or a SELECT in the database."""

import os
import re

from sqlobod.database import Database
from sqlobod.errors import SqlobodError, unknown
from sqlobod.names import Quoted
from sqlobod.sources import paths
from sqlobod.sources.source import Source, filtered

_COMMENTS = r"(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+"
_QUERY = re.compile(_COMMENTS + r"(select|with|from|values)[\s(*]", re.I | re.S)
_NAME_PART = re.compile(r'"((?:[^"]|"")+)"|`([^`]+)`|\[((?:[^]]|]])+)](?=\.|$)|([^.]+)')


def is_query(text: str) -> bool:
    return bool(_QUERY.match(text))


def names_a_file(text: str) -> bool:
    """By its look alone. A table whose name looks like a path is told by its quotes."""
    return paths.looks_like_path(text) and not is_query(text) and '"' not in text


def is_file(text: str, database: Database) -> bool:
    """Whether the text is meant as a file or glob, which need not exist."""
    like_a_path = paths.looks_like_path(text)
    if like_a_path and os.path.isfile(text):
        return True
    if is_query(text) or not (like_a_path or os.path.exists(text)):
        return False
    # `exports.json` may be the table `json` in the schema `exports`.
    parts = name_parts(text)
    return not (parts and database.exists(*parts))


def open_query(database: Database, query: str, where: str | None) -> Source:
    relation = database.render("sources/query", query=query.strip().rstrip(";"))
    columns = database.describe(filtered(database, relation, where))
    costly = _is_costly(database, relation, where)
    return Source(database, "the query", relation, columns, lasting=True, costly=costly)


def open_table(database: Database, name: str, where: str | None) -> Source:
    parts = _resolve(database, name)
    relation = database.dialect.quote(*parts)
    columns = database.describe(filtered(database, relation, where))
    hidden = any(column.field.lower() == "rowid" for column in columns)
    row_id = None if hidden else database.row_id(*parts)
    costly = not row_id and _is_costly(database, relation, where)
    return Source(database, name, relation, columns, row_id=row_id, lasting=True, costly=costly)


def _is_costly(database: Database, relation: str, where: str | None) -> bool:
    sql = database.dialect.sql
    query = sql.plan(filtered(database, relation, where))
    plan = "\n".join(str(line[-1]) for line in database.fetch(query)) if query else ""
    return bool(plan and re.search(sql.costly, plan))


def name_parts(name: str) -> list[str]:
    """`crm."Big customers"` gives crm and Big customers. Backticks and brackets quote too."""
    return [
        Quoted(quoted.replace('""', '"')) or ticked or bracketed.replace("]]", "]") or plain
        for quoted, ticked, bracketed, plain in _NAME_PART.findall(name)
    ]


def _resolve(database: Database, name: str) -> list[str]:
    """The name as it is written or else, as engines fold names, in lower or upper case."""
    spellings = [tuple(name_parts(each)) for each in (name, name.lower(), name.upper())]
    spellings += [(name,), tuple(map(Quoted, name_parts(name)))]
    for parts in {database.dialect.quote(*parts): parts for parts in spellings}.values():
        if parts and database.exists(*parts):
            return list(parts)
    known = database.table_names()
    if name in known:  # it exists, so let the engine say why it cannot be read
        return name_parts(name)
    if not known:
        raise SqlobodError(f"There is no file or table {name!r}. For a table, give its database.")
    raise unknown("file or table", name, known)
