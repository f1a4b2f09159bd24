"""Rows that are copies of an earlier row."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def repeated_rows(frame: pd.DataFrame, *, shuffled: bool = False) -> NDArray[np.bool_]:
    """Per row, whether an earlier one is identical, judged by a 64-bit hash.

    `shuffled` first slides the columns against each other, which shows how many rows would match
    by chance alone.
    """
    random = np.random.default_rng(0)
    hashes = np.zeros(len(frame), np.uint64)
    for _, column in frame.items():
        bits = as_floats(column).view(np.uint64)
        hashes ^= np.roll(bits, random.integers(len(frame))) if shuffled else bits
        hashes ^= hashes >> np.uint64(32)
        hashes *= _ODD_MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        hashes *= _ODD_MULTIPLIER
    return pd.Index(hashes).duplicated()


def as_floats(column: pd.Series) -> NDArray[np.float64]:
    """Numbers, date ticks or category codes, with one and the same NaN for every blank."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.codes.to_numpy(np.float64)
    elif column.dtype.kind == "M":
        values = column.to_numpy().view(np.int64).astype(np.float64)
    else:
        values = column.to_numpy(np.float64, na_value=np.nan) + 0.0  # also turns -0.0 into 0.0
    values[column.isna().to_numpy()] = np.nan
    return values
