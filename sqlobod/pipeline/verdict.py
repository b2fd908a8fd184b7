"""The SQL of a check's verdict. It needs no connection, so `check` and the exports all share it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.pipeline.observe import Observer
from sqlobod.pipeline.testing import Tests, choices
from sqlobod.profiling.matches import Match
from sqlobod.rules.decided import Decided
from sqlobod.rules.loads import Band, Loads, Rhythm, Size, Steady
from sqlobod.rules.loads.bands import limit_band
from sqlobod.rules.loads.column import MAJOR, QUARTERS, SHAPES
from sqlobod.rules.loads.loads import DAY, LoadId
from sqlobod.rules.seam import Observation
from sqlobod.storage.definition import Definition

WHOLE_CHECK = -1  # in place of a rule's id
OTHERS_NAMED = 5  # of a column's new values
VANISHED = 9  # rows. Chance takes them all away from one load in 8,000
JUDGED = 0.25  # of the share of the rows that the model could judge when it was fitted
BAND_NUMBERS = ("usual", "low", "high", "noise", "slack", "drifted")
SHARES = ("missing", "new", "below", "above", "zero", "negative", *QUARTERS, *SHAPES)


class Figure(NamedTuple):
    """A line of pipeline/verdict.sql."""

    load: LoadId | None
    rule_id: int
    name: str
    slot: int
    text: str | None  # for "other": a value that is not known
    number: float | None
    part: float
    whole: float
    beside: float
    usual: float | None  # of part over whole
    fewest: float | None  # of the part
    most: float | None
    fails: int

    @property
    def value(self) -> float:
        return self.part / self.whole if self.whole else 0.0

    @property
    def is_high(self) -> bool:
        return self.value > (self.usual or 0)


@dataclass
class Verdict:
    model: Definition  # whose features read the columns of the rows at hand
    dialect: Dialect
    is_newest: bool = False  # the rows are those of the newest load, which may be overdue
    is_fitting: bool = False  # a date that only stands in tells loads apart too

    @property
    def loads(self) -> Loads | None:
        """None if all the rows are one load."""
        loads = self.model.loads
        return loads if loads and (loads.is_given or self.is_fitting) else None

    @property
    def id_kind(self) -> Kind:
        return Kind.TEXT if self.loads and not self.loads.feature.ordered else Kind.FLOAT

    @property
    def columns(self) -> list[Steady]:
        return [rule for rule in self.model.load_rules if isinstance(rule, Steady)]

    @property
    def size(self) -> Size | None:
        return next((rule for rule in self.model.load_rules if isinstance(rule, Size)), None)

    @property
    def rhythm(self) -> Rhythm | None:
        rules = self.model.load_rules if self.is_newest else ()
        return next((rule for rule in rules if isinstance(rule, Rhythm)), None)

    @property
    def counts_rows(self) -> bool:
        """Whether `fail_above` is a number of rows, and not a share."""
        return (self.model.settings.fail_above or "%").isdigit()

    @cached_property
    def limits(self) -> dict[int, Band]:
        """By rule. A ranking, and a model of format 1, have only one for all the flagged rows."""
        model = self.model
        if limit := model.settings.fail_above:
            most = float(limit) if self.counts_rows else float(limit[:-1]) / 100
            return {WHOLE_CHECK: Band("flagged", most, None, most)}
        decided = {r.id: Band("broken", 0, None, 0) for r in model.rules if isinstance(r, Decided)}
        pooled = replace(limit_band(model.usual_rate), figure="flagged")
        return (model.limits or {WHOLE_CHECK: pooled}) | decided

    @property
    def limited(self) -> list[int]:
        """The rules whose broken rows are counted."""
        return [rule.id for rule in self.model.rules if self.is_fitting or rule.id in self.limits]

    @property
    def bands(self) -> list[tuple[Any, ...]]:
        return [
            (rule_id, b.figure, b.slot, *(_short(getattr(b, name)) for name in BAND_NUMBERS))
            for rule_id, b in self._bands()
        ]

    def observe_load(self, observer: Observer) -> Observer:
        """Have it observe `load__id`."""
        own = self.dialect.sql.double(0)
        if self.loads:
            own = self.macros["id"](self.loads)
            observer.add_features([self.loads.feature])
        observer.observations["load__id"] = Observation(own, self.id_kind)
        return observer

    def conditions(self, tests: Tests) -> dict[str, str]:
        """What is counted of labelled rows. One that was decided wrong breaks only that rule."""
        cut = self.dialect.sql.literal(self.model.cut)
        decided = [test.name for test in tests.all if isinstance(test.rule, Decided)]
        undecided = "".join(f" AND {name} = 0" for name in decided)
        judged = " OR ".join(f"{t.name} IS NOT NULL" for t in tests.all if t.name not in decided)
        return {"flagged": "label = -1", "judged": judged or "1 = 0"} | {
            f"broken_{test.id}": f"{test.name} > {cut}{undecided * (test.name not in decided)}"
            for test in tests.all
            if test.id in self.limited
        }

    def tallies(self, tests: Tests, labelled: str) -> str:
        conditions = self.conditions(tests)
        return self.dialect.render("pipeline/tallies", conditions=conditions, labelled=labelled)

    def column_counts(self, rows: str) -> str:
        """rules/loads/counts.sql. `rows` follows FROM."""
        rules, observer = self.columns, self.observe_load(Observer(self.model, self.dialect))
        observer.add_features(rule.target for rule in rules)
        if self.model.loads and any(rule.from_load for rule in rules):
            observer.add_features([self.model.loads.feature])
        if wrong := [each for each in self.model.rulings if each.is_wrong and self.is_fitting]:
            observer.add_rulings("row__is_wrong", wrong)
        return self.dialect.render(
            "rules/loads/counts",
            observed=observer.sql(rows),
            watched=[(r.id, r.is_closed, r.is_temporal, r.lowest, r.highest) for r in rules],
            known=[(r.id, slot, *value) for r in rules for slot, value in enumerate(r.known, 1)],
            texts=choices((rule.id, rule.target.text) for rule in rules),
            numbers=choices((rule.id, self._measure(rule)) for rule in rules),
            text_rules=[rule.id for rule in rules if not rule.target.ordered],
            wrong=wrong and "row__is_wrong",
            id_kind=self.id_kind,
            others_named=OTHERS_NAMED,
        )

    @property
    def counts_schema(self) -> dict[str, Kind]:
        keys = {"load_id": self.id_kind, "rule_id": Kind.INTEGER, "slot": Kind.INTEGER}
        sums = ["all_n", *(f"{name}_n" for name in SHARES), "scaled_n"]
        numbers = ["named_number", *sums, "scaled_sum", "scaled_squares"]
        return keys | {"named_text": Kind.TEXT} | dict.fromkeys(numbers, Kind.FLOAT)

    def column_figures(self, counts: str) -> str:
        slots = [(rule.id, n + 1) for rule in self.columns for n in range(len(rule.known))]
        figures = [(name, 0) for name in (*SHARES, "mean")]
        figures += [("other", slot) for slot in range(OTHERS_NAMED)]
        context = {"rules": self.columns, "figures": figures, "shares": SHARES, "slots": slots}
        return self.dialect.render("rules/loads/figures", counts=counts, **context)

    def query(self, tallies: str, column_figures: str | None) -> str:
        """pipeline/verdict.sql, over two tables."""
        return self.dialect.render(
            "pipeline/verdict",
            verdict=self,
            tallies=tallies,
            column_figures=column_figures,
            vanished=VANISHED,
            major=MAJOR,
        )

    def is_accepted(self, load_id: str) -> str:
        """SQL for whether the owner has accepted a load."""
        if not (self.loads and self.loads.is_given):
            return "1 = 0"
        own = [
            each
            for each in self.model.rulings
            if not each.is_wrong and list(each.matches) == [self.loads.feature]
        ]
        day = self.dialect.sql.literal(DAY)
        first = f"({load_id} * {day})" if self.loads.by_day else load_id
        context = {"rulings": own, "feature": self.loads.feature, "first": first}
        return self.dialect.render("rules/loads/accepted", **context)

    @property
    def macros(self) -> dict[str, Any]:
        return self.dialect.macros("rules/loads/loads")

    def _measure(self, rule: Steady) -> str:
        if not rule.target.ordered:
            return ""
        loads = self.model.loads
        day = loads and rule.from_load and self.macros["day"](loads, self.macros["id"](loads))
        return str(self.macros["measure"](rule, day))

    def _bands(self) -> Iterator[tuple[int, Band]]:
        model = self.model
        yield WHOLE_CHECK, Band("rows", 1, 1, None)
        yield WHOLE_CHECK, Band("listed", 0, None, None)  # the flagged rows, accepted loads' too
        judged = model.ranking.rows / max(model.rows, 1) if model.ranking else 1.0
        is_watched = not model.ranking and any(isinstance(rule, Steady) for rule in model.learnt)
        yield WHOLE_CHECK, Band("judged", judged, None if is_watched else JUDGED * judged, None)
        yield from self.limits.items()
        for rule in model.load_rules:
            decided = self._decided_slots(rule) if isinstance(rule, Steady) else ()
            own = (b for b in rule.bands if b.figure != "value" or b.slot not in decided)
            yield from ((rule.id, band) for band in own)

    def _decided_slots(self, rule: Steady) -> list[int]:
        """A value that has a decision may come and go."""
        alone = [each.matches for each in self.model.rulings if list(each.matches) == [rule.target]]
        decided = {matches[rule.target] for matches in alone}
        known = enumerate(rule.known, 1)
        return [slot for slot, (text, number) in known if Match(text, number, number) in decided]


def _short(number: float | None) -> float | None:
    """People read these in an export."""
    return None if number is None else float(number if number % 1 == 0 else f"{number:.6g}")
