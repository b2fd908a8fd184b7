"""The config file: options under their own names, and the owner's decisions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit
from filelock import SoftFileLock, Timeout
from tomlkit.exceptions import TOMLKitError

from sqlobod.config_file import ConfigFile
from sqlobod.decision import Decision
from sqlobod.errors import SqlobodError, unknown
from sqlobod.progress import notice
from sqlobod.settings import OPTIONS, Settings
from sqlobod.writing import replacing

PATIENCE = 600  # seconds: the job ahead may be scanning a table for its finding


def with_config(
    options: Mapping[str, Any],
    allowed: Collection[str],
    unread: Collection[str] = (),
    about: Sequence[object] = (),
) -> dict[str, Any]:
    """The options of a call, over those of its config file that are `allowed` in it too.

    In a file for many tables, `about` finds the section: it has a model's name, or a source.
    """
    for name in set(options) - set(allowed):
        raise unknown("option for this call" if name in OPTIONS else "option", name, allowed)
    given = {name: value for name, value in options.items() if value is not None}
    filed = read_config(Settings().updated(config=given.get("config")).config, *about)
    return {name: filed[name] for name in filed if name in allowed and name not in unread} | given


def read_config(path: str | None, *about: object) -> dict[str, Any]:
    """The options that the file sets. It is the whole list of decisions, even if it has none."""
    if path is None:
        return {}
    file = ConfigFile.read(path)
    return file.checked(file.section(*about))


def places(db: object, store: object, config: Any) -> tuple[Any, Any]:
    """The database and the store that were given, or else the config file's."""
    if not isinstance(config, str | Path) or not Path(config).is_file():
        return db, store
    file = ConfigFile.read(config)
    return file.place("db", db), file.place("store", store)


@contextmanager
def editing(path: str) -> Iterator[None]:
    """Wait until no other job is changing the file, and keep the others waiting."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise SqlobodError(f"There is no folder {str(Path(path).parent)!r} to write to.")
    lock = SoftFileLock(target.with_name(f".{target.name}.lock"), timeout=PATIENCE)
    try:
        lock.acquire()
    except Timeout:
        raise SqlobodError(
            f"Another job is changing {path}. If none is, delete {lock.lock_file}."
        ) from None
    except OSError as error:
        raise SqlobodError(f"Could not write {path!r}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def write_options(path: str, options: Mapping[str, Any]) -> None:
    """Set options in the file, which need not exist. None removes one, and all else stays."""
    with editing(path):
        document = _document(path)
        if "tables" in document:
            raise SqlobodError(f"{path} is for many tables. Write another file, and copy from it.")
        for name, value in options.items():
            if value is None:
                document.pop(name, None)
                continue
            plain = list(map(asdict, value)) if name == "references" else value
            document[name] = tomlkit.item(plain)
            if name == "always":
                document[name].multiline(True)
        _save(path, document)


def record_decision(
    path: str, decisions: Sequence[Decision], stored: Sequence[Decision], table: str | None = None
) -> list[Decision]:
    """Put decisions in the file. Returns the file's, and those `stored` in a model that it lacks.

    The path may be mistyped, so no decision goes for being absent from it. Call it while `editing`.
    """
    document = _document(path)
    if stored and not Path(path).exists():
        notice(f"There was no config file {path!r}. It starts with the model's decisions.")
        for each in stored:
            _put(document, each)
    for decision in decisions:
        _put(document["tables"][table] if table else document, decision)
    _save(path, document)
    file = ConfigFile.read(path)
    filed = file.checked(file.sections.get(table or ""))["decisions"]
    absent = [each for each in stored if all(each.cell != other.cell for other in filed)]
    for each in absent:
        notice(f"{path} lacks the model's decision on {each}. Only a fit with it removes that.")
    return [*filed, *absent]


def _put(document: Any, decision: Decision) -> None:
    """Add a decision, or change the one on the same values."""
    if not document.get("decisions"):
        document.pop("decisions", None)
        document["decisions"] = tomlkit.aot()
    entries = document["decisions"]
    same = [entry for entry in entries if Decision.of(entry.unwrap()).cell == decision.cell]
    record = {key: value for key, value in asdict(decision).items() if value is not None}
    record["values"] = tomlkit.array()
    record["values"].extend(tomlkit.inline_table() if v is None else v for v in decision.values)
    for entry in same:
        entry.pop("expires", None)
        entry.pop("expected", None)
        entry.update(record)
    if not same:
        entries.append(record)


def _document(path: str) -> Any:
    try:
        text = Path(path).read_bytes().decode("utf-8-sig") if Path(path).exists() else ""
        return tomlkit.parse(text)
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise SqlobodError(f"{path} is not valid TOML: {error}") from None


def _save(path: str, document: tomlkit.TOMLDocument) -> None:
    with replacing(path, inputs=()) as file:  # it has been read as TOML, so it holds no data
        file.write(tomlkit.dumps(document).encode())
