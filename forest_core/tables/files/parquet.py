"""A Parquet file's names and columns."""

from __future__ import annotations

import pyarrow as pa

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.table import Remark
from forest_core.tables.words import quoted


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and b"\0" in data[:4096]  # not a CSV with a column PAR1


def read_parquet(data: bytes) -> tuple[list[str], list[pa.ChunkedArray], list[Remark]]:
    """Numbers and timestamps keep their types; everything else becomes text."""
    import pyarrow.parquet as pq  # slow to import, and rarely needed

    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
        schema = metadata.schema.to_arrow_schema()
        nested = [field.name for field in schema if pa.types.is_nested(field.type)]
        wanted = [
            name
            for name in dict.fromkeys(schema.names)
            if name not in nested and not name.startswith("__index_level_")
        ]
        # As dictionaries, a long text repeated in every row is stored once.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=wanted).read(wanted)
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise TableError(
            "The Parquet file is damaged, or holds cells that are not text."
        ) from error
    remarks = [Remark(f"Left out {quoted(nested)}: lists and records cannot be used.")]
    return table.column_names, columns, remarks if nested else []


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column.cast(pa.dictionary(pa.int32(), pa.string()))
    if pa.types.is_float64(kind) or pa.types.is_integer(kind) or pa.types.is_timestamp(kind):
        return column
    if pa.types.is_duration(kind):
        return column.cast(pa.duration("s"), safe=False).cast(pa.int64())
    return column.cast(pa.string())
