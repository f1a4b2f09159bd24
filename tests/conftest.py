from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_core.features.prepare import prepare
from forest_core.tables import read_table, suggest_plan
from forest_ui.paths import ASSETS
from tests.needs import lacking

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of published tables that sits beside the checkout."""
    if not SHARED_DATA.is_dir():
        lacking("the published tables are not in ../shared/data")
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


@pytest.fixture(scope="session")
def prepared():
    """A frame as the app would read and encode it, with the last column as the target."""

    def make(frame):
        table = read_table(frame.to_csv(index=False).encode(), name="table.csv")
        return table, prepare(table, suggest_plan(table, frame.columns[-1]))

    return make


@pytest.fixture(scope="session")
def chatter():
    """Comments of six words from `n_words`, the earlier ones commoner."""

    def make(rng, n_rows, n_words=300):
        words = np.array(
            [f"w{a}{b}" for a in "bcdfghjklmnpqrstvwxz" for b in "bcdfghjklmnpqrstvwxz"]
        )
        odds = 1 / np.arange(3, n_words + 3)
        picks = rng.choice(words[:n_words], (n_rows, 6), p=odds / odds.sum())
        return pd.Series([" ".join(line) for line in picks])

    return make


@pytest.fixture(scope="session")
def questionnaire(chatter):
    """Scales, several answers, text, dates and names, with a score that follows four of them."""
    steps = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    rng, n = np.random.default_rng(0), 600
    staff, late = rng.integers(0, 5, n), rng.random(n) < 0.25
    ticks = rng.random((n, 3)) < 0.5
    when = pd.Timestamp("2023-01-02") + pd.to_timedelta(rng.integers(0, 24 * 500, n), "h")
    makes = rng.choice(["Skoda", "Ford", "Audi"], n)
    score = staff - 3 * late + 2 * ticks[:, 0] + 3 * (when.day_of_week >= 5) + rng.normal(0, 0.5, n)
    return pd.DataFrame(
        {
            "Staff": np.where(rng.random(n) < 0.1, "Don't know", np.array(steps)[staff]),
            "Price": rng.choice([*steps, "Refused", "Don't know", None], n),
            "Channels": [";".join(np.array(["App", "Email", "Store"])[row]) for row in ticks],
            "Comment": chatter(rng, n) + np.where(late, " and LATE!", ""),
            "When": when,
            "Car": [f"{make} M{rng.integers(8)} {rng.integers(99)} TDI" for make in makes],
            "Score": score.round(2),
        }
    )
