"""The currency or unit beside a column's numbers."""

import re
from dataclasses import dataclass

_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|TRY|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD"
# The range is Unicode's block of currency signs, which holds € and ₺.
_CURRENCY = rf"[A-Z]{{0,3}}[$£¥¢฿₠-₿]|{_CODES}|TL|zł|Kč|Ft|(?:[kK]r|Rs|Fr)\.?"
_SIGNS = r"[-+\x{2212}()\s\x{A0}\x{202F}]*"
_GAP = r"[\s\x{A0}\x{202F}]*"

# A number with a currency before it or any unit after it. Other letters before it make a code.
WITH_UNIT = (
    rf"^{_SIGNS}(?P<before>(?:{_CURRENCY}){_GAP})?{_SIGNS}[.,]?\d(?:[\d.,'\x{{2019}}]|{_GAP}\d)*[-)]?"
    rf"(?P<after>{_GAP}(?:{_CURRENCY}|[\pL°][\pL°²³/.]{{0,11}}|[a-z]?m[23]))?{_SIGNS}$"
)


@dataclass(frozen=True)
class Unit:
    written: str  # as in Column.unit: "${}", "{} kg"

    @property
    def symbol(self) -> str:
        return self.written.replace("{}", "").strip()

    @property
    def is_currency(self) -> bool:
        return bool(re.fullmatch(_CURRENCY, self.symbol))

    @property
    def around(self) -> str:
        """A pattern for the unit in a text. Its two groups hold the signs that lie beyond it."""
        word = re.escape(self.symbol)
        if self.is_currency:
            return rf"^({_SIGNS}?){_GAP}{word}{_GAP}|{_GAP}{word}{_GAP}({_SIGNS})$"
        stem = word.removesuffix("s")  # 1 day and 2 days have one unit, but 1 m and 2 ms do not
        return rf"(){_GAP}{stem + 's?' if len(stem) > 1 else word}({_SIGNS})$"

    @property
    def zero(self) -> str:
        """A pattern for the unit with a dash, which is how accounts write zero."""
        word = re.escape(self.symbol)
        return rf"^{_GAP}({word}{_GAP}-|-{_GAP}{word}){_GAP}$"
