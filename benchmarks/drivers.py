"""Permutation importance and partial dependence against scikit-learn's, on adult.

    python -m benchmarks.drivers [--trees 100] [--threads 2] [--runs 3]

Both sides get the same rows, trees, m, threads, shuffles and grid. A row is scored here only by
the trees that did not draw it, so each job is also timed with scikit-learn given just that share
of the rows, which makes the number of row-tree answers equal. Exits with 1 below the target.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import inspection
from sklearn.ensemble import RandomForestClassifier

from benchmarks.engine_tables import TABLES
from forest_core.engine import default_settings, grow_forest
from forest_core.explain.effects import partial_dependence
from forest_core.explain.importance import permutation_importance
from forest_core.explain.warming import warm_up_analyses
from forest_core.features.dataset import build_dataset

TARGET = 5


def seconds(jobs: list[Callable[[], object]], runs: int) -> list[float]:
    """The median time of each job. They take turns, so that a busy spell slows them alike."""
    times = np.empty((runs, len(jobs)))
    for run, place in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[place]()
        times[run, place] = time.perf_counter() - start
    return [statistics.median(column) for column in times.T]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--trees", 100), ("--threads", 2), ("--runs", 3)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    threads, problem = options.threads, TABLES["adult"]()

    dataset = build_dataset(problem.X, problem.y, "classification")
    settings = default_settings(dataset)
    forest = grow_forest(dataset, settings, options.trees)
    warm_up_analyses()
    X, y = np.nan_to_num(dataset.X, nan=-1).astype(np.float32), dataset.y
    peer = RandomForestClassifier(
        options.trees, max_features=settings.m(dataset), n_jobs=threads, random_state=0
    ).fit(X, y)
    unseen_share = forest.oob.voters.mean() / forest.n_trees

    def their_importance(share: float) -> object:
        rows = slice(round(share * len(y)))
        return inspection.permutation_importance(peer, X[rows], y[rows], n_repeats=1)

    def our_effects() -> list:
        columns = range(dataset.n_features)
        return [partial_dependence(forest, [column], n_jobs=threads) for column in columns]

    effects = our_effects()

    def their_effects(share: float) -> None:
        for column, effect in enumerate(effects):
            rows = effect.rows[: round(share * len(effect.rows))]
            grid = {column: np.nan_to_num(effect.sweeps[0].values, nan=-1)}
            inspection.partial_dependence(peer, X[rows], [column], custom_values=grid, kind="both")

    jobs = {
        "Permutation importance": (
            lambda: permutation_importance(forest, n_jobs=threads, repeats=1),
            their_importance,
        ),
        "Partial dependence, every column": (our_effects, their_effects),
    }
    print("| Job | Ours, s | scikit-learn, same rows | scikit-learn, as many answers |")
    print("|---|---|---|---|")
    ratios = []
    for name, (ours, theirs) in jobs.items():
        trio = [ours, partial(theirs, 1), partial(theirs, unseen_share)]
        own, *others = seconds(trio, options.runs)
        cells = " | ".join(f"{other:.2f} ({other / own:.1f}×)" for other in others)
        print(f"| {name} | {own:.2f} | {cells} |", flush=True)
        ratios.append(others[0] / own)
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
