"""Values that differ from a commoner one only in case, spaces, punctuation or accents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from sqlobod.rules.spelling.slips import Slip

SURE_OF_FORM = 0.98  # that a variant in case or spaces is the same value
SURE_OF_MARKS = 0.93  # marks and accents can tell two values apart: Habo and Håbo
LEAST_SURE = 0.7  # where the two ways are nearly as common as each other
NAMED_COMMONER = 2  # times as common as a variant, for a spelling to be called the right one
TITLE_COMMONER = 4  # among values that hardly repeat, 'Black Out' is not 'Blackout'
HARDLY_REPEAT = 1.5  # rows a value
BY_DESIGN = 20  # two ways with exactly as many rows, and more than these, are two values: AA and Aa
SHORT = 2  # in so few letters a mark has a meaning, as in the grades A* and A-
CASED_SHARE = 0.5  # of values with a capital after a small letter, in codes whose case counts

_MARKS = r"""[\s.,'\u2019"`_/:;*!?]+"""
# Between two digits a mark makes another number. A hyphen at either end is a sign.
_IDLE = re.compile(rf"(?<!\d){_MARKS}|{_MARKS}(?!\d)|(?<=[^\W\d])\s*-\s*(?=\w)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CASED_CODE = re.compile(r"\S*[a-z][A-Z]\S*")


def variants(counts: Mapping[str, int]) -> dict[str, Slip]:
    """Each value that is a rarer way to write another."""
    if case_counts(counts):
        return {}
    ways = defaultdict(list)
    for text in counts:
        ways[_bare(text)].append(text)
    ways.pop("", None)
    hardly_repeat = sum(counts.values()) < HARDLY_REPEAT * len(counts)
    found: dict[str, Slip] = {}
    for texts in ways.values():
        if len(texts) > 1:
            found |= _rarer({text: counts[text] for text in texts}, hardly_repeat)
    return found


def case_counts(counts: Mapping[str, int]) -> bool:
    """Whether these are codes such as 'aZ3k', in which 'az3K' is another one."""
    return sum(bool(_CASED_CODE.fullmatch(text)) for text in counts) > max(
        CASED_SHARE * len(counts), 20
    )


def _rarer(ways: Mapping[str, int], hardly_repeat: bool) -> dict[str, Slip]:
    # Spaces at the ends are never meant, however common they are.
    usual, second, *_ = sorted(ways, key=lambda text: (text != text.strip(), -ways[text], text))
    if ways[second] == ways[usual] > BY_DESIGN and second.strip() != usual:
        return {}
    found = {}
    for text in ways.keys() - {usual}:
        commoner, is_padded = ways[usual] / ways[text], text.strip() == usual
        if is_padded or commoner >= (TITLE_COMMONER if hardly_repeat else 1):
            most = SURE_OF_FORM if _unspaced(text) == _unspaced(usual) else SURE_OF_MARKS
            score = most - (most - LEAST_SURE) / max(commoner, 1)
            found[text] = Slip(usual, score, is_padded or commoner >= NAMED_COMMONER)
    if second in found and ways[second] == ways[usual] and not found[second].is_sure:
        found[usual] = found[second]._replace(like=second)  # either may be the wrong one
    return found


def _unspaced(text: str) -> str:
    return "".join(text.casefold().split())


def _bare(text: str) -> str:
    if len(unspaced := _unspaced(text)) <= SHORT + 1 and not unspaced.isalnum():
        return unspaced
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _IDLE.sub("", text.casefold())
