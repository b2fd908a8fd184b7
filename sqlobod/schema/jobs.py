"""The order of the steps, for many tables. One that fails is noted, and the others go on."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from sqlobod import api
from sqlobod.config import with_config
from sqlobod.config_file import ConfigFile, Section
from sqlobod.decision import folded
from sqlobod.errors import SqlobodError
from sqlobod.model import Model
from sqlobod.progress import log, notice, step
from sqlobod.report.many import ByTable, Results
from sqlobod.report.result import Result
from sqlobod.rules.finding import plural
from sqlobod.schema.catalog import chosen, open_catalog
from sqlobod.schema.profile import Profile
from sqlobod.schema.starter import starter
from sqlobod.schema.survey import going_on, survey
from sqlobod.settings import CHECK_OPTIONS, FIT_OPTIONS, INIT_OPTIONS, SCAN_OPTIONS, Settings
from sqlobod.writing import replacing

T = TypeVar("T")
Patterns = Sequence[str]


def scan_all(
    schema: str | Path = "",
    db: object = None,
    *,
    only_tables: Patterns = (),
    skip_tables: Patterns = (),
    **options: Any,
) -> Results:
    """Scan each table of a schema, or each file of a folder, and the references between them.

    Given a `config` with a section for each table, it scans those as they are written there.
    """
    config = options.get("config")
    if config and (file := ConfigFile.read(config)).sections:
        if schema:
            raise SqlobodError(f"{config} names the tables, so leave out {str(schema)!r}.")
        db, sections = file.place("db", db), _sections(file, only_tables, skip_tables)
        results, errors = _each(sections, lambda each: api.scan(each.source, db, **options))
        return Results(Path(config).stem, results, errors)
    options = with_config(options, SCAN_OPTIONS)
    settings = Settings().updated(**options)
    if settings.references:
        raise SqlobodError("A reference belongs to one table. Run init, and write it in the file.")
    wanted = settings.method == "adaptive" and "reference" not in settings.without
    with open_catalog(str(schema), db, settings, only_tables, skip_tables) as catalog:
        found = survey(catalog, with_references=wanted and settings.combinations is None)

        def scan(table: Profile) -> Result:
            proposed = {"key": table.declared.key, "references": found.references.get(table.name)}
            own = proposed | options | _held(table, settings, proposed["key"])
            return api.scan(catalog.opened(table.name), catalog.db, **own)

        results, errors = _each(found.tables, scan)
    return Results(catalog.title, results, found.errors | errors, found.empty)


def init(
    schema: str | Path = "",
    db: object = None,
    *,
    config: str | Path,
    store: object = None,
    only_tables: Patterns = (),
    skip_tables: Patterns = (),
    **options: Any,
) -> dict[str, str]:
    """Write a config file with a section for each table. Returns why any could not be read."""
    path, options = Path(config), with_config(options, INIT_OPTIONS)
    if path.exists():
        raise SqlobodError(f"{path} exists, and may hold your decisions. Name a new file.")
    if not path.parent.is_dir():
        raise SqlobodError(f"There is no folder {str(path.parent)!r} to write to.")
    settings = Settings().updated(**options)
    reading = {name: getattr(settings, name) for name in ("null", "encoding") if name in options}
    with open_catalog(str(schema), db, settings, only_tables, skip_tables) as catalog:
        found = survey(catalog)
    if not found.tables:
        raise SqlobodError(" ".join(["No table has rows to read.", *found.errors.values()]))
    own = {
        name: {option: value for option, value in _held(table, settings).items() if value} | reading
        for name, table in found.tables.items()
    }
    with replacing(path, inputs=()) as file:
        file.write(starter(catalog, found, path, store, own).encode())
    links = sum(map(len, found.references.values()))
    notice(f"Wrote {path}: {plural(len(own), 'table')} and {plural(links, 'reference')}.")
    return found.errors


def fit_all(
    config: str | Path,
    db: object = None,
    *,
    store: object = None,
    only_tables: Patterns = (),
    skip_tables: Patterns = (),
    **options: Any,
) -> ByTable[Model]:
    """Fit a model for each section of the config file."""
    file = ConfigFile.read(config)
    Settings().updated(**with_config(options, FIT_OPTIONS))
    db, store = _places(file, db, store)

    def fit(each: Section) -> Model:
        return api.fit(each.source, db, each.name, store=store, config=config, **options)

    return ByTable(*_each(_sections(file, only_tables, skip_tables), fit))


def check_all(
    config: str | Path,
    db: object = None,
    *,
    store: object = None,
    only_tables: Patterns = (),
    skip_tables: Patterns = (),
    **options: Any,
) -> Results:
    """Check each table of the config file against its model."""
    file = ConfigFile.read(config)
    Settings().updated(**with_config(options, CHECK_OPTIONS))
    db, store = _places(file, db, store)

    def check(each: Section) -> Result:
        return api.load(each.name, db, store=store).check(each.source, config=config, **options)

    results, errors = _each(_sections(file, only_tables, skip_tables), check)
    return Results(Path(config).stem, results, errors, is_check=True)


def export_dbt_all(
    config: str | Path,
    out: str | Path,
    db: object = None,
    *,
    store: object = None,
    dialect: str | None = None,
    source: str | None = None,
    only_tables: Patterns = (),
    skip_tables: Patterns = (),
    **options: Any,
) -> list[Path]:
    """Write a dbt test for each table, with no model but its baseline: all of them, or none.

    `source` is the name of the dbt source that has the tables, if they are not models.
    """
    from sqlobod import export

    file, files, outdated = ConfigFile.read(config), dict[str, str](), []
    db, store = _places(file, db, store)
    for each in _sections(file, only_tables, skip_tables).values():
        model = api.load(each.name, db, store=store)
        frozen = model._frozen(dialect, None, options | {"config": config})
        rows = f"source('{source}', '{each.table}')" if source else f"ref('{each.table}')"
        files |= export.dbt_files(frozen, rows, to_read=False)
        outdated += export.outdated(frozen)
    return export.write(out, files, outdated)


def _places(file: ConfigFile, db: object, store: object) -> tuple[object, object]:
    db, store = file.place("db", db), file.place("store", store)
    if db is None and store is None:
        raise SqlobodError(f"{file.path} does not say where the models are. Give db, or a store.")
    return db, store


def _sections(file: ConfigFile, only: Patterns, skip: Patterns) -> dict[str, Section]:
    """They are all checked first, so that a slip in the last does not wait for the others' work."""
    if not file.sections:
        raise SqlobodError(f"{file.path} has no section for any table. `sqlobod init` writes them.")
    for section in file.sections.values():
        file.checked(section)
    return {name: file.sections[name] for name in chosen(file.sections, only, skip)}


def _held(table: Profile, settings: Settings, key: object = ()) -> dict[str, Any]:
    """The options that name columns, as far as this table has those."""
    columns = set(map(folded, table.columns))

    def has(*names: str) -> bool:
        return bool(names) and set(map(folded, names)) <= columns

    return {
        "key": settings.key if has(*settings.key) else key,
        "exclude": list(filter(has, settings.exclude)),
        "ignore": [group for group in settings.ignore if has(*group)],
    }


def _each(
    tables: Mapping[str, Any], work: Callable[[Any], T]
) -> tuple[dict[str, T], dict[str, str]]:
    """What the work gave for each table, and why it failed for the others."""
    results, errors = {}, dict[str, str]()
    for done, (name, table) in enumerate(tables.items()):
        notice(f"[{done + 1}/{len(tables)}] {name}")
        step(name, done, len(tables))
        log.addFilter(_is_notice)  # the bar counts tables, and not the steps of one
        try:
            with going_on(name, errors):
                results[name] = work(table)
        finally:
            log.removeFilter(_is_notice)
    return results, errors


def _is_notice(record: logging.LogRecord) -> bool:
    return "total" not in vars(record) and not record.msg.startswith("Rules to count")
