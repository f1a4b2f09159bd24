"""Walks along a tree's branches. Children always come after their parent."""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import kernel
from forest_core.engine.kernels.layout import HALF


@kernel
def sum_up(parent: NDArray[np.int64], values: NDArray[np.float64]) -> None:
    """Add to each node's row of `values` those of all nodes below it."""
    for node in range(parent.shape[0] - 1, 0, -1):
        for column in range(values.shape[1]):
            values[parent[node], column] += values[node, column]


@kernel
def sum_down(parent: NDArray[np.int64], values: NDArray[np.int64]) -> None:
    """Add to each node's value those of all nodes above it."""
    for node in range(1, parent.shape[0]):
        values[node] += values[parent[node]]


@kernel
def climb(nodes: NDArray[np.int64], node: int, found: NDArray[np.int64]) -> int:
    """List a node and those above it, root last, and count them."""
    found[0], count = node, 1
    for earlier in range(node - 1, -1, -1):
        left = nodes[earlier, 1] >> HALF
        if left and 0 <= found[count - 1] - left <= 1:
            found[count] = earlier
            count += 1
    return count
