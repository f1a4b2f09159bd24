"""A Parquet file's columns."""

from __future__ import annotations

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.declared import Declared
from forest_core.tables.table import Remark
from forest_core.tables.words import quoted

_TICKS_A_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and b"\0" in data[:4096]  # not a CSV with a column PAR1


def read_parquet(data: bytes, remarks: list[Remark]) -> list[Declared]:
    """Numbers and timestamps keep their types; everything else becomes text."""
    import pyarrow.parquet as pq  # slow to import, and rarely needed

    pa.array(pd.PeriodIndex([], freq="M"))  # pandas teaches Arrow its periods on their first use
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        _check_size(metadata)
        schema = metadata.schema.to_arrow_schema()
        nested = [
            f.name for f in schema if pa.types.is_nested(getattr(f.type, "storage_type", f.type))
        ]
        wanted = [
            name
            for name in dict.fromkeys(schema.names)
            if name not in nested and not name.startswith("__index_level_")
        ]
        # As dictionaries, a long text repeated in every row is stored once.
        file = pq.ParquetFile(
            pa.BufferReader(data), read_dictionary=wanted, coerce_int96_timestamp_unit="us"
        )
        table = file.read(wanted)
        table.validate(full=True)
        columns = list(map(_declared, table.column_names, table.columns))
    except TableError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TableError("The Parquet file is damaged. Try saving it again.") from error
    if nested:
        remarks.append(Remark(f"Left out {quoted(nested)}: lists and records cannot be used."))
    return columns


def _check_size(metadata: Any) -> None:
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
    # Values of a fixed width are written out in every row, however few they are.
    widths = (metadata.schema.column(index).length for index in range(metadata.num_columns))
    limits.check_unpacked_size(metadata.num_rows * sum(max(width, 0) for width in widths))


def _declared(name: str, column: pa.ChunkedArray) -> Declared:
    kind = column.type
    if pa.types.is_duration(kind):
        ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        return Declared(name, pc.divide(ticks, _TICKS_A_SECOND[kind.unit]), unit="s")
    if getattr(kind, "extension_name", "") == "pandas.period":
        starts = kind.to_pandas_dtype().__from_arrow__(column).to_timestamp()
        return Declared(name, pa.chunked_array([pa.array(starts)]))
    if pa.types.is_float64(kind) or pa.types.is_integer(kind) or pa.types.is_timestamp(kind):
        return Declared(name, column)
    if not pa.types.is_dictionary(kind):
        return Declared(name, pa.chunked_array(map(_as_text, column.chunks), pa.string()))
    coded = column.unify_dictionaries().combine_chunks()
    texts = _as_text(coded.dictionary)
    cells = pa.chunked_array(
        [pa.DictionaryArray.from_arrays(coded.indices.cast(pa.int32()), texts)]
    )
    if kind.ordered:
        return Declared(name, cells, "exact text", tuple(texts.to_pylist()), ordered=True)
    return Declared(name, cells)


def _as_text(values: pa.Array) -> pa.Array:
    """Bytes that are not text are shown in hexadecimal, and a UUID in its usual form."""
    if isinstance(values.type, pa.UuidType):
        return pa.array([value and str(value) for value in values.to_pylist()], pa.string())
    values = getattr(values, "storage", values)
    try:
        return values.cast(pa.string())
    except pa.ArrowInvalid:
        return pa.array([value and value.hex() for value in values.to_pylist()], pa.string())
