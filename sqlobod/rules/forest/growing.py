"""The only code that calls scikit-learn's forest."""

from typing import Any

import numpy as np

from sqlobod.errors import SqlobodError
from sqlobod.rules.forest.trees import LEAF, Floats, Forest, Node, Spread, Tree
from sqlobod.settings import Settings

LARGEST = float(np.finfo(np.float32).max) / 2  # scikit-learn subtracts 4-byte floats
NEEDS_SKLEARN = "needs scikit-learn. In sqlobod's folder, install it with: pip install '.[forest]'"


def isolation_forest(settings: Settings) -> Any:
    try:
        from sklearn.ensemble import IsolationForest
    except ImportError:
        raise SqlobodError(f"Growing a forest {NEEDS_SKLEARN}") from None
    return IsolationForest(n_estimators=settings.n_estimators, random_state=settings.random_state)


def grow(grower: Any, numbers: Floats, max_samples: int) -> tuple[Forest, Floats]:
    """The forest, still without a cut, and the scores of the rows that it was grown on."""
    quantiles = np.quantile(numbers, [0.05, 0.5, 0.95], axis=0, method="nearest")
    spreads = [Spread(*column) for column in quantiles.T.tolist()]
    numbers = numbers.clip(-LARGEST, LARGEST)
    grower.set_params(max_samples=min(max_samples, len(numbers))).fit(numbers)
    trees = [_tree(each.tree_) for each in grower.estimators_]
    return Forest(spreads, trees), -grower.score_samples(numbers)


def _tree(grown: Any) -> Tree:
    fields = (
        grown.n_node_samples,
        grown.feature,
        _for_doubles(grown.threshold),
        grown.children_left,
        grown.children_right,
    )
    nodes = map(Node, *(each.tolist() for each in fields))
    return Tree([Node(node.rows) if node.left == LEAF else node for node in nodes])


def _for_doubles(thresholds: Floats) -> Floats:
    """The greatest doubles that go left. scikit-learn rounds a number to 4 bytes first."""
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    return np.where(halfway.astype(np.float32) == below, halfway, np.nextafter(halfway, -np.inf))
