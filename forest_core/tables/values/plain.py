"""Columns that need no judgement: Parquet's own types, and bare numbers in every filled cell.

Most cells of a large file are of this sort, so they skip the examination that the others get.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forest_core.tables.table import Kind
from forest_core.tables.values.codes import may_be_versions
from forest_core.tables.values.dates import MOMENT, is_date_name
from forest_core.tables.values.numbers import EXACT_INTEGERS, decisive_example, narrowed, swap_marks
from forest_core.tables.values.spellings import try_cast

_LONG_COLUMN = 10_000
_SMALL_INTEGERS = 2**15  # so that the product of two still fits 32 bits
_OTHER_MARKS = re.compile(r"[,.](?:(?<=\d,)|\d{3}\.)\d")  # 1,5 or 1.234.567


@dataclass(frozen=True)
class Plain:
    values: NDArray[Any]
    kind: Kind = "number"
    decimal: str = ""  # the decimal mark that its text showed
    example: str = ""  # a text that shows it


def read_plain(
    name: str, column: pa.ChunkedArray, forced: Kind | None, *, points_are_decimal: bool
) -> Plain | None:
    """With `points_are_decimal`, a column of texts like 1.286 is not held in doubt."""
    if pa.types.is_timestamp(column.type) and forced in (None, "date"):
        return Plain(column.to_numpy().astype(MOMENT), "date")
    if forced not in (None, "number") or pa.types.is_dictionary(column.type):
        return None
    if pa.types.is_floating(column.type):
        values = column.to_numpy()
        return Plain(narrowed(np.where(np.isinf(values), np.nan, values)))
    if pa.types.is_integer(column.type):
        return _whole_numbers(column)
    if not pa.types.is_string(column.type) or is_date_name(name):
        return None

    head = [cell for cell in column[:30].to_pylist() if cell]
    example = decisive_example(head)
    if example or (points_are_decimal and any("." in cell for cell in head)):
        if forced is None and may_be_versions(head, column):
            return None
        decimal = "," if "," in example else "."
        if decimal == ",":
            column = pa.chunked_array([swap_marks(chunk) for chunk in column.chunks])
        floats = try_cast(column, pa.float64())
        if floats is None:
            return None
        values = _owned(floats)
        all_numbers = np.count_nonzero(np.isfinite(values)) == len(values) - floats.null_count
        return Plain(narrowed(values), "number", decimal, example) if all_numbers else None
    integers = try_cast(column, pa.int64())
    if integers is None or (plain := _whole_numbers(integers)) is None:
        return None
    # Only zero itself may start with a zero: 007 is a code.
    padded = pc.sum(pc.starts_with(column, "0")).as_py() != np.count_nonzero(plain.values == 0)
    return None if padded else plain


def shows_other_marks(column: pa.ChunkedArray) -> bool:
    """Whether a column's first cells hint at a file in which 1.286 could be a thousand."""
    head = column[:30].to_pylist() if pa.types.is_string(column.type) else []
    return bool(_OTHER_MARKS.search(" ".join(filter(None, head))))


def _whole_numbers(column: pa.ChunkedArray) -> Plain | None:
    """None if they have more digits than a forest can tell apart, and so must be codes."""
    low, high = pc.min_max(column).as_py().values()
    if low is None or max(-low, high) >= EXACT_INTEGERS:
        return None
    if column.null_count:
        return Plain(_owned(column.cast(pa.float64())))
    # At eight bytes a cell, a long table of single digits would be four times its file.
    compact = len(column) >= _LONG_COLUMN and max(-low, high) < _SMALL_INTEGERS
    return Plain(_owned(column.cast(pa.int32() if compact else pa.int64())))


def _owned(column: pa.ChunkedArray) -> NDArray[Any]:
    return np.require(column.to_numpy(), requirements="W")
