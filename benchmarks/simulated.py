"""Made-up tables whose truth is known, and how often the scores and claims on them are right."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forest_core.checks.new_cases import settle_new_case
from forest_core.engine import Forest, default_settings, grow_forest
from forest_core.evaluation.validation import evaluate, evaluate_settings
from forest_core.features.dataset import build_dataset
from forest_core.features.prepare import prepare
from forest_core.features.units import Units
from forest_core.stats.comparisons import Gap
from forest_core.stats.losses import losses
from forest_core.tables import Plan, Table, read_table, suggest_plan

TARGETS = ("number", "skewed", "classes", "rare")
IDS = ("named", "number", "code", "suffix", "word")
TREES = 50


def target_from(score: np.ndarray, kind: str) -> np.ndarray:
    """`score` has a standard deviation of about 1.5."""
    if kind in ("number", "skewed"):
        return np.exp(score) if kind == "skewed" else score
    return np.where(score > (2.4 if kind == "rare" else 0), "yes", "no")


def grouped_rows(
    random: np.random.Generator, n_groups: int, size: int, kind: str, ids: str, effect: float = 1.0
) -> pd.DataFrame:
    """Each group has traits that give it away, and an effect of its own that no column explains."""
    group = np.repeat(np.arange(n_groups), random.integers(size // 2, 3 * size // 2 + 1, n_groups))
    traits, own = random.normal(size=(n_groups, 2)), random.normal(size=n_groups)
    X = random.normal(size=(len(group), 4))
    if effect:
        X[:, :2] = traits[group] + 0.2 * X[:, :2]
    score = 0.5 * X[:, 0] + 0.8 * X[:, 2] + effect * own[group] + random.normal(0, 0.6, len(group))
    labels = {
        "named": group + 100,
        "number": random.permutation(n_groups)[group],
        "code": [f"K{g:03}" for g in group],
        "suffix": [f"S{g:02}_{i - np.searchsorted(group, g) + 1}" for i, g in enumerate(group)],
        "word": ["".join(chr(97 + int(digit)) for digit in f"{g:04}") for g in group],
    }[ids]
    frame = pd.DataFrame(X.round(3), columns=list("abcd"))
    frame.insert(0, "patient" if ids == "named" else "zq", labels)
    return frame.assign(y=target_from(score, kind)).sample(frac=1, random_state=random)


def independent_rows(random: np.random.Generator, n: int, kind: str) -> pd.DataFrame:
    """Identifiers and dates that mean nothing, beside categories and counts that matter."""
    town, age = random.integers(12, size=n), random.integers(18, 70, n)
    x = random.normal(size=(n, 2))
    score = 0.8 * x[:, 0] + (age - 44) / 25 + 0.6 * random.normal(size=12)[town]
    days = pd.Timestamp("2022-01-01") + pd.to_timedelta(np.sort(random.integers(700, size=n)), "D")
    columns = {
        "customer_id": random.integers(n // int(random.integers(3, 40)) + 3, size=n),
        "shop": random.integers(int(random.integers(3, 6)), size=n),
        "date": days,
        "town": np.array([letter * 3 for letter in "abcdefghijkl"])[town],
        "age": age,
        "a": x[:, 0].round(3),
        "b": x[:, 1].round(3),
    }
    return pd.DataFrame(columns).assign(y=target_from(score + random.normal(size=n), kind))


def opened(frame: pd.DataFrame, target: str = "y") -> tuple[Table, Plan]:
    """As the app opens it, with no click."""
    table = read_table(frame.to_csv(index=False).encode())
    return table, settle_new_case(table, suggest_plan(table, target))


def forest_of(table: Table, plan: Plan, n_trees: int = TREES) -> Forest:
    dataset = prepare(table, plan)
    return grow_forest(dataset, default_settings(dataset), n_trees, n_jobs=1)


def encoded(forest: Forest, table: Table, frame: pd.DataFrame) -> np.ndarray:
    return forest.dataset.encode(read_table(frame.to_csv(index=False).encode(), like=table).frame)


def error_on(forest: Forest, table: Table, frame: pd.DataFrame) -> float:
    """The share wrong or the RMSE on rows that the forest has never met."""
    dataset = forest.dataset
    answers, truth = forest.predict(encoded(forest, table, frame)), frame[dataset.target.name]
    if dataset.is_classification:
        return float(np.mean(np.array(dataset.target.labels)[answers.astype(int)] != truth))
    return float(losses(answers, truth.to_numpy(), False).mean() ** 0.5)


def holds_fresh_groups(seed: int, n_groups: int, kind: str, ids: str) -> tuple[bool, bool]:
    """Whether the groups were found, and whether the interval holds the error on fresh ones."""
    random, size = np.random.default_rng(seed), max(6, 400 // n_groups)
    while (rows := grouped_rows(random, n_groups, size, kind, ids))["y"].nunique() < 2:
        continue
    table, plan = opened(rows)
    forest = forest_of(table, plan)
    fresh = grouped_rows(random, 1500, 2, kind, ids)
    fresh.iloc[:, 0] += 10_000 if ids in ("named", "number") else "x"
    score = evaluate(forest).score
    return score.on == "groups", score.low <= error_on(forest, table, fresh) <= score.high


def false_alarm(seed: int, kind: str, n: int | None = None) -> bool:
    random = np.random.default_rng(seed)
    _, plan = opened(
        independent_rows(random, n or int(random.choice([100, 300, 1000, 3000])), kind)
    )
    return bool(plan.new_case.columns)


def gap_of_two_forests(seed: int, n_groups: int | None, kind: str, advantage: float) -> Gap:
    """Two forests, each told one of two causes. With no `advantage` they are equally good."""
    random, n = np.random.default_rng(seed), 600
    group = np.arange(n) % (n_groups or n)
    causes = (random.normal(size=(n, 3)) + random.normal(size=(n, 3))[group]) / 2**0.5
    weights = np.array([1 + advantage, 1 - advantage, 0.5 * (1 - 0.6 * advantage)])
    y = pd.Series(target_from(causes @ weights * 1.5 / np.linalg.norm(weights), kind))
    if y.nunique() < 2:
        return Gap(0.0, np.inf, False)
    task = "regression" if kind in ("number", "skewed") else "classification"

    def told(cause: int):
        dataset = build_dataset(pd.DataFrame({"x": causes[:, cause]}), y, task)
        dataset = replace(dataset, units=n_groups and Units(group, "group"))
        return evaluate_settings(dataset, default_settings(dataset), 30)

    return told(0).against(told(1))
