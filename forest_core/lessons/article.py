"""The three-tree forests of "Random Forest From Top To Bottom", regrown on the Saints games."""

from forest_core.engine import Forest, Settings, grow_forest
from forest_core.features.dataset import Dataset

Samples = tuple[tuple[int, ...], ...]

M = 3
# Rows count from 0 here and from 1 in the article.
FOUR_ROWS: Samples = ((1, 2, 5, 6), (0, 1, 5, 6), (1, 2, 4, 6))
BOOTSTRAP: Samples = ((0, 1, 2, 2, 3, 5, 5), (0, 0, 1, 2, 3, 4, 6), (2, 4, 4, 5, 5, 6, 6))
BOOTSTRAP_ROOTS = ("OppRk", "Opponent", "OppRk")

_MOST_SEEDS = 5000


def root_names(forest: Forest) -> tuple[str | None, ...]:
    roots = (tree.split(0) for tree in forest.trees)
    return tuple(split.feature.name if split else None for split in roots)


def forest_with_roots(dataset: Dataset, samples: Samples, roots: tuple[str, ...]) -> Forest:
    """The forest on these samples from the first seed whose feature draws give these roots."""
    for seed in range(_MOST_SEEDS):
        forest = grow_forest(dataset, Settings(M, samples=samples, seed=seed), len(samples))
        if root_names(forest) == roots:
            return forest
    raise ValueError(f"No seed gives the roots {roots} on these samples.")
