"""Each library's forest behind one interface, with equal threads, trees, m and leaf size.

Fitting starts from the data frame and includes encoding and the out-of-bag error.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from engine_tables import Problem

from forest_core import ForestClassifier, ForestRegressor


class Setup(NamedTuple):
    trees: int
    m: int
    threads: int
    seed: int = 0
    leaf: int = 1


class Fitted(NamedTuple):
    oob_error: float
    predict: Callable[[pd.DataFrame], Any]
    shares: Callable[[pd.DataFrame], Any] | None = None  # where this costs more than `predict`


def _arguments(setup: Setup) -> dict[str, int]:
    names = ("n_estimators", "max_features", "n_jobs", "random_state", "min_samples_leaf")
    return dict(zip(names, setup, strict=True))


def fit_ours(problem: Problem, setup: Setup) -> Fitted:
    kind = ForestRegressor if problem.regression else ForestClassifier
    model = kind(**_arguments(setup)).fit(problem.X, problem.y)
    return Fitted(model.oob_error_, model.predict, getattr(model, "predict_proba", None))


def as_matrix(X: pd.DataFrame, fill_blanks: bool = False) -> np.ndarray:
    """Categories as their codes, which is the cheapest encoding for the peers."""
    if any(dtype.kind not in "iufb" for dtype in X.dtypes):
        columns = [c.cat.codes if c.dtype == "category" else c for _, c in X.items()]
        matrix = np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])
    else:
        matrix = X.to_numpy(dtype=np.float32, copy=True)
    return np.where(np.isnan(matrix), np.float32(-999), matrix) if fill_blanks else matrix


def fit_scikit(module: str, problem: Problem, setup: Setup) -> Fitted:
    # Given a blank, scikit-learn-intelex hands the whole job back to scikit-learn.
    encode = partial(
        as_matrix, fill_blanks=module == "sklearnex" and problem.X.isna().any(axis=None)
    )
    name = "RandomForestRegressor" if problem.regression else "RandomForestClassifier"
    model = getattr(import_module(f"{module}.ensemble"), name)(oob_score=True, **_arguments(setup))
    y = problem.y.to_numpy(float) if problem.regression else pd.factorize(problem.y)[0]
    model.fit(encode(problem.X), y)
    error = (
        np.mean((model.oob_prediction_.ravel() - y) ** 2)
        if problem.regression
        else 1 - model.oob_score_
    )
    return Fitted(float(error), lambda X: model.predict(encode(X)))


def fit_ydf(problem: Problem, setup: Setup) -> Fitted:
    ydf = import_module("ydf")
    learner = ydf.RandomForestLearner(
        label="label",
        task=ydf.Task.REGRESSION if problem.regression else ydf.Task.CLASSIFICATION,
        num_trees=setup.trees,
        num_candidate_attributes=setup.m,
        num_threads=setup.threads,
        random_seed=setup.seed,
        min_examples=setup.leaf,
        max_depth=-1,
    )
    y = problem.y if problem.regression else problem.y.astype(str)
    model = learner.train(problem.X.assign(label=y), verbose=0)
    score = model.self_evaluation()
    error = score.rmse**2 if problem.regression else 1 - score.accuracy
    return Fitted(error, partial(model.predict, num_threads=setup.threads))


PEERS: dict[str, Callable[[Problem, Setup], Fitted]] = {
    "intelex": partial(fit_scikit, "sklearnex"),
    "scikit-learn": partial(fit_scikit, "sklearn"),
    "YDF": fit_ydf,
}
