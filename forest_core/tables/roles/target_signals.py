"""The signs that a column is a table's outcome: its name, its values and its place."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.tables.repeats import raw_values
from forest_core.tables.roles.outcome_names import Signals, has_outcome_word, name_signals
from forest_core.tables.roles.row_order import some_rows

_SAMPLE_ROWS = 2000
_SHORTLIST = 20  # of a wide table: this many from each end, and this many by name
_FEW_VALUES = 10
_MOST_KEYS = 4
_KEY_SIGNALS = ("named key", "even groups", "many classes")
_GIVEN_SIGNALS = (*_KEY_SIGNALS, "named given", "fixed for a key")


@dataclass(frozen=True)
class _Sampled:
    values: NDArray[np.float64]  # the distinct ones, in order
    codes: NDArray[np.intp]  # each row's place among them, and -1 for a blank
    sizes: NDArray[np.intp]
    is_number: bool

    @property
    def kind(self) -> str:
        if len(self.sizes) == 2:
            return "two"
        if not self.is_number:
            return "classes"
        return "amount" if len(self.sizes) > _FEW_VALUES else "few numbers"


def target_signals(frame: pd.DataFrame, usable: list[str], file_name: str) -> dict[str, Signals]:
    """For each likely column, in the table's order, how strongly it shows each sign, up to 1."""
    names = _shortlist(usable)
    rows = some_rows(frame, _SAMPLE_ROWS)
    columns = {name: _sampled(frame[name], rows) for name in names}
    signals = name_signals(names, file_name)
    kinds = Counter(column.kind for column in columns.values())
    for (name, column), explained in zip(columns.items(), _explained(columns), strict=True):
        _discount_misfits(signals[name], column)
        signals[name] |= _value_signals(column)
        signals[name] |= {"rare kind": 1 / kinds[column.kind], "explained": explained}
    for name in _fixed_for_a_key(columns, signals):
        signals[name]["fixed for a key"] = 1
    _add_places(signals, columns)
    return signals


def _shortlist(names: list[str]) -> list[str]:
    if len(names) <= 3 * _SHORTLIST:
        return names
    named = [name for name in names[_SHORTLIST:-_SHORTLIST] if has_outcome_word(name)]
    plainest = set(sorted(named, key=len)[:_SHORTLIST])
    return [*names[:_SHORTLIST], *filter(plainest.__contains__, named), *names[-_SHORTLIST:]]


def _sampled(column: pd.Series, rows: NDArray[np.intp]) -> _Sampled:
    cells = raw_values(column)[rows].astype(np.float64)
    is_number = column.dtype.kind in "if"
    if not is_number:
        cells[cells < 0] = np.nan
    codes, values = pd.factorize(cells, sort=True)
    return _Sampled(np.asarray(values), codes, np.bincount(codes[codes >= 0]), is_number)


def _discount_misfits(signals: Signals, column: _Sampled) -> None:
    """Events and verdicts are a few classes, and amounts are numbers."""
    if column.is_number:
        misfits = ["named event", "named verdict"] if column.kind == "amount" else []
    else:
        misfits = ["named amount", "named result", "outcome inside a word"]
    for signal in signals.keys() & misfits:
        signals[signal] /= 2


def _value_signals(column: _Sampled) -> Signals:
    sizes, values = column.sizes, column.values
    if len(sizes) < 2:
        return {"blank": 1 - sizes.sum() / max(len(column.codes), 1)}
    several = len(sizes) > 4
    whole_from_zero = column.is_number and values[0] == 0 and not (values % 1).any()
    return {
        "blank": 1 - sizes.sum() / len(column.codes),
        # An experimenter makes groups of one size. Chance gives sizes that vary by their root.
        "balanced": 1 < sizes.min() == sizes.max(),
        "even groups": several and sizes.min() > 1 and sizes.var() < sizes.mean() / 4,
        "many classes": not column.is_number and len(sizes) > _FEW_VALUES,
        "few numbers": column.kind == "few numbers",
        "counts": several and whole_from_zero and sizes[0] >= sizes.max() / 2,
    }


def _explained(columns: dict[str, _Sampled]) -> list[float]:
    """The share of each column's order that a regression on the others explains."""
    X = np.column_stack([_ranks(column) for column in columns.values()])
    X /= np.maximum(np.linalg.norm(X, axis=0), 1)
    precision = np.linalg.inv(X.T @ X + 0.01 * np.eye(X.shape[1]))
    shares = np.where(X.any(axis=0), np.clip(1 - 1 / np.diag(precision), 0, 1), 0)
    # Many columns explain much of a few rows by chance.
    freedom = max(len(X) - X.shape[1], 0)
    return [max(0, 1 - (1 - share) * len(X) / freedom) if freedom else 0 for share in shares]


def _ranks(column: _Sampled) -> NDArray[np.float64]:
    """Centred on 0, where blanks lie too."""
    middles = column.sizes.cumsum() - column.sizes / 2 - column.sizes.sum() / 2
    return np.append(middles, 0)[column.codes]


def _fixed_for_a_key(columns: dict[str, _Sampled], signals: dict[str, Signals]) -> set[str]:
    """Columns that describe a patient, a store or a year, rather than what was measured on it."""
    keys = [
        column
        for name, column in columns.items()
        if _shows(signals[name], _KEY_SIGNALS) and 4 < len(column.sizes) <= len(column.codes) / 2
    ]
    return {
        name
        for key in keys[:_MOST_KEYS]
        for name, column in columns.items()
        if column is not key and _decides(key, column)
    }


def _decides(key: _Sampled, column: _Sampled) -> bool:
    one_each = np.zeros(len(key.sizes) + 1, np.intp)
    one_each[key.codes] = column.codes
    return bool((one_each[key.codes] == column.codes).all())


def _add_places(signals: dict[str, Signals], columns: dict[str, _Sampled]) -> None:
    """Outcomes are put last, or else first after the columns that say which row it is."""
    names = list(signals)
    unkeyed = [name for name in names if not _shows(signals[name], _KEY_SIGNALS)] or names
    free = [name for name in names if not _shows(signals[name], _GIVEN_SIGNALS)] or names
    n_two = sum(column.kind == "two" for column in columns.values())
    last = signals[names[-1]]
    last["last"] = 1
    if columns[names[-1]].kind == "two" and names[-1] in free and n_two <= 2:
        last["last, and yes or no"] = (0.5 if columns[names[-1]].is_number else 1) / n_two
    last["last, and named"] = has_outcome_word(names[-1])
    signals[unkeyed[0]]["first"] = 1
    signals[free[-1]]["last not given"] = 1
    for place, name in enumerate(free, 1):
        signals[name]["early"] = 1 / place
    in_words = [name for name in names if not columns[name].is_number]
    has_amount = any(found.get("named amount") == 1 for found in signals.values())
    if in_words in (names[:1], names[-1:]) and len(names) > 4 and not has_amount:
        signals[in_words[0]]["class beside measurements"] = 1


def _shows(signals: Signals, any_of: tuple[str, ...]) -> bool:
    return any(map(signals.get, any_of))
