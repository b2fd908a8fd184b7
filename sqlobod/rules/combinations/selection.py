"""Choosing, from the measured links, the combinations that are worth checking."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations, product

import numpy as np

from sqlobod.profiling import Sample, Variable
from sqlobod.rules.combinations.association import Link
from sqlobod.rules.combinations.screen import promising
from sqlobod.settings import Settings

# By the size of the context. Sparse triples cost much and show little.
MOST_PER_TARGET = {1: 3, 2: 1}
FEWEST_COVERED = {1: 0.25, 2: 0.6}

CLEAR_GAIN = 0.02  # a triple must beat its pairs by this much, and halve what they leave
MOST_AMOUNTS = 1000  # that a list of prices or rates has
COMMON = 10  # rows of one amount
TIGHT = 0.8  # strength. The small contexts of a looser triple are often two clusters
AS_MUCH = 0.002  # less than one bin that straddles two values would lose
WIDE_GAIN = 0.15  # or else by this much, since errors leave the same to both
PAIR_MARGIN = 0.01  # a pair outlives its triple only by scoring this much more
CODE_BONUS = 0.03  # bins are easier to predict than exact values, but hide more errors

ColumnSet = frozenset[str]


def columns_of(link: Link) -> ColumnSet:
    return frozenset(variable.name for variable in link.variables)


class Selector:
    def __init__(
        self,
        variables: list[Variable],
        sample: Sample,
        settings: Settings,
        rejected: dict[ColumnSet, str],
    ) -> None:
        self.variables, self.settings, self.rejected = variables, settings, rejected
        self.classic = settings.method == "classic"
        self._sample = sample
        self._links: dict[tuple[frozenset[Variable], Variable], Link] = {}

    def link(self, context: Iterable[Variable], target: Variable) -> Link:
        context = tuple(context)
        key = (frozenset(context), target)
        if key not in self._links:
            self._links[key] = Link(
                tuple(sorted(context, key=self.variables.index)), target, self._sample
            )
        return self._links[key]

    def strength(self, link: Link) -> float:
        return link.corrected_v if self.classic else link.strength

    def score(self, link: Link) -> float:
        return link.corrected_v if self.classic else link.power

    def objection(self, link: Link) -> str | None:
        """Why this link is not worth checking, if it is not."""
        strength, cut = self.strength(link), self.settings.min_association
        if strength < cut:
            return f"too weak: its strength is {max(strength, 0):.2f}, below {cut:g}"
        if link.p_value > self.settings.max_p_value:
            return f"not significant: its p-value is {link.p_value:.2g}"
        if not self.classic and (
            link.best.coverage < FEWEST_COVERED[len(link.context)] or link.exactness.baseline < 4
        ):
            return "too few rows share their values"
        if not (self.classic or link.measured) and _has_bins(link):
            return "a bin's edge cuts across values, so bins decide none"
        if not self.classic and sum(variable.feature.binned for variable in link.context) == 2:
            return "two bins are too coarse to set a range together"
        if not self.classic and link.measured and link.context[1:] and strength < TIGHT:
            return "a range that takes two columns to set must be tighter"
        if _rests_on_amounts(link) or self._bins_tell_as_much(link):
            return "its amounts are seldom equal, and may be so by chance"
        if len(link.context) == 2 and not self._beats_its_pairs(link):
            return "no better than a pair inside it"
        return None

    def _bins_tell_as_much(self, link: Link) -> bool:
        """Then a whole number is an amount too, and no code."""
        code, *others = link.context
        if others or link.measured or not code.is_code:
            return False
        bins = next(v for v in self.variables if v.name == code.name and v.feature.binned)
        coarse = self.link([bins], link.target).exactness
        return coarse.gain * coarse.coverage + AS_MUCH >= link.power

    def _beats_its_pairs(self, triple: Link) -> bool:
        if self.classic:
            inside = (self.link([a], b) for a, b in combinations(triple.variables, 2))
            rival = max(pair.corrected_v for pair in inside)
        else:
            measure = "exactness" if triple.best is triple.exactness else "closeness"
            inside = (self.link([variable], triple.target) for variable in triple.context)
            rival = max(getattr(pair, measure).gain for pair in inside)
        return self.strength(triple) - rival >= max(
            CLEAR_GAIN, min((1 - rival) / 2, WIDE_GAIN + self.classic)
        )

    def choose(self, variables: list[Variable], allows: Callable[..., bool]) -> list[Link]:
        """A link of each combination to check, the most useful first."""
        if len({variable.name for variable in variables}) < 2:
            return []
        cut = self.settings.min_association
        candidates = promising(variables, cut**2 if self.classic else cut)
        if self.classic:
            candidates += [((a,), b) for a, b in combinations(variables, 2)]
        sound = []
        for context, target in candidates:
            if not allows(*(variable.feature for variable in (*context, target))):
                continue
            link = self.link(context, target)
            if not (objection := self.objection(link)):
                sound.append(link)
            elif self.strength(link) >= cut and (link.measured or not _has_bins(link)):
                self.rejected[columns_of(link)] = objection
        ranked = sorted(sound, key=lambda link: -self.score(link))
        if not self.classic:
            ranked = self._without_weaker_triples(ranked)
        return self._without_pairs_in_triples(ranked if self.classic else self._few_each(ranked))

    def _without_weaker_triples(self, ranked: list[Link]) -> list[Link]:
        """A triple costs more than a pair and is harder to read, so it has to add something."""
        pairs = [link for link in ranked if len(link.context) == 1]
        kept = []
        for link in ranked:
            rivals = (pair for pair in pairs if len(link.context) == 2 and _outdoes(pair, link))
            if rival := next(rivals, None):
                self.rejected[columns_of(link)] = f"no better than the pair ({self._names(rival)})"
            else:
                kept.append(link)
        return kept

    def _few_each(self, ranked: list[Link]) -> list[Link]:
        """The best few contexts of each column: every column's best, then its second best."""
        taken: dict[tuple[str, bool, int, bool], list[ColumnSet]] = defaultdict(list)
        places = {}
        for link in ranked:
            columns, target, size = columns_of(link), link.target.name, len(link.context)
            peers = taken[target, link.target.feature.presence, size, _is_fleeting(link)]
            if columns in peers:
                continue
            if len(peers) < MOST_PER_TARGET[size]:
                places[link] = len(peers)
                peers.append(columns)
            else:
                self.rejected[columns] = f"other columns tell {target} as well or better"
        return sorted(places, key=lambda link: (places[link], -link.power))

    def _without_pairs_in_triples(self, links: list[Link]) -> list[Link]:
        triples = [link for link in links if len(link.context) == 2]
        kept = []
        for link in links:
            for triple in triples:
                inside = columns_of(link) < columns_of(triple)
                # One that decides another column tells which of the triple's is wrong.
                inside &= self.classic or link.measured or link.target.name == triple.target.name
                if inside and self.score(link) < self.score(triple) + PAIR_MARGIN:
                    self.rejected[columns_of(link)] = (
                        f"part of the better triple ({self._names(triple)})"
                    )
                    break
            else:
                kept.append(link)
        return kept

    def _merit(self, link: Link) -> float:
        """Decides between the directions of a combination, and between bins and exact values."""
        if self.classic:
            return link.corrected_v
        codes = sum(variable.is_code for variable in link.variables)
        return round((link.best.gain + CODE_BONUS * codes) * link.best.coverage**3, 9)

    def sides(self, columns: ColumnSet) -> list[Link]:
        """The links of a combination that make rules, each with its columns in their best form.

        They depend on the columns alone, so a combination is the same whether found or given.
        """
        forms = [[v for v in self.variables if v.name == name] for name in self._in_order(columns)]
        by_target = defaultdict(list)
        for variables in product(*forms):
            for target in variables:
                context = [variable for variable in variables if variable is not target]
                if not any(variable.feature.presence for variable in context):
                    by_target[target.name, target.feature.presence].append(
                        self.link(context, target)
                    )
        if self.classic:
            return [max(own, key=self._merit) for own in by_target.values()]
        sound = [[link for link in own if not self.objection(link)] for own in by_target.values()]
        if not any(sound):
            plain = (own for (_, presence), own in by_target.items() if not presence)
            sound = [
                [link for link in own if link.measured or not _has_bins(link)] for own in plain
            ]
        return [max(own, key=self._merit) for own in sound if own]

    def _in_order(self, columns: ColumnSet) -> list[str]:
        return list(dict.fromkeys(v.name for v in self.variables if v.name in columns))

    def _names(self, link: Link) -> str:
        return ", ".join(self._in_order(columns_of(link)))


