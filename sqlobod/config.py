"""The config file: options under their own names, and the owner's decisions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sqlobod.decision import Decision
from sqlobod.errors import SqlobodError, unknown
from sqlobod.settings import OPTIONS, Settings
from sqlobod.writing import replacing


def with_config(
    options: Mapping[str, Any], allowed: Collection[str], unread: Collection[str] = ()
) -> dict[str, Any]:
    """The options of a call, over those of its config file that are `allowed` in it too."""
    for name in set(options) - set(allowed):
        raise unknown("option for this call" if name in OPTIONS else "option", name, allowed)
    given = {name: value for name, value in options.items() if value is not None}
    filed = read_config(Settings().updated(config=given.get("config")).config)
    return {name: filed[name] for name in filed if name in allowed and name not in unread} | given


def read_config(path: str | None) -> dict[str, Any]:
    """The options that the file sets. It is the whole list of decisions, even if it has none."""
    if path is None:
        return {}
    if not Path(path).is_file():
        raise SqlobodError(f"There is no config file {path!r}.")
    options = {"decisions": [], **_document(path).unwrap()}
    try:
        if "config" in options:
            raise SqlobodError("One config file cannot name another.")
        checked = Settings().updated(**options)
    except SqlobodError as error:
        raise SqlobodError(f"In {path}: {error}") from None
    return {name: getattr(checked, name) for name in options}


def write_options(path: str, options: Mapping[str, Any]) -> None:
    """Set options in the file, which need not exist. All else in it stays as it is."""
    document = _document(path)
    for name, value in options.items():
        document[name] = tomlkit.item(value)
        if name == "combinations":
            document[name].multiline(True)
    _save(path, document)


def write_decision(path: str, decision: Decision, earlier: Iterable[Decision]) -> None:
    """Add a decision to the file, or change the one that it has on the same values."""
    document = _document(path)
    if not document.get("decisions"):
        document.pop("decisions", None)
        document["decisions"] = tomlkit.aot()
    entries = document["decisions"]
    same = [e for e, each in zip(entries, earlier, strict=True) if each.cell == decision.cell]
    record = {key: value for key, value in asdict(decision).items() if value is not None}
    record["values"] = tomlkit.array()
    record["values"].extend(tomlkit.inline_table() if v is None else v for v in decision.values)
    for entry in same:
        entry.pop("expires", None)
        entry.update(record)
    if not same:
        entries.append(record)
    _save(path, document)


def _document(path: str) -> Any:
    try:
        text = Path(path).read_bytes().decode("utf-8-sig") if Path(path).exists() else ""
        return tomlkit.parse(text)
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise SqlobodError(f"{path} is not valid TOML: {error}") from None


def _save(path: str, document: tomlkit.TOMLDocument) -> None:
    with replacing(path, inputs=()) as file:  # it has been read as TOML, so it holds no data
        file.write(tomlkit.dumps(document).encode())
