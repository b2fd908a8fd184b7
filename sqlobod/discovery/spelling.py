"""Telling misspellings from values that are merely rare."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sqlobod.discovery.variables import Variable
from sqlobod.sources import Source

SPELLINGS_TO_READ = 200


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


def misspelt(source: Source, variables: list[Variable]) -> list[Variable]:
    """The text variables that have one usual value, and rare ones that look like it.

    Nothing can go with a column that is constant but for its errors, so strength misses them.
    """
    suspects = {v.feature.id: v for v in variables if _is_nearly_constant(v)}
    if not suspects:
        return []
    features = [variable.feature for variable in suspects.values()]
    spellings = defaultdict(list)
    for batch in source.database.batches(features):
        query = source.database.render(
            "discovery/spellings", source=source, features=batch, most=SPELLINGS_TO_READ
        )
        for feature, spelling, n in source.database.fetch(query):
            spellings[feature].append((n, spelling))
    found = []
    for feature, counted in sorted(spellings.items()):
        top, usual = max(counted)
        if mostly_misspelt([(text, usual) for n, text in counted if n <= top / 20]):
            found.append(suspects[feature])
    return found


def _is_nearly_constant(variable: Variable) -> bool:
    top = variable.counts.max()
    rare = np.count_nonzero(variable.counts <= top / 20)
    return bool(not variable.feature.ordered and top >= len(variable.codes) / 2 and rare >= 2)
