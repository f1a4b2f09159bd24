"""A formula's column, for the rows of a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forest_core.tables.errors import TableError
from forest_core.tables.shaping.cells import categorical
from forest_core.tables.shaping.formulas.functions import FUNCTIONS, OPERATORS
from forest_core.tables.shaping.formulas.syntax import (
    JOINING_ADVICE,
    Call,
    Constant,
    Node,
    Reference,
    as_reference,
    joins_conditions,
    parse,
    walk,
)
from forest_core.tables.shaping.formulas.values import (
    TOO_MUCH_TEXT,
    TextWork,
    Value,
    possible,
    to_days,
    to_moments,
)
from forest_core.tables.table import Table
from forest_core.tables.words import quote
from forest_core.threads import spans

_BLOCK_ROWS = 2**16  # bounds the memory that a formula's parts hold at once
_MOST_RESULT_CHARACTERS = 100_000_000


def columns_read(formula: str, columns: Iterable[str]) -> dict[str, str]:
    """The column that each name in the formula stands for. Capitals need not match."""
    known, parts = list(columns), list(walk(parse(formula)))
    for node in parts:
        if isinstance(node, Call) and node.function not in OPERATORS:
            _check_call(node)
    names = (node.column for node in parts if isinstance(node, Reference))
    return {name: _find_column(name, known) for name in dict.fromkeys(names)}


def evaluate(formula: str, table: Table, columns: dict[str, str]) -> Any:
    """An array with a cell for each row. `columns` is what `columns_read` found."""
    root, work, n_rows = parse(formula), TextWork(), len(table.frame)
    blocks = []
    with np.errstate(all="ignore"):
        for span in spans(0, n_rows, _BLOCK_ROWS):
            rows = slice(span.start, span.stop)
            cells = {name: _load(table, column, rows, work) for name, column in columns.items()}
            blocks.append(_value(root, cells, len(span), work))
    return _as_column(blocks)


def _find_column(name: str, columns: list[str]) -> str:
    if name in columns:
        return name
    wanted = name.removeprefix("@").strip().casefold()
    if len(alike := [column for column in columns if column.casefold() == wanted]) == 1:
        return alike[0]
    advice = "If it is text, put it in quotation marks."
    if close := get_close_matches(name, columns, 1):
        advice = f"Did you mean {as_reference(close[0])}?"
    elif longer := [column for column in columns if column.casefold().startswith(wanted)]:
        advice = f"Did you mean {as_reference(longer[0])}?"
    elif joins_conditions(name):
        advice = JOINING_ADVICE
    raise TableError(f"There is no column {quote(name)}. {advice}")


def _check_call(call: Call) -> None:
    name = call.function
    if name in ("TODAY", "NOW"):
        raise TableError(
            f"{name}() would change the table from day to day. Write the date that you mean, "
            "as in DATE(2024, 1, 31)."
        )
    if name not in FUNCTIONS:
        advice = "".join(f" Did you mean {near}?" for near in get_close_matches(name, FUNCTIONS, 1))
        advice = f" {JOINING_ADVICE}" if joins_conditions(name) else advice
        raise TableError(f"There is no function {quote(name)}.{advice}")
    function = FUNCTIONS[name]
    if not function.fewest <= len(call.arguments) <= function.most:
        amount = "few" if len(call.arguments) < function.fewest else "many"
        raise TableError(f"{name} has too {amount} parts. Write it as {function.usage}.")


def _load(table: Table, name: str, rows: slice, work: TextWork) -> Value:
    column, origin = table.frame[name].iloc[rows], quote(name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        places, codes = pd.factorize(column.cat.codes.to_numpy())
        levels = column.cat.categories.astype("str").array  # not text if there are none
        words = levels.take(codes, allow_fill=True).fillna("").tolist()
        work.spend(sum(map(len, words)) // 4)
        return Value("text", places, words, origin, table.reading.kinds[name] == "yes/no")
    if column.dtype.kind == "M":
        return possible(Value("date", to_days(column.to_numpy()), origin=origin))
    cells = column.to_numpy(np.float64, na_value=np.nan)
    return possible(Value("truth" if column.dtype.kind == "b" else "number", cells, origin=origin))


def _value(node: Node, columns: dict[str, Value], n_rows: int, work: TextWork) -> Value:
    match node:
        case Reference(column):
            return columns[column]
        case Constant(str() as word):
            return Value("text", np.zeros(n_rows, np.intp), [word], quote(word), constant=True)
        case Constant(number):
            cells = np.full(n_rows, float(number))
            return Value("truth" if isinstance(number, bool) else "number", cells, constant=True)
    name = quote(node.function) if node.function in OPERATORS else node.function
    run = OPERATORS.get(node.function) or FUNCTIONS[node.function].run
    result = run(work, name, *(_value(part, columns, n_rows, work) for part in node.arguments))
    return replace(possible(result), origin=f"the result of {name}")


def _as_column(blocks: list[Value]) -> Any:
    if blocks[0].kind == "text":
        if sum(sum(map(len, block.words)) for block in blocks) > _MOST_RESULT_CHARACTERS:
            raise TableError(TOO_MUCH_TEXT)
        starts = np.cumsum([0, *(len(block.words) for block in blocks)])
        places = np.concatenate([b.cells + start for b, start in zip(blocks, starts, strict=False)])
        words = [word.strip() or None for block in blocks for word in block.words]
        return categorical(places, pa.array(words, pa.large_string()))
    cells = np.concatenate([block.cells for block in blocks])
    blank = np.isnan(cells)
    if blocks[0].kind == "date":
        return to_moments(cells).astype("datetime64[us]")
    if blocks[0].kind == "truth":
        return pd.arrays.BooleanArray(cells == 1, blank) if blank.any() else cells == 1
    whole = not blank.any() and np.abs(cells).max() < 2**53 and (cells == np.trunc(cells)).all()
    return cells.astype(np.int64) if whole else cells + 0.0
