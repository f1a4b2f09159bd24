"""The three sliders' stops, and what each value means for a table."""

from __future__ import annotations

from dataclasses import replace

from forest_core.engine import Settings
from forest_core.engine.sampling import unit_draws
from forest_core.features.dataset import Dataset
from forest_core.sections import text
from forest_ui.present.units import unit_count

TREE_STOPS = [*range(1, 20), *range(20, 50, 5), *range(50, 200, 10), *range(200, 1001, 50)]
FRACTION_STOPS = [step / 20 for step in range(1, 21)]


def trees_words(n_trees: int) -> str:
    return f"{text.count(n_trees, 'tree')}, with one vote each"


def m_words(dataset: Dataset, settings: Settings, m: int) -> str:
    noun = "column" if dataset.n_features == len(dataset.columns) else "feature"
    where = "tree" if settings.features_per_tree else "question"
    return f"Each {where} may use {m:,} of {text.count(dataset.n_features, noun)}"


def fraction_words(dataset: Dataset, settings: Settings, fraction: float) -> str:
    settings = replace(settings, max_samples=fraction)
    draws = (
        f"{text.count(settings.draws(dataset), 'draw')} from {dataset.n_rows:,} {dataset.noun.many}"
    )
    if units := dataset.units:
        n_draws = unit_draws(units.count, settings)
        draws = f"{text.count(n_draws, 'draw')} from {unit_count(units, units.count)}"
    return f"Each tree: {draws}{'' if settings.bootstrap else ', no repeats'}"
