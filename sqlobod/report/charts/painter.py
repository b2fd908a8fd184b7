"""What draws the pictures of one kind of rule."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sqlobod.decision import folded
from sqlobod.report.charts.style import Chart
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome, Told
from sqlobod.rules import Rule


@dataclass
class Painter:
    """No picture may show a value that `mask` hides, nor a place on an axis that gives one away."""

    outcome: Outcome
    rules: list[Rule]  # those of its kind
    mask: Mask

    def charts(self, findings: Told) -> Iterator[Chart]:
        """Pictures of these findings. The page links each to the first that has a spot for it."""
        return iter(())

    def overview(self) -> Chart | None:
        """One picture for "What was checked"."""
        return None

    def chosen(self, columns: Sequence[str] | None) -> Chart | None:
        """What `result.plot(columns)` draws, or None if these columns are not its own."""
        told = self.own(self.outcome.findings())
        asked = [each for each in told if columns is None or same_names(each[0].columns, columns)]
        return next(self.charts(asked), None)

    def own(self, findings: Told) -> Told:
        """Those that its rules tell."""
        ids = {rule.id for rule in self.rules}
        return [(rule, finding) for rule, finding in findings if rule.id in ids]


def in_turn(series: Iterable[Iterator[Chart]]) -> Iterator[Chart]:
    """The first of each, then the second: so none takes all the room on a page."""
    return (chart for turn in zip_longest(*series) for chart in turn if chart)


def same_names(columns: Sequence[str], given: Sequence[str]) -> bool:
    """`given` may be one text, with commas."""
    names = given.split(",") if isinstance(given, str) else given
    return set(map(folded, columns)) == set(map(folded, names))
