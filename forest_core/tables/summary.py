"""One column at a glance: its blanks, its range and the shape of its values."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from forest_core.tables.scales import scale_of
from forest_core.tables.words import count, label_of, listing, number

_MOST_BARS = 16


@dataclass(frozen=True)
class ColumnSummary:
    blanks: int
    description: str
    bars: list[tuple[str, int]] = field(default_factory=list)  # a value or a range, and its rows


def summarise_column(column: pd.Series) -> ColumnSummary:
    known = column.dropna()
    blanks = len(column) - len(known)
    if known.empty:
        return ColumnSummary(blanks, "no values")
    if column.dtype.kind not in "ifM":
        counts = known.value_counts(sort=False)
        counts = counts[counts > 0]
        sizes = {label_of(value): int(n) for value, n in counts.nlargest(_MOST_BARS).items()}
        order = scale.steps + scale.apart if (scale := scale_of(column)) else sizes
        bars = [(label[:60], sizes[label]) for label in order if label in sizes]
        names = listing((name for name, _ in bars), 3, len(counts))
        return ColumnSummary(blanks, f"{count(len(counts), 'value')}: {names}", bars)

    low, high = known.min(), known.max()
    description = f"{_show(low)} to {_show(high)}" if low < high else f"always {_show(low)}"
    if known.iloc[:1000].nunique() <= _MOST_BARS and known.nunique() <= _MOST_BARS:
        counts = known.value_counts().sort_index()
        return ColumnSummary(blanks, description, [(_show(v), int(n)) for v, n in counts.items()])
    return ColumnSummary(blanks, description, _histogram(known))


def _histogram(known: pd.Series) -> list[tuple[str, int]]:
    values = known.to_numpy()
    numbers = values.astype(np.float64)
    low, high, n_bars = numbers.min(), numbers.max(), _MOST_BARS
    if values.dtype.kind == "i":  # equally many whole numbers in each bar, or the shape is a comb
        step = np.ceil((high - low + 1) / n_bars)
        n_bars = int(np.ceil((high - low + 1) / step))
        high = low + n_bars * step
    shares = np.linspace(0, 1, n_bars + 1)
    edges = np.maximum.accumulate(low * (1 - shares) + high * shares)
    counts = np.histogram(numbers, edges)[0]
    ends = pd.Series(
        edges.round().astype(np.int64).astype(values.dtype) if values.dtype.kind in "iM" else edges
    )
    return [(f"from {_show(end)}", int(n)) for end, n in zip(ends, counts, strict=False)]


def _show(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return label_of(value.floor("s"))
    if isinstance(value, float | np.floating):
        return number(float(value), 6).replace(",", "")
    return label_of(value)
