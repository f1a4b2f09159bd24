import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest
from forest_core.features.dataset import build_dataset


@pytest.fixture(scope="session", params=range(8))
def forest(request):
    """Small forests on tables with blanks, categories and dates, under varied settings."""
    case = request.param
    rng, n = np.random.default_rng(case), 45
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(n) < 0.3, np.nan, rng.normal(size=n).round(1)),
            "count": rng.integers(0, 5, n),
            "team": pd.Series(rng.choice(list("abcdefg"), n)).mask(rng.random(n) < 0.1),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 400, n), "D"),
        }
    )
    signal = frame["count"] + rng.normal(size=n)
    if case % 4 == 3:
        dataset = build_dataset(frame, signal, "regression")
    else:
        dataset = build_dataset(frame, pd.cut(signal, 2 + case % 3, labels=False), "classification")
    settings = Settings(
        max_features=2,
        bootstrap=case % 3 != 1,
        max_samples=1.0 if case % 3 != 1 else 0.6,
        max_depth=None if case < 4 else 2,
        class_weight="balanced" if case == 5 else None,
        seed=case,
    )
    return grow_forest(dataset, settings, 12)
