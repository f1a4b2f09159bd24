"""Keeping the table's cells out of a report that is to hold none."""

import re
from collections.abc import Iterable

from forest_core.study.study import Study
from forest_core.tables.words import quote

# A cell may hold quotation marks of its own.
_QUOTED = re.compile(r"“(?:[^“”]|“[^“”]*”)*”(?:[^“”]*”)*")
# The reader ends a remark on how it read a column with an example: (“1.234” is 1234).
_EXAMPLE = re.compile(r" \(“…”[^()]*\)")


def without_cells(study: Study, sentences: Iterable[str]) -> list[str]:
    """Whatever is quoted goes, unless it names a column, a class or a sheet."""
    target, tables = study.dataset.target, (study.table, study.source_table)
    columns = [name for table in tables for name in table.frame.columns]
    names = {*map(quote, [*columns, *target.labels, *target.written, *study.table.reading.sheets])}

    def kept(found: re.Match[str]) -> str:
        return found[0] if found[0] in names else "“…”"

    return [_EXAMPLE.sub("", _QUOTED.sub(kept, sentence)) for sentence in sentences]
