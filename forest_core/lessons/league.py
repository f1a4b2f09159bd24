"""Simulated football games, for the lessons that need more than seven rows."""

import numpy as np
import pandas as pd

from forest_core.features.dataset import Dataset, build_dataset

_TEAMS = (
    "Bucs", "Cardinals", "Cowgirls", "Eagles", "Falcons", "Giants",
    "Lions", "Packers", "Panthers", "Rams", "Seahawks", "Vikings",
)  # fmt: skip


def simulate_games(n_games: int, seed: int = 0, margin: bool = False) -> Dataset:
    """Most columns are noisy hints of the Saints' hidden edge.

    The target is who won or, with `margin`, by how many points.
    """
    rng = np.random.default_rng(seed)
    team, at_home = rng.integers(len(_TEAMS), size=n_games), rng.random(n_games) < 0.5
    weakness = np.sin(2.4 * np.arange(len(_TEAMS)))[team]
    edge = rng.normal(size=n_games) + 0.7 * weakness

    def hint(noise: float) -> np.ndarray:
        return np.asarray((edge + noise * rng.normal(size=n_games)) / np.hypot(1.1, noise))

    games = pd.DataFrame(
        {
            "Opponent": np.array(_TEAMS)[team],
            "OppRk": np.clip(np.rint(16.5 + 8 * hint(0.9)), 1, 32),
            "SaintsAtHome": at_home,
            "Expert1PredWin": hint(1.2) > 0,
            "Expert2PredWin": hint(1.0) > 0,
            "RecentWins": np.clip(np.rint(5 + 2 * hint(1.1)), 0, 10),
            "PassYards": np.rint(250 + 40 * hint(1.1)),
            "RushYards": np.rint(110 + 25 * hint(1.2)),
            "Injuries": np.clip(np.rint(6 - 2 * hint(1.2)), 0, None),
            "OppInjuries": np.clip(np.rint(6 + 2 * hint(1.2)), 0, None),
            "Turnovers": np.clip(np.rint(8 - 3 * hint(1.2)), 0, None),
        }
    )
    lead = 10 * np.tanh(edge) + np.where(at_home, 4, -4) + 3 * rng.normal(size=n_games)
    if margin:
        return build_dataset(games, pd.Series(np.rint(lead), name="PointsAhead"), "regression")
    return build_dataset(games, pd.Series(lead > 0, name="SaintsWon"), "classification")
