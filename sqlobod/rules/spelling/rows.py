"""What the other columns say: a slip's rows are like those of the value that was meant."""

from collections.abc import Iterable, Mapping

import numpy as np

from sqlobod.profiling.variables import Floats, Integers, Variable
from sqlobod.rules.spelling.slips import SURE, Slip

MOST_ROWS = 500  # of each value are compared
UNRELATED = 0.02  # the chance that a column's value has nothing to do with the one that was meant
# A doubt is the log of the odds against a slip.
USUAL_DOUBT = 1  # any row has something odd about it
MOST_DOUBT = 6  # since the columns repeat each other


def in_their_own_right(
    variable: Variable, found: Mapping[str, Slip], others: Iterable[Variable]
) -> list[str]:
    """The slips whose rows are too unlike, as the film 'Below' has another year than 'Blow'."""
    code = {text: place for place, text in enumerate(variable.texts)}
    texts = [text for text, slip in found.items() if text in code and slip.like in code]
    if not texts:
        return []
    meant = np.full(len(variable.texts), -1)
    meant[[code[text] for text in texts]] = [code[found[text].like] for text in texts]
    rows = _some_rows(variable)
    slipped = rows[meant[variable.codes[rows]] >= 0]
    usual = rows[np.isin(variable.codes[rows], meant)]
    own, evidence = variable.codes[slipped], np.zeros(len(slipped))
    for other in others:
        ratio = _likelier(other, variable.codes[usual], usual, meant[own], slipped)
        evidence += np.log(UNRELATED + (1 - UNRELATED) * ratio)
    mean = np.bincount(own, evidence) / np.bincount(own).clip(1)
    doubts = np.exp(np.clip(-mean[[code[text] for text in texts]] - USUAL_DOUBT, 0, MOST_DOUBT))
    scores = np.array([found[text].score for text in texts])
    kept = scores / (scores + (1 - scores) * doubts) >= SURE
    return [text for text, is_kept in zip(texts, kept, strict=True) if not is_kept]


def _some_rows(variable: Variable) -> Integers:
    order = np.argsort(variable.codes, kind="stable")
    starts = np.cumsum(variable.counts) - variable.counts
    return order[np.arange(len(order)) - starts[variable.codes[order]] < MOST_ROWS]


def _likelier(
    other: Variable, usual: Integers, usual_rows: Integers, meant: Integers, rows: Integers
) -> Floats:
    """How much likelier each row's other value is beside the value `meant` than in any row."""
    width, values = np.int64(len(other.counts)), other.codes[rows]
    pairs, n = np.unique(usual * width + other.codes[usual_rows], return_counts=True)
    wanted = meant * width + values
    place = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
    total = np.bincount(usual)[meant]
    seen = np.where(pairs[place] == wanted, n[place], 0) / total
    # A value that it never had is as likely as its rows have brought new values so far.
    new = np.bincount(pairs // width)[meant] / (total + 1)
    ratio = (1 - new) * seen * len(other.codes) / other.counts[values] + new
    return np.where(other.is_missing[values], 1, ratio)
