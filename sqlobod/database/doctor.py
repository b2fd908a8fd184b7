"""Proving over literal rows, on the user's own server, each behaviour that we rely on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from sqlobod.database.base import Database
from sqlobod.database.columns import Column, Kind
from sqlobod.errors import SqlobodError

AWKWARD = 'it\'s :x 5%% ?\\ \\n ${y} {{ z }} "Müşteri" 😀\n'
SPELLINGS = ["a", "A", "a ", "á", "a\u0301", "", "x" * 2000 + "1", "x" * 2000 + "2", None]
DOUBLES = [-1e300, -2.5e-300, 0.1, 0.30000000000000004, 2.0**53]
NAME = "Order by"
REMEDY = "Mend the connection's settings, or export the table to a file and scan that."

_admitted: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class Probe:
    macro: str  # in statements/probes.sql
    claim: str
    rows: list[tuple[Any, ...]]
    needs: str = "title"  # it runs only where the dialect has this


PROBES = (
    Probe("literals", "Text comes back as it was written", [(AWKWARD, "")]),
    Probe("groups", "Text that differs in case, accent or trailing space groups apart", [(9,)]),
    Probe("joins", "A join matches exact text, and NULL with NULL", [(9, 9)]),
    Probe("misses", "A LEFT JOIN with no match gives NULL", [(1, 1)]),
    Probe("doubles", "A double keeps all its digits", [(x,) for x in DOUBLES]),
    Probe("division", "A small share is not rounded", [(1 / 300_000,)]),
    Probe("zeros", "0 and -0 are one value", [(1,)]),
    Probe("fingerprints", "Equal values have one hash", [(1,)]),
    Probe("bins", "A number finds its bin among 1,000", [(0, 500, 999)]),
    Probe("long_integers", "Integers too long for a double stay apart", [(None, str(2**60 + 1))]),
    Probe("arithmetic", "Integers have 64 bits", [((2**31 - 2) ** 2 % 1_000_003,)]),
    Probe("dates", "Dates and times count from 1970", [(19_813, 1_711_886_400_250_000)]),
    Probe(
        "calendar", "Dates and times can be written out", [("1969-12-31", "2024-03-31 12:00:00.25")]
    ),
    Probe("names", "A quoted name, a nested WITH and LIMIT are understood", [(3,)]),
    Probe("ranks", "Window functions number the rows", [(1, 9)]),
    Probe("identities", "A row that is copied by a join can be put together again", [(9, 2)]),
    Probe(
        "digests",
        "A text key draws the same sample as elsewhere",
        [(int(sha256("á".encode()).hexdigest()[:8], 16),)],
        needs="has_digest",
    ),
)


def version(database: Database) -> str:
    query = database.dialect.sql.version()
    return str(database.fetch(query)[0][0]) if query else ""


def introduce(database: Database) -> str:
    """The engine and its version, and whether a job waits for the probes."""
    title, number = database.dialect.sql.title, version(database)
    parts = [number if number.startswith(title) else f"{title} {number}".strip()]
    if database.dialect.name == "generic":
        parts.append("It has no dialect of its own, and gets standard SQL")
    if not _is_tested(database, number):
        parts.append("These checks also run by themselves before the first job")
    return ". ".join(parts) + "."


def _is_tested(database: Database, version: str) -> bool:
    tested = database.dialect.sql.tested
    return tested is True or bool(tested and re.match(tested, version))


def examine(database: Database) -> Iterator[tuple[str, str | None]]:
    """Each claim, with what is wrong with it here, or None if it holds."""
    # Where the dialect owns up to this, the docs say so, and the probes go on to the rest.
    is_blind = database.dialect.sql.ignores_trailing_spaces
    context = {
        "awkward": AWKWARD,
        "spellings": [" a" if is_blind and each == "a " else each for each in SPELLINGS],
        "doubles": DOUBLES,
        "name": NAME,
        "edges": [{"value": edge, "closed": True} for edge in range(999)],
        "columns": {kind: Column(NAME, NAME, "", kind) for kind in Kind},
    }
    for probe in PROBES:
        if not getattr(database.dialect.sql, probe.needs):
            continue
        query = database.render("statements/probes", probe=probe.macro, **context)
        try:
            with database.attempt():
                rows = database.fetch(query)
            fault = None if rows == probe.rows else f"expected {probe.rows}, got {rows}"
        except SqlobodError as error:
            fault = str(error)
        yield probe.claim, fault


def admit(database: Database) -> None:
    """Refuse a server that the test suite has not run on, unless it passes every probe."""
    if database.dialect.sql.tested is True:  # in any version, so do not ask for it
        return
    server = (database.address, version(database))
    if server in _admitted or _is_tested(database, server[1]):
        return
    for claim, fault in examine(database):
        if fault:
            raise SqlobodError(
                f"sqlobod could give wrong answers on {database.dialect.sql.title}, so it "
                f"does not run there. It needs this to hold: {claim}. Instead: {fault}. "
                f"`sqlobod doctor` lists every such fault. {REMEDY}"
            )
    _admitted.add(server)
