"""The signs that a column is a table's outcome: its name, its values and its place."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.tables.repeats import raw_values
from forest_core.tables.roles.outcome_names import (
    OUTCOMES,
    SENSES,
    Signals,
    has_outcome_word,
    name_signals,
)
from forest_core.tables.roles.row_order import some_rows

_SAMPLE_ROWS = 2000
_SHORTLIST = 20  # of a wide table: this many from each end, and this many by name
_FEW_VALUES = 10  # up to this many, numbers may be codes or a rating
_MOST_KEYS = 4
_CHANCE = 2  # standard errors of a correlation
_WEAK_TIES = 0.25  # in sum; where no column has more, none is central
_SURELY_GIVEN = 0.7  # more than an abbreviation can show
_KEY_SIGNALS = ("named key", "even groups", "many classes")


@dataclass(frozen=True)
class _Sampled:
    values: NDArray[np.float64]  # the distinct ones, in order
    codes: NDArray[np.intp]  # each row's place among them, and -1 for a blank
    sizes: NDArray[np.intp]
    is_number: bool
    says_yes: bool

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
    for (name, column), central in zip(columns.items(), _centrality(columns), strict=True):
        _fit_name_to_values(signals[name], column)
        signals[name] |= _value_signals(column)
        signals[name] |= {"rare kind": 1 / kinds[column.kind], "central": central}
    for name in _fixed_for_a_key(columns, signals):
        signals[name]["fixed for a key"] = 1
    _add_places(signals, columns)
    _add_ends(signals, columns)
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
    labels = getattr(column.dtype, "categories", ())[:2]
    says_yes = any(str(label).lower() in ("yes", "y", "true") for label in labels)
    return _Sampled(np.asarray(values), codes, np.bincount(codes[codes >= 0]), is_number, says_yes)


def _fit_name_to_values(signals: Signals, column: _Sampled) -> None:
    """Events and verdicts are a few classes, and amounts are numbers. One sense is kept."""
    if column.is_number and len(column.sizes) > 4:
        signals["named event"] /= 2
        signals["named verdict"] /= 4
    if not column.is_number or column.kind == "two":
        signals["named amount"] /= 2
        signals["named result"] /= 2
    best = max(OUTCOMES, key=signals.__getitem__)
    signals |= {sense: 0 for sense in OUTCOMES if sense != best}
    signals["named exactly"] = signals[best] == 1 and best not in ("named result", "named verdict")
    signals["named as done"] *= column.kind == "two"
    signals["named key"] *= column.kind != "two" and not (signals[best] or signals["named reading"])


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
        "two values": column.kind == "two",
        "seldom repeats": (sizes == 1).mean() if column.is_number else 0,
        "counts": several and whole_from_zero and sizes[0] >= sizes.max() / 2,
    }


def _centrality(columns: dict[str, _Sampled]) -> NDArray[np.float64]:
    """How much each column goes with all the others, beyond chance."""
    X = np.column_stack([_ranks(column) for column in columns.values()])
    X /= np.maximum(np.linalg.norm(X, axis=0), 1)
    ties = np.maximum(np.abs(X.T @ X) - _CHANCE / len(X) ** 0.5, 0)
    np.fill_diagonal(ties, 0)
    totals = ties.sum(axis=0)
    return totals / max(totals.max(), _WEAK_TIES)


def _ranks(column: _Sampled) -> NDArray[np.float64]:
    """Centred on 0, where blanks lie too."""
    middles = column.sizes.cumsum() - column.sizes / 2 - column.sizes.sum() / 2
    return np.append(middles, 0)[column.codes]


def _fixed_for_a_key(columns: dict[str, _Sampled], signals: dict[str, Signals]) -> set[str]:
    """Columns that describe a patient, a store or a year, rather than what was measured on it."""
    keys = [
        column
        for name, column in columns.items()
        if _is_key(signals[name]) and 4 < len(column.sizes) <= len(column.codes) / 2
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
    unkeyed = [name for name in names if not _is_key(signals[name])] or names
    free = [name for name in names if not _is_given(signals[name])] or names
    amounts = [name for name in free if columns[name].kind == "amount"]
    signals[unkeyed[0]]["first"] = 1
    signals[free[-1]]["last not given"] = 1
    for place, name in enumerate(free, 1):
        signals[name]["early"] = 1 / place
    for name in amounts:
        signals[name]["one of few amounts"] = 1 / len(amounts)
    for name in [name for name in names if signals[name]["named amount"] >= 0.5][:1]:
        signals[name]["first named amount"] = 1
    in_words = [name for name in names if not columns[name].is_number]
    has_amount = any(found["named amount"] == 1 for found in signals.values())
    if in_words in (names[:1], names[-1:]) and len(names) > 4 and not has_amount:
        signals[in_words[0]]["class beside measurements"] = 1


def _add_ends(signals: dict[str, Signals], columns: dict[str, _Sampled]) -> None:
    names, kinds = list(signals), [column.kind for column in columns.values()]
    first, last = signals[names[0]], signals[names[-1]]
    first["first, and counts"] = first.get("counts", 0)
    first["first, and two values"] = kinds[0] == "two" and not _is_given(first)
    last["last"] = not any(found["first with a logarithm"] for found in signals.values())
    last["last, and named"] = has_outcome_word(names[-1])
    last["last, and of another kind"] = len(set(kinds[-2:])) == 2
    hints = (*SENSES, "in the title")
    named = any(found.get(hint) for found in signals.values() for hint in hints)
    could_be_it = len(set(kinds)) == 1 or kinds[-1] in ("two", "classes")
    last["last, and nothing to go on"] = not named and could_be_it
    if kinds[-1] == "two" and not _is_given(last):
        last["last, and two values"] = 1
        last["last, and yes or no"] = columns[names[-1]].says_yes / kinds.count("two") ** 2


def _is_key(signals: Signals) -> bool:
    return any(map(signals.get, _KEY_SIGNALS))


def _is_given(signals: Signals) -> bool:
    named = signals["named given"] > _SURELY_GIVEN
    return named or _is_key(signals) or "fixed for a key" in signals
