"""From the figures that fail to findings: one for each cause."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import md5
from typing import Any

from rapidfuzz import fuzz

from sqlobod.pipeline.verdict import Figure
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import number_text
from sqlobod.rules import Rule
from sqlobod.rules.finding import Seen
from sqlobod.rules.loads import Steady
from sqlobod.rules.loads.change import Change
from sqlobod.rules.loads.loads import LoadId, unknown_column
from sqlobod.storage.definition import Definition

FAILS, NEWS = 1.0, 0.0  # scores
VALUES_NAMED = 5
ALIKE = 1.2  # figures of two columns that lie within this factor have one cause
SAME_SPREAD = 1.3  # within this factor of the usual spread, all rows have moved together
# A column's change is told by the first of these that fails. "gone" and "moved" are the cases of
# "value" and "mean" that say the most.
TELLING = (
    *("missing", "moved", "gone", "zero", "other", "negative", "padded", "below", "above"),
    *("mean", "new", "value"),
)


@dataclass
class Cause:
    rule: Rule
    change: Change
    figure: Figure | None = None
    columns: list[str] = field(default_factory=list)
    loads: set[LoadId] = field(default_factory=set)  # in which it failed
    gone: list[Seen] = field(default_factory=list)
    is_lasting: bool = False  # decisions on its values settle it, in later loads too
    members: list[str] = field(default_factory=list)  # the ids of the row findings under it


def causes_of(model: Definition, figures: Sequence[Figure]) -> list[Cause]:
    """The columns come first, since a change in one says more than the size does."""
    failing: dict[int, list[Figure]] = defaultdict(list)
    for figure in figures:
        if figure.fails:
            failing[figure.rule_id].append(figure)
    causes: list[Cause] = []
    for rule in (rule for rule in model.load_rules if rule.id in failing):
        cause = _cause(rule, failing[rule.id], figures)
        if leader := next((each for each in causes if _are_alike(each, cause)), None):
            join(leader, cause)
        else:
            causes.append(cause)
    return sorted(causes, key=lambda cause: _place(cause.change))


def join(leader: Cause, other: Cause) -> None:
    leader.change = replace(leader.change, alike=(*leader.change.alike, *other.columns))
    leader.columns += other.columns
    leader.loads |= other.loads
    leader.gone += other.gone
    leader.members += other.members
    leader.is_lasting &= other.is_lasting


def news_of(
    model: Definition, figures: Sequence[Figure], columns: Sequence[str]
) -> Iterator[Cause]:
    """New values, and the `columns` that the fit did not see."""
    rules = [rule for rule in model.load_rules if isinstance(rule, Steady)]
    # A count that is higher than ever is no news, as a new id is.
    for rule in (rule for rule in rules if rule.is_closed and "mean" not in rule.figures):
        if values := _new_values(rule, figures):
            rows = sum(f.part for f in figures if (f.rule_id, f.name) == (rule.id, "new"))
            change = changed(rule.target, "news", rows, fails=False, values=values, part=rows)
            yield Cause(rule, replace(change, kind="new_value"), columns=[rule.target.name])
    for name in columns if rules else ():
        feature = unknown_column(name)
        change = changed(feature, "column", 0, fails=False)
        rule = NewColumn(features=(feature,), id=-2)
        yield Cause(rule, replace(change, kind="new_column"), columns=[name])


class NewColumn(Steady):
    def claim(self) -> str:
        return "the columns are those of the fit"


def changed(feature: Feature, figure: str, rows: float, **details: Any) -> Change:
    """Its id is the same in each load that has this change."""
    named = f"{feature.name.lower()}|{figure}".encode()
    return Change(
        id=md5(named, usedforsecurity=False).hexdigest()[:10],
        kind="unusual_load",
        cause=(),
        blamed=feature,
        expected=None,
        rows=round(rows),
        score=FAILS if details.get("fails", True) else NEWS,
        new_data=True,
        figure=figure,
        **details,
    )


def _cause(rule: Rule, failing: list[Figure], figures: Sequence[Figure]) -> Cause:
    told = min(failing, key=lambda f: (_rank(rule, f), -abs(f.value - (f.usual or 0))))
    details: dict[str, Any] = {"part": told.part, "whole": told.whole, "wanted": told.usual}
    rows = told.whole if told.name == "mean" else 0 if told.name == "age" else told.part
    gone: list[Seen] = []
    if isinstance(rule, Steady):
        own = [f for f in failing if _name(rule, f) == "gone"]
        own.sort(key=lambda figure: -(figure.usual or 0))
        gone = list(dict.fromkeys(_seen(rule.target, *rule.known[f.slot - 1]) for f in own))
        details["in_every_row"] = _name(rule, told) == "moved"
        if _name(rule, told) == "gone":
            usual = sum(f.usual or 0 for f in own if f.load == told.load)
            is_replaced = 2 * told.beside > usual * told.whole
            new = _new_values(rule, [f for f in figures if f.load == told.load]) * is_replaced
            pairs = ((old, each) for old in gone for each in new)
            old, *nearest = max(pairs, key=_likeness, default=gone[:1])
            details |= {"values": (old,), "new_values": tuple(nearest), "more": len(gone) - 1}
            details["wanted"] = usual
            rows = told.beside * is_replaced
        elif told.name in ("value", "other"):
            value = rule.known[told.slot - 1] if told.name == "value" else (told.text, told.number)
            details["values"] = (_seen(rule.target, *value),)
    change = changed(rule.target, told.name, rows, slot=told.slot, **details)
    columns = [rule.target.name] if isinstance(rule, Steady) else []
    loads = {figure.load for figure in failing if figure.load is not None}
    is_lasting = all(_name(rule, figure) == "gone" for figure in failing)
    return Cause(rule, change, told, columns, loads, gone, is_lasting)


def _name(rule: Rule, figure: Figure) -> str:
    if figure.name == "value" and not figure.part:
        return "gone"
    if figure.name == "mean" and isinstance(rule, Steady):
        spread = math.sqrt(max(0, figure.beside / figure.whole - figure.value**2))
        shift, usual = abs(figure.value - (figure.usual or 0)), rule.deviation
        is_whole = usual / SAME_SPREAD <= spread + 1e-6 <= usual * SAME_SPREAD + 0.05
        return "moved" if is_whole and shift > usual else "mean"
    return figure.name


def _rank(rule: Rule, figure: Figure) -> int:
    name = _name(rule, figure)
    return TELLING.index(name) if name in TELLING else len(TELLING)


def _place(change: Change) -> int:
    first = ("age", "size", "missing")
    return first.index(change.figure) if change.figure in first else len(first)


def _are_alike(one: Cause, other: Cause) -> bool:
    a, b = one.change, other.change
    if a.figure != b.figure or not (one.columns and other.columns):
        return False
    pairs = [(a.part / a.whole - a.wanted, b.part / b.whole - b.wanted)]
    return all(x * y > 0 and 1 / ALIKE < x / y < ALIKE for x, y in pairs)


def _likeness(pair: Sequence[Seen]) -> float:
    return float(fuzz.ratio(*((seen.label or "").casefold() for seen in pair)))


def _new_values(rule: Steady, figures: Sequence[Figure]) -> tuple[Seen, ...]:
    own = [f for f in figures if (f.rule_id, f.name) == (rule.id, "other") and rule.is_closed]
    own.sort(key=lambda figure: (-figure.part, figure.text or "", figure.number or 0))
    return tuple(dict.fromkeys(_seen(rule.target, f.text, f.number) for f in own))[:VALUES_NAMED]


def _seen(feature: Feature, text: str | None, number: float | None) -> Seen:
    if number is None:
        return Seen(feature, text, is_text=True)
    return Seen(feature, number_text(feature.column, number))
