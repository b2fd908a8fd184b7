"""What a scan would ask of a table, found without reading it.

The real steps run over one blank row that has the table's types. So the statements are a scan's
own, less what only the data can tell, and they cannot drift from it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from sqlobod.config import with_config
from sqlobod.database import session
from sqlobod.errors import SqlobodError
from sqlobod.pipeline.count import count
from sqlobod.pipeline.find import among_fitted_rows
from sqlobod.pipeline.judge import judge
from sqlobod.pipeline.learn import Learnt, propose, start
from sqlobod.pipeline.rank import refuse_ranking
from sqlobod.settings import SCAN_OPTIONS, Settings
from sqlobod.sources import Source, open_source
from sqlobod.sources.source import filtered


@dataclass
class Step:
    title: str
    caveat: str  # what the data will change
    statements: list[str] = field(default_factory=list)
    fewest: int = 0  # scans of the source
    most: int = 0


class _Rehearsal:
    def __init__(self, source: Source) -> None:
        database = source.database
        self.steps: list[Step] = []
        self._rows = filtered(database, source.relation, source.where)
        stand_in = database.render("statements/stand_in", source=self._rows, row_id=source.row_id)
        self.blank = replace(source, relation=stand_in, where=None)

    @contextmanager
    def step(self, title: str, caveat: str) -> Iterator[Step]:
        """Note the statements that read the blank row, as they would read the source."""
        step, stand_in = Step(title, caveat), self.blank.relation
        with self.blank.database.recording() as sent:
            yield step
        step.statements = [each.replace(stand_in, self._rows) for each in sent if stand_in in each]
        step.fewest = sum(each.count(stand_in) for each in sent)
        step.most = max(step.most, step.fewest)
        self.steps.append(step)


def dry_run(source: str, db: object, **options: Any) -> str:
    """The SQL that `scan` would run on the source, with the number of scans in its comments."""
    if db is None or os.path.isfile(source):
        raise SqlobodError(
            "A dry run needs a table, a view or a SELECT, and its database: "
            "a file has to be read to learn its columns."
        )
    settings = Settings().updated(**with_config(options, SCAN_OPTIONS, about=[source]))
    refuse_ranking(settings, "plan in a dry run")
    with (
        session(db, settings) as database,
        open_source(source, database, settings) as (rows, workspace),
    ):
        rehearsal = _Rehearsal(rows)
        sampling = (
            f"Past {settings.sample_size:,} rows, the sample gains a WHERE that draws so many."
        )
        with rehearsal.step("Sampling", sampling):
            learning = start(rehearsal.blank, workspace, settings)
            model = propose(learning)
        if rehearsal.blank.copies:
            rehearsal.steps[0].caveat = "The source is costly, so all later steps read this copy."
            return _script(rows, rehearsal.steps)
        if settings.combinations is None:
            return _script(rows, rehearsal.steps + _after_discovery(settings))
        counting = (
            "Combinations with many groups get scans of their own, and measurements get bins."
        )
        with rehearsal.step("Counting", counting) as step:
            step.most = len({frozenset(rule.columns) for rule in model.counted})
            model, counts, scans, _ = count(model, learning)
        learnt = Learnt(*judge(model, counts, workspace), scans)
        finding = "It gains a condition for each scan that has outliers."
        with rehearsal.step("Finding the rows", finding):
            among_fitted_rows(learnt, rehearsal.blank, workspace)
        return _script(rows, rehearsal.steps)


def _after_discovery(settings: Settings) -> list[Step]:
    unknown = "Its SQL depends on what discovery finds. Give the combinations to see it."
    shared = "Most rules share their scans, so a few are enough for most tables."
    most = max(settings.max_combinations, len(settings.always) + 1)
    return [
        Step("Counting", f"{unknown}\n-- {shared}", most=most),
        Step("Finding the rows", unknown, fewest=1, most=1),
    ]


def _script(source: Source, steps: list[Step]) -> str:
    title = source.database.dialect.sql.title
    parts = [f"-- A dry run on {title}. Only the statements that read the source are shown."]
    for step in steps:
        parts += [f"-- {step.title}: {_scans([step])}.\n-- {step.caveat}"]
        parts += [f"{_estimate(source, statement)}{statement};" for statement in step.statements]
    return "\n\n".join([*parts, f"-- In all: {_scans(steps)}."])


def _estimate(source: Source, statement: str) -> str:
    size = source.database.estimate(statement)
    title = source.database.dialect.sql.title
    return "" if size is None else f"-- {title} expects this to read {size:,} bytes.\n"


def _scans(steps: list[Step]) -> str:
    fewest, most = sum(step.fewest for step in steps), sum(step.most for step in steps)
    number = f"{most}" if fewest == most else f"{fewest} to {most}"
    return f"{number} scan{'s' * (number != '1')}"
