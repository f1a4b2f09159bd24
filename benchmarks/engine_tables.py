"""The tables that the engine is timed on: published ones, and generated ones of each shape."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_friedman1

from forest_core import read_table

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


class Problem(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    regression: bool = False


def published(file: str, target: str | int, *dropped: str, regression: bool = False) -> Problem:
    frame = read_table(SHARED / file).frame
    name = frame.columns[target] if isinstance(target, int) else target
    frame = frame[frame[name].notna()].reset_index(drop=True)
    return Problem(frame.drop(columns=[name, *dropped]), frame[name], regression)


def _named(X: np.ndarray, y: np.ndarray, regression: bool = False) -> Problem:
    return Problem(pd.DataFrame(X).add_prefix("x"), pd.Series(y, name="y"), regression)


def clusters(rows: int, columns: int, classes: int = 2) -> Problem:
    shape = {"n_informative": max(10, columns // 20), "n_classes": classes, "flip_y": 0.03}
    return _named(*make_classification(rows, columns, random_state=0, **shape))


def half_blank(rows: int) -> Problem:
    X, y, _ = clusters(rows, 20)
    return Problem(X.mask(np.random.default_rng(0).random(X.shape) < 0.5), y)


def many_levels(rows: int) -> Problem:
    rng, columns, effect = np.random.default_rng(0), {}, np.zeros(rows)
    for n_levels in (5, 12, 30, 50, 100, 200, 500, 1000):
        codes = rng.integers(n_levels, size=rows)
        columns[f"of{n_levels}"] = pd.Categorical(codes.astype(str))
        effect += rng.normal(size=n_levels)[codes]
    return Problem(pd.DataFrame(columns), pd.Series(effect + rng.normal(size=rows) > 0, name="y"))


TABLES: dict[str, Callable[[], Problem]] = {
    "sonar": lambda: published("breiman/sonar.csv", "Class"),
    "telco_churn": lambda: published("tables/telco_churn.csv", "Churn", "customerID"),
    "letters": lambda: published("breiman/letters.csv", "lettr"),
    "adult": lambda: published("tables/adult.data", -1),
    "diamonds": lambda: published("tables/diamonds.csv", "price", regression=True),
    "continuous": lambda: clusters(100_000, 20),
    "wide": lambda: clusters(5_000, 1_000),
    "many-class": lambda: clusters(30_000, 20, classes=20),
    "many-category": lambda: many_levels(50_000),
    "blank-heavy": lambda: half_blank(50_000),
    "friedman": lambda: _named(*make_friedman1(50_000, noise=1, random_state=0), regression=True),
    # No tuning of the engine looked at these.
    "german_credit": lambda: published("breiman/german_credit.csv", "class"),
    "sat_images": lambda: published("breiman/sat_images.csv", "classes"),
    "abalone": lambda: published("breiman/abalone.csv", "Class_Rings", regression=True),
    "bike_hour": lambda: published(
        "tables/bike_hour.csv", "cnt", "instant", "dteday", "casual", "registered", regression=True
    ),
    "million": lambda: clusters(1_000_000, 20),
}
