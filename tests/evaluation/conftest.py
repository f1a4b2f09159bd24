from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_core.features.units import Units


@pytest.fixture(scope="session")
def make():
    """Datasets of normal columns. `signal` is how strongly the first column sets the target."""

    def dataset(n=300, signal=0.0, shares=(0.5, 0.5), seed=0, columns=4, repeats=1):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(n, columns))
        score = signal * X[:, 0] + rng.normal(size=n)
        if shares is None:
            y, task = score, "regression"
        else:
            ends = np.rint(np.cumsum(shares) * n)
            y, task = np.searchsorted(ends, score.argsort().argsort(), "right"), "classification"
        frame = pd.DataFrame(np.tile(X, (repeats, 1))).add_prefix("x")
        made = build_dataset(frame, pd.Series(np.tile(y, repeats), name="y"), task)
        return replace(made, units=Units(np.arange(n * repeats) % n)) if repeats > 1 else made

    return dataset
