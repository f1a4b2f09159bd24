"""The column that a table's owner most likely wants to predict, and whether as classes."""

from collections.abc import Collection

import pandas as pd

from forest_core.tables import limits
from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.contents import content_of
from forest_core.tables.roles.target_signals import target_signals
from forest_core.tables.table import Task
from forest_core.tables.words import name_words

# What each signal adds to a column's score. Fitted on real tables, then rounded, and tilted
# towards the last column, which is where people who prepare a table for a model put the answer.
_WEIGHTS = {
    # The name
    "named target": 4.5,
    "named event": 4.5,
    "named y": 4,
    "named amount": 3,
    "in the title": 3,
    "named result": 2,
    "sums up": 1.5,
    "has a logarithm": 1.5,
    "outcome inside a word": 1.25,
    "named verdict": 0.5,
    "named key": -0.5,
    "named given": -1.5,
    "one of a series": -1.5,
    "price of what is sold": -3,
    # The values
    "counts": 1,
    "explained": 0.75,
    "rare kind": 0.75,
    "few numbers": -1,
    "even groups": -1,
    "balanced": -1.5,
    "blank": -2,
    "many classes": -2,
    "fixed for a key": -2,
    # The place
    "last, and yes or no": 3,
    "last": 1.5,
    "class beside measurements": 1.5,
    "first": 1.5,
    "last, and named": 0.75,
    "last not given": 0.75,
    "early": 0.75,
}


def guess_target(frame: pd.DataFrame, unusable: Collection[str], file_name: str = "") -> str:
    """The column with the most signs of being an outcome."""
    usable = [
        str(name)
        for name, dtype in frame.dtypes.items()
        if name not in unusable and dtype.kind != "M" and not _names_the_rows(dtype, len(frame))
    ]
    signals = target_signals(frame, usable, file_name) if usable and len(frame) else {}
    scores = {
        name: sum(_WEIGHTS[signal] * strength for signal, strength in found.items())
        for name, found in signals.items()
    }
    ranked = sorted(scores, key=scores.__getitem__)[::-1]  # ties go to the last
    return next((name for name in ranked if _can_be_predicted(frame[name])), str(frame.columns[-1]))


def _names_the_rows(dtype: object, n_rows: int) -> bool:
    return isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) == n_rows > 3


def _can_be_predicted(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        few = 1 < len(column.dtype.categories) <= limits.MAX_CLASSES
        return few and content_of(str(column.name), column) not in ("text", "answers")
    return True


def guess_task(column: pd.Series) -> Task:
    """Numbers are classes when there are two, a handful of whole ones, or the name says so."""
    if column.dtype.kind not in "if":
        return "classification"
    if column.iloc[:1000].nunique() > 30:
        return "regression"
    values = column.dropna().unique()
    if len(values) <= 2:
        return "classification"
    named = name_words(str(column.name))[-1:]
    most = 30 if set(named) & (vocabulary.CLASS | {"type", "category", "digit", "group"}) else 5
    few = len(values) <= min(most, column.count() / 2) and not (values % 1).any()
    return "classification" if few else "regression"
