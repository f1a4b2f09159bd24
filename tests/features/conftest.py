import numpy as np
import pandas as pd
import pytest

from forest_core.features.prepare import prepare
from forest_core.tables import read_table, suggest_plan

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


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
    rng, n = np.random.default_rng(0), 600
    staff, late = rng.integers(0, 5, n), rng.random(n) < 0.25
    ticks = rng.random((n, 3)) < 0.5
    when = pd.Timestamp("2023-01-02") + pd.to_timedelta(rng.integers(0, 24 * 500, n), "h")
    makes = rng.choice(["Skoda", "Ford", "Audi"], n)
    score = staff - 3 * late + 2 * ticks[:, 0] + 3 * (when.day_of_week >= 5) + rng.normal(0, 0.5, n)
    return pd.DataFrame(
        {
            "Staff": np.where(rng.random(n) < 0.1, "Don't know", np.array(AGREEMENT)[staff]),
            "Price": rng.choice([*AGREEMENT, "Refused", "Don't know", None], n),
            "Channels": [";".join(np.array(["App", "Email", "Store"])[row]) for row in ticks],
            "Comment": chatter(rng, n) + np.where(late, " and LATE!", ""),
            "When": when,
            "Car": [f"{make} M{rng.integers(8)} {rng.integers(99)} TDI" for make in makes],
            "Score": score.round(2),
        }
    )