def _has_bins(link: Link) -> bool:
    return any(variable.feature.binned for variable in link.context)


def _rests_on_amounts(link: Link) -> bool:
    """Two amounts can be equal by chance, which two codes cannot. One that is common is a code."""
    amounts = (v for v in link.context if v.is_code and np.nansum(v.numbers % 1) > 0)
    return any(v.distinct_numbers > MOST_AMOUNTS or not _is_common(v) for v in amounts)


def _is_common(variable: Variable) -> bool:
    """Whether most rows share their value with many others. Zero does not count."""
    counts = variable.counts[variable.numbers != 0]
    return bool(2 * counts @ (counts >= COMMON) >= counts.sum())


def _is_fleeting(link: Link) -> bool:
    """A date is new in every load, so links that rest on one must not crowd out the others."""
    return any(variable.feature.column.kind.temporal for variable in link.context)


def _outdoes(pair: Link, triple: Link) -> bool:
    """Whether the pair is inside the triple, or has its target, and is about as good."""
    if _is_fleeting(pair) and not any(v.feature.column.kind.temporal for v in triple.variables):
        return False
    if pair.best is not pair.exactness and triple.best is triple.exactness:
        return False  # coming close is no rival to being exact
    if pair.target.feature.presence != triple.target.feature.presence:
        return False
    if pair.target.name == triple.target.name:
        return pair.power + CLEAR_GAIN > triple.power
    if not triple.measured:
        return False  # only the triple can name its target's value
    return columns_of(pair) < columns_of(triple) and pair.power + PAIR_MARGIN / 2 > triple.power
