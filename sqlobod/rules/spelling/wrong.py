"""The wrong values of a column, from its values and their counts."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from sqlobod.rules.spelling.garbled import garbled
from sqlobod.rules.spelling.slips import Slip, slips
from sqlobod.rules.spelling.variants import variants

LONGEST = 200  # characters in a value that is compared; a longer one is prose
SURE_OF_SLIP = 0.96  # the score of a certain slip; it is still a guess at what was meant
FREE_SHARE = 0.5  # of the rows have a value to themselves, in free text
FREE_WEIGHT = 0.75  # on the scores there, since nobody means to write it one way
MANY, MIXED = 20, 0.05  # the same where so many variants have this share of the rows: two styles

Found = dict[str, Slip]


def misspellings(
    counts: Mapping[str, int],
    table_rate: float = 0.0,
    cleared: Callable[[Found], Collection[str]] = lambda slips: (),
) -> Found:
    """Each step counts what the last one mended. `cleared` picks the slips that are none."""
    wrong = garbled(counts)
    wrong = _joined(wrong, _variants(_mended(counts, wrong)))
    slipped = slips(_mended(counts, wrong), table_rate)
    for text in cleared(slipped):
        slipped.pop(text, None)
    wrong = _joined(wrong, _weighted(slipped, SURE_OF_SLIP))
    is_free = sum(n == 1 for n in counts.values()) > FREE_SHARE * sum(counts.values())
    wrong = {text: wrong[text] for text in sorted(wrong) if text in counts}
    return _weighted(wrong, FREE_WEIGHT if is_free else 1)


def _variants(counts: Counter[str]) -> Found:
    found = variants(counts)
    is_mixed = len(found) > MANY and sum(map(counts.__getitem__, found)) > MIXED * counts.total()
    return _weighted(found, FREE_WEIGHT if is_mixed else 1)


def _mended(counts: Mapping[str, int], wrong: Found) -> Counter[str]:
    mended: Counter[str] = Counter()
    for text, n in counts.items():
        right = wrong[text].right if text in wrong else text
        if right is not None and len(right) <= LONGEST:
            mended[right] += n
    return mended


def _joined(earlier: Found, later: Found) -> Found:
    """A value that was mended to one that is wrong itself goes on to that one's right value."""
    onward = {
        text: later[slip.right]._replace(score=slip.score)
        for text, slip in earlier.items()
        if slip.right in later
    }
    return earlier | onward | later


def _weighted(found: Found, weight: float) -> Found:
    return {
        text: slip._replace(score=round(slip.score * weight, 4)) for text, slip in found.items()
    }
