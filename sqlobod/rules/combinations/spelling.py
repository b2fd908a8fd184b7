"""Telling misspellings from values that are merely rare."""

import re
from collections.abc import Sequence


def mostly_misspelt(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether rare values, each paired with the usual one, are on the whole slips of the hand."""
    # Numbered values, such as store_12 and store_13, are meant to be alike, so they say nothing.
    telling = [(rare, usual) for rare, usual in pairs if _unnumbered(rare) != _unnumbered(usual)]
    slips = sum(_is_slip(rare.casefold(), usual.casefold()) for rare, usual in telling)
    return slips >= max(2, 0.6 * len(telling), 0.25 * len(pairs))


def _is_slip(rare: str, usual: str) -> bool:
    from rapidfuzz.distance import OSA  # most scans have no rare text to compare

    return len(usual) > 1 and OSA.distance(rare, usual) <= max(1, len(usual) / 4)


def _unnumbered(text: str) -> str:
    return re.sub(r"\d+", "0", text)
