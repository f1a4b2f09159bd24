"""Reading, typing and checking a CSV, against pandas.read_csv on the same file.

    python benchmarks/reading.py [--megabytes 100] [--repeats 3] [SHAPE ...]

Each measurement runs in a fresh process. Memory is the rise in resident memory at its peak,
including the file's own bytes, as a multiple of the file's size. The checks grow small forests to
find groups and trends, so the ratio is given both without them and with them.
"""

from __future__ import annotations

import argparse
import multiprocessing
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from forest_core.checks.new_cases import settle_new_case
from forest_core.checks.table_checks import check_table
from forest_core.engine import warm_up
from forest_core.tables import read_table, suggest_plan

Random = np.random.Generator


def business(rows: int, random: Random) -> pd.DataFrame:
    """An ID, a date, categories, amounts with blanks, and a Yes/No answer."""
    days = np.datetime64("2015-01-01") + random.integers(0, 3_000, rows)
    columns = {"customer_id": [f"C{n:08}" for n in random.permutation(rows)], "joined": days}
    for index, levels in enumerate((3, 5, 12, 50, 400)):
        columns[f"group{index}"] = random.choice([f"level {n}" for n in range(levels)], rows)
    for index in range(4):
        amounts = random.lognormal(4, 1, rows).round(2)
        columns[f"amount{index}"] = np.where(random.random(rows) < 0.03, np.nan, amounts)
        columns[f"count{index}"] = random.poisson(20, rows)
    return pd.DataFrame(columns | {"churn": random.choice(["Yes", "No"], rows)})


def measurements(rows: int, random: Random, columns: int = 20) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(rows, columns)).round(6)).add_prefix("x")


def wide(rows: int, random: Random) -> pd.DataFrame:
    return measurements(rows, random, 2_000)


def small_integers(rows: int, random: Random, below: int = 256) -> pd.DataFrame:
    return pd.DataFrame(random.integers(0, below, size=(rows, 40))).add_prefix("x")


def digits(rows: int, random: Random) -> pd.DataFrame:
    """Survey answers: the most cells that a file of its size can hold."""
    return small_integers(rows, random, 10)


# The table, and the options that pandas writes and reads it with.
SHAPES: dict[str, tuple[Callable[[int, Random], pd.DataFrame], dict[str, str]]] = {
    "business": (business, {}),
    "european": (business, {"sep": ";", "decimal": ","}),
    "measurements": (measurements, {}),
    "integers": (small_integers, {}),
    "digits": (digits, {}),
    "wide": (wide, {}),
}


def write_file(shape: str, megabytes: float, path: Path) -> None:
    make, options = SHAPES[shape]
    row_bytes = len(make(200, np.random.default_rng(0)).to_csv(index=False, header=False)) / 200
    table = make(int(megabytes * 1e6 / row_bytes), np.random.default_rng(0))
    table.to_csv(path, index=False, **options)


def measure(reader: str, shape: str, path: Path) -> tuple[float, float, float]:
    """Seconds until read, seconds until checked, and peak memory in bytes."""
    warm_up()  # as the app has by then
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.005):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    try:
        if reader == "pandas":
            pd.read_csv(path, **SHAPES[shape][1])
            read = time.perf_counter()
        else:
            table = read_table(path)
            plan = suggest_plan(table)
            read = time.perf_counter()
            check_table(table, settle_new_case(table, plan))
    finally:
        done.set()
    return read - start, time.perf_counter() - start, peak - before


def in_fresh_process(
    reader: str, shape: str, path: Path, repeats: int
) -> tuple[float, float, float]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        runs = [pool.apply(measure, (reader, shape, path)) for _ in range(repeats)]
    read, checked, memory = zip(*runs, strict=True)
    return median(read), median(checked), max(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    print(
        "| Table | MB | pandas, s | Read, s | Ratio | With the checks | Memory ÷ size "
        "| Time ÷ a tenth's |"
    )
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        whole, tenth = Path(folder, "whole.csv"), Path(folder, "tenth.csv")
        for shape in arguments.shapes or SHAPES:
            write_file(shape, arguments.megabytes, whole)
            write_file(shape, arguments.megabytes / 10, tenth)
            size = whole.stat().st_size
            theirs, *_ = in_fresh_process("pandas", shape, whole, arguments.repeats)
            ours, checked, memory = in_fresh_process("ours", shape, whole, arguments.repeats)
            smaller, *_ = in_fresh_process("ours", shape, tenth, arguments.repeats)
            print(
                f"| {shape} | {size / 1e6:.0f} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.1f} "
                f"| {checked / theirs:.1f} | {memory / size:.1f} | {ours / smaller:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
