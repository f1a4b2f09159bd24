"""The column that a table's owner most likely wants to predict, and whether as classes."""

from collections.abc import Collection

import pandas as pd

from forest_core.tables import limits
from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.contents import content_of
from forest_core.tables.table import Task
from forest_core.tables.words import name_words


def guess_target(frame: pd.DataFrame, unusable: Collection[str], file_name: str = "") -> str:
    """By name if any says so; else the only column of classes if it comes first; else the last."""
    names = [str(name) for name in frame.columns]
    kinds = dict(zip(names, frame.dtypes, strict=True))
    usable = [name for name in names if name not in unusable and _can_be_predicted(frame[name])]
    words = {name: set(name_words(name)) for name in usable}
    known = vocabulary.TARGET | vocabulary.EVENT | vocabulary.AMOUNT | vocabulary.LAST_COLUMN
    if not usable or known.intersection(words.get(names[-1], ())):
        return names[-1]
    for hints in (vocabulary.TARGET, vocabulary.EVENT, vocabulary.AMOUNT):
        if hinted := [name for name in usable if words[name] & hints]:
            return min(reversed(hinted), key=lambda name: len(words[name]))
    title = name_words(file_name.rpartition(".")[0])
    if namesake := [name for name in usable if title and name_words(name) == title]:
        return namesake[0]
    classes = [name for name in usable if kinds[name].kind not in "if"]
    if classes == usable[:1] and len(usable) > 4 and frame[usable[-1]].nunique() > 10:
        return classes[0]
    full = (name for name in reversed(usable) if frame[name].count() > len(frame) / 2)
    return next(full, usable[-1])


def _can_be_predicted(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        n_classes = len(column.dtype.categories)
        names_the_rows = n_classes == len(column) > 3
        few = 1 < n_classes <= limits.MAX_CLASSES and not names_the_rows
        return few and content_of(str(column.name), column) not in ("text", "answers")
    return column.dtype.kind != "M"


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
