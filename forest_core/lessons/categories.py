"""Categories as one-hot columns, to compare with the engine's splits on sets of levels."""

from dataclasses import replace

import numpy as np

from forest_core.features.dataset import Dataset
from forest_core.features.feature import Feature
from forest_core.lessons.trial import Trial, only

MOST_LEVELS = 20


def one_hot(trial: Trial) -> Trial:
    """A yes-or-no column for each of a category's commonest levels in the training rows."""
    return Trial(spread_out(trial.train), spread_out(trial.test, like=trial.train))


def spread_out(dataset: Dataset, like: Dataset | None = None) -> Dataset:
    features, columns = [], []
    for j, feature in enumerate(dataset.features):
        levels = _commonest((like or dataset).X[:, j]) if feature.kind == "category" else []
        if len(levels) <= 2:
            features.append(feature)
            columns.append(dataset.X[:, j])
            continue
        for level in levels:
            name = f"{feature.name}_{feature.labels[level]}"
            features.append(Feature(name, "category", ("FALSE", "TRUE")))
            columns.append((dataset.X[:, j] == level).astype(np.float64))
    wide = replace(dataset, features=tuple(features), X=np.column_stack(columns))
    return only(wide, range(len(features)))


def _commonest(codes: np.ndarray) -> list[int]:
    levels, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    return sorted(map(int, levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]))
