"""Seconds for each kind of shaping step, on telco_churn and on a million rows.

python benchmarks/shaping.py [path to telco_churn.csv]
"""

import io
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))

from forest_core import open_study
from forest_core.tables.shaping import (
    Bands,
    BlankCodes,
    Condition,
    Filter,
    Formula,
    Recode,
    Rename,
    shape,
)

TELCO = Path(__file__).parents[2] / "shared/data/tables/telco_churn.csv"
STEPS = {
    "filter": Filter((Condition("tenure", "is at least", ("6",)),)),
    "filter on text": Filter((Condition("customerID", "contains", ("7",)),), "drop"),
    "arithmetic": Formula("new", "ROUND(TotalCharges / MAX(tenure, 1), 2)"),
    "nested IF": Formula("new", 'IF(Contract = "One year", "a", IF(tenure > 9, "b", "c"))'),
    "text of every row": Formula("new", 'LEFT(customerID, FIND("-", customerID) - 1)'),
    "dates": Formula("new", 'DATEDIF(DATE(2020, 1, 1) + tenure * 30, DATE(2027, 1, 1), "M")'),
    "merge": Recode("Contract", (("One year", "Fixed"), ("Two year", "Fixed"))),
    "bands": Bands("MonthlyCharges", (30, 60, 90)),
    "blank codes": BlankCodes(("tenure", "MultipleLines"), ("0", "No phone service")),
    "rename": Rename("tenure", "Months"),
}


def million_rows(path):
    frame = pd.read_csv(path).sample(1_000_000, replace=True, random_state=0)
    frame["customerID"] = [f"{row % 9973}-C{row}" for row in range(len(frame))]
    frame["MonthlyCharges"] += np.random.default_rng(0).integers(100, size=len(frame)) / 100
    file = io.BytesIO()
    frame.to_parquet(file, index=False)
    return file.getvalue()


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else TELCO
    for source in (path, million_rows(path)):
        study = open_study(source, target="Churn")
        table = study.table
        print(f"\n{len(table.frame):,} rows: CPU seconds to preview, to apply, and to encode again")
        for name, step in STEPS.items():
            times = [time.process_time()]
            shape(table, [step])
            times.append(time.process_time())
            shaped = study.with_step(step)
            times.append(time.process_time())
            _ = shaped.dataset
            times.append(time.process_time())
            print(f"{name:20}" + "".join(f"{took:8.3f}" for took in np.diff(times)))


if __name__ == "__main__":
    main()
