"""Whether the headline holds on new groups and later months, and whether "clearly" is right.

python -m benchmarks.honest_scores [groups] [alarms] [claims] [bikes] [--runs N]
"""

import argparse
import time

import numpy as np
import pandas as pd

from benchmarks import simulated
from benchmarks.engine_tables import SHARED
from benchmarks.simulated import IDS, TARGETS
from forest_core.evaluation.ranges import calibrate
from forest_core.evaluation.validation import evaluate

CUTS = pd.date_range("2011-06", "2012-10", freq="MS")


def heading(title: str, *names: str) -> None:
    print(f"\n{title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}")


def line(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def groups(runs: int) -> None:
    heading("Groups found / interval holds the error on fresh groups", "Groups", *TARGETS)
    for n in (5, 10, 20, 50, 100):
        shares = (
            np.mean([simulated.holds_fresh_groups(s, n, kind, IDS[s % 5]) for s in range(runs)], 0)
            for kind in TARGETS
        )
        line(n, *(f"{found:.0%} / {held:.0%}" for found, held in shares))


def alarms(runs: int) -> None:
    heading("Independent rows taken for groups or time", *TARGETS)
    line(*(f"{np.mean([simulated.false_alarm(s, k) for s in range(runs)]):.1%}" for k in TARGETS))


def claims(runs: int) -> None:
    title = "Equal forests called different / a large gap found / called within noise"
    heading(title, "Groups", *TARGETS)
    for n in (3, 5, 10, 30, 100, None):
        cells = []
        for kind in TARGETS:
            none, large = (
                [simulated.gap_of_two_forests(seed, n, kind, advantage) for seed in range(runs)]
                for advantage in (0, 1)
            )
            false = np.mean([gap.clearly_lower or gap.clearly_higher for gap in none])
            found = np.mean([gap.clearly_lower for gap in large])
            missed = np.mean([gap.conclusive and not gap.clearly_lower for gap in large])
            cells.append(f"{false:.0%} / {found:.0%} / {missed:.0%}")
        line(n or "rows", *cells)


def bikes(runs: int) -> None:
    whole = pd.read_csv(SHARED / "tables" / "bike_hour.csv").drop(columns=["casual", "registered"])
    when = pd.to_datetime(whole["dteday"]) + pd.to_timedelta(whole["hr"], "h")
    tables = {"bike_hour": whole, "Timestamps alone": whole[["cnt"]].assign(when=when)}
    for title, frame in tables.items():
        names = (
            "Headline",
            "Next 3 months",
            "Ratio",
            "80% ranges cover",
            "Baseline",
            "Test / growth",
        )
        heading(title, "Cut", "Scored on", *names)
        for cut in CUTS:
            later = frame[when.between(cut, cut + pd.DateOffset(months=3), "left")]
            table, plan = simulated.opened(frame[when < cut], "cnt")
            start = time.process_time()
            forest = simulated.forest_of(table, plan, 100)
            grown = time.process_time()
            evaluation = evaluate(forest)
            cost = (time.process_time() - grown) / (grown - start)
            score, real = evaluation.score, simulated.error_on(forest, table, later)
            answers = forest.answers(simulated.encoded(forest, table, later))
            ranges = calibrate(forest, evaluation)
            low, high = ranges.around(answers.mean(axis=1), answers.std(axis=1, ddof=1))
            line(
                f"{cut:%Y-%m}",
                score.on,
                f"{score.error:.0f} ({score.low:.0f} to {score.high:.0f})",
                f"{real:.0f}",
                f"{real / score.error:.2f}",
                f"{later['cnt'].between(low, high).mean():.0%}",
                f"{score.baseline:.0f}",
                f"{cost:.1f}",
            )


def main() -> None:
    parts = {part.__name__: part for part in (groups, alarms, claims, bikes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=200)
    asked = parser.parse_args()
    for name in asked.parts:
        parts[name](asked.runs)


if __name__ == "__main__":
    main()
