"""Bytes in, typed table out."""

from __future__ import annotations

import hashlib
import io
import os
from pathlib import Path

import pandas as pd

from forest_core.tables.errors import TableError
from forest_core.tables.table import ReadChoices, Table


def read_table(
    source: str | os.PathLike[str] | bytes, choices: ReadChoices = ReadChoices(), *, name: str | None = None
) -> Table:
    """Read a file, given as a path or as its bytes."""
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    name = name or ("table" if isinstance(source, bytes) else Path(source).name)
    try:
        frame = pd.read_csv(io.BytesIO(data))
    except ValueError as error:
        raise TableError("The file holds no table.") from error
    for column in frame:
        if frame[column].dtype.kind not in "ifb":
            frame[column] = frame[column].astype("category")
    digest = hashlib.sha256(data + repr(choices).encode()).hexdigest()
    return Table(name, frame, [], choices, digest, data)
