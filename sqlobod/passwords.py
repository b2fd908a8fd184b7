"""Passwords stay out of all that sqlobod says, stores or exports."""

import re

HIDDEN = "***"
# In the name of a driver's argument.
SECRET = re.compile("pass|pwd|token|secret|key|odbc_connect|credentials", re.I)

_VALUE = r"""(?:''.*?''|'[^']*'|"[^"]*"|\{[^}]*\}|[^\s;&'%][^\s;&']*)"""
_NAMED = rf"(?:password|passwd|pwd|motherduck_token|access_token|secret_access_key)\s*=\s*{_VALUE}"
_IN_URL = r"//[^\s:/@]*:\S+(?=@)"
# In SQL, `password = 'x'` compares a column. A real one is inside a text.
_TEXT = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|\$(\w*)\$.*?\$\1\$", re.S)
# Table functions that take a password by position, after the user's name.
_ARGUMENT = r"(?:'(?:[^']|'')*'|[\w.]+)\s*,\s*"
_BY_POSITION = re.compile(
    rf"""(\b(?:
        (?:mysql|postgresql|mongodb|remote|remoteSecure)\s*\(\s*(?:{_ARGUMENT}){{3,4}}
        | (?:s3|gcs)\s*\(\s*(?:{_ARGUMENT}){{2}}
    ))'(?:[^']|'')*'""",
    re.I | re.X,
)


def without_passwords(text: str) -> str:
    """For showing. It hides what only looks like one too, as in a mistyped URL."""
    text = _BY_POSITION.sub(rf"\1'{HIDDEN}'", text)
    text = re.sub(r"(?<=[\w/]):(?!//)[^\s@]\S*(?=@)", f":{HIDDEN}", text)
    named = re.compile(_NAMED, re.I)
    return named.sub(lambda found: re.sub(r"(?s)(=\s*).*", rf"\1{HIDDEN}", found[0]), text)


def holds_password(sql: str | None) -> bool:
    """Whether a query or a condition signs in somewhere."""
    texts = (found[0] for found in _TEXT.finditer(sql or ""))
    signs_in = (re.search(f"{_NAMED}|{_IN_URL}", text, re.I) for text in texts)
    return any(signs_in) or bool(_BY_POSITION.search(sql or ""))
