"""A grown forest as plain data, and the arithmetic of its scores."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Path lengths are whole multiples of 1 / UNIT. Their sum is then the same on every engine, in any
# order, so a row that lies on the cut has one label everywhere.
UNIT = 2**32
LEAF = -1


def mean_search(keys: int) -> float:
    """The mean length of a failed search in a binary tree of so many keys."""
    if keys <= 2:
        return keys - 1
    return 2 * (math.log(keys - 1) + np.euler_gamma) - 2 * (keys - 1) / keys


class Node(NamedTuple):
    rows: int  # of those that its tree was grown on
    column: int = LEAF
    threshold: float = 0.0  # a number up to this goes left
    left: int = LEAF  # the place of a later node
    right: int = LEAF


class Turn(NamedTuple):
    """A way off a path, to `node`."""

    column: int
    operator: str
    threshold: float
    node: int


@dataclass(frozen=True)
class Tree:
    nodes: list[Node]  # the root is first

    @cached_property
    def lengths(self) -> list[int]:
        """For each node, the path length of a row that ends there."""
        depths = [0] * len(self.nodes)
        for place, node in enumerate(self.nodes):
            if node.column != LEAF:
                depths[node.left] = depths[node.right] = depths[place] + 1
        pairs = zip(depths, self.nodes, strict=True)
        return [round(UNIT * (depth + mean_search(node.rows))) for depth, node in pairs]

    def main_path(self, place: int) -> tuple[list[Turn], int]:
        """The turns off the way that most rows take from a node, and the length at its end.

        That is one flat CASE. Each turn at least halves the rows, so few of them nest.
        """
        turns = []
        while (node := self.nodes[place]).column != LEAF:
            if self.nodes[node.left].rows < self.nodes[node.right].rows:
                operator, turn, place = "<=", node.left, node.right
            else:
                operator, turn, place = ">", node.right, node.left
            turns.append(Turn(node.column, operator, node.threshold, turn))
        return turns, self.lengths[place]


class Spread(NamedTuple):
    """Where the middle 90% of a column's sampled numbers lie."""

    low: float
    median: float
    high: float


@dataclass(frozen=True)
class Forest:
    spreads: list[Spread]  # one for each column
    trees: list[Tree]
    limit: int = 0  # a row is an outlier when its path, summed over the trees, is shorter

    @property
    def width(self) -> int:
        return len(self.spreads)

    @cached_property
    def halving(self) -> float:
        """The path that halves the score."""
        return UNIT * len(self.trees) * mean_search(self.trees[0].nodes[0].rows)

    @property
    def cut(self) -> float:
        """Midway between two paths, where no engine's rounding moves a score across it."""
        return self.score(self.limit - 0.5)

    def score(self, path: float) -> float:
        return float(2 ** (-path / self.halving))

    def path(self, score: float) -> float:
        return -math.log2(score) * self.halving
