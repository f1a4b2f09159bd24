import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_core.lessons.league import simulate_games
from forest_core.lessons.trial import hold_out


@pytest.fixture(scope="session")
def abc(example):
    frame = example("abc")
    return build_dataset(frame.iloc[:, :-1], frame.iloc[:, -1], "classification")


@pytest.fixture(scope="session")
def upcoming(games, example):
    return games.encode(example("saints_upcoming"))


@pytest.fixture(scope="session")
def league():
    return hold_out(simulate_games(1300))


@pytest.fixture(scope="session")
def untidy():
    """A table with blanks, a constant, an empty column and many levels. No classes: regression."""

    def make(n_rows, n_classes, seed=0):
        rng = np.random.default_rng(seed)
        size, kind = rng.normal(size=n_rows), rng.integers(30, size=n_rows)
        frame = pd.DataFrame(
            {
                'R&D "spend" <5\\': np.where(rng.random(n_rows) < 0.3, np.nan, size),
                "<b>kind</b> {x}": [f"![]({k})" if k else None for k in kind],
                "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(kind * 9, unit="D"),
                "flag": size > 0.5,
                "constant": 1.0,
                "empty": np.nan,
            }
        )
        y = pd.Series(size + kind % 2 + 0.3 * rng.normal(size=n_rows), name="<i>y</i>")
        if not n_classes:
            return build_dataset(frame, y, "regression")
        return build_dataset(frame, (y.rank() * n_classes // (n_rows + 1)), "classification")

    return make
