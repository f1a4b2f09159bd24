"""What a category with many levels does to the error on new rows, as ratios.

python benchmarks/many_levels.py [--rows N] [--trees N] [--repeats N]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from forest_core.engine import default_settings, grow_forest
from forest_core.features.dataset import build_dataset

NEW_ROWS = 4000
TARGETS = {"number": 0, "skewed number": 0, "2 classes": 2, "4 classes": 4, "12 classes": 12}


def table(target: str, rows: int, n_levels: int, effect: float, seed: int) -> pd.DataFrame:
    rng, n = np.random.default_rng(seed), rows + NEW_ROWS
    frame = pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])
    codes = rng.integers(n_levels, size=n)
    y = frame["a"] + np.sin(2 * frame["b"]) + rng.normal(size=n) * 0.3
    y += effect * rng.normal(size=n_levels)[codes]
    if TARGETS[target]:
        y = pd.qcut(y, TARGETS[target], labels=False)
    return frame.assign(level=codes.astype(str), y=np.exp(y) if "skewed" in target else y)


def error(frame: pd.DataFrame, rows: int, trees: int, charge: bool = True) -> float:
    """RMSE, or the share wrong."""
    X, y = frame.drop(columns="y"), frame["y"]
    task = "classification" if y.dtype.kind == "i" else "regression"
    dataset = build_dataset(X[:rows], y[:rows], task)
    settings = replace(default_settings(dataset), charge_many_levels=charge)
    misses = (
        grow_forest(dataset, settings, trees, 1).predict(dataset.encode(X[rows:]), 1) - y[rows:]
    )
    return float(np.mean(misses != 0) if dataset.is_classification else np.mean(misses**2) ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    chosen = parser.parse_args()
    size = (chosen.rows, chosen.trees)
    print("| Target | Levels | Idle ÷ left out | Uncharged | Real ÷ as codes | Uncharged |")
    print("|---" * 6 + "|")
    for target in TARGETS:
        for n_levels in (20, chosen.rows // 10, chosen.rows // 2):
            errors = np.zeros((2, 3))
            for seed in range(chosen.repeats):
                idle, real = (table(target, chosen.rows, n_levels, e, seed) for e in (0, 1))
                plain = (idle.drop(columns="level"), real.astype({"level": int}))
                for line, frame, other in zip(errors, (idle, real), plain, strict=True):
                    line += [error(frame, *size), error(frame, *size, False), error(other, *size)]
            ratios = " | ".join(f"{r:.2f}" for r in (errors[:, :2] / errors[:, 2:]).ravel())
            print(f"| {target} | {n_levels} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
