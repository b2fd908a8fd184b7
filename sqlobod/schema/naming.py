"""What the name of a column says about keys, in the usual ways of writing one."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

ID_ENDINGS = ("uuid", "guid", "id", "key", "ref", "sk", "fk", "pk")
NUMBERINGS = (
    "number",
    "code",
    "num",
    "nbr",
    "no",
    "nr",
)  # an id at times, and a position at others
GLUED = ("id", "key", "code", "number", "num")  # those that are written without a break, too
TABLE_ENDINGS = ("dim", "dataset", "table", "tbl", "lookup", "master")
SHORTEST_STEM = 3
LONGEST_PREFIX = 3  # as in ps_partkey
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


class Claim(IntEnum):
    """How plainly a name is that of a table."""

    NONE = 0
    START = 1  # cust, of customers
    END = 2  # item, of order_items
    WHOLE = 3


class Name(NamedTuple):
    """customer_id, CustomerID and customerid all have the stem of customers, and the ending id."""

    stem: str
    ending: str

    @classmethod
    def of(cls, words: Sequence[str]) -> "Name":
        *first, last = words or [""]
        if last in ID_ENDINGS + NUMBERINGS:
            return cls(stem_of(first), last)
        for ending in GLUED:
            if last.endswith(ending) and len(last) - len(ending) >= SHORTEST_STEM:
                return cls(stem_of([*first, last.removesuffix(ending)]), ending)
        if first[:1] == ["id"]:  # id_customer
            return cls(stem_of(words[1:]), "id")
        return cls(stem_of(words), "")


def words_of(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


def stem_of(words: Sequence[str]) -> str:
    """The words joined, less the letters by which an English plural differs."""
    joined = "".join(words)
    return joined.rstrip("iesy") or joined


def column_words(names: Sequence[str]) -> list[list[str]]:
    """The words of each column of a table, without a short prefix that all of them have."""
    words = list(map(words_of, names))
    prefixes = {each[0] if each[1:] else "" for each in words}
    is_shared = len(words) > 1 and len(prefixes) == 1 and 0 < len(min(prefixes)) <= LONGEST_PREFIX
    return [each[1:] for each in words] if is_shared else words


def stems_of_table(name: str) -> dict[str, Claim]:
    """The stems by which a column may mean this table."""
    words = words_of(name)
    if words[1:] and words[-1] in TABLE_ENDINGS:
        words.pop()
    whole = "".join(words)
    starts = (whole[:length] for length in range(SHORTEST_STEM + 1, len(whole)))
    ends = (words[place:] for place in range(1, len(words)) if not words[place].isdigit())
    return (
        {stem_of([start]): Claim.START for start in starts}
        | {stem_of(end): Claim.END for end in ends}
        | {stem_of(words): Claim.WHOLE}
    )
