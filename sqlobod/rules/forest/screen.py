"""A cheap lower bound of a row's path, which clears most inliers without walking a tree.

A node is a box, and a row in it has at least the shortest path below that node. So each box is
worth a credit: what it adds to the bound of the last box around it. The boxes that matter are the
bits of a few words. For each column, a table says which boxes hold all of a narrow bin. ANDing a
row's words leaves the boxes that surely hold it, and counting those bits gives the bound.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlobod.rules.forest.trees import LEAF, UNIT, Floats, Forest, Spread, Tree

BINS = 1024
WORD = 64
MOST_WORDS = 64
LEAST_WORTH = 0.02  # of a box: its credit, times its share of its tree's rows
MARGIN = 1e-3  # of a bin, on each side: far more than rounding can move a number


class Box(NamedTuple):
    worth: float
    credit: int
    lows: list[float]  # it holds the numbers above these,
    highs: list[float]  # up to these


class Scale(NamedTuple):
    """z = (x - middle) / width is squeezed into z / (1 + |z|), which is cut into even bins."""

    middle: float
    width: float


class Screen(NamedTuple):
    base: int  # the bound of a row that is in no box
    credits: list[int]  # for each bit of each word
    scales: list[Scale]
    masks: list[pa.Table]  # for each column: bin, word_0, word_1, ...


def screen_of(forest: Forest) -> Screen | None:
    """None for trees so small that no word of boxes is worth having."""
    floors = [_floors(tree) for tree in forest.trees]
    pairs = zip(forest.trees, floors, strict=True)
    boxes = [box for tree, own in pairs for box in _boxes(tree, own, forest.width)]
    words = min(len(boxes) // WORD, MOST_WORDS)
    if not words:
        return None
    # Leaving a box out, or lowering its credit to the least in its word, keeps the bound true.
    boxes = sorted(boxes, key=lambda box: -box.worth)[: words * WORD]
    boxes.sort(key=lambda box: box.credit)
    lows, highs = np.array([box.lows for box in boxes]), np.array([box.highs for box in boxes])
    scales = list(map(_scale, forest.spreads))
    return Screen(
        sum(own[0] for own in floors),
        [box.credit for box in boxes[::WORD]],
        scales,
        list(map(_masks, scales, lows.T, highs.T)),
    )


def _floors(tree: Tree) -> list[int]:
    """The shortest path through each node."""
    floors = list(tree.lengths)
    for place, node in reversed(list(enumerate(tree.nodes))):
        if node.column != LEAF:
            floors[place] = min(floors[node.left], floors[node.right])
    return floors


def _boxes(tree: Tree, floors: list[int], width: int) -> Iterator[Box]:
    waiting = [(0, floors[0], [-np.inf] * width, [np.inf] * width)]
    while waiting:
        place, credited, lows, highs = waiting.pop()
        node, credit = tree.nodes[place], floors[place] - credited
        if (worth := credit / UNIT * node.rows / tree.nodes[0].rows) >= LEAST_WORTH:
            yield Box(worth, credit, lows, highs)
            credited = floors[place]
        if node.column != LEAF:
            raised, lowered = list(lows), list(highs)
            raised[node.column] = max(lows[node.column], node.threshold)
            lowered[node.column] = min(highs[node.column], node.threshold)
            waiting += [(node.left, credited, lows, lowered), (node.right, credited, raised, highs)]


def _scale(spread: Spread) -> Scale:
    # The least width keeps MARGIN above the rounding of numbers that are far from zero.
    width = (spread.high - spread.low) / 2 or 1.0
    return Scale(spread.median, max(width, abs(spread.median) * 1e-6, 1e-30))


def _masks(scale: Scale, lows: Floats, highs: Floats) -> pa.Table:
    bins = np.arange(BINS + 1, dtype=np.float64)
    starts, ends = _number_at(scale, bins - 0.5 - MARGIN), _number_at(scale, bins + 0.5 + MARGIN)
    holds = (lows <= starts[:, None]) & (ends[:, None] <= highs)
    words = np.packbits(holds, axis=1).view(np.uint64)
    return pa.table(
        {"bin": range(BINS + 1)} | {f"word_{n}": word for n, word in enumerate(words.T)}
    )


def _number_at(scale: Scale, places: Floats) -> Floats:
    squeezed = (2 * places / BINS - 1).clip(-1, 1)
    with np.errstate(divide="ignore"):
        return np.asarray(scale.middle + scale.width * squeezed / (1 - np.abs(squeezed)))
