"""Which columns isolated a flagged row.

Each split moves a row to a node whose rows have a longer or a shorter mean path. A column's blame
is all that its splits took off, so the blames add up to how much shorter than usual the path is.
"""

from contextlib import closing
from functools import cached_property

import numpy as np
import pyarrow as pa

from sqlobod.database import DuckDatabase, Kind, Workspace
from sqlobod.profiling import Feature
from sqlobod.rules.forest.sample import as_matrix
from sqlobod.rules.forest.trees import LEAF, Floats, Forest, Integers, Tree

BLAMED = ("blamed_0", "blamed_1", "blamed_2")
LEAST_BLAME = 1 / 3  # of that of the column with most


class Walker:
    """A tree as arrays, to follow many rows at once."""

    def __init__(self, tree: Tree, width: int) -> None:
        self.tree, self.width = tree, width
        _, self.columns, self.thresholds, *children = map(np.array, zip(*tree.nodes, strict=True))
        # A leaf leads to itself.
        self.next = np.where(self.columns == LEAF, range(len(tree.nodes)), children).T.ravel()

    def leaves(self, numbers: Floats) -> Integers:
        flat, starts = numbers.ravel(), np.arange(len(numbers)) * self.width
        nodes = np.zeros(len(numbers), np.int64)
        while (columns := self.columns[nodes]).max(initial=LEAF) != LEAF:
            nodes = self.next[2 * nodes + (flat[starts + columns] > self.thresholds[nodes])]
        return nodes

    @cached_property
    def blames(self) -> Floats:
        """For each node and column, what the splits on the way there took off the path."""
        nodes, means = self.tree.nodes, list(map(float, self.tree.lengths))
        splits = [(place, node) for place, node in enumerate(nodes) if node.column != LEAF]
        for place, node in reversed(splits):
            means[place] = sum(means[n] * nodes[n].rows for n in node[3:]) / node.rows
        blames = np.zeros((len(nodes), self.width))
        for place, node in splits:
            for child in (node.left, node.right):
                blames[child] = blames[place]
                blames[child, node.column] += means[place] - means[child]
        return blames


def walkers_of(forest: Forest) -> list[Walker]:
    return [Walker(tree, forest.width) for tree in forest.trees]


def blamed_rows(
    forest: Forest,
    features: list[Feature],
    workspace: Workspace,
    paths: str,
    schema: dict[str, Kind],
) -> tuple[Workspace, str]:
    """A private DuckDB, and its table of the flagged rows of `paths`: forest/flagged.sql."""
    origin, store = workspace.database, Workspace(DuckDatabase.scratch())
    store.database.show_sql = origin.show_sql
    walkers = walkers_of(forest)
    rows = origin.render("statements/all_rows", source=paths)
    query = origin.render("rules/forest/short", paths=rows, limit=forest.limit)
    schema = schema | dict.fromkeys(BLAMED, Kind.INTEGER)
    with closing(origin.stream(query)) as batches:
        store.database.load("blamed", (_with_blame(walkers, each) for each in batches), schema)
    context = {"rows": "blamed", "blamed": BLAMED, "forest": forest, "features": features}
    return store, store.step("rules/forest/flagged", **context)


def _with_blame(walkers: list[Walker], rows: pa.Table) -> pa.Table:
    """Flagged rows with BLAMED: the places of the columns, most to blame first, and then -1."""
    numbers = as_matrix(rows.select([f"x_{side}" for side in range(walkers[0].width)]))
    blames = np.full((len(numbers), numbers.shape[1] + len(BLAMED)), -np.inf)
    blames[:, : numbers.shape[1]] = sum(each.blames[each.leaves(numbers)] for each in walkers)
    sides = np.argsort(-blames, axis=1, kind="stable")[:, : len(BLAMED)]
    ranked = np.take_along_axis(blames, sides, axis=1)
    named = ranked > LEAST_BLAME * ranked[:, :1]
    named[:, 0] = True
    return pa.table([*rows.columns, *np.where(named, sides, -1).T], [*rows.column_names, *BLAMED])
