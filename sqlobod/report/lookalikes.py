"""How two texts differ, when they look the same."""

import unicodedata

from rapidfuzz.distance import Postfix, Prefix


def difference(odd: str, usual: str) -> str | None:
    """A sentence on the first characters that differ, if the eye cannot tell them apart."""
    if odd == usual or _look(odd) != _look(usual):
        return None
    start = Prefix.similarity(odd, usual)
    end = Postfix.similarity(odd[start:], usual[start:])
    own, other = (_named(text[start : len(text) - end]) for text in (odd, usual))
    return f"They only look alike: this one has {own} where the usual one has {other}."


def _look(text: str) -> str:
    visible = (each for each in text if unicodedata.category(each) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFKC", "".join(visible))


def _named(characters: str) -> str:
    names = (unicodedata.name(each, f"U+{ord(each):04X}").lower() for each in characters[:3])
    return " + ".join(names) or "nothing"
