"""The pictures of combinations: their counts, and the map of how the columns go together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlobod.profiling import Feature
from sqlobod.report.charts.cells import cells_of
from sqlobod.report.charts.counts import counts_chart
from sqlobod.report.charts.links import links_chart
from sqlobod.report.charts.painter import Painter, in_turn, same_names
from sqlobod.report.charts.spread import spread_charts
from sqlobod.report.charts.style import Chart
from sqlobod.report.outcome import Told
from sqlobod.rules import Rule


class Combinations(Painter):
    def charts(self, findings: Told) -> Iterator[Chart]:
        ids: dict[frozenset[Feature], list[str]] = defaultdict(list)
        for rule, finding in findings:
            ids[frozenset(rule.features)].append(finding.id)
        return in_turn(self._pages(features, own) for features, own in ids.items())

    def overview(self) -> Chart:
        return links_chart(self.outcome.model)

    def chosen(self, columns: Sequence[str] | None) -> Chart | None:
        told = self.own(self.outcome.findings())
        if columns == "map" or not (columns or told):
            return self.overview()
        for rule in (*(rule for rule, _ in told), *self.rules):
            if columns is None or same_names(rule.columns, columns):
                features = frozenset(rule.features)
                ids = [each.id for own, each in told if frozenset(own.features) == features]
                return next(self._pages(features, ids), None)
        return None

    def _pages(self, features: frozenset[Feature], ids: list[str]) -> Iterator[Chart]:
        """One picture holds only so many values, so there are as many as show all the findings."""
        rules: list[Rule] = [rule for rule in self.rules if frozenset(rule.features) == features]
        if rules[0].target.grid:
            yield from spread_charts(self.outcome, rules[0], ids, self.mask)
            return
        order = self.outcome.model.in_order(rules[0])
        in_order = sorted(features, key=lambda feature: order.index(feature.name))
        cells = cells_of(self.outcome, rules, self.mask)
        homes = {finding_id: cell for cell in cells for finding_id in cell.findings}
        ids = [each for each in ids if each in homes]
        while cells:
            wanted = [homes[each] for each in ids]
            chart = counts_chart(in_order, cells, wanted, self.outcome.violations.new_data)
            yield chart
            if not (ids := [each for each in ids if each not in chart.spots]):
                return
