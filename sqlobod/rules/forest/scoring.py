"""Scoring rows where they lie, and finding the cut among their scores."""

import math
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from sqlobod.database import DuckDatabase, Kind
from sqlobod.profiling import Feature
from sqlobod.rules.forest.sample import place_in
from sqlobod.rules.forest.screen import BINS, screen_of
from sqlobod.rules.forest.trees import Floats, Forest
from sqlobod.rules.ranking import Reading

SCREEN_ROWS = 30_000  # fewer are scored sooner than a screen is built
SCREEN_COLUMNS = 40  # each costs a join
ENDLESS = 2**62  # longer than any path


@dataclass
class Scorer:
    forest: Forest
    features: list[Feature]
    reading: Reading
    rows: int  # that can be scored

    @property
    def schema(self) -> dict[str, Kind]:
        """Of a table of rows with their paths."""
        numbers = dict.fromkeys((f"x_{side}" for side in range(self.forest.width)), Kind.FLOAT)
        return self.reading.kinds | {"place": Kind.FLOAT} | numbers | {"path_length": Kind.INTEGER}

    def short_paths(self, limit: int) -> str:
        """The workspace's table of the rows whose paths are shorter than `limit`."""
        source, workspace, carried, _ = self.reading
        database = source.database
        context = {"features": self.features, "carried": carried, "place": place_in(source)}
        rows = database.render("rules/forest/rows", source=source, **context)
        if self.rows >= SCREEN_ROWS and self.forest.width <= SCREEN_COLUMNS and limit < ENDLESS:
            rows = self._screened(rows, limit)
        paths = database.render("rules/forest/paths", forest=self.forest, rows=rows)
        query = database.render("rules/forest/short", paths=paths, limit=limit)
        return workspace.land("paths", database, query, self.schema)

    def find_cut(self, share: float, sampled: Floats) -> tuple[int, str]:
        """The limit that the quantile of all the scores sets, and a table with the rows below it.

        Only the rows near the top are kept and sorted. The sample's scores tell how near is safe.
        """
        forest, workspace = self.forest, self.reading.workspace
        rank, fraction = divmod(share * (self.rows - 1), 1)
        safe_share = min(1, share + (4 * math.sqrt(share * len(sampled)) + 8) / len(sampled))
        safe = math.ceil(forest.path(np.quantile(sampled, 1 - safe_share)) * (1 + 1e-9))
        for limit in (safe, ENDLESS):
            table = self.short_paths(limit)
            found = workspace.fetch("rules/forest/ranked", paths=table, rank=int(rank))
            if len(found) == 2:
                break
        short, long = (int(path) for (path,) in found)
        cut = forest.score(short) + fraction * (forest.score(long) - forest.score(short))
        if not fraction or short == long:
            return short, table
        return min(max(round(forest.path(cut)), short + 1), long), table

    def _screened(self, rows: str, limit: int) -> str:
        """`rows` without most of the inliers, on an engine where that pays."""
        database, workspace = self.reading.source.database, self.reading.workspace
        if not isinstance(database, DuckDatabase) or not (screen := screen_of(self.forest)):
            return rows
        with ExitStack() as stack:
            views = [stack.enter_context(database.registered(each)) for each in screen.masks]
            # Tables have the statistics that the fast join needs.
            masks = [workspace.step("statements/all_rows", source=view) for view in views]
        columns = list(self.schema)[:-1]
        context = {"screen": screen, "masks": masks, "bins": BINS, "columns": columns}
        # CASE is slow on the few rows that a filter leaves in a vector, so they are gathered first.
        table = workspace.step("rules/forest/screen", rows=rows, limit=limit, **context)
        return database.render("statements/all_rows", source=table)
