"""The integral behind a tree's Shapley values. See explain/shapley.py."""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import kernel


@kernel
def integrate(
    parent: NDArray[np.int64],
    column: NDArray[np.int64],
    unknown: NDArray[np.float64],
    known: NDArray[np.float64],
    answers: NDArray[np.float64],
    quadrature: NDArray[np.float64],
    earlier: NDArray[np.int64],
    room: NDArray[np.float64],
    values: NDArray[np.float64],
) -> None:
    """The arrays describe the branch into each node: the column asked about, and the chance of
    taking it while that column is unknown (its share of the draws) or known (0 or 1)."""
    n_nodes, factor, slope, weight, below = parent.shape[0], room[0], room[1], room[2], room[3]
    # A column that is asked about twice on a path is one player, so its chances multiply.
    for node in range(1, n_nodes):
        above = parent[node]
        while above and column[above] != column[node]:
            above = parent[above]
        earlier[node] = above
        if above:
            unknown[node] *= unknown[above]
            known[node] *= known[above]
    factor[0], slope[0], weight[0] = 1.0, 0.0, 1.0
    for point in range(quadrature.shape[0]):
        for node in range(1, n_nodes):
            gap = known[node] - unknown[node]
            factor[node] = unknown[node] + quadrature[point, 0] * gap
            slope[node] = gap / factor[node]
            weight[node] = weight[parent[node]] * (factor[node] / factor[earlier[node]])
            below[node] = weight[node] * answers[node]
        below[0] = 0.0
        for node in range(n_nodes - 1, 0, -1):
            below[parent[node]] += below[node]
            change = slope[node] - slope[earlier[node]]
            values[column[node]] += quadrature[point, 1] * below[node] * change
