import pickle

import numpy as np
import pytest

from forest_core.engine import Settings, grow_forest


@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_copy_answers_alike_and_holds_only_the_trees(random_table, n_classes):
    dataset = random_table(0, 5000, n_classes, n_levels=40)
    forest = grow_forest(dataset, Settings(max_depth=3), 5)
    expected = np.column_stack([tree.answers(dataset.X) for tree in forest.trees])
    assert np.array_equal(forest.answers(dataset.X), expected)
    saved = pickle.dumps(forest.predictor)
    assert len(saved) < dataset.n_rows * 2
    assert np.array_equal(pickle.loads(saved).answers(dataset.X), expected)
