"""Text that was decoded in the wrong encoding, or holds control characters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sqlobod.rules.finding import Finding
from sqlobod.rules.learning import Learning
from sqlobod.rules.seam import Condition
from sqlobod.rules.spelling.slips import Slip
from sqlobod.rules.texts import Pattern, is_text, text_counts

SURE_OF_GARBLED = 0.98
MOST_MENDED = 100  # texts whose right form is written into the SQL

# In Windows-1252, a character of UTF-8 shows as a lead, and then one of the upper half's marks.
_MARKS = "\xa0-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore")
_MISREAD = (f"[ÂÃ][{_MARKS}]", "â€", "[ÄÅÐÑ][\xa1-\xaa\xb0-\xba\xbc-\xbeŸž]", "\ufffd")
_CONTROLS = "[\x00-\x08\x0e-\x1f\x7f-\x9f]"
GARBLED = Pattern(
    "|".join((*_MISREAD, _CONTROLS.encode("unicode_escape").decode())),
    tuple(f"*{part}*" for part in (*_MISREAD, _CONTROLS.replace("\0", "\1"))),  # a NUL ends one
)


def garbled(texts: Iterable[str]) -> dict[str, Slip]:
    """Those of these texts that are garbled, each with what it decodes to."""
    unusual = (text for text in texts if not (text.isascii() and text.isprintable()))
    return {text: Slip(_decoded(text), SURE_OF_GARBLED) for text in unusual if GARBLED.fits(text)}


def _decoded(text: str) -> str | None:
    from ftfy import fix_encoding  # most scans have no garbled text

    return None if GARBLED.fits(decoded := fix_encoding(text)) else decoded


def explain_garbled(finding: Finding) -> str:
    if finding.expected:
        fault = f"is {finding.expected} in the wrong encoding"
    elif re.search(_CONTROLS, finding.value.label or ""):
        fault = "holds a control character"
    else:
        fault = "was garbled by a wrong encoding"
    return f"{finding.rows_have} {finding.value.named}, which {fault}."


@dataclass(frozen=True, kw_only=True)
class Garbled(Condition):
    """For a column of too many texts to count. `Spelling` finds the same in the others."""

    kind, finding, template = "spelling", "misspelling", "rules/garbled"
    quotes_values = False
    pattern = GARBLED

    mended: tuple[tuple[str, str], ...] = ()

    @classmethod
    def propose(cls, learning: Learning) -> list["Garbled"]:
        if not learning.source.database.dialect.sql.has_patterns:
            return []
        counted = {rule.target for rule in learning.rules if rule.kind == cls.kind}
        rules = []
        for feature in (f for f in learning.features if is_text(f) and f not in counted):
            texts = (t for t in text_counts(learning.sample[feature]) if not t.isascii())
            found = garbled(sorted(filter(GARBLED.fits, texts))[:MOST_MENDED])
            mended = tuple((text, slip.right) for text, slip in found.items() if slip.right)
            rules.append(cls(features=(feature,), score=SURE_OF_GARBLED, mended=mended))
        return rules

    @property
    def watched(self) -> tuple[str, ...]:
        return ()

    def claim(self) -> str:
        return f"{self.target.name} is not garbled"

    def explain(self, finding: Finding) -> str:
        return explain_garbled(finding)
