"""The shape of a text, such as (999) 999-9999, and the pattern that SQL tests it with."""

import re
import string
from collections.abc import Sequence
from itertools import groupby, product

from sqlobod.rules.texts import Pattern

DIGIT, CAPITAL, LETTER, EITHER = "9", "A", "a", "x"
# Whatever is not ASCII counts as a small letter, since engines agree on nothing finer.
_CLASSES = {DIGIT: "[0-9]", CAPITAL: "[A-Z]", LETTER: "[^ -`{-~]", EITHER: "[^ -/:-@_`{-~]"}
_SYMBOLS = str.maketrans(
    dict.fromkeys(string.digits, DIGIT) | dict.fromkeys(string.ascii_uppercase, CAPITAL)
)
_LETTERS = re.compile(_CLASSES[LETTER])
_NUMBER = "[0-9]+([.,][0-9]+)*"
_SHORT_NUMBER = "(?<!9)99?(?!9)"


def exact(text: str) -> str:
    """'KIT-0042' is AAA-9999."""
    return _LETTERS.sub(LETTER, text).translate(_SYMBOLS)


def any_numbers(shape: str) -> str:
    """A text or an exact shape with one 9 for each number: '1,250.5 kg' is '9 kg'."""
    return re.sub(_NUMBER, DIGIT, shape)


def short_numbers(shape: str) -> str:
    """An exact shape with one 9 for one or two digits, as suits 1/5/2024 and 12/31/2024."""
    return re.sub(_SHORT_NUMBER, DIGIT, shape)


def with_short_numbers(shape: str) -> list[str]:
    """The exact shapes that `short_numbers` makes this one of."""
    first, *others = re.split(_SHORT_NUMBER, shape)
    ways = product(*([DIGIT + other, DIGIT * 2 + other] for other in others))
    return [first + "".join(way) for way in ways]


def any_characters(shape: str) -> str:
    """An exact shape with an x for each letter or digit, as suits hexadecimal codes."""
    return re.sub(f"[{DIGIT}{CAPITAL}{LETTER}]", EITHER, shape)


def whole(shapes: Sequence[str], any_numbers: bool = False) -> Pattern:
    """For texts of these shapes. With `any_numbers`, a 9 is a number of any length."""
    either = "|".join(_regex(shape, any_numbers) for shape in shapes)
    return Pattern(f"^({either})$", tuple(map(_glob, shapes)), any_numbers)


def wording(shape: str) -> Pattern:
    """For a text that has these very letters, and any number for each 9."""
    glob = "".join(f"[{each}]" if each in "*?[" else each for each in shape)
    return Pattern(f"^{_NUMBER.join(map(_escaped, shape.split(DIGIT)))}$", (glob,), True)


def anywhere(*shapes: str) -> Pattern:
    """For texts with a part of one of these shapes."""
    either = "|".join(_regex(shape, False) for shape in shapes)
    return Pattern(either, tuple(f"*{_glob(shape)}*" for shape in shapes))


def _regex(shape: str, any_numbers: bool) -> str:
    classes = _CLASSES | {DIGIT: _NUMBER} if any_numbers else _CLASSES
    runs = ((symbol, len(list(run))) for symbol, run in groupby(shape))
    return "".join(
        classes.get(symbol, _escaped(symbol)) + (f"{{{times}}}" if times > 1 else "")
        for symbol, times in runs
    )


def _escaped(text: str) -> str:
    """`re.escape` escapes spaces and more, which not all engines allow."""
    return re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)


def _glob(shape: str) -> str:
    return "".join(_CLASSES.get(each, f"[{each}]" if each in "*?[" else each) for each in shape)
