"""The estimators, as a scikit-learn user calls them."""

import copy

import numpy as np
import pandas as pd
import pytest
from databases import B, table_of
from forests import COLUMNS, readings, reference
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sqlobod import Detector, Discretizer


def test_the_forest_has_scikit_learns_signs_and_numbers():
    numbers, forest = readings()[COLUMNS].to_numpy(), reference(readings(), n_estimators=10)
    detector = copy.deepcopy(Detector("forest", n_estimators=10).fit(numbers))
    for name in ("predict", "score_samples", "decision_function"):
        ours, theirs = (getattr(each, name)(numbers) for each in (detector, forest))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def test_the_default_detector_reads_text():
    frame = table_of(B | {("corp", "mass"): 1}).drop(columns="id")
    assert np.flatnonzero(Detector().fit_predict(frame) == -1).tolist() == [1000]


def test_a_grid_of_pipelines():
    pipeline = make_pipeline(StandardScaler(), Detector("forest", n_estimators=10))
    grid = ParameterGrid({"detector__contamination": [0.01, 0.05]})
    labels = [clone(pipeline).set_params(**each).fit_predict(readings()[COLUMNS]) for each in grid]
    assert [np.sum(each == -1) for each in labels] == [10, 50]


@pytest.mark.parametrize(
    ("output", "kept"), [("frame", ["n", "note"]), ("numbers", ["n"]), ("bins", [])]
)
def test_the_discretizer_gives_intervals_and_leaves_its_input(output, kept):
    frame = pd.DataFrame({"n": range(100, 0, -1), "note": "x"}, index=[7] * 100)
    before = frame.copy()
    binned = make_pipeline(clone(Discretizer(4, output=output))).fit_transform(frame)
    assert list(binned) == [*kept, "n_bins"]
    assert binned["n_bins"].tolist()[::25] == ["(75, inf)", "(50, 75]", "(25, 50]", "(-inf, 25]"]
    assert binned.index.equals(frame.index)
    pd.testing.assert_frame_equal(frame, before)
