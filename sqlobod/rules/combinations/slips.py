"""Whether a rule's stray values look like the usual ones, which is a sign that they are errors."""

import re
from collections.abc import Sequence

MOSTLY = 0.6  # of the pairs that can tell
ENOUGH = 0.25  # of all the pairs
CHARACTERS_AN_EDIT = 4
NEARER = 0.7  # of the pairs. By chance, at most half would be
FEWEST_TO_COMPARE = 20

Pairs = Sequence[tuple[str, str]]  # each is a stray value, and the usual one of its context


def mostly_slips(pairs: Pairs) -> bool:
    """Numbered values, such as store_12 and store_13, are meant to be alike, and say nothing."""
    telling = [pair for pair in pairs if len(set(map(_unnumbered, pair))) == 2]
    slips = sum(
        len(usual) > 1 and _distance(stray, usual) <= max(1, len(usual) / CHARACTERS_AN_EDIT)
        for stray, usual in telling
    )
    return slips >= max(2, MOSTLY * len(telling), ENOUGH * len(pairs))


def nearer_than_chance(pairs: Pairs) -> bool:
    """A weaker sign: they are more like their own usual value than like another context's."""
    half = len(pairs) // 2
    others = [usual for _, usual in (*pairs[half:], *pairs[:half])]
    nearer = sum(
        _distance(stray, usual) < _distance(stray, other)
        for (stray, usual), other in zip(pairs, others, strict=True)
    )
    return nearer >= max(FEWEST_TO_COMPARE, NEARER * len(pairs))


def _distance(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA  # most scans have no stray text to compare

    return OSA.distance(one.casefold(), other.casefold())


def _unnumbered(text: str) -> str:
    """A long whole number keeps its length, since a digit too many or too few is a slip."""
    return "0" * len(text) if re.fullmatch(r"\d{3,}", text) else re.sub(r"\d+", "0", text)
