"""The engine behind scikit-learn's interface."""

import math
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from forest_core.engine import Settings, grow_forest
from forest_core.engine.node_table import node_table
from forest_core.explain.importance import impurity_importance, permutation_importance
from forest_core.features.dataset import Dataset, build_dataset
from forest_core.features.feature import Floats
from forest_core.tables.table import Task


class _Forest(BaseEstimator):
    """Parameters have scikit-learn's meanings, except as docs/python-api.md lists."""

    _task: ClassVar[Task]

    def fit(self, X: Any, y: Any, samples: list[list[int]] | None = None) -> Self:
        """X may hold text, booleans, dates and blanks. `samples` gives each tree's rows, from 0."""
        if not isinstance(self.n_estimators, Integral) or int(self.n_estimators) < 1:
            raise ValueError(f"n_estimators must be 1 or more, not {self.n_estimators!r}.")
        validate_data(self, frame := _as_frame(X), y, skip_check_array=True)
        target = self._as_target(y)
        check_consistent_length(frame, target)
        if not isinstance(X, pd.DataFrame):
            frame = frame.add_prefix("x")
        elif frame.columns.has_duplicates:
            raise ValueError("X has two columns of the same name: rename one.")
        dataset = build_dataset(frame.reset_index(drop=True), target, self._task)
        settings = self._settings(dataset, samples)
        self.forest_ = grow_forest(dataset, settings, int(self.n_estimators), self.n_jobs)
        self.n_blank_targets_ = dataset.n_blank_targets
        self.oob_error_curve_ = self.forest_.oob_curve.error
        self.oob_error_ = float(self.oob_error_curve_[-1])
        self.oob_rows_scored_ = int(self.forest_.oob_curve.scored[-1])
        if dataset.is_classification:
            self.classes_ = np.array(dataset.target.classes, dtype=_class_type(target))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        encoded = self._encode(X)
        return self._decode(self.forest_.predict(encoded, self.n_jobs))

    def tree_predictions(self, X: Any) -> NDArray[Any]:
        """Each tree's answer: rows x trees."""
        encoded = self._encode(X)
        return self._decode(self.forest_.answers(encoded, self.n_jobs))

    @property
    def in_bag_counts_(self) -> NDArray[np.int32]:
        """How often each tree drew each row of X: trees x rows."""
        dataset = self.forest_.dataset
        counts = np.zeros((self.forest_.n_trees, dataset.n_rows + self.n_blank_targets_), np.int32)
        counts[:, dataset.row_numbers] = self.forest_.in_bag()
        return counts

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the trees removed."""
        check_is_fitted(self)
        return impurity_importance(self.forest_)

    def oob_importances(self) -> pd.Series:
        """The rise in out-of-bag error when each column is shuffled."""
        check_is_fitted(self)
        rises = permutation_importance(self.forest_, n_jobs=self.n_jobs).mean
        return pd.Series(rises, index=self._names(), name="oob_importance")

    def tree_table(self, i: int) -> pd.DataFrame:
        """Tree i, a row a node, root first."""
        check_is_fitted(self)
        return node_table(self.forest_.trees[i])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _names(self) -> list[str]:
        return [feature.name for feature in self.forest_.dataset.features]

    def _encode(self, X: Any) -> Floats:
        if not hasattr(self, "forest_"):  # the full check is slow beside predicting one row
            check_is_fitted(self)
        dataset = self.forest_.dataset
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            return dataset.encode(X, contiguous=False)
        shaped = isinstance(X, np.ndarray) and X.shape[1:] == (dataset.n_features,) and len(X)
        if shaped and X.dtype.kind in "iuf" and dataset.encoder.only_numbers:
            return np.asarray(X, dtype=np.float64)
        frame = _as_frame(X)
        if frame.shape[1] != dataset.n_features:
            raise ValueError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} "
                f"is expecting {dataset.n_features} features as input."
            )
        return dataset.encode(frame.set_axis(self._names(), axis=1))

    def _decode(self, answers: Floats) -> NDArray[Any]:
        return self.classes_[answers.astype(np.intp)] if self._task == "classification" else answers

    def _as_target(self, y: Any) -> pd.Series:
        if not isinstance(y, pd.Series):
            y = pd.Series(column_or_1d(_keep_types(y), warn=True))
        if self._task == "classification" and y.dtype.kind in "fc":
            check_classification_targets(y.dropna().to_numpy())
        return y.reset_index(drop=True)

    def _settings(self, dataset: Dataset, samples: list[list[int]] | None) -> Settings:
        n, seed, m = dataset.n_rows, self.random_state, self.max_features
        fraction = 1.0 if self.max_samples is None else self.max_samples
        if isinstance(fraction, Integral):
            if not 1 <= int(fraction) <= n:
                raise ValueError(f"max_samples as a count must be from 1 to {n}, not {fraction}.")
            fraction = int(fraction) / n
        if _is_share(m):
            m = max(1, int(m * dataset.n_features))
        leaf, split = self.min_samples_leaf, self.min_samples_split
        return Settings(
            max_features="all" if m is None else m,
            max_samples=fraction,
            bootstrap=self.bootstrap,
            features_per_tree=self.features_per_tree,
            max_depth=self.max_depth,
            max_leaf_nodes=self.max_leaf_nodes,
            min_samples_leaf=math.ceil(leaf * n) if _is_share(leaf) else leaf,
            min_samples_split=max(2, math.ceil(split * n)) if _is_share(split) else split,
            min_impurity_decrease=self.min_impurity_decrease,
            ccp_alpha=self.ccp_alpha,
            charge_many_levels=True,
            seed=int(
                seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31)
            ),
            samples=None if samples is None else _among_known(dataset, samples),
            **self._task_settings(dataset),
        )

    def _task_settings(self, dataset: Dataset) -> dict[str, Any]:
        raise NotImplementedError

    def _keep(self, parameters: dict[str, Any]) -> None:
        for name in parameters.keys() - {"self"}:
            setattr(self, name, parameters[name])


class ForestClassifier(ClassifierMixin, _Forest):
    """A random forest in which each tree casts one vote."""

    _task = "classification"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: float | str | None = "sqrt",
        max_samples: float | None = 1.0,
        bootstrap: bool = True,
        criterion: str = "gini",
        class_weight: str | dict[Any, float] | None = None,
        features_per_tree: bool = False,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: float = 1,
        min_samples_split: float = 2,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self._keep(locals())

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes: rows x classes."""
        encoded = self._encode(X)
        return self.forest_.votes(encoded, self.n_jobs).shares

    def _task_settings(self, dataset: Dataset) -> dict[str, Any]:
        weights, classes = self.class_weight, dataset.target.classes
        if isinstance(weights, dict):
            if strangers := [name for name in weights if name not in classes]:
                raise ValueError(f"class_weight names {strangers}, but the classes are {classes}.")
            weights = tuple(float(weights.get(name, 1)) for name in classes)
        return {"criterion": self.criterion, "class_weight": weights}


