"""Sending rows down trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.route import BLOCK, route_trees
from forest_core.engine.sampling import Counts
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats

_SKIP_NONE = np.empty((0, 0), dtype=np.int32)


class Visits(NamedTuple):
    """Trees x rows, of which the first found[t] places of tree t are filled."""

    rows: NDArray[np.int64]
    leaves: NDArray[np.int64]
    answers: Floats
    found: NDArray[np.int64]


def as_matrix(dataset: Dataset, X: Floats) -> Floats:
    """X in the one form that the kernel takes. It reads without bounds checks."""
    X = np.require(X, np.float64, ["C", "W"])
    if X.ndim != 2 or X.shape[1] != dataset.n_features:
        raise ValueError(f"Expected rows of {dataset.n_features} features, not shape {X.shape}.")
    return X


def visit(
    dataset: Dataset, addresses: NDArray[np.int64], X: Floats, skip: Counts = _SKIP_NONE
) -> Visits:
    """Route X through the trees at `addresses`. A tree passes over rows where `skip` is not 0."""
    X = as_matrix(dataset, X)
    shape = (len(addresses), len(X))
    places, answers = np.empty((2, *shape), dtype=np.int64), np.empty(shape)
    found, room = np.empty(len(addresses), dtype=np.int64), np.empty(BLOCK, dtype=np.int64)
    route_trees(addresses, X, dataset.has_categories, skip, places, answers, found, room)
    return Visits(places[0], places[1], answers, found)
