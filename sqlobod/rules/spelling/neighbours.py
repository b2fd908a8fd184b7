"""The pairs of a column's values that lie near each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from sqlobod.rules.spelling.edits import Edit, edit, several

# These two bound the work on one column, to about a tenth of a second.
MOST_COMPARED = 80_000_000  # pairs of values, times their length
MOST_PAIRS = 20_000
MOST_EDITS = 8
CHARACTERS_AN_EDIT = 3
COMMONER = 2  # times as common, for one value to be the source of another
PEERS = 4  # values whose counts differ by less than this factor are not slips of each other
UNSPOILT = 0.7  # the commonest values, up to this share of the rows, are taken to be real
_ALL_NINES = str.maketrans("012345678", "9" * 9)

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Places = NDArray[np.intp]


@dataclass(frozen=True)
class Neighbours:
    """Each array has an entry for each pair."""

    sources: int  # only the first so many values were looked at as `usual`
    usual: Places
    rare: Places
    part: Places
    change: Places
    span: Numbers
    ways: Numbers


def is_unspoilt(n: Numbers) -> Flags:
    return np.asarray(n.cumsum() - n < UNSPOILT * n.sum())


def neighbours(texts: Sequence[str], n: Numbers) -> Neighbours:
    """Texts come commonest first. A pair is a value and its nearest commoner ones, or two peers."""
    length = np.array([len(text) for text in texts])
    sources = min(int((n >= COMMONER).sum()), MOST_COMPARED // max(length.sum(), 1))
    distances = cdist(
        texts[:sources], texts, scorer=OSA.distance, score_cutoff=MOST_EDITS, dtype=np.uint8
    )
    reach = np.clip(length[:sources] // CHARACTERS_AN_EDIT, 1, MOST_EDITS).astype(np.uint8)
    usual, rare = np.nonzero(distances <= reach[:, None])
    edits = distances[usual, rare]
    # Beyond two edits, only a text with some characters overwritten is still the same text.
    near = (edits > 0) & ((edits <= 2) | (length[usual] == length[rare]))
    # Numbers that differ in several digits are other numbers.
    frames = np.array([hash(text.translate(_ALL_NINES)) for text in texts])
    near &= (edits == 1) | (frames[usual] != frames[rare])
    usual, rare, edits = usual[near], rare[near], edits[near]

    commoner, peers = n[usual] >= COMMONER * n[rare], n[usual] < PEERS * n[rare]
    nearest = np.full(len(texts), MOST_EDITS, np.uint8)
    np.minimum.at(nearest, rare[commoner], edits[commoner])
    unspoilt = is_unspoilt(n)
    sound = unspoilt | (np.bincount(rare[~peers & (edits == 1)], minlength=len(texts)) == 0)
    kept = commoner & (edits == nearest[rare])
    kept |= sound[usual] & (unspoilt[rare] | (peers & sound[rare]))
    if kept.sum() > MOST_PAIRS:
        sources = int(usual[kept][MOST_PAIRS]) or 1
        kept &= usual < sources
    usual, rare = usual[kept], rare[kept]
    pairs = zip(usual.tolist(), rare.tolist(), edits[kept].tolist(), strict=True)
    described = [(edit if k == 1 else several)(texts[a], texts[b]) for a, b, k in pairs]
    part, change, span, ways = np.array(described, float).reshape(-1, len(Edit._fields)).T
    return Neighbours(
        sources, usual, rare, part.astype(np.intp), change.astype(np.intp), span, ways
    )
