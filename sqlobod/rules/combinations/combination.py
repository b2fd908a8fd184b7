"""What all rules on a combination share: their measures, and the sentences of their findings."""

from dataclasses import dataclass
from typing import Any

from sqlobod.profiling import Feature
from sqlobod.rules.combinations.association import Link
from sqlobod.rules.finding import Finding, have, listed, plural
from sqlobod.rules.seam import Counted

NEARLY_ALL = 0.9  # of a context's other rows. A value with fewer must not read as the right one


@dataclass(frozen=True, kw_only=True)
class Combination(Counted):
    """One side of a combination: a target, with the other columns as its context."""

    kind, template = "combination", "rules/combinations/combination"
    is_combination = True

    cramers_v: float
    p_value: float
    strength: float
    source_rows: int
    # Of a row whose context was never seen. With none, new contexts are routine.
    new_context_score: float | None = None

    @staticmethod
    def fields_of(link: Link, strength: float) -> dict[str, Any]:
        return {
            "features": tuple(variable.feature for variable in link.variables),
            "cramers_v": link.cramers_v,
            "p_value": link.p_value,
            "strength": max(strength, 0.0),
            "source_rows": link.source_rows,
        }

    @property
    def cause(self) -> tuple[Feature, ...]:
        return (*self.context, self.target.exact)

    @property
    def measures(self) -> dict[str, float]:
        return {"cramers_v": self.cramers_v, "p_value": self.p_value, "strength": self.strength}

    @property
    def width(self) -> int:
        return len(self.features)

    def subject(self, verb: str) -> str:
        """zip decides, or origin and dest decide."""
        return f"{listed(self.columns[:-1])} {verb}{'' if self.context[1:] else 's'}"

    def explain(self, finding: Finding) -> str:
        if finding.blamed.name == self.target.name:
            return self._counts(finding)
        return f"{self._counts(finding)} The row's other values point to its {finding.blamed.name}."

    def _counts(self, finding: Finding) -> str:
        *context, target = finding.cause
        rows, where = finding.rows, listed(seen.named for seen in context)
        if not finding.new_data:
            # A group that is counted more coarsely than its values are shown has other rows too.
            n = finding.n if self.cause == self.features else rows
            lead = f"{n:,} of {plural(finding.total, 'row')} with {where} {have(n)} {target.named}"
            return f"{lead}{self.usual(finding, 'have')}."
        lead = f"{plural(rows, 'row')} with {where} {have(rows)} {target.named}"
        if not finding.total:
            return f"{lead}; the model was fitted on no such rows."
        seen = f"{finding.n:,}" if finding.n else "none"
        if self.cause == self.features:
            lead += f", as did {seen} of {plural(finding.total, 'fitted row')}"
        else:
            lead += f"; of {plural(finding.total, 'fitted row')}"
            return f"{lead},{self.usual(finding, 'had').removeprefix(';')}."
        return f"{lead}{self.usual(finding, 'had')}."

    def usual(self, finding: Finding, have: str) -> str:
        """The end of a finding's sentence: what the other rows of its context have."""
        n, usual_n, total = finding.n, finding.usual_n, finding.total
        if finding.usual is None or usual_n <= n:
            return ""
        if n + usual_n == total:
            return f"; {'the rest' if n else 'all'} {have} {finding.usual}"
        is_expected = finding.expected is not None and finding.blamed.name == self.target.name
        if usual_n >= NEARLY_ALL * (total - n) or (is_expected and 2 * usual_n > total):
            return f"; {usual_n:,} {have} {finding.usual}"
        return f"; the rest {have} various values, most often {finding.usual} ({usual_n:,})"
