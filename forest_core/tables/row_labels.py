"""What tells a person which row is which, besides its number."""

from __future__ import annotations

import pandas as pd

from forest_core.tables.roles.unusable import identifying_column
from forest_core.tables.shaping import as_read
from forest_core.tables.shaping.lineage import new_names
from forest_core.tables.table import Table


def row_labels(table: Table) -> pd.Series | None:
    """The file's identifier by row number, under its present name. No step changes its cells."""
    file = as_read(table)
    if (name := identifying_column(file)) is None:
        return None
    return file.frame[name].rename(new_names(file, table)[name])
