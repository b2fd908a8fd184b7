"""Whether a rule's stray values look like the usual ones, which is a sign that they are errors."""

import re
from collections.abc import Sequence

MOSTLY = 0.6  # of the pairs that can tell
ENOUGH = 0.25  # of all the pairs
CHARACTERS_AN_EDIT = 4


def mostly_slips(pairs: Sequence[tuple[str, str]], numbered_too: bool) -> bool:
    """Each pair is a stray value and its usual one.

    Numbered values, such as store_12 and store_13, are meant to be alike. They say nothing unless
    something else shows that the column is kept carelessly.
    """
    telling = [pair for pair in pairs if numbered_too or len(set(map(_unnumbered, pair))) == 2]
    slips = sum(_is_slip(stray.casefold(), usual.casefold()) for stray, usual in telling)
    return slips >= max(2, MOSTLY * len(telling), ENOUGH * len(pairs))


def _is_slip(stray: str, usual: str) -> bool:
    from rapidfuzz.distance import OSA  # most scans have no stray text to compare

    if len(usual) > CHARACTERS_AN_EDIT and usual in stray:  # with something stuck to it
        return True
    return len(usual) > 1 and OSA.distance(stray, usual) <= max(1, len(usual) / CHARACTERS_AN_EDIT)


def _unnumbered(text: str) -> str:
    return re.sub(r"\d+", "0", text)
