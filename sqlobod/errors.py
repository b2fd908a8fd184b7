"""The one error that sqlobod raises, and help with wording it."""

from collections.abc import Iterable
from difflib import get_close_matches

from sqlobod.passwords import holds_password, without_passwords


class SqlobodError(Exception):
    """The job could not run. The message gives the cause and, where there is one, the fix."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


def refuse_password(keeper: str, *sql: str | None) -> None:
    """Refuse a query or a condition that `keeper` would write down with its password."""
    if any(map(holds_password, sql)):
        raise SqlobodError(
            f"The query or condition holds a password, which {keeper} would keep. "
            "Put it in a view of your own, and name that view."
        )


def unknown(what: str, name: str, known: Iterable[str]) -> SqlobodError:
    """The error for a name that does not exist, with its nearest match."""
    by_folded = {option.casefold(): option for option in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        hint = f" Did you mean {by_folded[nearest[0]]!r}?"
    elif 0 < len(by_folded) <= 20:
        hint = f" Choose from {', '.join(map(repr, by_folded.values()))}."
    else:
        hint = ""
    return SqlobodError(f"There is no {what} {name!r}.{hint}")
