"""Columns that move with the loads, so that the next load is meant to differ."""

import re

import numpy as np

from sqlobod.profiling.variables import Floats, Variable

FOLLOWS = 0.5  # of a column's variety lies between loads, and not within them
VARIED = 0.15  # with less variety than this, one bad load could be all of it
TREND = 0.6  # the correlation between a load's place and its rank
FEWEST_LOADS = 8
_CALENDAR = re.compile(
    r"(^|_)(year|yr|quarter|qtr|month|mon|week|wk|weekday|day|dow|date|period|season|yyyymm(dd)?)"
    r"(_?(of_?\w+|name|id|key|no|num|number))?$"
)
_DATE_TEXT = re.compile(r"(19|20)\d\d([-/. ]?[QW]?\d{1,2}){0,2}")


def is_calendar(variable: Variable) -> bool:
    """A month or a year may never have changed in the fitted rows, and soon will."""
    if _CALENDAR.search(variable.feature.alias):
        return True
    numbers = variable.numbers[~np.isnan(variable.numbers)]
    if variable.feature.ordered and not (variable.feature.column.kind.whole and len(numbers) <= 2):
        return False
    texts = [*(f"{number:.0f}" for number in numbers), *filter(None, variable.texts[:100])]
    return all(_DATE_TEXT.fullmatch(text) for text in texts)


def follows_load(variable: Variable, places: Floats) -> bool:
    """Whether two rows of one load are much more alike than any two rows."""
    filled = ~variable.is_missing[variable.codes]
    order = np.argsort(places[filled], kind="stable")  # the sample is shuffled
    codes, loads = variable.codes[filled], places[filled][order]
    pairs = np.flatnonzero(loads[1:] == loads[:-1])
    if not len(pairs):
        return False
    if variable.feature.ordered:
        ranks = np.nan_to_num(variable.ranks[codes], nan=0.5)
        within, overall = np.diff(ranks[order])[pairs] ** 2, np.diff(ranks) ** 2
    else:
        within, overall = np.diff(codes[order])[pairs] != 0, np.diff(codes) != 0
    is_varied = np.mean(np.diff(codes) != 0) > VARIED
    return bool(is_varied and within.mean() < (1 - FOLLOWS) * overall.mean())


def trend(variable: Variable, places: Floats) -> int:
    """1 if its numbers grow from load to load, -1 if they shrink, and else 0."""
    ranks = variable.ranks[variable.codes]
    known = ~np.isnan(ranks)
    _, loads = np.unique(places[known], return_inverse=True)
    means = np.bincount(loads, ranks[known]) / np.bincount(loads)
    if len(means) < FEWEST_LOADS or not np.ptp(means):
        return 0
    own = np.corrcoef(np.arange(len(means)), np.argsort(np.argsort(means)))[0, 1]
    return int(np.sign(own)) if abs(own) > TREND else 0
