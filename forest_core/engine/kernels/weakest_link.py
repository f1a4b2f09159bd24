"""The strength of pruning at which each split of a tree goes."""

import heapq
from functools import partial

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import kernel


@partial(kernel, _nrt=True)
def pool_gains(
    parent: NDArray[np.int64], splits: NDArray[np.int64], gains: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Cost-complexity pruning removes splits in groups, when alpha reaches a group's mean gain.

    The strongest group is settled if the split above it is; otherwise it props that one up, and
    the two are pooled. `gains` is overwritten.
    """
    head, size = np.arange(len(parent)), np.ones(len(parent))
    alpha = np.full(len(parent), -1.0)
    queue = [(-gains[node], node, 1.0) for node in splits]
    heapq.heapify(queue)
    while queue:
        mean, node, counted = heapq.heappop(queue)
        if counted != size[node]:
            continue
        above = parent[node]
        while above >= 0 and head[above] != above:
            head[above] = head[head[above]]
            above = head[above]
        if above < 0 or alpha[above] >= 0:
            alpha[node] = abs(mean)
        else:
            head[node] = above
            gains[above] += gains[node]
            size[above] += size[node]
            heapq.heappush(queue, (-gains[above] / size[above], above, size[above]))
    for node in range(len(parent)):
        alpha[node] = max(alpha[head[node]], 0.0)
    return alpha
