"""How many times faster than each peer we grow a forest and predict with it, in one run.

python benchmarks/engine.py [TABLE ...] [--peers NAME ...] [--trees N] [--threads N] [--customary]
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from engine_peers import PEERS, Fitted, Setup, fit_ours
from engine_tables import TABLES, Problem, clusters

from forest_core.engine import Settings
from forest_core.features.dataset import build_dataset

NEW_ROWS = 100_000
NEW_CELLS = 20_000_000  # fewer rows of a very wide table
PATIENCE = 2.0  # seconds after which a timing is not repeated


class Timings(NamedTuple):
    grow: float
    many: float
    shares: float
    one: float
    error: float


def timed(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    seconds: list[float] = []
    while len(seconds) < repeats and sum(seconds) < PATIENCE:
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def measure(fit: Callable[[Problem, Setup], Fitted], problem: Problem, setup: Setup) -> Timings:
    grow, fitted = timed(partial(fit, problem, setup), 7)
    n_rows = min(NEW_ROWS, NEW_CELLS // problem.X.shape[1])
    rows = problem.X.sample(n_rows, replace=True, random_state=0)
    many, _ = timed(partial(fitted.predict, rows), 3)
    shares = timed(partial(fitted.shares, rows), 3)[0] if fitted.shares else many
    one, _ = timed(partial(fitted.predict, rows.iloc[:1]), 31)
    return Timings(grow, many, shares, one, fitted.oob_error)


def default_m(problem: Problem) -> int:
    task = "regression" if problem.regression else "classification"
    return Settings("auto").m(build_dataset(problem.X.head(), problem.y.head(), task))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    parser.add_argument("--peers", nargs="+", default=list(PEERS), choices=list(PEERS))
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--customary", action="store_true", help="regression: m = p/3, leaves of 5")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    fits = [fit_ours, *(PEERS[name] for name in chosen.peers)]
    for fit in fits:
        fit(clusters(200, 20), Setup(20, 4, chosen.threads))

    heads = ["Table", "Rows × columns", "Our seconds", *chosen.peers]
    heads += [
        "Predict many",
        "With vote shares",
        "Predict one",
        "Our OOB error",
        "Peers' OOB error",
    ]
    print("| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    against_fastest = []
    for name in chosen.tables:
        problem = TABLES[name]()
        setup = Setup(chosen.trees, default_m(problem), chosen.threads)
        if chosen.customary and problem.regression:
            setup = setup._replace(m=max(1, problem.X.shape[1] // 3), leaf=5)
        ours, *peers = (measure(fit, problem, setup) for fit in fits)
        ratios = [min(peer[job] for peer in peers) / ours[job] for job in range(4)]
        against_fastest.append(ratios)
        cells = [name, "{:,} × {:,}".format(*problem.X.shape), f"{ours.grow:.3g}"]
        cells += [f"{r:.1f}×" for r in [*(peer.grow / ours.grow for peer in peers), *ratios[1:]]]
        cells += [f"{ours.error:.4g}", ", ".join(f"{peer.error:.4g}" for peer in peers)]
        print("| " + " | ".join(cells) + " |", flush=True)
    grow, many, shares, one = (
        geometric_mean(column) for column in zip(*against_fastest, strict=True)
    )
    print(f"\nGeometric mean against the fastest peer: growing {grow:.2f}×, ", end="")
    print(f"predicting many rows {many:.2f}× ({shares:.2f}× with vote shares), one row {one:.2f}×.")


if __name__ == "__main__":
    main()
