"""Random numbers addressed by key and position, so any of them can be recomputed alone.

Saved work rebuilds its samples from these streams: their values are part of the file format.
"""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import Pointer, choose, inlined, int64, kernel, offset, pointer

ROWS, FEATURES = 0, 1
# Positions in a node's stream: the keys of its two children, then its draws of features.
# Its random thresholds run backwards, one a feature.
_FIRST_DRAW = 2
_TREE_POOL = -2
_FIRST_THRESHOLD = -3


@inlined
def _random(key: int, position: int) -> int:
    """Value number `position` of the SplitMix64 sequence that starts at `key`."""
    z = np.uint64(key) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int64(z ^ (z >> np.uint64(31)))


@inlined
def _below(key: int, position: int, bound: int) -> int:
    return int(((_random(key, position) >> 11) & (2**53 - 1)) * 2.0**-53 * bound)


@inlined
def child_key(key: int, side: int) -> int:
    return _random(key, side)


@inlined
def random_gap(key: int, feature: int, n_gaps: int) -> int:
    return _below(key, _FIRST_THRESHOLD - feature, n_gaps)


@inlined
def draw_next(items: Pointer, count: int, key: int, turn: int) -> int:
    """Swap a random one of items[turn:count] into items[turn], and return where it was."""
    place = turn + _below(key, _FIRST_DRAW + turn, count - turn)
    items[turn], items[place] = items[place], items[turn]
    return place


@inlined
def fill_pool(pool: Pointer, n_features: int, pool_size: int, root_key: int) -> None:
    """Put the features that a tree may use at the front of `pool`."""
    for feature in range(n_features):
        pool[feature] = feature
    key = _random(root_key, _TREE_POOL)
    for turn in range(choose(pool_size < n_features, pool_size, 0)):
        draw_next(pool, n_features, key, turn)


@kernel
def tree_keys(seed: int, stream: int, indices: NDArray[np.int64], keys: NDArray[np.int64]) -> None:
    for i in range(indices.shape[0]):
        keys[i] = _random(_random(_random(seed, 0), stream), indices[i])


@kernel
def draw_samples(
    keys: NDArray[np.int64],
    rows: NDArray[np.int64],
    groups: NDArray[np.int64],
    replace: bool,
    urn: NDArray[np.int64],
    counts: NDArray[np.int32],
) -> None:
    """Add each tree's draws to `counts`. A group is (start in `rows`, size, draws)."""
    for tree in range(keys.shape[0]):
        drawn = offset(pointer(counts), tree * counts.shape[1])
        for group in range(groups.shape[0]):
            members = offset(pointer(rows), groups[group, 0])
            size, draws = groups[group, 1], groups[group, 2]
            key = _random(keys[tree], group)
            if replace:
                for turn in range(draws):
                    drawn[members[_below(key, turn, size)]] += 1
                continue
            left = pointer(urn)
            for i in range(size):
                left[i] = members[i]
            for turn in range(draws):
                draw_next(left, size, key, turn)
                drawn[left[turn]] = 1


@kernel
def node_key(root_key: int, sides: NDArray[np.int64]) -> int:
    """The key of the node reached by `sides` (0 left, 1 right)."""
    key = root_key
    for step in range(sides.shape[0]):
        key = child_key(key, sides[step])
    return key


@kernel
def order_features(
    root_key: int, sides: NDArray[np.int64], pool_size: int, order: NDArray[np.int64]
) -> None:
    """The order in which the node reached by `sides` draws its features."""
    fill_pool(pointer(order), order.shape[0], pool_size, root_key)
    key = node_key(root_key, sides)
    for turn in range(pool_size):
        draw_next(pointer(order), pool_size, key, turn)
