"""Long lines of SQL, broken where a reader would break them."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from sqlglot import TokenType, tokenize

from sqlobod.database.dialect import Dialect

WIDTH = 140  # which leaves room for what dbt's escapes add, within 160
INDENT = "    "
OPENING, CLOSING = (TokenType.L_PAREN, TokenType.CASE), (TokenType.R_PAREN, TokenType.END)
CLAUSES = (TokenType.WHEN, TokenType.ELSE, TokenType.OR, TokenType.AND, TokenType.FROM)


class Gap(NamedTuple):
    """The place of a space between two tokens. The outermost gaps are the best to break at."""

    place: int
    depth: int
    is_clause: bool


def wrapped(query: str, dialect: Dialect) -> str:
    """Only spaces between tokens change, so a text or a name is never cut, however long."""
    gaps, ended = _gaps(query, dialect), f"{query}\n"
    breaks: dict[int, str] = {}
    for start, own in groupby(gaps, lambda gap: query.rfind("\n", 0, gap.place) + 1):
        line = query[start : ended.index("\n", start)]
        indent = line[: len(line) - len(line.lstrip())] + INDENT
        for place in _breaks(list(own), start, start + len(line), len(indent)):
            breaks[place] = f"\n{indent}"
    return "".join(breaks.get(place, letter) for place, letter in enumerate(query))


def _gaps(query: str, dialect: Dialect) -> Iterator[Gap]:
    depth = 0
    for before, after in pairwise(tokenize(query, read=dialect.sql.syntax)):
        depth += (before.token_type in OPENING) - (before.token_type in CLOSING)
        if query[before.end + 1 : after.start] == " ":
            is_clause = after.token_type in CLAUSES or before.token_type == TokenType.COMMA
            yield Gap(before.end + 1, depth, is_clause)


def _breaks(gaps: list[Gap], start: int, end: int, indent: int) -> Iterator[int]:
    """Where to break the line from `start` to `end`."""
    limit = start + WIDTH
    while end > limit and gaps:
        fitting = [gap for gap in gaps if gap.place <= limit] or gaps[:1]
        late = [gap for gap in fitting if gap.place > limit - WIDTH // 2] or fitting[-1:]
        best = max(late, key=lambda gap: (gap.is_clause, -gap.depth, gap.place))
        yield best.place
        gaps, limit = gaps[gaps.index(best) + 1 :], best.place + 1 + WIDTH - indent
