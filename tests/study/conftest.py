from pathlib import Path

import pytest

from forest_core.engine import Settings, grow_forest
from forest_core.features.prepare import prepare
from forest_core.tables import read_table, suggest_plan


@pytest.fixture(scope="session")
def grown():
    """A table and its forest, from the text of a file or its path."""

    def grow(source, target=None, task=None, n_trees=30, **settings):
        table = read_table(source if isinstance(source, Path) else source.encode())
        dataset = prepare(table, suggest_plan(table, target, task))
        return table, grow_forest(dataset, Settings(**settings), n_trees)

    return grow
