"""The largest input the product takes, and the refusals past it."""

from __future__ import annotations

from forest_core.tables.errors import TableError

MEGABYTE = 1024 * 1024
MAX_BYTES = 250 * MEGABYTE
MAX_PASTED_BYTES = 20 * MEGABYTE  # under the 25 MB that Streamlit takes in one message
MAX_ROWS = 2_500_000
MAX_COLUMNS = 2_500
MAX_CELLS = 130_000_000  # what the largest file holds at two bytes a cell
MAX_CLASSES = 100
MAX_UNPACKED_BYTES = 600 * MEGABYTE  # workbooks and Parquet files are compressed
MAX_SHEET_CELLS = 20_000_000  # the workbook library keeps every cell of a sheet's rectangle

# Until a file is parsed, its empty rows and columns count too, so the early check is looser.
_RAW_ROWS = 2 * MAX_ROWS + 1_000
_RAW_COLUMNS = 16_384


def check_size(n_bytes: int, *, unpacked: bool = False) -> None:
    if n_bytes > MAX_BYTES:
        what = "Unpacked, the file" if unpacked else "The file"
        raise TableError(
            f"{what} is larger than the limit of {MAX_BYTES // MEGABYTE} MB. "
            "Save fewer rows or columns."
        )


def check_unpacked_size(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Save only the table you need, as CSV."
        )


def check_shape(rows: int, columns: int, *, raw: bool = False) -> None:
    """Refuse a table that is too long or wide. `raw` counts include empty rows and columns."""
    if rows > (_RAW_ROWS if raw else MAX_ROWS):
        raise TableError(f"The table has more rows than the limit of {MAX_ROWS:,}. Save fewer.")
    if columns > (_RAW_COLUMNS if raw else MAX_COLUMNS):
        raise TableError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save fewer."
        )
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"The table has more cells than the limit of {MAX_CELLS:,}. Save fewer rows or columns."
        )


def check_sheet_shape(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise TableError(
            f"A sheet reaches row {rows:,} and column {columns:,}, which is more than the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save as CSV."
        )
