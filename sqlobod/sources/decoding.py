"""A file's bytes become text."""

import codecs
import io
import lzma
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow as pa

from sqlobod.errors import SqlobodError
from sqlobod.sources.paths import compression_of, format_of

UTF8 = "utf-8-sig"  # with or without a byte-order mark
BLOCK_BYTES = 100_000
_ARROW_CODECS = {".gz": "gzip", ".zst": "zstd", ".bz2": "bz2"}
_SAVE = "Save its table as .csv or .xlsx"
# How other files start: what each is, the format that reads it, and what to do with it.
_SIGNATURES = {
    rb"(?is)(<[?!][^>]*>\s*)*<(!doctype html|html|head|body|table|meta|style|div)[\s>]": (
        "HTML",
        None,
        _SAVE,
    ),
    rb"<\?xml": ("XML", None, _SAVE),
    rb"%PDF-": ("a PDF", None, _SAVE),
    rb"ARROW1\0": ("an Arrow file", None, "Save it as .parquet"),
    rb"SQLite format 3\0|(?s:.{8})DUCK.\0": ("a database", None, "Give it as --db, with a table"),
    rb"PAR1\x15": ("Parquet", "parquet", "End its name with .parquet"),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": ("a workbook or an archive", "workbook", "Mend its ending"),
    rb"\x1f\x8b": ("compressed", None, "End its name with .gz"),
    rb'(\[\s*)?\{\s*"[^"]*"\s*:': ("JSON", "json lines", "End its name with .json"),
}


def check_content(path: Path) -> None:
    """Refuse a file that is not what its name says, such as a web page saved as .xls."""
    with open_bytes(path) as stream:
        start = stream.read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
    for signature, (content, form, advice) in _SIGNATURES.items():
        if re.match(signature, start) and (not form or form != format_of(path)):
            raise SqlobodError(f"Could not read {path}: it is {content}. {advice}.")


def tail(path: Path) -> str:
    """Enough of a file's end to hold its last row, with only ASCII read rightly."""
    with open_bytes(path) as stream:
        if not compression_of(path):
            stream.seek(max(0, path.stat().st_size - BLOCK_BYTES))
        blocks = deque(iter(partial(stream.read, BLOCK_BYTES), b""), maxlen=2)
    # UTF-16 pads ASCII with zeros, and DOS ends a file with a mark.
    return b"".join(blocks).translate(None, b"\0\x1a").decode("latin-1")


def encoding_of(path: Path, named: str | None, notices: list[str]) -> str:
    """The encoding that the user named, or else the one that chardet sees."""
    if named:
        return _codec(named)
    if not (evidence := _beyond_ascii(path)):
        return UTF8
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    seen = chardet.detect(evidence, encoding_era=era, prefer_superset=True)["encoding"]
    if seen is None:
        raise SqlobodError(
            f"{path} does not look like text. Give a CSV, JSON, Parquet or Excel file or, "
            "if it is text, name its encoding with --encoding."
        )
    if _codec(seen) != UTF8:
        notices.append(f"{path} was read as {seen}. If its letters look wrong, set --encoding.")
    return _codec(seen)


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding, newline="")
        except UnicodeError:
            raise SqlobodError(
                f"{path} is not all {encoding.removesuffix('-sig')} text. "
                "Name its encoding with --encoding, such as windows-1252."
            ) from None


def _codec(name: str) -> str:
    try:
        "".encode(name)  # also refuses the codecs that are not for text
    except (LookupError, ValueError):
        raise SqlobodError(
            f"There is no encoding {name!r}. Give one such as utf-8, utf-16 or windows-1252."
        ) from None
    return UTF8 if codecs.lookup(name).name in ("utf-8", UTF8) else name


def _beyond_ascii(path: Path) -> bytes:
    """The first lines that tell one encoding from another. They may come late, or never."""
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES):
            if not block.isascii():
                lines = (block + stream.read(BLOCK_BYTES)).splitlines(keepends=True)
                return b"".join(line for line in lines if not line.isascii())
    return b""


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    compression = compression_of(path)
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
            if compression == ".zip":
                stream = _only_member(path, stack.enter_context(zipfile.ZipFile(stream)))
            elif compression == ".xz":
                stream = stack.enter_context(lzma.LZMAFile(stream))
            elif compression:
                stream = pa.input_stream(stream, compression=_ARROW_CODECS[compression])
            yield stack.enter_context(stream)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise SqlobodError(f"Could not read {path}: {cause}.") from None


def _only_member(path: Path, archive: zipfile.ZipFile) -> IO[bytes]:
    names = [name for name in archive.namelist() if name[-1] != "/" and "__MACOSX" not in name]
    if len(names) != 1:
        raise SqlobodError(f"{path} holds {len(names)} files. Unpack it, and name the one to read.")
    try:
        return archive.open(names[0])
    except RuntimeError:  # a password, or a method that Python lacks
        raise SqlobodError(f"Could not unpack {path}. Unpack it, and name its file.") from None
