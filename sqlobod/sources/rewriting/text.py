"""A text file, decoded so that encoding it again gives the same bytes."""

import codecs
from pathlib import Path

from sqlobod.errors import SqlobodError
from sqlobod.sources.decoding import UTF8, open_bytes

BOM = "\ufeff"


def exact_codec(path: Path, encoding: str) -> str:
    """One that leaves a byte-order mark in the text, and adds none."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        with open_bytes(path) as stream:
            is_big = stream.read(4).startswith(BOM.encode(f"{name}-be"))
        return f"{name}-{'be' if is_big else 'le'}"
    return "utf-8" if name == UTF8 else name


def encoded(text: str, codec: str) -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        raise SqlobodError(
            f"A right value holds {error.object[error.start]!r}, which the file's encoding, "
            f"{codec}, does not have. Save the file as UTF-8, and mend that."
        ) from None
