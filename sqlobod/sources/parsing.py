"""A table of text becomes the columns of a source, typed where they hold numbers or dates."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from sqlobod.database import Column, Kind, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.settings import Settings
from sqlobod.sources.missing import missing_words
from sqlobod.sources.names import Fitted, spare_name
from sqlobod.sources.readings import Reading, choose_readings, choose_unit
from sqlobod.sources.sheets import Texts
from sqlobod.sources.spellings import CLOCK
from sqlobod.sources.survey import Survey, survey

_PLAIN, _RESPELT, _FRACTIONS = range(3)  # what fidelity.sql finds


def parse(
    workspace: Workspace,
    name: str,
    texts: Texts,
    settings: Settings,
    fitted: Fitted,
    notices: list[str],
) -> tuple[str, list[Column]]:
    """The typed table, and its columns."""
    ((first_row, rows, *filled),) = workspace.fetch("sources/extent", texts=texts)
    first_row = first_row or 0
    if not rows and not fitted:  # a check has a verdict of its own on no rows
        raise SqlobodError(f"{name} has a header, but no rows below it.")
    empty = {place for place, count in zip(sorted(texts.unnamed), filled, strict=True) if not count}
    places = [place for place in range(len(texts.names)) if place not in empty]
    needed = [place for place in places if _is_needed(texts.names[place], settings, fitted)]
    known = {place: fitted.get(texts.names[place].casefold()) for place in needed}

    count = partial(survey, workspace, texts.table, first_row, rows, marks=settings.null)
    surveys = count(dict.fromkeys(needed))
    units = {place: choose_unit(surveys[place], known[place]) for place in needed}
    surveys |= count({place: unit for place, unit in units.items() if unit})
    readings = choose_readings(texts, surveys, units, known, notices)
    words = missing_words(texts, {place: surveys[place] for place in readings}, known, notices)
    readings = {place: replace(each, missing=words.get(place)) for place, each in readings.items()}

    fidelity = _fidelity(workspace, texts.table, readings, surveys, settings.null)
    columns = {place: Column.of(texts.names[place], "VARCHAR") for place in places}
    for place, reading in readings.items():
        if fidelity[place] == _FRACTIONS:  # too rare for the sample to have seen
            reading = replace(reading, kind=Kind.FLOAT)
        column = reading.column(texts.names[place])
        if fidelity[place] != _PLAIN:
            column = replace(column, typed_as=spare_name(texts.names, "text", place))
        if reading.spelling is CLOCK:
            column = replace(column, field=spare_name(texts.names, "time", place))
        columns[place] = column
    table = workspace.step(
        "sources/parsed",
        table=texts.table,
        first_row=first_row,
        columns=columns,
        readings=readings,
        marks=settings.null,
    )
    return table, list(columns.values())


def _fidelity(
    workspace: Workspace,
    table: str,
    readings: Mapping[int, Reading],
    surveys: Mapping[int, Survey],
    marks: Sequence[str],
) -> dict[int, int]:
    """What each reading loses. Doubles are slow to print, so the sample is asked first."""
    fidelity = dict.fromkeys(readings, _RESPELT)
    unsure = {
        place: reading
        for place, reading in readings.items()
        if reading.spelling is not CLOCK
        and (reading.type != "DOUBLE" or surveys[place].plain_floats == surveys[place].values)
    }
    if unsure:
        (found,) = workspace.fetch("sources/fidelity", table=table, readings=unsure, marks=marks)
        fidelity.update(zip(unsure, found, strict=True))
    return fidelity


def _is_needed(name: str, settings: Settings, fitted: Fitted) -> bool:
    """Whether the job may look at a column. One that it does not is left as text."""
    folded = name.casefold()
    named = [*settings.key, *(n for group in settings.combinations or () for n in group)]
    named += [n for group in settings.always for n in group]
    if folded in fitted or folded in _folded(named):
        return True
    if folded.replace('"', '""') in (settings.where or "").casefold():
        return True
    chosen = not settings.columns or folded in _folded(settings.columns)
    return chosen and folded not in _folded(settings.exclude)


def _folded(names: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in names}
