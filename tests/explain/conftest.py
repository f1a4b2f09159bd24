from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, default_settings, grow_forest
from forest_core.features.dataset import build_dataset
from forest_core.tables.times import Times


@pytest.fixture(scope="session")
def forest_on():
    def grow(columns, target, n_trees=40, **settings):
        target = pd.Series(target, name="y")
        task = "regression" if target.dtype.kind == "f" else "classification"
        dataset = build_dataset(pd.DataFrame(columns), target, task)
        return grow_forest(dataset, Settings(**settings), n_trees)

    return grow


@pytest.fixture(scope="session", params=["two classes", "three classes", "regression"])
def mixed(request, forest_on):
    """A small forest that meets every kind of split: numbers, few and many levels, and blanks."""
    rng, n = np.random.default_rng(1), 150
    size, town = rng.normal(size=n), rng.integers(0, 45, n)
    colour, count = rng.choice(["red", "green", "blue"], n), rng.integers(0, 4, n)
    score = size + (colour == "red") * count + town % 2 + rng.normal(0, 0.5, n)
    columns = {
        "size": np.where(rng.random(n) < 0.15, np.nan, size),
        "colour": np.where(rng.random(n) < 0.1, None, colour),
        "town": [f"town {number}" for number in town],
        "count": count,
        "constant": np.ones(n),
    }
    target = {
        "two classes": score > 1,
        "three classes": np.digitize(score, [0.3, 1.6]),
        "regression": score,
    }
    return forest_on(columns, target[request.param], 12, max_features=2)


@pytest.fixture(scope="session")
def oob_shares():
    """Rows x classes (or x 1) the slow way: every tree answers every row, and most are ignored."""

    def shares(forest, X):
        unseen, answers = (forest.in_bag() == 0).T[:, :, None], forest.answers(X)[:, :, None]
        if forest.dataset.is_classification:
            answers = answers == np.arange(forest.dataset.n_classes)
        with np.errstate(invalid="ignore"):
            return (answers * unseen).sum(axis=1) / unseen.sum(axis=1)

    return shares


@pytest.fixture(scope="session")
def survey_forest(prepared, questionnaire):
    dataset = prepared(questionnaire)[1]
    return grow_forest(dataset, default_settings(dataset), 30)


@pytest.fixture(scope="session")
def timed_forest(forest_on):
    """For later times, on a table with a trend."""
    rng, day = np.random.default_rng(0), np.arange(600.0)
    x = rng.normal(size=600)
    dataset = forest_on(
        {"day": day, "x": x}, day / 300 + 2 * x + rng.normal(0, 0.3, 600), 1
    ).dataset
    return grow_forest(replace(dataset, times=Times(day, ("day",), False)), Settings("all"), 20)
