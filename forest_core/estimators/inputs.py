"""What callers pass to an estimator, checked and put in the engine's terms."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from forest_core.features.dataset import Dataset
from forest_core.features.units import read_groups
from forest_core.tables.plan import NewCase
from forest_core.tables.table import Task


def has_names(X: Any) -> bool:
    """Whether X is a pandas, pyarrow or Polars table."""
    return isinstance(X, pd.DataFrame) or (hasattr(X, "to_pandas") and hasattr(X, "schema"))


def as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return pd.DataFrame(X.to_pandas())
    cells = check_array(_keep_types(X), dtype=None, ensure_all_finite=False)
    return pd.DataFrame(cells, copy=False)


def as_target(y: Any, task: Task) -> pd.Series:
    if not isinstance(y, pd.Series):
        y = pd.Series(column_or_1d(_keep_types(y), warn=True))
    if task == "classification" and y.dtype.kind in "fc":
        check_classification_targets(y.dropna().to_numpy())
    return y.reset_index(drop=True)


def class_type(target: pd.Series) -> Any:
    """The dtype that scikit-learn's metrics will find in the same target."""
    known = int(np.argmax(~pd.isna(target.array)))
    return np.asarray(target.array[known : known + 1]).dtype


def class_weights(given: Any, classes: tuple[Any, ...]) -> Any:
    """As in scikit-learn, a name that these rows lack passes if every class that they have is
    named: it is then a fold without that class, not a misspelling."""
    if not isinstance(given, dict):
        return "balanced" if given == "balanced_subsample" else given
    strangers = [name for name in given if name not in classes]
    if strangers and not all(name in given for name in classes):
        raise ValueError(f"class_weight names {strangers}, but the classes are {classes}.")
    return tuple(float(given.get(name, 1)) for name in classes)


def with_weights(dataset: Dataset, sample_weight: Any) -> Dataset:
    """Equal weights change nothing."""
    if sample_weight is None:
        return dataset
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(_rows_given(dataset), weights)
    _require_one_a_row("sample_weight", weights, dataset)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must hold finite numbers from 0 up.")
    weights = weights[dataset.row_numbers]
    if not weights.any():
        raise ValueError("Every sample_weight is zero: at least one weight must be above zero.")
    return replace(dataset, weights=weights) if np.ptp(weights) else dataset


def with_groups(dataset: Dataset, groups: Any) -> Dataset:
    if groups is None:
        return dataset
    labels = np.asarray(_keep_types(groups))
    _require_one_a_row("groups", labels, dataset)
    frame = pd.DataFrame({"groups": labels[dataset.row_numbers]})
    return replace(dataset, units=read_groups(frame, NewCase(group="groups")))


def given_samples(dataset: Dataset, samples: Any) -> tuple[tuple[int, ...], ...] | None:
    """Rows of X as rows of the dataset, which lacks those with a blank target."""
    if samples is None:
        return None
    if any(np.ndim(sample) != 1 for sample in samples):
        raise ValueError("samples must list each tree's rows. Pass weights as sample_weight=.")
    if dataset.weights is not None or dataset.units is not None:
        raise ValueError("samples replaces the random draws, so omit sample_weight and groups.")
    places = pd.Index(dataset.row_numbers)
    return tuple(tuple(places.get_indexer(pd.Index(sample)).tolist()) for sample in samples)


def _rows_given(dataset: Dataset) -> int:
    return dataset.n_rows + dataset.n_blank_targets


def _require_one_a_row(name: str, values: np.ndarray, dataset: Dataset) -> None:
    if values.shape != (n := _rows_given(dataset),):
        raise ValueError(f"{name} must have one value for each of {n} rows, not {values.shape}.")


def _keep_types(values: ArrayLike) -> Any:
    """A list with text in it as objects: numpy would turn its numbers and blanks into text too."""
    if isinstance(values, list | tuple) and np.asarray(values).dtype.kind == "U":
        return np.array(values, dtype=object)
    return values
