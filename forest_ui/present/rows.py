"""One row in words."""

from collections.abc import Sequence

from forest_core.explain.votes.asked_row import AskedRow
from forest_core.sections import text


def values_of(asked: AskedRow, columns: Sequence[int], most: int = 6) -> str:
    listed = [
        f"{text.column_name(asked.dataset, j)}: {text.shorten(asked.show(j))}"
        for j in columns[:most]
    ]
    more = len(columns) - most
    return " · ".join(listed) + (f" · and {more:,} more" if more > 0 else "")
