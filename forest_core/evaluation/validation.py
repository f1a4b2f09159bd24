"""Scoring a forest on rows it did not see: out of bag, with copies together, or by folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forest_core.engine import Forest, Grower, Settings, Tally, estimate_bytes
from forest_core.engine.tree import Ints
from forest_core.evaluation.folds import Fold, Scheme, Splitter, splitter_for
from forest_core.evaluation.scores import Judged
from forest_core.features.copies import find_copies
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.progress import Progress, part_of
from forest_core.threads import spans

Method = Literal["oob", "copies", "folds", "opinion"]

# Copies are taken to flatter on slight evidence: a one-sided test at 5%, not widened.
_ONE_SIDED = 1.645 / 1.96
_MOST_TREE_BYTES = 256 * 2**20
_SEED_STEP = 2**32


@dataclass(frozen=True, eq=False)
class Assessment:
    """The fairest quick score of a forest. It does not keep the trees alive."""

    settings: Settings
    n_trees: int
    method: Method
    judged: Judged  # by `method`: the headline
    oob: Judged | None = None  # None if no row is out of bag
    together: Judged | None = None  # None unless the table has enough copies to matter

    @property
    def dataset(self) -> Dataset:
        return self.judged.dataset

    @property
    def equal_classes(self) -> bool:
        return self.settings.by_class(self.dataset)


@dataclass(frozen=True, eq=False)
class Opinion:
    """A second opinion: new forests, tested on rows that were set aside."""

    scheme: Scheme
    folds: list[Fold]
    judged: Judged
    n_without_time: int


def second_opinion(
    splitter: Splitter, held_out: bool, settings: Settings, n_trees: int, progress: Progress = None
) -> Opinion:
    folds = [splitter.held_out(settings.seed)] if held_out else splitter.folds(settings.seed)
    judged = cross_validate(splitter, folds, settings, n_trees, progress)
    return Opinion(splitter.scheme, folds, judged, splitter.n_without_time)


def assess(forest: Forest, progress: Progress = None) -> Assessment:
    """Out of bag, unless copies flatter that figure or no row was left out."""
    dataset, settings, n_trees = forest.dataset, forest.settings, forest.n_trees
    copies = find_copies(dataset)
    oob = _judged(dataset, forest.oob, copies.sets)
    if oob.n_scored == 0:
        opinion = second_opinion(splitter_for(dataset), False, settings, n_trees, progress)
        return Assessment(settings, n_trees, "folds", opinion.judged)
    if not copies.matter:
        return Assessment(settings, n_trees, "oob", oob, oob)
    together = out_of_bag(dataset, settings, n_trees, progress)
    gap = together.only(copies.copied).against(oob)
    worse_overall = any(together.against(oob, equal).value > 0 for equal in (False, True))
    if worse_overall and gap.value > _ONE_SIDED * gap.margin / together.widening:
        return Assessment(settings, n_trees, "copies", together, oob, together)
    return Assessment(settings, n_trees, "oob", oob, oob, together)


def is_quick_to_assess(forest: Forest) -> bool:
    """Whether `assess` will grow no trees."""
    return bool(forest.oob_curve.scored[-1]) and not find_copies(forest.dataset).matter


def without_copies(dataset: Dataset) -> Dataset:
    """One row for each set of copies, if they matter."""
    copies = find_copies(dataset)
    return dataset.subset(copies.firsts) if copies.matter else dataset


def out_of_bag(
    dataset: Dataset, settings: Settings, n_trees: int, progress: Progress = None
) -> Judged:
    """Grow a forest and score it out of bag. A set of copies is in or out of a sample as one."""
    copies = find_copies(dataset)
    tally = _votes(without_copies(dataset), settings, n_trees, None, progress)
    if copies.matter:
        tally = Tally(tally.totals[copies.sets], tally.voters[copies.sets], tally.is_classification)
    return _judged(dataset, tally, copies.sets)


def cross_validate(
    splitter: Splitter,
    folds: Sequence[Fold],
    settings: Settings,
    n_trees: int,
    progress: Progress = None,
) -> Judged:
    """Grow a forest for each fold, and let it vote on that fold's test rows."""
    dataset = splitter.dataset
    tally = Tally.empty(dataset, dataset.n_rows)
    for place, fold in enumerate(folds):
        step = part_of(progress, place, len(folds))
        votes = _votes(dataset.subset(fold.train), settings, n_trees, dataset.X[fold.test], step)
        tally.totals[fold.test], tally.voters[fold.test] = votes.totals, votes.voters
    clusters = splitter.clusters_among(np.flatnonzero(tally.voters))
    return _judged(dataset, tally, clusters, len(folds) > 1 and splitter.scheme.by != "time")


def _votes(
    train: Dataset, settings: Settings, n_trees: int, X: Floats | None, progress: Progress
) -> Tally:
    """A new forest's votes on X, or out of bag. A huge one is grown and dropped in instalments."""
    tree_bytes = estimate_bytes(train, settings, 2) - estimate_bytes(train, settings, 1)
    instalments = spans(0, n_trees, max(1, _MOST_TREE_BYTES // max(tree_bytes, 1)))
    total = Tally.empty(train, train.n_rows if X is None else len(X))
    for place, trees in enumerate(instalments):
        reseeded = replace(settings, seed=settings.seed + place * _SEED_STEP)
        forest = grow(train, reseeded, len(trees), part_of(progress, place, len(instalments)))
        tally = forest.oob if X is None else forest.votes(X)
        total.totals[:] += tally.totals
        total.voters[:] += tally.voters
    return total


def grow(dataset: Dataset, settings: Settings, n_trees: int, progress: Progress) -> Forest:
    """A forest that draws its own samples: given ones belong to another table's rows."""
    grower = Grower(dataset, replace(settings, samples=None))
    for count in grower.grow(n_trees):
        if progress:
            progress(count / n_trees)
    return grower.forest(n_trees)


def on_equal_terms(one: Assessment, other: Assessment) -> tuple[Judged, Judged]:
    """If copies flatter either forest, or folds kept them together, both are scored that way."""
    if {one.method, other.method} == {"oob"}:
        return one.judged, other.judged
    return one.together or one.judged, other.together or other.judged


def _judged(dataset: Dataset, tally: Tally, clusters: Ints, mutual: bool = True) -> Judged:
    return Judged(dataset, tally.prediction, clusters, tally, mutual)
