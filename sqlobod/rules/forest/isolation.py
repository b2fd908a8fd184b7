"""The forest as a rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pyarrow as pa

from sqlobod.database import Kind
from sqlobod.database.dialect import Dialect
from sqlobod.errors import SqlobodError
from sqlobod.profiling.intervals import number_text, rounded
from sqlobod.profiling.matches import match
from sqlobod.progress import step
from sqlobod.rules.finding import Finding, Seen, listed, plural
from sqlobod.rules.forest import sample, scoring
from sqlobod.rules.forest.blame import blamed_rows
from sqlobod.rules.forest.growing import grow, isolation_forest
from sqlobod.rules.forest.trees import Forest
from sqlobod.rules.learning import Learning
from sqlobod.rules.ranking import Ranked, Ranking, Reading
from sqlobod.rules.seam import Observation

DRAWN = 2000  # rows of a check, for its pictures
COLUMNS_NAMED = 8  # in its sentence


@dataclass(frozen=True, kw_only=True)
class Isolation(Ranking):
    """A finding is one tuple of the forest's numbers, told by the columns that isolated it."""

    kind, finding, template = "forest", "isolated", "rules/forest/isolation"
    methods = ("forest",)
    is_combination = True
    refusal = "A forest has no combinations to {}. Tune it with columns and contamination."

    forest: Forest = field(compare=False, repr=False)  # a node's column is a place in `features`

    @classmethod
    def propose(cls, learning: Learning) -> list["Isolation"]:
        settings = learning.settings
        if settings.combinations or settings.always:
            raise SqlobodError("A forest has no combinations. Choose what it reads with columns.")
        grower = isolation_forest(settings)
        step("Sampling")
        features, learning.skipped, tally, drawn = sample.choose(learning.source, settings)
        step("Growing the trees")
        forest, scores = grow(grower, drawn.numbers, settings.max_samples)
        learning.shared[cls.kind] = tally, drawn, scores
        return [cls(features=tuple(features), forest=forest, rows=tally.complete)]

    def rank(self, reading: Reading, learning: Learning | None = None) -> Ranked:
        step("Scoring")
        source, features, forest = reading.source, list(self.features), self.forest
        if learning:
            tally, drawn, scores = learning.shared[self.kind]
            scorer = scoring.Scorer(forest, features, reading, tally.complete)
            limit, paths = scorer.find_cut(learning.settings.contamination, scores)
            forest = replace(forest, limit=limit)
        else:
            tally = sample.tally(source, features)
            drawn = sample.draw(source, features, DRAWN, tally.complete)
            scorer = scoring.Scorer(forest, features, reading, tally.complete)
            paths = scorer.short_paths(forest.limit)
        store, rows = blamed_rows(forest, features, reading.workspace, paths, scorer.schema)
        ((flagged,),) = store.fetch("statements/row_count", rows=rows)
        rule = replace(self, forest=forest, obeyed=self.rows - flagged) if learning else self
        source.notices += self._unscored(tally)
        names = [sample.place_name(source), *self.columns]
        points = pa.table([drawn.places, *drawn.numbers.T], names)
        return Ranked(rule, store, rows, tally.complete, tally.rows - tally.complete, points)

    @property
    def cut(self) -> float:
        return self.forest.cut

    @property
    def path(self) -> str:
        """The SQL name of a row's path length."""
        return f"rule_{self.id}__path"

    def observations(self, dialect: Dialect) -> dict[str, Observation]:
        return {self.path: Observation("path_length", Kind.INTEGER, self.sentence)}

    def usual(self) -> list[str]:
        return list(map(self._usual, range(len(self.features))))

    def claim(self) -> str:
        names = self.columns
        read = plural(len(names), "column") if names[COLUMNS_NAMED:] else listed(names)
        return f"a forest of {plural(len(self.forest.trees), 'tree')} finds nothing odd in {read}"

    def explain(self, finding: Finding) -> str:
        lead = f"{plural(finding.rows, 'row')} {'stands' if finding.rows == 1 else 'stand'} apart"
        return f"{lead}: {'; '.join(map(self._reason, finding.shown))}."

    def _reason(self, seen: Seen) -> str:
        feature, number = seen.feature, match(seen.feature.column, seen.label).low
        if number is None:  # it is masked, and so its usual range must be
            return f"{feature.name} ({seen.label}) is unusual"
        side = self.features.index(feature)
        low, _, high = self.forest.spreads[side]
        where = "below" if number < low else "above" if number > high else "odd here, though within"
        return f"{feature.name} {self._text(side, number)} is {where} the usual {self._usual(side)}"

    def _usual(self, side: int) -> str:
        low, _, high = self.forest.spreads[side]
        return " to ".join(dict.fromkeys(self._text(side, end) for end in (low, high)))

    def _text(self, side: int, number: float) -> str:
        column = self.features[side].column
        return column.written(rounded(number_text(column, number)))

    def _unscored(self, tally: sample.Tally) -> Iterator[str]:
        if rows := tally.rows - tally.complete:
            counts = zip(self.columns, tally.numbers, strict=True)
            gaps = ", ".join(name for name, numbers in counts if numbers < tally.rows)
            were = "was" if rows == 1 else "were"
            yield f"{plural(rows, 'row')} {were} not scored, for a missing value in {gaps}."
