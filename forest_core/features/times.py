"""When each row happened, from a date or from a year, month, day and hour in separate columns."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.features.feature import Floats
from forest_core.tables.errors import TableError
from forest_core.tables.words import name_words, quote

HOUR, DAY = 3600.0, 86_400.0

_PART_WORDS = {
    "year": {"year", "yr", "yyyy", "jahr", "année", "annee", "año", "anno"},
    "month": {"month", "mnth", "mon", "mth", "mm", "monat", "mois", "mes", "mese"},
    "day": {"day", "dy", "dd", "dom", "dayofmonth", "tag", "jour", "día", "dia", "giorno"},
    "hour": {"hour", "hr", "hh", "stunde", "heure", "hora", "ora"},
}
_PART_RANGES = {"year": (1678, 2261), "month": (1, 12), "day": (1, 31), "hour": (0, 24)}
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}


@dataclass(frozen=True, eq=False)
class Times:
    of_row: Floats  # NaN for a row with no time
    columns: tuple[str, ...]
    dated: bool  # seconds since 1970 by the wall clock; otherwise the column's own numbers

    def subset(self, rows: NDArray[np.int64]) -> "Times":
        return replace(self, of_row=self.of_row[rows])


def read_times(frame: pd.DataFrame, columns: Sequence[str]) -> Times | None:
    """The first column is a date, a year or any number. The others are its finer parts."""
    if not columns:
        return None
    first, *finer = (frame[name] for name in columns)
    parts = dict(filter(None, map(calendar_part, finer)))
    if first.dtype.kind == "M":
        seconds = _seconds(first.dt.tz_localize(None).to_numpy())
    elif first.dtype.kind not in "iuf":
        raise TableError(f"{quote(columns[0])} holds no dates or numbers, so it gives no order.")
    elif "month" not in parts:
        numbers = first.to_numpy(np.float64, na_value=np.nan)
        return Times(np.where(np.isfinite(numbers), numbers, np.nan), tuple(columns), False)
    else:
        months = (first.to_numpy(np.float64, na_value=np.nan) - 1970) * 12 + parts["month"] - 1
        seconds = _seconds(months.astype("datetime64[M]")) + DAY * (parts.get("day", 1) - 1)
    return Times(seconds + HOUR * parts.get("hour", 0), tuple(columns), True)


def calendar_part(column: pd.Series) -> tuple[str, Floats] | None:
    """The part of a date that a column holds, by its name and its values, and those as numbers."""
    words = name_words(str(column.name))
    if "week" in words or column.dtype.kind in "Mb":
        return None
    named = (part for word in words[::-1] for part, names in _PART_WORDS.items() if word in names)
    part = next(named, None)
    if part is None:
        return None
    if column.dtype.kind not in "iuf":
        labels = column.astype("category").cat
        names = map(str, labels.categories)  # March, or 03 kept as text for its zero
        numbers = [float(n) if n.isdecimal() else _MONTHS.get(n.lower()[:3], -1) for n in names]
        values = np.array([*numbers, np.nan])[labels.codes.to_numpy()]
    else:
        values = column.to_numpy(np.float64, na_value=np.nan)
    known, (least, most) = values[~np.isnan(values)], _PART_RANGES[part]
    fits = len(known) and least <= known.min() and known.max() <= most and not (known % 1).any()
    return (part, values) if fits else None


def _seconds(dates: NDArray[np.datetime64]) -> Floats:
    return np.asarray((dates - np.datetime64(0, "s")) / np.timedelta64(1, "s"), dtype=np.float64)
