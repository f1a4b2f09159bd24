from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_ui.paths import ASSETS

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of published tables that sits beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the published tables are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def examples():
    return ASSETS / "examples"


@pytest.fixture(scope="session")
def example(examples):
    return lambda name: pd.read_csv(examples / f"{name}.csv")


@pytest.fixture(scope="session")
def games(example):
    frame = example("saints")
    return build_dataset(frame.drop(columns="SaintsWon"), frame["SaintsWon"], "classification")


@pytest.fixture(scope="session")
def random_table():
    """Numbers, ties, categories and blanks. `n_classes` is 0 for regression."""

    def make(seed, n_rows, n_classes, n_levels=6):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {
                "smooth": rng.normal(size=n_rows),
                "stepped": rng.integers(0, 5, n_rows).astype(float),
                "flag": rng.choice(["no", "yes"], n_rows),
                "kind": rng.choice([f"k{i}" for i in range(n_levels)], n_rows),
            }
        )
        signal = frame["smooth"] + (frame["kind"] < "k3") + rng.normal(size=n_rows)
        y = (signal * 1.3 // 1 % n_classes).astype(int) if n_classes else signal
        frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.1, 0.5], frame.shape[1]))
        return build_dataset(frame, y, "classification" if n_classes else "regression")

    return make
