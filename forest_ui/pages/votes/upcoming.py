"""The three games that the Saints have yet to play."""

from functools import cache

from forest_core.explain.votes.asked_row import AskedRow
from forest_core.tables import Table, TableError, read_table
from forest_ui.page import workspace
from forest_ui.paths import UPCOMING_GAMES
from forest_ui.session.examples import load_example


def upcoming_games() -> list[AskedRow]:
    """Empty unless the table is the Saints and the games hold every column in use."""
    space = workspace()
    if space.example != "saints":
        return []
    dataset, frame = space.dataset, _games().frame
    if any(name not in frame for name in dataset.encoder.names):
        return []
    try:
        rows = dataset.encode(frame)
    except TableError:  # a column was given a kind that the games do not fit
        return []
    return [AskedRow.of_values(dataset, f"upcoming game {i}", x) for i, x in enumerate(rows, 1)]


@cache
def _games() -> Table:
    return read_table(UPCOMING_GAMES, like=load_example("saints").table)
