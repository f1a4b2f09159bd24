"""Checks the Summary's claims by simulation: `python -m benchmarks.summary_claims [runs]`."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from forest_core.engine import Settings, grow_forest
from forest_core.evaluation.profit import Action, plan_action
from forest_core.evaluation.validation import evaluate
from forest_core.explain.segments import find_segments
from forest_core.features.dataset import build_dataset
from forest_core.features.units import Units
from forest_core.tables.times import Times


def customers(rng, n):
    return pd.DataFrame(
        {
            "tenure": rng.integers(0, 72, n),
            "spend": rng.lognormal(4, 1, n).round(2),
            "plan": rng.choice(["basic", "plus", "gold"], n),
            "region": rng.choice(list("ABCDEFGHIJKL"), n),
            **{f"other{j}": rng.normal(size=n).round(3) for j in range(4)},
        }
    )


def dataset_of(frame):
    task = "classification" if frame["y"].nunique() == 2 else "regression"
    return build_dataset(frame.drop(columns="y"), frame["y"], task)


def planted(rng, n):
    """A table in which 60% of one segment leave and 15% of the rest, and that segment."""
    frame = customers(rng, n)
    inside = ((frame.tenure <= 24) & (frame.spend > 50) & (frame.plan != "gold")).to_numpy()
    return frame.assign(y=(rng.random(n) < np.where(inside, 0.6, 0.15)).astype(int)), inside


def noise(rng, kind, n):
    """No column says anything about a new case."""
    frame = customers(rng, n)
    if kind == "people":  # each comes eight times, with much the same cells and the same answer
        person = np.arange(n) // 8
        frame = frame.iloc[person].reset_index(drop=True)
        frame["other0"] += rng.normal(0, 0.1, n)
        dataset = dataset_of(frame.assign(y=rng.integers(0, 2, n)[person]))
        return replace(dataset, units=Units(person, "person"))
    if kind == "drift":  # a column and the target each wander, with no link
        frame["other0"], y = (
            np.convolve(rng.normal(size=n + 9), np.ones(10), "valid") for _ in "ab"
        )
        return replace(
            dataset_of(frame.assign(y=y)), times=Times(np.arange(float(n)), ("t",), False)
        )
    if kind == "skewed":
        return dataset_of(frame.assign(y=rng.lognormal(0, 2, n)))
    return dataset_of(
        frame.assign(y=(rng.random(n) < (0.05 if kind == "rare" else 0.4)).astype(int))
    )


def promise_and_outcome(rng, action, n=2000):
    """The promised profit, and the one made by the same rule on as many fresh rows."""
    (frame, _), (fresh, _) = planted(rng, n), planted(rng, n)
    forest = grow_forest(dataset_of(frame), Settings(), 100)
    evaluation = evaluate(forest)
    profit = plan_action(evaluation, 1, action)
    shares = forest.votes(forest.dataset.encode(fresh)).leaf_shares
    picked = profit.threshold.pick(evaluation.chances.calibration.chances(shares)[:, 1])
    acted = np.isin(np.arange(n), picked)
    successes = acted & (fresh["y"] == 1) & (rng.random(n) < action.works)
    return profit, successes.sum() * action.worth - acted.sum() * action.cost


def main(runs):
    rng = np.random.default_rng(0)
    for kind in ("classes", "rare", "skewed", "people", "drift"):
        hits = sum(bool(find_segments(noise(rng, kind, 1000), 1)) for _ in range(runs))
        print(f"Noise, {kind}: a segment in {hits} of {runs} tables")
    overlaps, gaps = [], []
    for _ in range(runs // 2):
        (frame, _), (fresh, truth) = planted(rng, 3000), planted(rng, 20_000)
        dataset = dataset_of(frame)
        first = next(segment for segment in find_segments(dataset, 1) if segment.high)
        inside = first.holds(dataset.encode(fresh))
        overlaps.append((inside & truth).sum() / (inside | truth).sum())
        gaps.append(fresh["y"][inside].mean() - first.observed)
    print(
        f"Planted: found (overlap over 70%) in {np.sum(np.array(overlaps) > 0.7)} of {len(gaps)}; "
        f"fresh rate minus quoted {100 * np.mean(gaps):+.1f} points, sd {100 * np.std(gaps):.1f}"
    )
    for action in (Action(10, 100, 0.3), Action(10, 100, 0.3, most=100)):
        pairs = [promise_and_outcome(rng, action) for _ in range(runs // 2)]
        promised, made = np.mean([(profit.promised.value, made) for profit, made in pairs], axis=0)
        under = sum(made < profit.promised.low for profit, made in pairs)
        over = sum(made > profit.promised.high for profit, made in pairs)
        print(f"{action}: promised {promised:.0f}, made {made:.0f}")
        print(f"  of {len(pairs)}, under the range in {under} and over it in {over}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
