import pytest

from forest_core.engine import Settings, grow_forest

# Classes (0 for regression) and settings
KINDS = [
    (2, Settings(max_features=2)),
    (3, Settings(max_features=1, criterion="entropy")),
    (4, Settings(max_features=3, min_samples_leaf=4, max_samples=0.7, bootstrap=False)),
    (0, Settings(max_features=2)),
    (0, Settings(max_features=2, features_per_tree=True, max_leaf_nodes=12)),
]


@pytest.fixture(scope="session", params=range(len(KINDS)))
def forest(request, random_table):
    """Small forests on tables with ties, categories and blanks."""
    n_classes, settings = KINDS[request.param]
    return grow_forest(random_table(request.param, 90, n_classes), settings, 3)
