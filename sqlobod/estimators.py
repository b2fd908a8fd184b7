"""sqlobod as scikit-learn estimators. They only translate: the work is that of `fit`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sqlobod import api
from sqlobod.database import DuckDatabase, session
from sqlobod.errors import SqlobodError, unknown
from sqlobod.model import Model, binned_frame
from sqlobod.profiling import features_of
from sqlobod.profiling.intervals import bin_labels
from sqlobod.profiling.sample import draw_sample
from sqlobod.rules.forest.growing import NEEDS_SKLEARN
from sqlobod.settings import Settings
from sqlobod.sources import open_source

try:
    from sklearn.base import BaseEstimator, OutlierMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    raise SqlobodError(f"An estimator {NEEDS_SKLEARN}") from None

OUTPUTS = ("frame", "numbers", "bins")


class Detector(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Finds outliers by any of the methods. The parameters are options of `sqlobod.fit`."""

    def __init__(
        self,
        method: str = Settings.method,
        *,
        columns: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        combinations: Sequence[Sequence[str]] | None = None,
        min_association: float = Settings.min_association,
        bins: int = Settings.bins,
        sensitivity: float = Settings.sensitivity,
        outlier_threshold: float = Settings.outlier_threshold,
        local_cluster_threshold: float = Settings.local_cluster_threshold,
        jump_threshold: float = Settings.jump_threshold,
        local_cluster_ratio: float = Settings.local_cluster_ratio,
        n_estimators: int = Settings.n_estimators,
        max_samples: int = Settings.max_samples,
        contamination: float = Settings.contamination,
        random_state: int = Settings.random_state,
    ) -> None:
        self.method, self.columns, self.exclude = method, columns, exclude
        self.combinations, self.min_association, self.bins = combinations, min_association, bins
        self.sensitivity, self.outlier_threshold = sensitivity, outlier_threshold
        self.local_cluster_threshold = local_cluster_threshold
        self.jump_threshold, self.local_cluster_ratio = jump_threshold, local_cluster_ratio
        self.n_estimators, self.max_samples = n_estimators, max_samples
        self.contamination, self.random_state = contamination, random_state

    def fit(self, X: Any, y: object = None) -> Self:
        with DuckDatabase.local() as database:
            model = api.fit(
                _frame(self, X, fitting=True), database.connection, "model", **self.get_params()
            )
            # Plain tables can be copied and saved with the estimator, which a connection cannot.
            self.tables_ = {
                name: database.arrow(database.render("statements/all_rows", source=name))
                for name in database.table_names()
            }
        self.offset_ = -model.definition.cut
        return self

    @property
    def model_(self) -> Model:
        """The fitted model, in a database in memory. Its `check` says why rows are flagged."""
        check_is_fitted(self)
        database = DuckDatabase.local()
        for name, rows in self.tables_.items():
            database.connection.from_arrow(rows).create(name)
        return api.load("model", database.connection)

    def predict(self, X: Any) -> NDArray[np.int64]:
        """1 for an inlier, and -1 for an outlier."""
        return self._predictions(X)["label"].to_numpy(np.int64)

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        """The lower, the more abnormal. NaN for a row that a forest cannot score."""
        return -self._predictions(X)["score"].to_numpy(np.float64)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Negative for an outlier."""
        return self.score_samples(X) - self.offset_

    def _predictions(self, X: Any) -> pd.DataFrame:
        return self.model_.predict(_frame(self, X))


class Discretizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Cuts numbers at their quantiles into readable intervals, such as (250, 300].

    A column is cut if it has at least `bins` different numbers. Its intervals are the new column
    `<column>_bins`, which follows the whole "frame" or the "numbers" that were cut. With the
    `output` "bins", the intervals are alone.
    """

    def __init__(
        self,
        bins: int = Settings.bins,
        *,
        columns: Sequence[str] | None = None,
        output: str = "frame",
    ) -> None:
        self.bins, self.columns, self.output = bins, columns, output

    def fit(self, X: Any, y: object = None) -> Self:
        if self.output not in OUTPUTS:
            raise unknown("output", str(self.output), OUTPUTS)
        settings = Settings().updated(bins=self.bins, columns=self.columns)
        frame = _frame(self, X, fitting=True)
        with session(None) as database, open_source(frame, database, settings) as (rows, _):
            named = rows.names(settings.columns)
            places = {
                feature: place
                for place, feature in enumerate(features_of(rows.columns))
                if feature.ordered and (feature.name in named or not named)
            }
            if not places:
                raise SqlobodError("There is no column of numbers or dates to cut.")
            sample = draw_sample(rows, list(places), settings.sample_size)
        cut = [feature for feature in places if sample[feature].distinct_numbers >= settings.bins]
        self.features_ = [
            replace(feature, edges=sample[feature].quantile_edges(settings.bins, spikes=False))
            for feature in cut
        ]
        self.numbers_ = [frame.columns[places[feature]] for feature in cut]
        self.intervals_ = {feature.name: bin_labels(feature) for feature in self.features_}
        self.columns_ = list(frame.columns)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        frame, names = _frame(self, X), self._added()
        if self.features_:
            fitted = [feature.column for feature in self.features_]
            numbers = frame[self.numbers_]
            with (
                session(None) as database,
                open_source(numbers, database, Settings(), fitted) as (rows, _),
            ):
                frame = frame.join(binned_frame(self.features_, rows)[names])
        frame = frame[list(self.get_feature_names_out())]
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        kept = {"frame": self.columns_, "numbers": self.numbers_, "bins": []}[self.output]
        return np.array([*kept, *self._added()], dtype=object)

    def _added(self) -> list[str]:
        added = [f"{feature.name}_bins" for feature in self.features_]
        for name in set(added) & set(self.columns_):
            raise SqlobodError(f"The frame has a column {name!r} already. Rename it.")
        return added


def _frame(estimator: BaseEstimator, X: Any, fitting: bool = False) -> pd.DataFrame:
    """A new frame with no index. Columns that have no names are x0, x1, ..."""
    frame = X.to_pandas() if hasattr(X, "to_pandas") else pd.DataFrame(X).infer_objects()
    validate_data(estimator, frame, reset=fitting, skip_check_array=True)
    unnamed = [f"x{place}" for place in range(frame.shape[1])]
    names = getattr(estimator, "feature_names_in_", unnamed)
    return frame.set_axis(names, axis="columns").reset_index(drop=True)
