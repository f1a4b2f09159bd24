"""A slow grower, written from docs/method.md, that shares no code with the kernels."""

from itertools import combinations

import numpy as np
import pytest

from forest_core.engine import BlankSplit, CategorySplit


def stream(key, position):
    """SplitMix64."""
    z = (key + (position + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def below(key, position, bound):
    return int((stream(key, position) >> 11) * 2.0**-53 * bound)


def shuffled(items, key, turns):
    items = list(items)
    for turn in range(turns):
        place = turn + below(key, 2 + turn, len(items) - turn)
        items[turn], items[place] = items[place], items[turn]
    return items


class SlowGrower:
    """Tries every split of every drawn feature. A node is its list of draws."""

    def __init__(self, dataset, settings):
        self.dataset, self.settings = dataset, settings

    def impurity(self, draws):
        y = self.dataset.y[draws]
        if not self.dataset.n_classes:
            return y.var()
        shares = np.bincount(y.astype(int)) / len(y)
        shares = shares[shares > 0]
        entropy = self.settings.criterion == "entropy"
        return -(shares @ np.log2(shares)) if entropy else 1 - shares @ shares

    def splits(self, draws, feature, key=None):
        """Each allowed split's gain, and which of the draws it sends one way."""
        x, about = self.dataset.X[draws, feature], self.dataset.features[feature]
        blank, values = np.isnan(x), np.unique(x[~np.isnan(x)])
        if about.kind == "category":
            subsets = (c for size in range(len(values) + 1) for c in combinations(values, size))
            sides = [np.isin(x, subset) for subset in subsets]
        else:
            if self.settings.random_thresholds and len(values):
                low, high = np.searchsorted(about.values, values[[0, -1]])
                values = about.values[[low + below(key, -3 - feature, high - low)]]
            sides = [blank & False, *(x <= value for value in values)]
        least, whole = self.settings.min_samples_leaf, self.impurity(draws)
        return [
            (whole - sum(p.mean() * self.impurity(draws[p]) for p in (side, ~side)), side)
            for side in sides + [side | blank for side in sides if blank.any()]
            if least <= side.sum() <= len(draws) - least
        ]

    def best(self, draws, key, pool):
        """The winning feature, and all of its equally good splits."""
        y, m = self.dataset.y[draws], self.settings.m(self.dataset)
        tie = 1e-12 * (1 if self.dataset.n_classes else np.ptp(y) ** 2)
        top, winner, sides = -np.inf, None, []
        for turn, feature in enumerate(shuffled(pool, key, len(pool))):
            if turn >= m and winner is not None:
                break
            found = self.splits(draws, feature, key)
            if (gain := max((gain for gain, _ in found), default=-np.inf)) > top + tie:
                top, winner, sides = gain, feature, [s for g, s in found if g >= gain - tie]
        return winner, sides

    def check(self, tree):
        """Grow the same tree, following it only among a feature's equally good splits."""
        dataset, settings = self.dataset, self.settings
        key = stream(stream(stream(settings.seed, 0), 1), tree.index)
        pool = range(dataset.n_features)
        if settings.features_per_tree:
            m = settings.m(dataset)
            pool = shuffled(pool, stream(key, -2), m if m < len(pool) else 0)[:m]
        waiting = [(0, np.repeat(np.arange(dataset.n_rows), tree.counts()), key, 0)]
        left, features = tree.left, tree.feature
        while waiting:
            node, draws, key, depth = waiting.pop()
            y = dataset.y[draws]
            stops = depth == settings.max_depth or len(y) < settings.min_samples_split
            winner, sides = (None, []) if stops or not np.ptp(y) else self.best(draws, key, pool)
            assert features[node] == (-1 if winner is None else winner), f"node {node}"
            if winner is None:
                answer = np.bincount(y.astype(int)).argmax() if dataset.n_classes else y.mean()
                assert tree.cuts[node] == pytest.approx(answer)
                continue
            yes = says_yes(tree.split(node), dataset.X[draws, winner])
            assert any((yes == side).all() or (yes != side).all() for side in sides), f"node {node}"
            for side, part in enumerate((yes, ~yes)):
                waiting.append((left[node] + side, draws[part], stream(key, side), depth + 1))

    @staticmethod
    def leaves(tree, X):
        """Route rows by the splits' own words."""
        at, left, features = np.zeros(len(X), dtype=int), tree.left, tree.feature
        for node in np.flatnonzero(left >= 0):
            if (here := at == node).any():
                at[here] = left[node] + ~says_yes(tree.split(node), X[here, features[node]])
        return at


def says_yes(split, x):
    """A split's own words, applied to values."""
    if isinstance(split, BlankSplit):
        return np.isnan(x)
    yes = (
        np.isin(x, split.left_levels) if isinstance(split, CategorySplit) else x <= split.threshold
    )
    return np.where(np.isnan(x), split.blank_left, yes)


@pytest.fixture(scope="session")
def slow_grower():
    return SlowGrower
