"""A study's results in the shapes that Python users get."""

import numpy as np
import pandas as pd

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold, decide
from forest_core.explain.importance import ENOUGH_ROWS, permutation_importance, usual_measure
from forest_core.study.predictions import score_rows
from forest_core.tables import Table


def predict(forest: Forest, table: Table, threshold: Threshold | None) -> pd.DataFrame:
    scored, target = score_rows(forest, table), forest.dataset.target
    answers = decide(scored.tally, threshold)
    if not forest.dataset.is_classification:
        low, high = scored.interval or (np.nan, np.nan)
        return pd.DataFrame({"prediction": answers, "low": low, "high": high})
    names = (f"chance of {label}" for label in target.written)
    chances = dict(zip(names, scored.tally.shares.T, strict=True))
    return pd.DataFrame({"prediction": pd.Index(target.classes)[answers.astype(int)], **chances})


def drivers(forest: Forest) -> pd.Series:
    dataset = forest.dataset
    found = permutation_importance(forest, measure=usual_measure(dataset), most_rows=ENOUGH_ROWS)
    names = [feature.name for feature in dataset.features]
    return pd.Series(found.mean, names, name="importance").iloc[found.order]
