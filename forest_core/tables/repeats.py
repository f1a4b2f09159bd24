"""Rows that are identical to an earlier row, found without encoding the table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_ROWS = 2**15  # small enough for the running hashes to stay in the cache
_ENOUGH_COLUMNS = 32


def raw_values(column: pd.Series) -> NDArray[Any]:
    """A column as plain numbers that are equal where its cells are, without a copy if possible."""
    values = column.array
    if isinstance(values, pd.Categorical):
        return values.codes
    if isinstance(values, pd.arrays.BooleanArray):
        return values.to_numpy(np.int8, na_value=-1)
    plain = np.asarray(values)
    return plain.view(np.int64) if plain.dtype.kind == "M" else plain


def row_hashes(frame: pd.DataFrame) -> Hashes:
    """64 bits a row, equal for identical rows and all but never for others."""
    columns = [raw_values(column) for _, column in frame.items()]
    hashes = np.zeros(len(frame), np.uint64)
    for start in range(0, len(frame), _BLOCK_ROWS):
        block = hashes[start : start + _BLOCK_ROWS]
        for column in columns:
            cells = column[start : start + _BLOCK_ROWS]
            block ^= (cells if cells.itemsize == 8 else cells.astype(np.int64)).view(np.uint64)
            block ^= block >> np.uint64(32)
            block *= _ODD_MULTIPLIER
    return hashes ^ (hashes >> np.uint64(32))


def repeated_rows(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """Per row, whether an earlier one is identical."""
    repeated = np.zeros(len(frame), bool)
    if (
        frame.shape[1] > _ENOUGH_COLUMNS
        and not repeated_rows(frame.iloc[:, :_ENOUGH_COLUMNS]).any()
    ):
        return repeated
    hashes = row_hashes(frame)
    ordered = np.sort(hashes)  # much quicker than a hash table, and usually the end of it
    return pd.Index(hashes).duplicated() if (ordered[1:] == ordered[:-1]).any() else repeated
