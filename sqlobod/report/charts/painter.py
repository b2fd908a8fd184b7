"""What draws the pictures of one kind of rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlobod.decision import folded
from sqlobod.report.charts.style import Chart
from sqlobod.report.masking import Mask
from sqlobod.report.outcome import Outcome
from sqlobod.rules import Rule
from sqlobod.rules.finding import Finding

Told = Sequence[tuple[Rule, Finding]]  # findings, worst first, each with the rule that tells it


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
        own = [
            (rule, finding)
            for rule, finding in self.outcome.findings()
            if rule in self.rules and (columns is None or same_names(rule.columns, columns))
        ]
        return next(self.charts(own), None)


def same_names(columns: Sequence[str], given: Sequence[str]) -> bool:
    """`given` may be one text, with commas."""
    names = given.split(",") if isinstance(given, str) else given
    return set(map(folded, columns)) == set(map(folded, names))
