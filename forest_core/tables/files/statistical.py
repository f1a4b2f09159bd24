"""SPSS and Stata files, with their value labels, order and missing codes."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from forest_core.tables import limits
from forest_core.tables.files.apart import call_apart
from forest_core.tables.files.declared import Declared
from forest_core.tables.table import Kind, ReadChoices, Remark
from forest_core.tables.values.codes import MISSING_CODES
from forest_core.tables.words import label_of, quote

_SPSS_SIGNATURES = (b"$FL2", b"$FL3")
_BATCH_CELLS = 5_000_000  # the library makes a Python object of every cell
_LONGEST_SCALE = 20


def is_statistical(data: bytes) -> bool:
    old_stata = len(data) > 100 and 104 <= data[0] <= 115 and data[1:3] in (b"\1\1", b"\2\1")
    return old_stata or data.startswith((*_SPSS_SIGNATURES, b"<stata_dta>"))


def read_statistical(data: bytes, choices: ReadChoices, remarks: list[Remark]) -> list[Declared]:
    failure = "The SPSS or Stata file is damaged. Try saving it again."
    columns, labels = call_apart(_read, data, choices, failure=failure)
    if labelled := [pair for pair in labels.items() if pair[1] not in (None, pair[0])]:
        name, label = map(quote, labelled[0])
        text = f"The columns also have labels, which can name them: {name} is {label}."
        remarks.append(Remark(text, "long_names"))
    return columns


def _read(data: bytes, choices: ReadChoices) -> tuple[list[Declared], dict[str, str | None]]:
    """The columns, and each one's label."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if data.startswith(_SPSS_SIGNATURES) else pyreadstat.read_dta

    def part(**options: Any) -> Any:
        return read(io.BytesIO(data), user_missing=True, output_format="dict", **options)

    _, about = part(metadataonly=True)
    names, n_rows = about.column_names, about.number_rows or 0
    limits.check_shape(n_rows, len(names))
    # A cell takes 8 bytes. Text takes no more than in the file, unless that is compressed.
    widths = about.variable_storage_width.values() if data.startswith(b"$FL3") else ()
    row_bytes = max(8 * len(names), sum(widths), 1)
    limits.check_unpacked_size(n_rows * row_bytes)
    # Some programs do not record the number of rows, so the limits bound it instead.
    most = min(limits.MAX_ROWS, limits.MAX_UNPACKED_BYTES // row_bytes) + 1
    step = max(1, _BATCH_CELLS // (n_rows or most))
    columns: list[Declared] = []
    for start in range(0, len(names), step):
        batch, _ = part(usecols=names[start : start + step], row_limit=most)
        limits.check_unpacked_size(len(next(iter(batch.values()))) * row_bytes)
        columns += _declared(batch, about, choices)
    return columns, about.column_names_to_labels


def _declared(batch: dict[str, Any], about: Any, choices: ReadChoices) -> Iterator[Declared]:
    kinds = dict(choices.kinds)
    for name, cells in batch.items():
        shown = (choices.long_names and about.column_names_to_labels.get(name)) or name or ""
        labels = about.variable_value_labels.get(name, {})
        labels = {code: text.strip() for code, text in labels.items() if text.strip()}
        ranges = [(r["lo"], r["hi"]) for r in about.missing_ranges.get(name, ())]
        is_text = about.readstat_variable_types[name] == "string"
        if not is_text and any(isinstance(cell, str) for cell in set(cells)):
            ranges.append(("a", "z"))  # Stata's .a to .z
        measure = about.variable_measure.get(name)
        yield _column(shown, list(cells), labels, ranges, measure, kinds.get(shown))


def _column(
    name: str,
    cells: list[Any],
    labels: dict[Any, str],
    missing_ranges: list[tuple[Any, Any]],
    measure: str,
    kind: Kind | None,
) -> Declared:
    if not labels and not missing_ranges:
        return Declared(name, _array(cells))
    codes = sorted({*cells, *labels} - {None, ""}, key=lambda code: (isinstance(code, str), code))
    missing = {
        code
        for code in codes
        for low, high in missing_ranges
        if isinstance(code, str) == isinstance(low, str) and low <= code <= high
    }
    found = set(cells) - missing - {None, ""}
    # An age with 99 for "Refused", or a scale with words at its ends, is still a number.
    mostly_labelled = bool(labels) and len(found & labels.keys()) >= 0.75 * len(found)
    has_words = any(isinstance(code, str) for code in found)
    if kind == "number" or not (mostly_labelled or has_words or kind):
        missing |= _labelled_codes(found, labels)
        flags = np.array([cell in missing for cell in cells])
        values = [None if isinstance(c, str) and c in missing else c for c in cells]
        return Declared(name, _array(values), missing=flags)
    texts = {code: labels.get(code) or label_of(code) for code in codes}
    levels = tuple(dict.fromkeys(texts.values()))
    answers = [texts[code] for code in codes if code not in missing]
    # Without a word from the file: codes given in alphabetical order were given by a program.
    scale = 2 < len(answers) <= _LONGEST_SCALE and answers != sorted(answers, key=str.casefold)
    ordered = measure == "ordinal" or (measure != "nominal" and scale and not has_words)
    flags = np.array([cell in missing for cell in cells])
    column = pa.chunked_array([[texts.get(cell) for cell in cells]], pa.string())
    return Declared(name, column, "exact text", levels, ordered, flags)


def _labelled_codes(found: set[Any], labels: dict[Any, str]) -> set[Any]:
    """Labelled values such as -1 or 98 that stand apart from a column's plain numbers."""
    plain = [code for code in found - labels.keys() if isinstance(code, int | float)]
    low, high = min(plain, default=0), max(plain, default=0)
    return {
        code
        for code in found & labels.keys()
        if isinstance(code, int | float)
        and (code < 0 <= low or (code in MISSING_CODES | {77, 88} and code > high + 1))
    }


def _array(cells: list[Any]) -> pa.ChunkedArray:
    column = pa.chunked_array([pa.array(cells, from_pandas=True)])
    if pa.types.is_floating(column.type) and (values := column.to_numpy()).size:
        # Stata's floats hold seven digits, and 3.58 would read 3.5799999237.
        with np.errstate(over="ignore"):
            single = values.astype(np.float32)
        if np.array_equal(single, values, equal_nan=True) and (values % 1 > 0).any():
            return column.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
    typed = pa.types.is_floating, pa.types.is_integer, pa.types.is_timestamp
    if pa.types.is_time(column.type):
        column = column.cast(pa.time32("s"), safe=False)
    return column if any(test(column.type) for test in typed) else column.cast(pa.string())
