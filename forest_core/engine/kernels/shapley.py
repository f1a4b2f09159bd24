"""The integral behind a tree's Shapley values. See explain/shapley.py.

Arrays by node describe the branch into that node: the column asked about, and the chance of taking
it while that column is unknown.
"""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import kernel, point_to, pointer
from forest_core.engine.kernels.layout import HALF
from forest_core.engine.kernels.route import step


@kernel
def join_questions(
    parent: NDArray[np.int64],
    column: NDArray[np.int64],
    unknown: NDArray[np.float64],
    earlier: NDArray[np.int64],
) -> None:
    """A column that is asked about twice on a path is one player, so its chances multiply.

    `earlier` receives the last branch above that asked about the same column, or the root.
    """
    for node in range(1, parent.shape[0]):
        above = parent[node]
        while above and column[above] != column[node]:
            above = parent[above]
        earlier[node] = above
        if above:
            unknown[node] *= unknown[above]


@kernel
def integrate(
    tree: NDArray[np.int64],
    X: NDArray[np.float64],
    rows: NDArray[np.int64],
    classes: NDArray[np.int64],
    links: NDArray[np.int64],
    unknown: NDArray[np.float64],
    means: NDArray[np.float64],
    quadrature: NDArray[np.float64],
    faint: float,
    lists: NDArray[np.int64],
    room: NDArray[np.float64],
    values: NDArray[np.float64],
) -> None:
    """Add to values[row] the contributions to means[its leaf, classes[row]], for each of `rows`.

    `links` holds each node's parent, column and earlier branch. Off the row's own path, a node
    whose weight at the middle point is below `faint` stands in as a leaf. The nodes that remain
    are listed in slots. `lists` has three lines a node long, and `room` four lines of a number for
    each node and point.
    """
    nodes = point_to(tree[0], np.int64)
    parent, column, earlier = pointer(links[0]), pointer(links[1]), pointer(links[2])
    slot_of, node_at, known = pointer(lists[0]), pointer(lists[1]), pointer(lists[2])
    weight, inverse = pointer(room[0]), pointer(room[1])
    slope, below = pointer(room[2]), pointer(room[3])
    places, sizes, points = pointer(quadrature[0]), pointer(quadrature[1]), quadrature.shape[1]
    slot_of[0], node_at[0], known[0] = 0, 0, 1
    for point in range(points):
        weight[point], inverse[point], slope[point] = 1.0, 1.0, 0.0
    for row in rows:
        slot, count, own = 0, 1, 0
        while slot < count:
            node, here = node_at[slot], slot * points
            left = nodes[2 * node + 1] >> HALF
            opens = left != 0 and (node == own or weight[here + points // 2] >= faint)
            answer = 0.0 if opens else means[node, classes[row]]
            for point in range(points):
                below[here + point] = answer * weight[here + point]
            slot += 1
            if not opens:
                continue
            taken, before = (
                step(pointer(tree), node, pointer(X[row])),
                slot_of[earlier[left]],
            )
            if node == own:
                own = taken
            for child in range(left, left + 2):
                slot_of[child], node_at[count] = count, child
                known[count] = known[before] & (child == taken)
                chance, new = unknown[child], count * points
                gap = known[count] - chance
                for point in range(points):
                    factor = chance + places[point] * gap
                    inverse[new + point] = 1 / factor
                    slope[new + point] = gap * inverse[new + point]
                    change = factor * inverse[before * points + point]
                    weight[new + point] = weight[here + point] * change
                count += 1
        for slot in range(count - 1, 0, -1):
            node, here, total = node_at[slot], slot * points, 0.0
            above, before = slot_of[parent[node]] * points, slot_of[earlier[node]] * points
            for point in range(points):
                below[above + point] += below[here + point]
                change = slope[here + point] - slope[before + point]
                total += sizes[point] * below[here + point] * change
            values[row, column[node]] += total
