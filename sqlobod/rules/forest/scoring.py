"""Scoring rows where they lie, and finding the cut among their scores."""

import math
from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from sqlobod.database import Column, DuckDatabase, Kind, Workspace
from sqlobod.detection.labels import key_kind, key_names
from sqlobod.rules.forest.sample import place_in
from sqlobod.rules.forest.screen import BINS, screen_of
from sqlobod.rules.forest.trees import Floats, Forest
from sqlobod.sources import Source

SCREEN_ROWS = 30_000  # fewer are scored sooner than a screen is built
SCREEN_COLUMNS = 40  # each costs a join
ENDLESS = 2**62  # longer than any path


def key_columns(forest: Forest, source: Source) -> list[Column]:
    return source.key or [feature.column for feature in forest.features]


def schema_of(forest: Forest, source: Source) -> dict[str, Kind]:
    """Of a table of rows with their paths."""
    keys = {f"key_{n}": key_kind(key) for n, key in enumerate(key_columns(forest, source))}
    numbers = {f"x_{side}": Kind.FLOAT for side in range(len(forest.features))}
    return keys | {"place": Kind.FLOAT} | numbers | {"path_length": Kind.INTEGER}


def predictions(
    forest: Forest, source: Source, in_order: bool = False, taken: Sequence[str] = ()
) -> str:
    """The SELECT of each row's key, label and score. No key gets a name in `taken`."""
    render = source.database.render
    paths = render("rules/forest/paths", forest=forest, rows=_rows(forest, source))
    keys = key_names(key_columns(forest, source), ("label", "score", *taken))
    sortable = [place for place, key in enumerate(source.key, 1) if key.kind != Kind.OTHER]
    return render(
        "rules/forest/labels", forest=forest, paths=paths, keys=keys, order=sortable * in_order
    )


def short_paths(
    forest: Forest, source: Source, workspace: Workspace, limit: int, rows_checked: int
) -> str:
    """The workspace's table of the rows whose paths are shorter than `limit`."""
    database, rows = source.database, _rows(forest, source, place=place_in(source))
    if rows_checked >= SCREEN_ROWS and len(forest.features) <= SCREEN_COLUMNS and limit < ENDLESS:
        rows = _screened(forest, source, workspace, rows, limit)
    paths = database.render("rules/forest/paths", forest=forest, rows=rows)
    query = database.render("rules/forest/short", paths=paths, limit=limit)
    return workspace.land("paths", database, query, schema_of(forest, source))


def find_cut(
    forest: Forest, source: Source, workspace: Workspace, share: float, rows: int, sampled: Floats
) -> tuple[int, str]:
    """The limit that the quantile of all the scores sets, and a table with the rows below it.

    Only the rows near the top are kept and sorted. The sample's scores tell how near is safe.
    """
    rank, fraction = divmod(share * (rows - 1), 1)
    safe_share = min(1, share + (4 * math.sqrt(share * len(sampled)) + 8) / len(sampled))
    safe = math.ceil(forest.path(np.quantile(sampled, 1 - safe_share)) * (1 + 1e-9))
    for limit in (safe, ENDLESS):
        table = short_paths(forest, source, workspace, limit, rows)
        paths = [
            int(n) for (n,) in workspace.fetch("rules/forest/ranked", paths=table, rank=int(rank))
        ]
        if len(paths) == 2:
            break
    short, long = paths
    cut = forest.score(short) + fraction * (forest.score(long) - forest.score(short))
    if not fraction or short == long:
        return short, table
    return min(max(round(forest.path(cut)), short + 1), long), table


def _rows(forest: Forest, source: Source, **context: object) -> str:
    carried = [key.typed_as or key.field for key in key_columns(forest, source)]
    return source.database.render(
        "rules/forest/rows", source=source, features=forest.features, carried=carried, **context
    )


def _screened(forest: Forest, source: Source, workspace: Workspace, rows: str, limit: int) -> str:
    """`rows` without most of the inliers, on an engine where that pays."""
    database = source.database
    if not isinstance(database, DuckDatabase) or not (screen := screen_of(forest)):
        return rows
    with ExitStack() as stack:
        views = [stack.enter_context(database.registered(each)) for each in screen.masks]
        # Tables have the statistics that the fast join needs.
        masks = [workspace.step("statements/all_rows", source=view) for view in views]
    columns = list(schema_of(forest, source))[:-1]
    context = {"screen": screen, "masks": masks, "bins": BINS, "columns": columns}
    # CASE is slow on the few rows that a filter leaves in each vector, so they are gathered first.
    table = workspace.step("rules/forest/screen", rows=rows, limit=limit, **context)
    return database.render("statements/all_rows", source=table)
