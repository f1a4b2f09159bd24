"""An improved study against CatBoost's defaults: squared loss on outer folds, and CPU time.

python benchmarks/improve.py [--rows N] [TABLE ...]

It needs requirements-benchmarks.txt. Both use one core, and losses are Brier scores or MSEs.
"""

import argparse
import time

import numpy as np
import pandas as pd
import psutil
from engine_tables import Problem
from improve_tables import TABLES, catboost_result, outer_folds, squared_loss

from forest_core import open_study
from forest_core.study.study import Study
from forest_core.tables import NewCase, Plan


def study_of(train: Problem) -> Study:
    """With the columns that CatBoost gets, for new rows like the outer folds' own."""
    study = open_study(train.X.assign(answer=train.y), target="answer")
    task = "regression" if train.regression else "classification"
    plan = Plan("answer", task, new_case=NewCase(chosen=True), derived_features=True)
    return study.with_plan(plan)


def loss_of(study: Study, test: Problem) -> float:
    found = study.predict(test.X)
    answers = found["prediction"] if test.regression else found.iloc[:, 1:]
    return squared_loss(test, answers.to_numpy(), list(study.dataset.target.written))


def one_fold(train: Problem, test: Problem) -> tuple[float, ...]:
    """The plain loss, the improved loss and its seconds, then CatBoost's loss and seconds."""
    plain = study_of(train)
    start = time.process_time()
    improved = plain.improved()
    _ = improved.model
    seconds = time.process_time() - start
    return loss_of(plain, test), loss_of(improved, test), seconds, *catboost_result(train, test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--rows", type=int, help="use at most this many rows of each table")
    arguments, process = parser.parse_args(), psutil.Process()
    if hasattr(process, "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[-1:])
    for name in ("servo", "glass"):  # loads the kernels
        _ = study_of(TABLES[name]()).improved().model

    print("| Table | Plain loss | Improved loss | Time | Our seconds |\n|---|---|---|---|---|")
    totals = {}
    for name in arguments.tables:
        folds = outer_folds(TABLES[name](), arguments.rows)
        totals[name] = np.mean([one_fold(*fold) for fold in folds], axis=0)
        plain, improved, seconds, theirs, their_seconds = totals[name]
        ratios = f"{plain / theirs:.2f} | {improved / theirs:.2f} | {seconds / their_seconds:.2f}"
        print(f"| {name} | {ratios} | {seconds:.2f} |", flush=True)
    plain, improved, seconds, theirs, their_seconds = pd.DataFrame(totals).to_numpy()
    means = np.exp(
        np.log([plain / theirs, improved / theirs, seconds / their_seconds]).mean(axis=1)
    )
    print(f"| Geometric mean | {' | '.join(f'{mean:.3f}' for mean in means)} | |")
    print(f"\nAs ratios to CatBoost. The worst loss is {(improved / theirs).max():.2f}×.")
    print(f"All the tables together took {seconds.sum() / their_seconds.sum():.2f} of its time.")


if __name__ == "__main__":
    main()
