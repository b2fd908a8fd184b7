"""Which shapes a column's values have, if a few of them cover it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlobod.database import Column, Kind
from sqlobod.rules.finding import listed
from sqlobod.rules.format.shapes import (
    CAPITAL,
    DIGIT,
    EITHER,
    LETTER,
    any_characters,
    any_numbers,
    anywhere,
    exact,
    short_numbers,
    whole,
    with_short_numbers,
    wording,
)
from sqlobod.rules.texts import Pattern

FEWEST_ROWS = 50
FEW_VALUES = 10  # if fewer cover most rows, they are categories, which have no format
MOST_ROWS = 0.75  # what is left when a quarter is spoilt
LONGEST = 80  # characters in a shape
MOST_FORMATS = 4
SECOND_FORMAT = 0.015  # of the rows, and
FEWEST_ALIKE = 3  # so many different values, make a shape a format
GAP = 20  # the rarest format is this many times as common as any other shape

# Careless typing makes many shapes, of which the commonest could pass for a second format.
NOISY_SHAPES = 5  # rarer ones than a shape, which together have
NOISY_TAIL = 0.4  # this many rows for each of its own. Then these two apply:
NOISY_SECOND_FORMAT = 0.05
NOISY_GAP = 5

# Past these shares of the rows, other shapes are variety and not errors.
MOST_UNLIKE = 0.12  # where their length is not even near that of a format
NEAR_LENGTH = 4
MOST_UNLETTERED = 0.01  # among codes of capitals alone, as in airports' JFK and 4I7
MOST_UNSTYLED = 0.005  # among words
SHORTEST_CODE = 8  # of letters and digits in any order; shorter words are alike in length by chance

# A value of another shape that is about as common as the others, such as 'POST' among stock codes,
# is meant. One that is far commoner than any of them stands for "none".
FEWEST_REPEATS = 10
FAR_COMMONER = 3
ONE_WAY = 0.1  # of the rows: unless it is so common that it is the column's way to say so

NUMBERS = (DIGIT, "-9", "9a9", "9a-9")  # with any_numbers: 1.5, -2, 1e3 and 1e-3
_CODE_NUMBER = re.compile(r"(?<![\d.,])(0\d|\d{5})")  # a quantity is short and has no leading zero
_AMOUNT = re.compile("[^.,]*9(,999)*[.,]9+[^.,9]*")
_DATELIKE = re.compile("9[-/]9[-/]9999|(9{4,}[-/])+9([-/]9)?")
_WORD = re.compile("[Aa]{4}")
_BOUND = re.compile(r"[<>≤≥]=? ?[\d.,]+|[\d.,]+ ?\+")  # as in <0.5 or 65+
_AT, _DIGITS, _LETTERS = anywhere("@"), anywhere(DIGIT), anywhere(CAPITAL, LETTER)
_CAPITALS, _SMALL_LETTERS = anywhere(CAPITAL * 2), anywhere(LETTER * 2)

Counts = Mapping[str, int]


class Choice(NamedTuple):
    says: str  # what follows the column's name in a sentence
    pattern: Pattern | None
    only_if: Pattern | None = None  # other texts are not judged
    meant: tuple[str, ...] = ()  # texts that do not fit, and are right all the same


def choose(counts: Counts) -> Choice | None:
    """The finest format that a column of texts has."""
    rows = sum(counts.values())
    if rows < FEWEST_ROWS:
        return None
    choice: Choice | None = None
    commonest = Counter(counts).most_common(FEW_VALUES - 1)
    is_varied = sum(n for _, n in commonest) < MOST_ROWS * rows
    if is_varied and _rows(counts, _AT) >= MOST_ROWS * rows:
        choice = Choice("has an @", _AT)
    elif is_varied or _DATELIKE.fullmatch(short_numbers(exact(commonest[0][0]))):
        choice = _by_shape(counts) or _in_capitals(counts)
    if not (choice := choice or _in_words(counts)):
        return None
    misfits = _misfits({t: n for t, n in counts.items() if n >= FEWEST_REPEATS}, choice.pattern)
    fitting = [n for text, n in counts.items() if text not in misfits]
    if choice.only_if:
        misfits = {text: n for text, n in misfits.items() if choice.only_if.fits(text)}
    return choice._replace(meant=tuple(sorted({*choice.meant, *_meant(misfits, fitting)})))


def beside_numbers(column: Column, texts: Counts, numbers: list[int]) -> Choice:
    """The texts that are right among numbers or dates with these counts."""
    shape_rows = _shape_rows(texts, {text: any_numbers(exact(text[:LONGEST])) for text in texts})
    own = exact(column.written(DIGIT)) if column.unit else None  # '9 kh' among '9 kg' is no format
    with_digits = {shape: n for shape, n in shape_rows.items() if DIGIT in shape and shape != own}
    also = NUMBERS if column.kind in (Kind.BIG, Kind.DECIMAL) else ()  # too long for a double
    second = _accepted(with_digits, sum(numbers) + sum(texts.values()))
    pattern = whole([*second, *also], any_numbers=True) if second or also else None
    misfits = _misfits({t: n for t, n in texts.items() if n >= FEWEST_REPEATS}, pattern)
    meant = {*_meant(misfits, numbers), *filter(_BOUND.fullmatch, misfits)}
    says = "is a date or time" if column.kind.temporal else "is a number"
    says += f", or {_looks_like(second)}" if second else ""
    return Choice(says, pattern, meant=tuple(sorted(meant)))


def _by_shape(counts: Counts) -> Choice | None:
    shapes = {text: exact(text[: LONGEST + 1]) for text in counts}

    def formats(coarser: Callable[[str], str]) -> list[str]:
        coarse = {shape: coarser(shape) for shape in set(shapes.values())}
        shape_rows = _shape_rows(counts, {text: coarse[shape] for text, shape in shapes.items()})
        return _formats(shape_rows, sum(counts.values()))

    if (found := formats(str)) and _is_fixed(found, (t for t in counts if shapes[t] in found)):
        return Choice(_looks_like(found), whole(found))
    if len(found := formats(short_numbers)) == 1 and _DATELIKE.fullmatch(found[0]):
        lengths = with_short_numbers(found[0])
        return Choice(_looks_like([lengths[0], lengths[-1]]), whole(lengths))
    if (found := formats(any_numbers)) and all(DIGIT in shape for shape in found):
        if len(found) == 1 and _WORD.search(found[0]) and (choice := _by_wording(counts)):
            return choice
        if set(found) <= set(NUMBERS):
            return Choice("is a number", whole(NUMBERS, any_numbers=True))
        return Choice(
            f"{_looks_like(found)}, where 9 is any number", whole(found, any_numbers=True)
        )
    found = formats(any_characters)
    if len(found) == 1 and found[0].count(EITHER) >= SHORTEST_CODE:
        return Choice(_looks_like(found), whole(found))
    return None


def _by_wording(counts: Counts) -> Choice | None:
    """As in '12 patients'."""
    worded = _shape_rows(counts, {text: any_numbers(text) for text in counts})
    if len(found := _formats(worded, sum(counts.values()))) != 1:
        return None
    singular = (text for text in counts if re.fullmatch(r"1 [^\d]+", text))
    pattern = wording(found[0])
    meant = tuple(text for text in singular if len(text) != len(found[0]))
    return Choice(f"{_looks_like(found)}, where 9 is any number", pattern, meant=meant)


# Words have no shape. A style is weak, so it is a rule only where a few rows depart from it.
def _in_capitals(counts: Counts) -> Choice | None:
    rows, small = sum(counts.values()), {t: n for t, n in counts.items() if _SMALL_LETTERS.fits(t)}
    if sum(small.values()) <= 2 * MOST_UNSTYLED * rows and _misfits(small, _CAPITALS):
        return Choice("is in capitals", _CAPITALS, only_if=_SMALL_LETTERS)
    return None


def _in_words(counts: Counts) -> Choice | None:
    numeric = {text: n for text, n in counts.items() if _DIGITS.fits(text)}
    few = 0 < sum(numeric.values()) <= MOST_UNSTYLED * sum(counts.values())
    if few and not _rows(numeric, _LETTERS):
        return Choice("is in words", _LETTERS, only_if=_DIGITS)
    return None


def _formats(shape_rows: Counts, rows: int) -> list[str]:
    """The few shapes that stand before a gap in the counts."""
    accepted = _accepted(shape_rows, rows)
    if not 0 < len(accepted) <= MOST_FORMATS or max(map(len, accepted)) > LONGEST:
        return []
    rest = {shape: n for shape, n in shape_rows.items() if shape not in accepted}
    counts = list(rest.values()) or [0]
    lengths = [len(shape) for shape in accepted]
    unlike = (n for s, n in rest.items() if min(abs(len(s) - k) for k in lengths) > NEAR_LENGTH)
    is_format = (
        sum(shape_rows[shape] for shape in accepted) >= MOST_ROWS * rows
        and shape_rows[accepted[-1]] >= (NOISY_GAP if _is_noise(counts) else GAP) * counts[0]
        and sum(unlike) <= MOST_UNLIKE * rows
        and (set(accepted[0]) != {CAPITAL} or sum(counts) <= MOST_UNLETTERED * rows)
    )
    return accepted if is_format else []


def _shape_rows(counts: Counts, shapes: Mapping[str, str]) -> dict[str, int]:
    """Commonest first. A value that repeats is judged as a value, and makes no shape by itself."""
    values = defaultdict(list)
    for text, n in counts.items():
        values[shapes[text]].append(n)
    rows = {
        shape: sum(own)
        for shape, own in values.items()
        if len(own) >= FEWEST_ALIKE or sum(own) < FEWEST_ALIKE
    }
    return dict(sorted(rows.items(), key=lambda each: (-each[1], each[0])))


def _accepted(shape_rows: Counts, rows: int) -> list[str]:
    counts, accepted = list(shape_rows.values()), []
    for place, (shape, n) in enumerate(shape_rows.items()):
        share = NOISY_SECOND_FORMAT if _is_noise(counts[place:]) else SECOND_FORMAT
        if n < max(share * rows, FEWEST_ALIKE):
            break
        accepted.append(shape)
    return accepted


def _is_noise(counts: list[int]) -> bool:
    first, *rarer = counts
    return len(rarer) >= NOISY_SHAPES and sum(rarer) >= NOISY_TAIL * first


def _is_fixed(shapes: list[str], texts: Iterable[str]) -> bool:
    """Whether the lengths in these exact shapes are the rule, and no accident of size."""
    if not any(DIGIT in shape for shape in shapes):
        return len(shapes) == 1 and LETTER not in shapes[0]
    if len(set(map(any_numbers, shapes))) < len(shapes) or any(map(_AMOUNT.fullmatch, shapes)):
        return False
    return any(map(_CODE_NUMBER.search, texts))


def _meant(misfits: Counts, fitting: list[int]) -> list[str]:
    rows = sum(fitting) + sum(misfits.values())
    repeating = [n for n in fitting if n >= FEWEST_REPEATS] or [0]
    least, most = sum(repeating) / len(repeating) / 2, FAR_COMMONER * max(repeating)
    return [text for text, n in misfits.items() if least <= n <= most or n >= ONE_WAY * rows]


def _misfits(counts: Counts, pattern: Pattern | None) -> dict[str, int]:
    return {text: n for text, n in counts.items() if not (pattern and pattern.fits(text))}


def _rows(counts: Counts, pattern: Pattern) -> int:
    return sum(n for text, n in counts.items() if pattern.fits(text))


def _looks_like(shapes: Sequence[str]) -> str:
    return f"looks like {listed(shapes, 'or')}"
