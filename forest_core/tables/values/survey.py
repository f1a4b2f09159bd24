"""What kind of values one column holds, judged by itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from forest_core.tables.table import Kind
from forest_core.tables.values.dates import (
    NO_DATE,
    Dates,
    dates_from_numbers,
    is_date_name,
    parse_dates,
)
from forest_core.tables.values.labels import are_truth_words, says_true_or_false
from forest_core.tables.values.numbers import (
    Numbers,
    are_codes,
    may_be_numbers,
    parse_clock_times,
    parse_numbers,
)
from forest_core.tables.values.spellings import Mask, Spellings, matches
from forest_core.tables.words import quote, quoted

# Integers are only used when no row is blank, so their filler is never seen.
_BLANKS = {"M": NO_DATE, "f": np.nan, "i": 0}


@dataclass(frozen=True)
class Survey:
    """A column's kind, and its parsed texts if that is number or date."""

    spellings: Spellings
    kind: Kind
    parsed: Numbers | Dates | None = None
    remark: str = ""  # follows the column's name

    def per_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """One reading of the parsed texts, for every row."""
        marker = self.spellings.marker
        if marker.any():
            values, filled = np.full(len(marker), _BLANKS[values.dtype.kind], values.dtype), values
            values[~marker] = filled
        return self.spellings.per_row(values)

    def unreadable(self) -> Mask:
        """Per text, whether it is neither a value nor a blank marker."""
        stray = np.zeros(len(self.spellings.marker), bool)
        if self.parsed:
            stray[~self.spellings.marker] = np.isnan(self.parsed.any_reading)
        return stray


def survey_column(name: str, column: pa.ChunkedArray, kind: Kind | None) -> Survey:
    """Parse a column as `kind`, or find the kind that fits."""
    spellings = Spellings.of(column)
    texts, counts = spellings.filled()
    if kind == "number" or (kind is None and len(texts) == 0):
        hours = parse_clock_times(texts) if len(texts) else None
        numbers = parse_numbers(texts, counts) if hours is None else Numbers({"": hours})
        # A column of nothing but NA or * may be words, and must not make them blank elsewhere.
        words = kind is None and bool(spellings.distinct(spellings.marker))
        return Survey(spellings, "text") if words else Survey(spellings, "number", numbers)
    if kind == "date":
        dates = parse_dates(texts, counts)
        return Survey(spellings, kind, dates or _as_dates(parse_numbers(texts, counts)))
    if kind is not None:
        return Survey(spellings, kind)
    return _guess(name, spellings, texts, counts)


def _guess(name: str, spellings: Spellings, texts: pa.Array, counts: NDArray[np.intp]) -> Survey:
    if len(texts) <= 40 and are_truth_words(words := texts.to_pylist()):
        # Beside Yes and No, a None or NA may be a third answer; the file's numbers will tell.
        settled = says_true_or_false(words) or not spellings.distinct(spellings.marker)
        return Survey(spellings, "yes/no" if settled else "text")

    remark = ""
    if may_be_numbers(texts):
        numbers = parse_numbers(texts, counts)
        values = numbers.any_reading
        if _mostly_readable(texts, counts, values):
            return _judge_numbers(name, spellings, texts, numbers)
        remark = _mixed_remark(texts, counts, values, "numbers")
    if dates := parse_dates(texts, counts):
        if _mostly_readable(texts, counts, dates.any_reading):
            zones = (
                "names time zones, so its times were converted to UTC" if dates.has_zones else ""
            )
            return Survey(spellings, "date", dates, zones)
        remark = _mixed_remark(texts, counts, dates.any_reading, "dates")
    hours = parse_clock_times(texts)
    if hours is not None and _mostly_readable(texts, counts, hours):
        remark = "holds times, which were read as hours: 14:30 is 14.5"
        return Survey(spellings, "number", Numbers({"": hours}), remark)
    return Survey(spellings, "text", remark=remark)


def _judge_numbers(name: str, spellings: Spellings, texts: pa.Array, numbers: Numbers) -> Survey:
    """Digits may still be codes, amounts in several units, or dates."""
    values = numbers.any_reading
    if (codes := are_codes(texts, values)).any():
        example = quote(texts[int(np.argmax(codes))].as_py())
        return Survey(spellings, "text", remark=f"holds codes such as {example}, kept as text")
    if len(numbers.symbols) > 1:
        remark = f"mixes {quoted(numbers.symbols)}, so it was kept as text"
        return Survey(spellings, "text", remark=remark)
    if is_date_name(name):
        known = values[~np.isnan(values)]
        recent = (known > 1800e4) | ((known > 10_000) & (known < 60_000))
        if recent.all() and not np.isnat(dates_from_numbers(known)).any():
            first = np.datetime_as_string(dates_from_numbers(known[:1])[0], "D")
            remark = f"holds numbers that were read as dates: {known[0]:.0f} is {first}"
            return Survey(spellings, "date", _as_dates(numbers), remark)
    return Survey(spellings, "number", numbers)


def _as_dates(numbers: Numbers) -> Dates:
    return Dates({None: dates_from_numbers(numbers.any_reading)})


def _mostly_readable(texts: pa.Array, counts: NDArray[np.intp], values: NDArray[Any]) -> bool:
    """Whether the texts that failed to parse are a few strays, not part of the meaning."""
    stray = np.isnan(values)
    if not stray.any():
        return True
    stray_rows, rows = counts[stray].sum(), counts.sum()
    words = texts.filter(stray).unique()
    if matches(words, r"[A-Za-z]{1,4}-?\d+|\d+[A-Za-z]").sum() > max(3, len(words) / 2):
        return False  # codes such as C536379 among 536380
    if stray_rows <= 0.01 * rows or (stray_rows <= 2 and stray_rows <= 0.25 * rows):
        return True
    # A short scale such as 0, 1, 2, 3+ loses nothing as text; hundreds of amounts would.
    n_values = len(np.unique(values[~stray][:10_000]))
    if len(words) <= 5 and n_values > 20:
        return bool(stray_rows <= 0.5 * rows)
    return bool(n_values > 10 and stray_rows <= (0.2 if len(words) <= 5 else 0.1) * rows)


def _mixed_remark(
    texts: pa.Array, counts: NDArray[np.intp], values: NDArray[Any], what: str
) -> str:
    stray = np.isnan(values)
    if counts[stray].sum() > counts.sum() / 2:
        return ""
    example = quote(texts[int(np.argmax(stray))].as_py())
    return f"mixes {what} with values such as {example}, so it was kept as text"
