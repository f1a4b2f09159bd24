"""Out-of-bag error with default settings and 500 trees, beside scikit-learn's and the paper's.

python benchmarks/accuracy.py [--seeds N]
"""

import argparse

import numpy as np
import pandas as pd
from engine_peers import as_matrix
from engine_tables import SHARED, Problem, published
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from forest_core import ForestClassifier, ForestRegressor

TREES = 500


def errors(problem: Problem, seed: int) -> tuple[float, float]:
    """Ours and scikit-learn's: percent wrong, or the root of the mean squared error."""
    X, y, regression = problem
    ours = (ForestRegressor if regression else ForestClassifier)(TREES, random_state=seed).fit(X, y)
    peer = RandomForestRegressor if regression else RandomForestClassifier
    theirs = peer(TREES, oob_score=True, n_jobs=-1, random_state=seed).fit(as_matrix(X), y)
    if regression:
        return ours.oob_error_**0.5, float(np.mean((theirs.oob_prediction_ - y) ** 2) ** 0.5)
    return 100 * ours.oob_error_, 100 * (1 - theirs.oob_score_)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    index = pd.read_csv(SHARED / "index.tsv", sep="\t")
    means = []
    print("| Table | Ours | scikit-learn | Seed noise | Paper |\n|---|---|---|---|---|")
    for entry in index[index["file"].str.startswith("breiman/")].itertuples():
        problem = published(entry.file, entry.target, regression=entry.task == "regression")
        runs = np.array([errors(problem, seed) for seed in range(seeds)])
        (ours, theirs), noise = runs.mean(axis=0), np.hypot(*runs.std(axis=0, ddof=1))
        paper = "" if problem.regression else entry.breiman_error_pct
        name = entry.file.removeprefix("breiman/").removesuffix(".csv")
        print(f"| {name} | {ours:.3g} | {theirs:.3g} | {noise:.2g} | {paper} |", flush=True)
        if not problem.regression:
            means.append((ours, theirs, paper))
    ours, theirs, paper = np.mean(means, axis=0)
    print(f"| Mean of {len(means)} classifications | {ours:.2f} | {theirs:.2f} | | {paper:.2f} |")


if __name__ == "__main__":
    main()
