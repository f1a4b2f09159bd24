"""Compiling the analyses' kernels before anyone waits for them."""

import numpy as np
import pandas as pd

from forest_core.engine import Settings, grow_forest
from forest_core.explain.effects import partial_dependence
from forest_core.explain.importance import permutation_importance
from forest_core.explain.shapley import shapley_values
from forest_core.features.dataset import build_dataset


def warm_up_analyses() -> None:
    """Compile them, or load them from disk. Call it after the engine's `warm_up`."""
    column = pd.Series(range(4), name="y")
    forest = grow_forest(build_dataset(column.to_frame("x"), column, "regression"), Settings(), 2)
    permutation_importance(forest, repeats=1)
    partial_dependence(forest, [0])
    shapley_values(forest, forest.dataset.X, np.zeros(4, dtype=np.int64))
