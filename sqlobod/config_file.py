"""A config file as it is written: for one table, or with a section for each of many."""

import os
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlobod.errors import SqlobodError, unknown
from sqlobod.link import Link
from sqlobod.settings import Settings
from sqlobod.sources import tables

PLACES = ("db", "store")


@dataclass(frozen=True)
class Section:
    table: str
    source: str
    name: str  # of its model
    options: dict[str, Any]  # unchecked


@dataclass(frozen=True)
class ConfigFile:
    path: str
    options: dict[str, Any]  # at its top, which hold for every table
    places: dict[str, str]
    sections: dict[str, Section] = field(default_factory=dict)

    @classmethod
    def read(cls, given: str | os.PathLike[str]) -> "ConfigFile":
        path = os.fspath(given)
        if not Path(path).is_file():
            raise SqlobodError(f"There is no config file {path!r}.")
        try:
            options = tomllib.loads(Path(path).read_bytes().decode("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise SqlobodError(f"{path} is not valid TOML: {error}") from None
        tables = options.pop("tables", {})
        file = cls(path, options, {})
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            raise file.fault("Each table needs a section, such as [tables.orders].")
        for place in set(PLACES) & set(options):
            file.places[place] = file._database(file._text(place, options.pop(place)))
        for table, own in tables.items():
            source, name = (file._text(key, own.pop(key, table)) for key in ("source", "name"))
            file.sections[table] = Section(table, file._source(source), name, own)
        if tables and "decisions" in options:
            raise file.fault("A decision belongs to a table: write [[tables.NAME.decisions]].")
        if len({each.name.casefold() for each in file.sections.values()}) < len(tables):
            raise file.fault("Two tables give their models the same name.")
        return file

    def section(self, *about: object) -> Section | None:
        """That of the first of these models' names or sources. None in a file for one table."""
        if not self.sections:
            return None
        names = [os.fspath(each) for each in about if isinstance(each, str | os.PathLike)]
        for name in names:
            for side in ("name", "source", "table"):
                for section in self.sections.values():
                    if os.path.normpath(getattr(section, side)) == os.path.normpath(name):
                        return section
        if names:
            raise unknown(f"section in {self.path} for", names[0], self.sections)
        raise SqlobodError(f"{self.path} is for many tables. Give --all, or name one of them.")

    def checked(self, section: Section | None) -> dict[str, Any]:
        """The options for a table. What `init` proposes is gone once it is gone from the file."""
        options = {"decisions": [], **self.options}
        if section:
            options = {"key": [], "load_column": "", "references": [], **options, **section.options}
        try:
            if "config" in options:
                raise SqlobodError("One config file cannot name another.")
            settings = Settings().updated(**options)
        except SqlobodError as error:
            raise self.fault(str(error), section) from None
        links = tuple(map(self._resolved, settings.references))
        return {name: getattr(replace(settings, references=links), name) for name in options}

    def place(self, which: str, given: object) -> object:
        """The `db` or `store` that was given, or else the file's."""
        return self.places.get(which) if given is None else given

    def fault(self, message: str, section: Section | None = None) -> SqlobodError:
        place = f", under [tables.{section.table}]" if section else ""
        return SqlobodError(f"In {self.path}{place}: {message}")

    def _resolved(self, link: Link) -> Link:
        """A parent that has a section here is read where that says."""
        section = self.sections.get(link.parent)
        return replace(link, parent=section.source if section else self._source(link.parent))

    def _text(self, key: str, value: object) -> str:
        if not (value and isinstance(value, str)):
            raise self.fault(f"{key} must be text, not {value!r}.")
        return value

    def _database(self, text: str) -> str:
        return text if ":" in text else self._beside(text)

    def _source(self, text: str) -> str:
        return self._beside(text) if tables.names_a_file(text) else text

    def _beside(self, path: str) -> str:
        """A relative path starts at the file, so a scheduler may run it from anywhere."""
        return os.path.join(os.path.dirname(self.path), os.path.expanduser(path))
