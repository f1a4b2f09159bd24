"""The columns that a forest should not learn from."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np
import pandas as pd

from forest_core.once import once
from forest_core.tables.repeats import raw_values, repeated_rows
from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.contents import content_of
from forest_core.tables.scales import scale_of
from forest_core.tables.table import Table
from forest_core.tables.words import name_words

Reason = Literal["empty", "constant", "row number", "identifier", "personal", "survey weight"]

_WEIGHT = r"(weights?|wt|wgt|wght|gewicht|poids)"
_SURVEY_WEIGHT = re.compile(
    rf"(survey|sampling|design|respondent|post ?strat\w*|rak(ed|ing)|p|fnl) ?{_WEIGHT}|perwt|hhwt"
)
_ANY_WEIGHT = re.compile(rf"((final|sample|case|person|household|hh|pop\w*) ?)?{_WEIGHT}( ?\d+)?")


def unusable_columns(table: Table) -> dict[str, Reason]:
    """The columns that are left out by default, and why."""
    return dict(once(table, "unusable columns", lambda: _unusable(table.frame)))


def _unusable(frame: pd.DataFrame) -> dict[str, Reason]:
    reasons = {str(name): _reason(str(name), column, frame) for name, column in frame.items()}
    found = {name: reason for name, reason in reasons.items() if reason}
    if len(reasons) - len(found) < 2:  # a counter that is all there is must be a measurement
        return {name: reason for name, reason in found.items() if reason != "row number"}
    return found


def survey_weight(table: Table) -> str | None:
    """The column that says how many people each row stands for. No figure is weighted by it."""
    reasons = unusable_columns(table)
    return next((name for name in reasons if reasons[name] == "survey weight"), None)


def identifying_column(table: Table) -> str | None:
    """The column that best tells a person which row is which: an ID, or else a name."""
    reasons, frame = unusable_columns(table), table.frame
    found = [
        name
        for name, reason in reasons.items()
        if reason in ("identifier", "personal")
        and frame[name].nunique() > len(frame) / 2
        and not np.array_equal(raw_values(frame[name]), frame.index + 1)  # only the row's number
    ]
    named_as_id = (name for name in found if vocabulary.IDENTIFIER.intersection(name_words(name)))
    return next(named_as_id, found[0] if found else None)


def _reason(name: str, column: pd.Series, frame: pd.DataFrame) -> Reason | None:
    words = name_words(name) or [""]
    if column.dtype.kind in "if" and _is_survey_weight(" ".join(words), column, frame):
        return "survey weight"
    values = raw_values(column)
    if values.dtype.kind == "f" and np.ptp(values[:20]) > 0 and (values[:20] % 1).any():
        return None  # plainly a measurement, as most columns of a wide table are
    n_filled = int(column.count())
    if n_filled == 0:
        return "empty"
    if isinstance(column.dtype, pd.CategoricalDtype):
        reason = _reason_for_words(name, column, n_filled)
        return reason or _hidden_by_repeats(words, column, frame)
    # One value with blanks is a flag, and so not constant.
    complete = n_filled == len(values)
    if (
        complete
        and n_filled > 1
        and all((part == values[0]).all() for part in (values[:50], values))
    ):
        return "constant"
    if column.dtype.kind in "if":
        reason = _reason_for_numbers(words, values if complete else values[~np.isnan(values)])
        return reason or _hidden_by_repeats(words, column, frame)
    return None


def _is_survey_weight(name: str, column: pd.Series, frame: pd.DataFrame) -> bool:
    """A plain "weight" may be a parcel's, unless it averages 1, or about 1 among rating scales."""
    if _SURVEY_WEIGHT.fullmatch(name):
        return bool(column.min() >= 0)
    if not _ANY_WEIGHT.fullmatch(name) or not column.min() >= 0 or column.nunique() < 3:
        return False
    off = abs(column.mean() - 1)
    return off < 0.005 or (off < 0.3 and sum(bool(scale_of(c)) for _, c in frame.items()) > 1)


def _hidden_by_repeats(words: list[str], column: pd.Series, frame: pd.DataFrame) -> Reason | None:
    """An ID that repeats only where its whole row does."""
    if words[-1] not in vocabulary.IDENTIFIER or (n_values := column.nunique()) < 5:
        return None
    return "identifier" if n_values >= 0.9 * (~repeated_rows(frame)).sum() else None


def _reason_for_words(name: str, column: pd.Series, n_filled: int) -> Reason | None:
    levels = column.cat.categories
    if len(levels) == 1 and n_filled == len(column) > 1:
        return "constant"
    content = content_of(name, column)
    if content != "categories" or column.cat.ordered:
        return "personal" if content == "people" else None
    variety = len(levels) / n_filled
    named_as_id = (vocabulary.IDENTIFIER | vocabulary.SERIAL | vocabulary.CONTACT).intersection(
        name_words(name)[-1:]
    )
    if named_as_id and len(levels) >= 5 and variety >= 0.9:
        return "identifier"
    if len(levels) >= 20 and variety > 0.5 and (variety >= 0.9 or len(levels) > 50):
        return "identifier"
    return None


def _reason_for_numbers(words: list[str], values: np.ndarray) -> Reason | None:
    if len(values) < 3 or (values[:1000] % 1).any():
        return None
    named_as_id = words[-1] in vocabulary.IDENTIFIER or words[0] == "id"
    named_as_serial = words[-1] in vocabulary.SERIAL or words[0] in ("unnamed", "")
    unnamed = words[0] == "column"
    steps = np.diff(values[:1000])
    if (steps == 1).all() and values[-1] - values[0] == len(values) - 1:
        counts_rows = values[0] in (0, 1) and not vocabulary.MEASURE.intersection(words)
        if named_as_serial or (counts_rows and len(values) >= (5 if unnamed else 20)):
            return "identifier" if named_as_id else "row number"
    if named_as_serial and len(values) >= 20 and (steps == 1).mean() > 0.9:
        return "row number"  # one that starts again for each group
    first_unnamed = unnamed and words[1:] == ["1"] and len(values) >= 20
    if first_unnamed and values[0] < 10 and (steps > 0).all():
        return "row number"  # an exported index, with gaps where rows were filtered out
    # Long, and not rounded as prices are.
    unnamed_id = first_unnamed and np.median(values) >= 1e5 and (values % 10 == 0).mean() < 0.3
    # "Customer number" has digits of one length; "Cell number" in a count of cells does not.
    fixed_length = (
        named_as_serial and len(str(int(values.min()))) == len(str(int(values.max()))) > 3
    )
    glued = len(words[-1]) > 5 and words[-1].endswith("id") and not _is_plain_word(words[-1])
    if named_as_id or fixed_length or glued or unnamed_id:
        variety = len(pd.unique(values)) / len(values)
        return (
            "identifier" if variety > (0.5 if named_as_id and len(values) >= 20 else 0.9) else None
        )
    return None


def _is_plain_word(word: str) -> bool:
    """Words that only happen to end in id, unlike customerid."""
    return word.endswith(
        ("paid", "acid", "oid", "uid", "lipid", "solid", "valid", "bid", "grid", "mid")
    )
