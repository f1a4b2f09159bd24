"""A study's results in the shapes that Python users get."""

import pandas as pd

from forest_core.study.model import Model
from forest_core.study.predictions import require_columns
from forest_core.tables import Table


def predict(model: Model, table: Table) -> pd.DataFrame:
    require_columns(model.encoder, table)
    return model.predict(table.frame)
