"""The tables that `benchmarks.pages` visits: published ones, and large ones made to order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

DATA = Path(__file__).parents[2] / "shared" / "data"
MILLION = 1_000_000


def mixed(kind: str, rows: int = MILLION) -> pd.DataFrame:
    """20 columns of numbers, counts, blanks and categories, and a noisy `outcome`."""
    random = np.random.default_rng(0)
    x = random.normal(size=(8, rows))
    columns = {f"measure {j}": x[j].round(3) for j in range(6)}
    columns["income"] = np.exp(10 + x[6]).round(2)
    columns["balance"] = np.where(random.random(rows) < 0.1, np.nan, (900 * x[7]).round(2))
    columns |= {f"count {j}": random.poisson(3**j, rows) for j in range(5)}
    signal = x[0] + x[1] * x[2] + 0.5 * x[6]
    for j, levels in enumerate((2, 3, 5, 8, 12, 50, 400)):
        codes = random.integers(levels, size=rows)
        columns[f"kind {j}"] = np.array([f"type {level}" for level in range(levels)])[codes]
        signal += 0.3 * random.normal(size=levels)[codes]
    if kind == "people":
        person = random.integers(rows // 10, size=rows)
        trait, effect = random.normal(size=(2, rows // 10))[:, person]
        columns["measure 5"], signal = trait.round(3), signal + 2 * effect
        columns["customer"] = np.char.add("C", person.astype(str))
        del columns["count 4"]
    if kind == "times":
        days = np.sort(random.uniform(0, 1000, rows))
        columns["when"] = np.datetime64("2021-01-01") + (days * 86_400).astype("timedelta64[s]")
        signal += np.sin(2 * np.pi * days) + days / 200
        del columns["count 4"]
    signal += random.normal(size=rows)
    if kind in ("number", "times"):
        outcome = signal.round(2)
    elif kind == "100 classes":
        outcome = np.char.add("class ", pd.qcut(signal, 100, labels=False).astype(str))
    else:
        outcome = np.where(signal > 1, "Yes", "No")
    return pd.DataFrame(columns | {"outcome": outcome})


def wide(rows: int = 5_000, columns: int = 2_000) -> pd.DataFrame:
    x = np.random.default_rng(0).normal(size=(rows, columns + 1)).round(3)
    outcome = np.where(x[:, :5].sum(axis=1) + x[:, -1] > 0, "Yes", "No")
    return pd.DataFrame(x[:, :-1]).add_prefix("gene ").assign(outcome=outcome)


@dataclass(frozen=True)
class Source:
    size: str  # which goals apply: small, medium or large
    origin: str | Callable[[], pd.DataFrame]
    target: str = "outcome"
    number: str = "income"  # a column to shape the table by

    def path(self, folder: Path) -> Path:
        if isinstance(self.origin, str):
            return DATA / self.origin
        csv.write_csv(pa.Table.from_pandas(self.origin()), path := folder / "made.csv")
        return path


SOURCES = {
    "titanic": Source("small", "tables/titanic.csv", "Survived", "Fare"),
    "flights": Source("medium", "tables/flights.csv", "ARR_DELAY", "DIST"),
    "telco_churn": Source("medium", "tables/telco_churn.csv", "Churn", "tenure"),
    "adult": Source("medium", "tables/adult.data", "Column 15", "Column 1"),
    "bike_hour": Source("medium", "tables/bike_hour.csv", "cnt", "temp"),
    "million": Source("large", partial(mixed, "classes")),
    "million_number": Source("large", partial(mixed, "number")),
    "million_people": Source("large", partial(mixed, "people")),
    "million_times": Source("large", partial(mixed, "times")),
    "hundred_classes": Source("large", partial(mixed, "100 classes", 100_000)),
    "wide": Source("large", wide, number="gene 0"),
}
