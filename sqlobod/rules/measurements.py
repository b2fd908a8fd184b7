"""The sampled numbers and dates that rules are fitted on."""

from dataclasses import replace

import numpy as np

from sqlobod.database.columns import TIME_OF_DAY
from sqlobod.profiling import Variable
from sqlobod.profiling.intervals import day_length
from sqlobod.rules.learning import Learning
from sqlobod.rules.placeholder import Placeholder


def numbers_and_dates(learning: Learning) -> tuple[list[Variable], list[Variable]]:
    """Their placeholders are NaN: many of those would widen a range, or hide a sum."""
    marks = {rule.target: rule.numbers for rule in learning.rules if isinstance(rule, Placeholder)}
    numbers: list[Variable] = []
    dates: list[Variable] = []
    for feature in learning.features:
        # A time of day comes round again, so it has no range and no order.
        if not feature.ordered or feature.column.spelling == TIME_OF_DAY:
            continue
        variable, is_date = learning.sample[feature], feature.column.kind.temporal
        values = variable.numbers // day_length(feature.column) if is_date else variable.numbers
        if (is_mark := np.isin(values, marks.get(feature, ()))).any():
            variable = replace(variable, numbers=np.where(is_mark, np.nan, variable.numbers))
        (dates if is_date else numbers).append(variable)
    return numbers, dates
