"""Which rows the study's forest is not made for: known patients, or new stores."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.features.dataset import Dataset
from forest_core.features.feature import Feature, learn_feature
from forest_core.tables.plan import Plan
from forest_core.tables.roles.group_labels import group_labels
from forest_core.tables.table import Table


def of_the_other_kind(
    table: Table, plan: Plan, dataset: Dataset, rows: pd.DataFrame
) -> NDArray[np.bool_]:
    """Which `rows` are of known individuals if the plan expects new ones, or the other way round.

    A row that does not say whose it is counts as new.
    """
    case = plan.new_case
    if not plan.fits_each_row or case.individual not in rows:
        return np.zeros(len(rows), bool)
    learned_from = table.column(str(case.individual)).reindex(dataset.row_numbers)
    known = _labels(group_labels(learned_from, case.by_stem))
    is_known = known.encode(group_labels(rows[case.individual], case.by_stem)) < len(known.labels)
    return is_known if case.group else ~is_known


def _labels(column: pd.Series) -> Feature:
    return learn_feature(str(column.name), column.astype("category"))[0]