class ForestRegressor(RegressorMixin, _Forest):
    """A random forest that averages its trees."""

    _task = "regression"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: float | str | None = "auto",
        max_samples: float | None = 1.0,
        bootstrap: bool = True,
        criterion: str = "squared_error",
        features_per_tree: bool = False,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: float = 1,
        min_samples_split: float = 2,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self._keep(locals())

    def _task_settings(self, dataset: Dataset) -> dict[str, Any]:
        if self.criterion != "squared_error":
            raise ValueError(f"criterion must be 'squared_error', not {self.criterion!r}.")
        return {}


def _keep_types(values: ArrayLike) -> Any:
    """A list with text in it as objects: numpy would turn its numbers and blanks into text too."""
    if isinstance(values, list | tuple) and np.asarray(values).dtype.kind == "U":
        return np.array(values, dtype=object)
    return values


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return pd.DataFrame(X.to_pandas())
    return pd.DataFrame(
        check_array(_keep_types(X), dtype=None, ensure_all_finite=False), copy=False
    )


def _class_type(target: pd.Series) -> Any:
    """The dtype that scikit-learn's metrics will find in the same target."""
    known = int(np.argmax(~pd.isna(target.array)))
    return np.asarray(target.array[known : known + 1]).dtype


def _is_share(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1


def _among_known(dataset: Dataset, samples: list[list[int]]) -> tuple[tuple[int, ...], ...]:
    """Rows of X as rows of the dataset, which lacks those with a blank target."""
    places = pd.Index(dataset.row_numbers)
    return tuple(tuple(places.get_indexer(pd.Index(sample)).tolist()) for sample in samples)
