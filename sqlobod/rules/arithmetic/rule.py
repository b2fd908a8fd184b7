"""A column is the sum or the product of others, or another times a ratio that a category fixes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlobod.profiling import Feature, Variable
from sqlobod.profiling.rounding import unit_of
from sqlobod.rules.arithmetic.culprit import Operand, culprit
from sqlobod.rules.arithmetic.formula import Formula, Numbers, Slack
from sqlobod.rules.arithmetic.search import find_formulas
from sqlobod.rules.finding import Finding, listed
from sqlobod.rules.learning import Learning
from sqlobod.rules.measurements import numbers_and_dates
from sqlobod.rules.seam import Condition
from sqlobod.rules.segments import is_segment

SCORE = 0.96
SUPPORT = 7.0  # a wrong number fits a formula about once in a thousand times
MOST_RULES = 100
LEAST_VALUES = 3  # fewer make a flag
CATEGORY_VALUES = 60
MOST_CATEGORIES = 20


class Ratio(NamedTuple):
    """The factor for one value of the category."""

    text: str | None
    number: float | None
    factor: float


@dataclass(frozen=True, kw_only=True)
class Arithmetic(Condition):
    """Its target is the column to blame where a row does not tell: see culprit.py."""

    kind, finding, template = "arithmetic", "wrong_arithmetic", "rules/arithmetic"
    quotes_values = False

    result: Operand
    terms: tuple[Operand, ...]
    signs: tuple[int, ...]  # of the terms of a sum; empty for a product
    factor: float  # of a product, unless it has `ratios`
    ratios: tuple[Ratio, ...]  # by the first feature
    slack: Slack
    is_target_spoilt: bool | None  # as many broken rows show; None if there are too few

    @classmethod
    @np.errstate(all="ignore")
    def propose(cls, learning: Learning) -> list["Arithmetic"]:
        columns, _ = numbers_and_dates(learning)
        columns = [each for each in columns if each.distinct_numbers >= LEAST_VALUES]
        if len(columns) < 2:
            return []
        variables = [learning.sample[feature] for feature in learning.features]
        few = [each for each in variables if 1 < np.count_nonzero(each.counts) <= CATEGORY_VALUES]
        few = sorted(few, key=lambda each: each.feature.ordered)[:MOST_CATEGORIES]
        categories = [None, *sorted(few, key=lambda each: len(each.counts))]
        numbers = Numbers(
            [each.row_numbers for each in columns],
            [each.codes if each else np.zeros(learning.sample.size, int) for each in categories],
            [min(unit_of(each.row_numbers), 1) for each in columns],
        )
        rules = []
        for formula in find_formulas(numbers):
            rule = _rule(formula, numbers, columns, categories[formula.category or 0])
            is_distinct = len(set(rule.columns)) == len(rule.columns)
            if not is_distinct or not learning.allows(*rule.features):
                continue
            if not is_segment(numbers.breaks(formula), learning, rule.target):
                rules.append(rule)
        return rules[:MOST_RULES]

    def operand(self, feature: Feature) -> Operand | None:
        """None for the category."""
        return next((x for x in (self.result, *self.terms) if x.alias == feature.alias), None)

    def feature(self, operand: Operand) -> Feature:
        return next(each for each in self.features if each.alias == operand.alias)

    @property
    def is_exact(self) -> bool:
        """Whether a sum's terms give its result to the last decimal."""
        return all(
            x.per_unit and self.slack.fixed * x.per_unit < 1 for x in (self.result, *self.terms)
        )

    def claim(self) -> str:
        return f"{self.feature(self.result).name} is {self._formula}"

    def explain(self, finding: Finding) -> str:
        seen = {each.feature.alias: each.named for each in finding.cause}
        result = seen.pop(self.result.alias)
        return f"{finding.rows_have} {result} with {listed(seen.values())}, though {self.claim()}."

    @property
    def _formula(self) -> str:
        names = [self.feature(term).name for term in self.terms]
        if self.signs:
            signed = sorted(zip(self.signs, names, strict=True), key=lambda each: -each[0])
            return " ".join(f"{'-+'[sign > 0]} {name}" for sign, name in signed).removeprefix("+ ")
        if self.ratios:
            return f"{names[0]} times a ratio that {self.features[0].name} decides"
        if len(names) > 1 and self.factor < 1:
            return f"{' * '.join(names)} / {round(1 / self.factor):,}"
        return " * ".join(names if self.factor == 1 else [*names, f"{self.factor:,.10g}"])


def _rule(
    formula: Formula, numbers: Numbers, columns: list[Variable], category: Variable | None
) -> Arithmetic:
    obeys = ~numbers.breaks(formula)

    def operand(place: int) -> Operand:
        alias, unit = columns[place].feature.alias, numbers.units[place]
        return Operand.of(alias, numbers.columns[place][obeys], unit)

    target, is_spoilt = culprit(formula, numbers)
    places = [*sorted(formula.columns - {target}), target]
    variables = ([category] if category else []) + [columns[place] for place in places]
    return Arithmetic(
        features=tuple(each.feature for each in variables),
        score=SCORE,
        support=SUPPORT,
        result=operand(formula.result),
        terms=tuple(map(operand, formula.terms)),
        signs=formula.signs,
        factor=formula.factors[0] if formula.factors and not category else 1.0,
        ratios=_ratios(formula, category) if category else (),
        slack=formula.slack,
        is_target_spoilt=is_spoilt,
    )


def _ratios(formula: Formula, category: Variable) -> tuple[Ratio, ...]:
    ratios = [
        Ratio(text, None if math.isnan(number) else number, factor)
        for text, number, factor in zip(
            category.texts, category.numbers.tolist(), formula.factors, strict=False
        )
        if not math.isnan(factor) and (text is not None or not math.isnan(number))
    ]
    return tuple(sorted(ratios, key=lambda each: (each.text or "", each.number or 0)))
