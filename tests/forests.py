"""Tables for the forest's tests, and scikit-learn's own answer."""

import numpy as np
import pandas as pd
from databases import with_ids
from sklearn.ensemble import IsolationForest

COLUMNS = ["a", "b", "c"]


def readings(size=1000, seed=0):
    """Row 1 is far out in `b`, and row 2 in both `a` and `c`."""
    random = np.random.default_rng(seed)
    a = random.normal(size=size)
    frame = pd.DataFrame({"a": a, "b": random.normal(50, 5, size), "c": random.lognormal(a, 0.3)})
    frame.loc[0], frame.loc[1] = [0, 500, 1], [9, 50, 400]
    return with_ids(frame)


def reference(frame, **options):
    options = {"contamination": 0.01, "random_state": 42} | options
    return IsolationForest(**options).fit(frame[COLUMNS].to_numpy())


def on_the_splits(forest, frame):
    """Rows that reach a split with its threshold, the 4-byte floats around it, or their middle."""
    numbers, rows = frame[COLUMNS].to_numpy(), []
    for tree in (each.tree_ for each in forest.estimators_[:3]):
        visits = tree.decision_path(numbers.astype(np.float32)).toarray()
        for node in np.flatnonzero(tree.feature >= 0):
            near = np.float32(tree.threshold[node])
            for other in np.nextafter(near, np.float32([-np.inf, np.inf])):
                middle = (float(near) + float(other)) / 2
                for value in (tree.threshold[node], other, middle, np.nextafter(middle, other)):
                    rows.append(numbers[visits[:, node].argmax()].copy())
                    rows[-1][tree.feature[node]] = value
    return with_ids(pd.DataFrame(rows, columns=COLUMNS))


def assert_same_scores(predicted, forest, frame):
    numbers = frame[COLUMNS].to_numpy()
    np.testing.assert_allclose(
        predicted["score"], -forest.score_samples(numbers), rtol=0, atol=1e-9
    )
    assert predicted["label"].tolist() == forest.predict(numbers).tolist()
