"""Texts that stand for "none": well known for it, and unlike the column's real values."""

import re
from collections.abc import Mapping
from itertools import filterfalse, islice

MOST_SHARE = 0.3  # of the rows; a commoner value is part of what the column means
FEW_CATEGORIES = 20
CATEGORY_SHARE = 0.01  # of the rows: among a few categories, a commoner 'N/A' is one of them
ALIKE_SHARE = 0.2  # of a column's values look like a text, for it to be one of them
VALUES_TO_COMPARE = 1000

# What programs write for a missing value. One of these can be a whole table's way to say so.
EXPORTED = ("", ".", "NA", "<NA>", "NULL", "null", "NaN", "nan", "NaT", "None", "\\N")
# These are looked for in the other rows, though the sample has none.
LIKELY = ("", " ", "-", "--", "?", "??", "???", "n/a", "N/A", "#N/A", "NA", "NULL", "null", "nan")

_MARKS = r"[-\s.?*_/#\u2013\u2014]*"
_NEVER_MEANT = r"(?i:n/a|n\.a\.?|<na>|\\n|\(null\)|#n/a)|NULL|null|-?NaN|nan|#[A-Z/0]+[!?]"
_DATE = r"(0000-00-00|1900-01-01|9999-12-31|0?1/0?1/1900)([ T][0:.]+)?"
_SHORT = "NA|na"  # also Namibia and North America
# Among words these are words: a film is called 'Missing', and 'None' is a kind of cover.
_WORD = r"(?i:n[./]?a|na[nt]|null|none|nil|missing|unknown|undefined|tb[acd]|x{3,})"
_FILLER = r"\W*(?P<key>[09xX])(\W*(?P=key)){4,}\W*"  # as in 000-000-0000
_KNOWN = re.compile(rf"{_MARKS}|\s*({_NEVER_MEANT}|{_DATE}|{_WORD})\s*|{_FILLER}")


def placeholder_texts(counts: Mapping[str, int], rows: int, among_numbers: bool) -> list[str]:
    """Those of a column's texts, and of LIKELY, that stand apart from its other values."""
    suspects = dict.fromkeys(filter(_KNOWN.fullmatch, (*LIKELY, *counts)))
    real = ["0"] if among_numbers else list(filterfalse(suspects.__contains__, counts))
    if not real:
        return []

    def share(regex: str) -> float:
        some = list(islice(real, VALUES_TO_COMPARE))
        return sum(bool(re.search(regex, text)) for text in some) / len(some)

    of_marks, of_codes = share(r"^\W+$") > ALIKE_SHARE, share(r"^[^\W\d]{1,3}$") > ALIKE_SHARE
    most = MOST_SHARE * rows
    of_marks |= any(re.fullmatch(r"[^\w\s]+", text) for text, n in counts.items() if n > most)
    of_words = share(r"^[^\d@]*$") > ALIKE_SHARE
    of_categories = not among_numbers and len(real) <= FEW_CATEGORIES

    def stands_apart(text: str, n: int) -> bool:
        if n > most:
            return False
        if re.fullmatch(_MARKS, text):
            return not (text and of_marks)
        if of_categories and n > CATEGORY_SHARE * rows:
            return False
        if re.fullmatch(_NEVER_MEANT, text):
            return True
        if re.fullmatch(_SHORT, text):
            return not of_codes
        if re.fullmatch(_FILLER, text) and any(_is_next_to(text, other) for other in real):
            return False  # the first or last of a series, as midnight is
        return not of_words

    return sorted(text for text in suspects if stands_apart(text.strip(), counts.get(text, 0)))


def _is_next_to(text: str, other: str) -> bool:
    return len(text) == len(other) and sum(map(str.__ne__, text, other)) <= 1
