"""The one way to write a file: never over what the job reads, and whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from sqlobod.errors import SqlobodError


def check_output(path: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuse a file that the job reads, under any of its names, and one that cannot be replaced."""
    target = Path(path)
    if not target.exists():
        return
    if not target.is_file():
        raise SqlobodError(f"{str(path)!r} is not a regular file, so sqlobod does not replace it.")
    if any(os.path.exists(each) and target.samefile(each) for each in inputs):
        raise SqlobodError(f"Writing {str(path)!r} would overwrite the input.")
    if not os.access(target, os.W_OK):
        raise SqlobodError(f"Could not write {str(path)!r}: it is read-only.")


@contextmanager
def replacing(path: str | Path, inputs: Iterable[str | Path]) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of the one at `path` only when it is whole.

    `inputs` are the files that the job reads, such as `Source.files`.
    """
    check_output(path, inputs)
    with _draft(Path(path)) as draft, _synced(draft) as file:
        yield file


def new_workbook(file: BinaryIO) -> Any:
    """An XlsxWriter workbook that is written row by row. Give it sheets with `add_sheet`."""
    from xlsxwriter import Workbook

    return Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"})


def add_sheet(workbook: Any, name: str) -> Any:
    """A sheet in which a text is always a text, and never a formula or a link."""

    def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
        if text.startswith("<r>") and text.endswith("</r>"):  # which it would take for its own XML
            return sheet.write_rich_string(row, column, "<", "r", text[2:], *filter(None, [style]))
        return sheet.write_string(row, column, text, style) if text else None

    sheet = workbook.add_worksheet(name)
    sheet.add_write_handler(str, write_text)
    return sheet


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[str | Path]) -> None:
    """Write files that belong together, and their folders. None changes until all are whole."""
    inputs = list(inputs)
    for path in contents:
        check_output(path, inputs)
    with ExitStack() as stack:
        for path in contents:
            stack.enter_context(_folders(path))
        for path, content in contents.items():
            with _synced(stack.enter_context(_draft(path))) as file:
                file.write(content)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """An empty file beside the real one, with its owner and mode. It replaces that, or goes."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".sqlobod-{uuid4().hex}.part")
    try:
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        if target.exists():
            _copy_owner(target, draft)
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise SqlobodError(f"Could not write {str(path)!r}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb") as file:
        yield file
    with path.open("rb+") as written:  # opened anew, since a library may have closed it
        os.fsync(written.fileno())


def _copy_owner(target: Path, draft: Path) -> None:
    """A mode means the same only with the same owner and group. Only root can give a file away."""
    status = target.stat()
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, status.st_gid)


@contextmanager
def _folders(path: Path) -> Iterator[None]:
    """Make the folders above a file, and remove them again if it is not written."""
    missing = [folder for folder in path.parents if not folder.exists()]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException as error:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise SqlobodError(f"Could not write {str(path)!r}: {error.strerror}.") from error
        raise
