"""Why this row: each column's Shapley contribution to the forest's answer (TreeSHAP).

With some columns unknown, a tree's answer is the average over both branches of each question about
them, weighted by the draws that went each way. The Shapley value of that game is an integral of a
polynomial over [0, 1], which Gauss-Legendre quadrature gives exactly, in time linear in the nodes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from forest_core.engine import Forest, Tree
from forest_core.engine.kernels.rerouting import mark_sides, stump_room
from forest_core.engine.kernels.route import BLOCK
from forest_core.engine.kernels.shapley import integrate
from forest_core.engine.kernels.sums import sum_up
from forest_core.engine.routing import as_matrix
from forest_core.engine.tree import Ints, addresses_of
from forest_core.evaluation.unseen import trees_to_ask
from forest_core.explain.effects import class_to_show
from forest_core.features.feature import Floats
from forest_core.progress import Progress, with_progress


@dataclass(frozen=True, eq=False)
class Contributions:
    """`base` plus the sum of `values` is `prediction`: a class's share of the votes, or a value."""

    x: Floats
    of_class: int | None
    base: float  # the trees' average answer over their own samples
    values: Floats  # by feature
    prediction: float
    n_trees: int
    out_of_bag: bool = False  # whether none of those trees saw the row

    @property
    def order(self) -> Ints:
        """The features, largest push first."""
        return np.argsort(-np.abs(self.values), kind="stable")


def explain_row(
    forest: Forest, row: int, of_class: int | None = None, progress: Progress = None
) -> Contributions:
    """Explain a training row's OOB prediction, or if it has none, the whole forest's.

    A classifier's prediction is the share of the votes for `of_class`, by default the winner.
    """
    trees, out_of_bag = trees_to_ask(forest, row)
    found = contributions(forest, forest.dataset.X[row], of_class, trees, progress)
    return replace(found, out_of_bag=out_of_bag)


def contributions(
    forest: Forest,
    x: Floats,
    of_class: int | None = None,
    trees: Sequence[Tree] | None = None,
    progress: Progress = None,
) -> Contributions:
    """Explain what all the trees, or the given ones, say of one encoded row."""
    X = as_matrix(forest.dataset, np.reshape(x, (1, -1)))
    trees = trees or forest.trees
    if of_class is None and forest.dataset.is_classification:
        of_class = int(np.bincount([int(tree.answers(X)[0]) for tree in trees]).argmax())
    shown = class_to_show(forest.dataset, of_class)
    parts = with_progress(lambda tree: _of_tree(tree, X, shown), trees, -1, progress)
    mean = np.asarray(sum(parts)) / len(trees)
    return Contributions(X[0], shown, float(mean[0]), mean[2:], float(mean[1]), len(trees))


def _of_tree(tree: Tree, X: Floats, of_class: int | None) -> Floats:
    """The tree's base, its answer, then each feature's contribution."""
    dataset, parent, feature = tree.dataset, tree.parent, tree.feature
    _, counts, leaves = tree.in_bag_leaves()
    in_leaf = np.bincount(leaves, counts, tree.n_nodes)
    draws = in_leaf[:, None].copy()
    sum_up(parent, draws)
    answers = np.where(feature < 0, tree.cuts if of_class is None else tree.cuts == of_class, 0.0)
    base = answers @ in_leaf / draws[0, 0]

    taken, walking = np.empty(tree.n_nodes, dtype=np.int64), np.empty(BLOCK, dtype=np.int64)
    every, mixed = np.ones(dataset.n_features, dtype=bool), dataset.has_categories
    mark_sides(addresses_of([tree])[0], tree.n_nodes, X, mixed, every, taken, stump_room(), walking)

    degree = min(int(tree.depth.max()), dataset.n_features)
    values = np.zeros(dataset.n_features)
    integrate(
        parent,
        feature[parent],
        draws[:, 0] / draws[parent, 0],
        (taken & 1).astype(np.float64),
        # Centred, so that a target far from zero loses no digits.
        np.where(feature < 0, answers - base, 0),
        _quadrature(degree // 2 + 1),
        np.empty(tree.n_nodes, dtype=np.int64),
        np.empty((4, tree.n_nodes)),
        values,
    )
    return np.concatenate([[base, answers[tree.leaves(X)[0]]], values])


@cache
def _quadrature(points: int) -> Floats:
    """Places in (0, 1) and their weights, exact for polynomials of degree below 2 * points."""
    places, weights = np.polynomial.legendre.leggauss(points)
    return np.column_stack([(places + 1) / 2, weights / 2])
