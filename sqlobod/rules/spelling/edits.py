"""The edit that turns one value into another, and what it falls in."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

# A number, or a word. A capital starts a new one, so 'GasW' is 'Gas' and 'W'.
WORD = re.compile(r"\d+|[A-Z]?[^\W\d_A-Z]{2,}|[^\W\d_]+")
LETTER_KEYS, DIGIT_KEYS = 26, 10  # what a finger can hit by mistake
SCATTERED = 3  # characters from one edit to the next


class Part(IntEnum):
    NUMBER = 0
    LETTER = 1  # one that stands alone, as in 'type B', or a mark at either end, as in 'A+'
    CODE = 2  # two or three letters
    SHORT_WORD = 3  # four or five
    LONG_WORD = 4
    PATTERN = 5  # a letter inside a number, a small letter among capitals, a mark out of place


class Change(IntEnum):
    SWAP = 0
    DROP = 1
    ADD = 2
    REPLACE = 3
    ENDING = 4  # a word's last letter, which grammar changes too
    SEVERAL = 5


class Edit(NamedTuple):
    part: Part
    change: Change
    span: int  # the characters of that part
    ways: float  # the texts that such a change can make at one character


def parts(text: str) -> list[Part]:
    """Those in which an edit of this text can fall."""
    return [Part.PATTERN, *map(part_of, WORD.findall(text))]


def edit(usual: str, rare: str) -> Edit:
    """For two texts that are one edit apart."""
    at = Prefix.similarity(usual, rare)
    if len(rare) != len(usual):
        change = Change.ADD if len(rare) > len(usual) else Change.DROP
    else:
        change = Change.REPLACE if usual[at + 1 :] == rare[at + 1 :] else Change.SWAP
    typed = rare[at] if change in (Change.ADD, Change.REPLACE) else ""
    before = usual[at - 1 : at]
    doubles = change in (Change.ADD, Change.DROP) and before == (typed or usual[at])
    ways = _ways(typed, doubles)

    extends = change is Change.ADD and before and _sort(typed) == _sort(before)
    word = _words(usual).get(at - 1 if extends else at)
    if word is None:
        return Edit(_part_between_words(usual, at, typed, change), change, 1, ways)
    part, last = part_of(word[0]), at >= word.end() - (change is not Change.ADD)
    if change is Change.SWAP and last:
        part = Part.PATTERN if len(usual) > 3 else Part.LETTER
    elif typed.islower() and word[0].isupper() and part is not Part.LETTER:
        part = Part.PATTERN
    elif typed and _sort(typed) != _sort(word[0]):
        part = _part_with_stranger(word, at, typed, change)
    elif last and not doubles and part >= Part.SHORT_WORD:
        change = Change.ENDING
    return Edit(part, change, len(word[0]), ways)


def several(usual: str, rare: str) -> Edit:
    """For two texts that are more edits apart. Real values differ in one place, not all over."""
    part = Part.PATTERN
    if len(usual) == len(rare):
        places = [at for at, (a, b) in enumerate(zip(usual, rare, strict=True)) if a != b]
        words = {word.span(): word[0] for at in places if (word := _words(usual).get(at))}
        is_scattered = places[-1] - places[0] >= SCATTERED * (len(places) - 1)
        if is_scattered and all(part_of(word) >= Part.SHORT_WORD for word in words.values()):
            part = Part.LONG_WORD
    return Edit(part, Change.SEVERAL, len(usual), LETTER_KEYS)


def _ways(typed: str, doubles: bool) -> float:
    if doubles:  # a key that bounces is a common slip, and either of two twins can be dropped
        return 2 if typed else 0.5
    return 1 if not typed else DIGIT_KEYS if typed.isdigit() else LETTER_KEYS


def part_of(word: str) -> Part:
    return Part.NUMBER if word.isdigit() else Part(min(len(word) // 2 + 1, Part.LONG_WORD))


def _part_between_words(usual: str, at: int, typed: str, change: Change) -> Part:
    is_decimal_mark = usual[at : at + 1] in (".", ",") and usual[at - 1 : at].isdigit()
    if typed.isdigit() or (is_decimal_mark and change is not Change.SWAP):
        return Part.NUMBER
    return Part.LETTER if at in (0, len(usual)) or len(usual) <= 3 else Part.PATTERN


def _part_with_stranger(word: re.Match[str], at: int, typed: str, change: Change) -> Part:
    """Where a character of another sort came. At a word's edge, it may well be meant."""
    if word[0].isdigit():
        inside = at > 0 if change is Change.ADD else len(word[0]) > 1
        return Part.PATTERN if typed.isalpha() and inside else Part.NUMBER
    inside = word.start() < at < word.end() - (change is not Change.ADD)
    return Part.PATTERN if inside else Part.LETTER


def _sort(text: str) -> tuple[bool, bool]:
    return text.isdigit(), text.isalpha()


@lru_cache(maxsize=1)  # a usual value's neighbours come one after another
def _words(text: str) -> dict[int, re.Match[str]]:
    return {at: word for word in WORD.finditer(text) for at in range(*word.span())}
