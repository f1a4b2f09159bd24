"""Steps that shape a table: filters, formulas, recoding and renaming."""

from forest_core.tables.shaping.columns import Formula, Rename
from forest_core.tables.shaping.recoding import Bands, BlankCodes, Recode, even_edges
from forest_core.tables.shaping.rows import Condition, Filter
from forest_core.tables.shaping.shaped import (
    Step,
    StepError,
    as_read,
    every_row,
    file_columns,
    filtered_out,
    history,
    missing_columns,
    replay,
    shape,
    to_read_like,
)

__all__ = [
    "Bands",
    "BlankCodes",
    "Condition",
    "Filter",
    "Formula",
    "Recode",
    "Rename",
    "Step",
    "StepError",
    "as_read",
    "even_edges",
    "every_row",
    "file_columns",
    "filtered_out",
    "history",
    "missing_columns",
    "replay",
    "shape",
    "to_read_like",
]
