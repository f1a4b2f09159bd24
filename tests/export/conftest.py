import numpy as np
import pandas as pd
import pytest

from forest_core import open_study


def orders_csv(n=160, seed=0):
    """Made-up orders with few and many categories, dates, truth values and blanks in each."""
    rng = np.random.default_rng(seed)
    shop, weight = rng.integers(40, size=n), rng.gamma(3, size=n).round(2)
    day = rng.integers(365, size=n)
    frame = pd.DataFrame(
        {
            "shop": [f"shop {i}" for i in shop],
            "région": rng.choice(["North", "South", "=East", "Öst"], n),
            "sent": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
            "weight": weight,
            "gift": rng.choice(["TRUE", "FALSE"], n),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.12)
    frame["insured"], frame["items"] = rng.random(n) < 0.5, rng.integers(1, 6, n)
    frame["days"] = (shop % 3 + weight + day / 120 + rng.normal(size=n) + 3).round(1)
    frame["outcome"] = pd.cut(
        frame["days"], [-9, 7.5, 9.5, 99], labels=["early", "on time", "late"]
    )
    frame.loc[:3, ["days", "outcome"]] = None
    return frame.to_csv(index=False).encode()


@pytest.fixture(scope="session")
def make_study():
    def make(task="classification", n_trees=6, threshold=None, **settings):
        target, other = ("outcome", "days") if task == "classification" else ("days", "outcome")
        study = open_study(orders_csv(), target, [other]).with_trees(n_trees)
        study = study.with_settings(**settings)
        return study.with_threshold(threshold) if threshold else study

    return make
