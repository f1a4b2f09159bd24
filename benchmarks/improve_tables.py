"""The tables on which "Improve the forest" is compared with CatBoost, and CatBoost's results."""

import hashlib
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from engine_tables import Problem, published
from sklearn.model_selection import KFold

FOLDS = 3
_CACHE = Path(tempfile.gettempdir()) / "forest-explorer-catboost"

_numbers = partial(published, regression=True)
TABLES: dict[str, Callable[[], Problem]] = {
    "glass": partial(published, "breiman/glass.csv", "Type"),
    "diabetes": partial(published, "breiman/diabetes.csv", "diabetes"),
    "sonar": partial(published, "breiman/sonar.csv", "Class"),
    "vowel": partial(published, "breiman/vowel.csv", "Class"),
    "vehicle": partial(published, "breiman/vehicle.csv", "Class"),
    "german_credit": partial(published, "breiman/german_credit.csv", "class"),
    "image_segmentation": partial(published, "breiman/image_segmentation.csv", "class"),
    "votes": partial(published, "breiman/votes.csv", "Class"),
    "liver": partial(published, "breiman/liver.csv", "selector"),
    "titanic": partial(
        published, "tables/titanic.csv", "Survived", "PassengerId", "Name", "Ticket", "Cabin"
    ),
    "adult": partial(published, "tables/adult.data", -1),
    "abalone": partial(_numbers, "breiman/abalone.csv", "Class_Rings"),
    "servo": partial(_numbers, "breiman/servo.csv", "class"),
    "diamonds": partial(_numbers, "tables/diamonds.csv", "price"),
    "bike_hour": partial(
        _numbers, "tables/bike_hour.csv", "cnt", "instant", "dteday", "casual", "registered"
    ),
    "letters": partial(published, "breiman/letters.csv", "lettr"),
    # The method was settled without looking at these.
    "breast_cancer": partial(published, "breiman/breast_cancer.csv", "Class"),
    "ionosphere": partial(published, "breiman/ionosphere.csv", "Class"),
    "ecoli": partial(published, "breiman/ecoli.csv", "class"),
    "sat_images": partial(published, "breiman/sat_images.csv", "classes"),
    "telco_churn": partial(published, "tables/telco_churn.csv", "Churn", "customerID"),
    "ozone": partial(_numbers, "breiman/ozone.csv", "ozone"),
    "wine_quality": partial(_numbers, "tables/winequality-white.csv", "quality"),
    "flights": partial(_numbers, "tables/flights.csv", "ARR_DELAY", "DIVERTED", "CANCELLED"),
}


def outer_folds(problem: Problem, most_rows: int | None) -> Iterator[tuple[Problem, Problem]]:
    """Rows to learn from and rows to test on, out of at most `most_rows` random ones."""
    X, y, regression = problem
    rows = np.sort(np.random.default_rng(0).permutation(len(y))[:most_rows])
    for parts in KFold(FOLDS, shuffle=True, random_state=0).split(rows):
        train, test = (Problem(X.iloc[rows[p]], y.iloc[rows[p]], regression) for p in parts)
        yield train, test


def squared_loss(test: Problem, answers: np.ndarray, classes: list[object]) -> float:
    """The mean squared error of numbers, or the Brier score of a chance for each of `classes`."""
    if test.regression:
        return float(np.mean((np.ravel(answers) - test.y.to_numpy(float)) ** 2))
    truth = pd.get_dummies(test.y.astype(str).to_numpy(), dtype=float)
    chances = pd.DataFrame(answers, columns=list(map(str, classes)))
    return float((chances.sub(truth, fill_value=0) ** 2).sum(axis=1).mean())


def catboost_result(train: Problem, test: Problem) -> tuple[float, float]:
    """The loss of CatBoost's defaults, and its CPU seconds on one thread. Kept between runs."""
    hashed = pd.util.hash_pandas_object(train.X.assign(target_=train.y.astype(str)))
    kept = _CACHE / f"{hashlib.sha256(hashed.to_numpy().tobytes()).hexdigest()[:20]}.json"
    if not kept.exists():
        _CACHE.mkdir(exist_ok=True)
        kept.write_text(json.dumps(_run_catboost(train, test)))
    loss, seconds = json.loads(kept.read_text())
    return loss, seconds


def _run_catboost(train: Problem, test: Problem) -> tuple[float, float]:
    from catboost import CatBoostClassifier, CatBoostRegressor

    words = [name for name, column in train.X.items() if column.dtype.kind not in "iuf"]

    def as_taken(X: pd.DataFrame) -> pd.DataFrame:
        return X.assign(**{name: X[name].astype(object).map(str).astype(object) for name in words})

    kind = CatBoostRegressor if train.regression else CatBoostClassifier
    model = kind(cat_features=words, thread_count=1, verbose=False, allow_writing_files=False)
    X, y = as_taken(train.X), train.y.to_numpy(float if train.regression else str)
    start = time.process_time()
    model.fit(X, y)
    seconds = time.process_time() - start
    if train.regression:
        return squared_loss(test, model.predict(as_taken(test.X)), []), seconds
    return squared_loss(test, model.predict_proba(as_taken(test.X)), model.classes_), seconds
