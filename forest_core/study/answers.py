"""A study's results in the shapes that Python users get."""

import pandas as pd

from forest_core.engine import Forest
from forest_core.explain.importance import ENOUGH_ROWS, permutation_importance, usual_measure
from forest_core.study.model import Model
from forest_core.study.predictions import require_columns
from forest_core.tables import Table


def predict(model: Model, table: Table) -> pd.DataFrame:
    require_columns(model.encoder, table)
    return model.predict(table.frame)


def drivers(forest: Forest) -> pd.Series:
    dataset = forest.dataset
    found = permutation_importance(forest, measure=usual_measure(dataset), most_rows=ENOUGH_ROWS)
    names = [feature.name for feature in dataset.features]
    return pd.Series(found.mean, names, name="importance").iloc[found.order]
