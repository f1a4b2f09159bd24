"""A typed table as one plain array a column, so that no reader has to guess at it again."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from forest_core.export.archive import ArchiveReader, ArchiveWriter

Storage = Literal["integer", "float", "truth", "truth or blank", "date", "text"]
_ARRAYS: dict[Storage, str] = {
    "integer": "<i8",
    "float": "<f8",
    "truth": "i1",
    "truth or blank": "i1",
    "date": "<i8",
    "text": "<i4",
}
_BLANK = -1
_UNIT = Literal["s", "ms", "us", "ns"]


@dataclass(frozen=True)
class SavedColumn:
    name: str
    storage: Storage
    unit: _UNIT | None = None  # of a date's ticks since 1970
    ordered: bool = False  # whether the order of a text column's values means something


def write_column(archive: ArchiveWriter, path: str, column: pd.Series) -> SavedColumn:
    storage: Storage
    unit: Any = None
    if isinstance(column.dtype, pd.CategoricalDtype):
        storage, values = "text", column.cat.codes.to_numpy()
        archive.add_texts(path, column.cat.categories.tolist())
    elif column.dtype.kind == "b":
        storage = "truth" if isinstance(column.dtype, np.dtype) else "truth or blank"
        values = column.astype("Int8").to_numpy(np.int8, na_value=_BLANK)
    elif column.dtype.kind == "M":
        storage, values, unit = "date", column.to_numpy().view(np.int64), column.dt.unit
    else:
        storage, values = "integer" if column.dtype.kind == "i" else "float", column.to_numpy()
    archive.add_array(path, values.astype(_ARRAYS[storage], casting="safe"))
    ordered = storage == "text" and bool(column.cat.ordered)
    return SavedColumn(str(column.name), storage, unit, ordered)


def read_column(archive: ArchiveReader, path: str, column: SavedColumn, n_rows: int) -> Any:
    values = archive.read_array(path, _ARRAYS[column.storage])
    if len(values) != n_rows:
        raise ValueError(f"{path} has the wrong number of rows")
    match column.storage:
        case "text":
            levels = pd.Index(archive.read_texts(path, most=n_rows + 1), dtype="str")
            return pd.Categorical.from_codes(values, levels, ordered=column.ordered)
        case "truth":
            return values > 0
        case "truth or blank":
            return pd.arrays.BooleanArray(values > 0, values == _BLANK)
        case "date":
            return values.view(f"datetime64[{column.unit}]")
    return values
