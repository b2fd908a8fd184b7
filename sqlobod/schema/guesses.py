"""Which key a column may point at, by its name or by its values.

Keys are put in an index, and each column looks itself up there. No two columns are compared, so the
work grows only with their number.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sqlobod.schema.naming import ID_ENDINGS, Claim, Name
from sqlobod.schema.profile import Candidate, Profile

# The share of rows that must have a parent, where the key is named as its table's, where two
# columns have one name, and where only the values speak.
NAMED, NAMESAKES, UNNAMED = 0.5, 0.75, 0.9
MOST_GUESSES = 3  # for one column: each costs a join
MOST_HOLDERS = 10  # a name or a value that more keys have tells nothing
HELD = 0.7  # of a column's different values, where only they speak
CHANCE = 0.001  # that so many texts are keys by luck
# Quantities and positions fit inside any ids that count from 1. So numbers with no plain name must
# be many, reach over most of the key and, with no name at all, be of a key that does not count so.
LEAST_VALUES = 10
REACH = 0.7
SPARSE = 3  # the usual step from one number of such a key to the next, unless it starts high
OWN_TABLE = ("parent", "manager", "supervisor")


class Guess(NamedTuple):
    key: Candidate
    least: float  # the share of rows that must have a parent


class Keys:
    def __init__(self, tables: Iterable[Profile]) -> None:
        self._by_name: dict[Name, list[Candidate]] = defaultdict(list)
        self._by_table: dict[str, list[tuple[Claim, Candidate]]] = defaultdict(list)
        self._by_value: dict[float | str, list[Candidate]] = defaultdict(list)
        self._shapes: dict[Candidate, Counter[str]] = {}
        for key in (each for table in tables for each in table.candidates):
            is_main = key.is_key and (key.claim or key.table.key == (key.feature.name,))
            if is_main or (key.is_unique and not key.is_number):
                for stem, claim in key.table.stems.items():
                    self._by_table[stem].append((claim, key))
            if key.is_key and key.name.stem:
                self._by_name[key.name].append(key)
            if _is_telling(key):
                for value in key.values:
                    self._by_value[value].append(key)
        for keys in self._by_name.values():
            keys.sort(key=lambda key: (-key.claim, not key.is_first, -key.table.rows))
        for claims in self._by_table.values():
            claims.sort(key=lambda each: (-each[0], -each[1].claim))

    def guesses(self, column: Candidate) -> list[Guess]:
        """The likeliest first. A name that is plainly of one table rules the others out."""
        found: dict[Candidate, Guess] = {}
        for guess in self._named(column):
            found.setdefault(guess.key, guess)
        plain = [each for each in found.values() if each.least == NAMED]
        if plain:
            return [each for each in plain if each.key.table is plain[0].key.table][:MOST_GUESSES]
        return [*found.values(), *self._alike(column)][:MOST_GUESSES]

    def _named(self, column: Candidate) -> Iterator[Guess]:
        """By its whole name and then by its last words, as in billing_customer_id."""
        if column.name.stem in OWN_TABLE and column.name.ending in ID_ENDINGS:
            own = (each for each in column.table.candidates if each.is_key and each.claim)
            yield from (Guess(key, NAMED) for key in own if key is not column)
        for start in range(len(column.words)):
            if not (name := Name.of(column.words[start:])).stem:
                continue
            is_id = name.ending in ID_ENDINGS
            matches = [
                (claim, key, is_id or key.name == name)
                for claim, key in self._by_table.get(name.stem, [])[:MOST_HOLDERS]
                if claim > Claim.START
                or key.name == name
                or (name.ending and _reaches(column, key))
            ] + [
                (key.claim, key, bool(name.ending))
                for key in self._by_name.get(name, [])[:MOST_HOLDERS]
                if name.ending or not start
            ]
            for claim, key, is_plain in sorted(matches, key=lambda each: -each[0]):
                # Of two unique columns, only the names tell which is the parent.
                is_junior = claim > column.claim
                if key is column or not (is_junior or not (column.is_unique or column.is_key)):
                    continue
                if column.is_number and not (key.is_number or key.is_key):
                    continue
                if is_plain or not (column.is_number or key.is_number):
                    yield Guess(key, NAMED if claim and name.ending else NAMESAKES)
                elif _reaches(column, key) and not column.words[-1].endswith("s"):
                    yield Guess(key, UNNAMED)

    def _alike(self, column: Candidate) -> Iterator[Guess]:
        if column.is_unique or column.is_key:
            return
        hits: dict[Candidate, list[Any]] = defaultdict(list)
        for value in column.values:
            if len(holders := self._by_value.get(value, ())) <= MOST_HOLDERS:
                for key in holders:
                    hits[key].append(value)
        for key, held in sorted(hits.items(), key=lambda each: -len(each[1]) / each[0].table.share):
            # The sample of a big parent holds only its share of the values, give or take.
            expected = HELD * len(column.values) * key.table.share
            if len(held) < expected - 2 * math.sqrt(expected * (1 - key.table.share)):
                continue
            if _reaches(column, key) if key.is_number else self._chance(held, key) < CHANCE:
                yield Guess(key, UNNAMED)

    def _chance(self, texts: list[str], key: Candidate) -> float:
        """That these would all be keys, were they drawn from all the texts of their shapes."""
        if key not in self._shapes:
            self._shapes[key] = Counter(map(_shape, key.values))
        chance = 1.0
        for shape in map(_shape, texts):
            choices = 26 ** shape.count("a") * 10 ** shape.count("9")
            chance *= min(1, round(self._shapes[key][shape] / key.table.share) / choices)
        return chance


def _shape(text: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d_]", "a", text))


def _is_telling(key: Candidate) -> bool:
    """Whether a value says something by being one of its own. Ids that count from 1 do not."""
    if not (key.is_key and key.is_unique and len(key.values) >= LEAST_VALUES):
        return False
    if not key.is_number or key.values[0] > key.values[-1] / 2:
        return True
    return bool(np.median(np.diff(key.values)) * key.table.share >= SPARSE)


def _reaches(column: Candidate, key: Candidate) -> bool:
    """Whether it has many numbers, and they lie all over the key's."""
    own, theirs = column.values, key.values
    if len(own) < LEAST_VALUES or isinstance(own[0], str) or isinstance(theirs[0], str):
        return False
    return bisect_right(theirs, own[-1]) - bisect_left(theirs, own[0]) >= REACH * len(theirs)
