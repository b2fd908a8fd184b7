"""The word that a file has where others have an empty field, such as R's NA."""

from collections.abc import Mapping
from statistics import mode

from sqlobod.database import Column
from sqlobod.sources.sheets import Texts
from sqlobod.sources.survey import Survey

USUAL_SHARE = 0.05  # a word that is rarer than this in every column is a slip, and not a habit


def missing_words(
    texts: Texts,
    surveys: Mapping[int, Survey],
    fitted: Mapping[int, Column | None],
    notices: list[str],
) -> dict[int, str | None]:
    """For measurements that have no empty field, the word that the file has in its place."""
    if any(fitted.values()):  # a word that is new to the model is for the check to find
        return {place: column.missing for place, column in fitted.items() if column}
    full = {place: survey for place, survey in surveys.items() if not survey.empty}
    words = {
        place: survey.placeholder
        for place, survey in full.items()
        if survey.placeholder_rows > max(USUAL_SHARE * survey.values, 1)
    }
    if not words:
        return {}
    notices.append(
        f"{' and '.join(map(repr, dict.fromkeys(words.values())))} stands in place of empty fields "
        f"in {', '.join(repr(texts.names[place]) for place in words)}, so among numbers and dates "
        "it is read as missing."
    )
    return dict.fromkeys(full, mode(words.values())) | words
