"""Which of many yes-or-no candidates, such as the words of a text, go with the target.

This is the only place where the encoder sees the target. Taking the best of many would flatter
every held-out score, so a candidate must pass a test that chance passes in at most one table in a
hundred, however many candidates there are.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.features.feature import Floats

Ints = NDArray[np.int64]

MOST_ROWS = 20_000
_FALSE_FINDS = 0.01
_MOST_CLASSES = 10  # the commonest are tested
_ADDS_SOMETHING = 2.5  # standard errors, once the stronger candidates have had their say


@dataclass(frozen=True, eq=False)
class Evidence:
    """The answers of the training rows. Rows that one grouping joins count as one witness."""

    y: Floats
    has_classes: bool
    has_order: bool
    groupings: tuple[Ints, ...] = ()  # copies, patients, spells of time: a number for each row

    @cached_property
    def rows(self) -> Ints:
        """Those that are looked at."""
        n_rows = len(self.y)
        return np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_ROWS])

    @cached_property
    def outcomes(self) -> list[Floats]:
        """What a candidate may go with, centred: each class, and the rank of the answer."""
        y = self.y[self.rows]
        found = [pd.Series(y).rank().to_numpy()] if self.has_order else []
        if self.has_classes:
            common = pd.Series(y).value_counts().index[:_MOST_CLASSES]
            found += [(y == label) * 1.0 for label in common[: 1 if len(common) == 2 else None]]
        return [outcome - outcome.mean() for outcome in found]


def significant_candidates(evidence: Evidence, holders: list[Ints], most: int) -> list[int]:
    """The candidates that pass, strongest first.

    `holders` lists for each candidate the places in `evidence.rows` that have it.
    """
    if not holders:
        return []
    groupings = [grouping[evidence.rows] for grouping in evidence.groupings]
    strengths = np.array([_strengths(outcome, groupings, holders) for outcome in evidence.outcomes])
    strength = strengths.max(axis=0)
    order = np.argsort(-strength, kind="stable")
    chances = np.array([math.erfc(z / math.sqrt(2)) for z in strength[order]]) * strengths.size
    # Benjamini and Hochberg's rule: the bar drops only as real finds accumulate.
    passed = np.flatnonzero(chances <= _FALSE_FINDS * np.arange(1, len(order) + 1))
    best = order[: passed.max(initial=-1) + 1].tolist()
    return list(islice(_without_echoes(np.array(evidence.outcomes), holders, best), most))


def _without_echoes(outcomes: Floats, holders: list[Ints], order: list[int]) -> Iterator[int]:
    """Drop the candidates that only ride along with earlier ones, as "arrived" does with "late"."""
    for candidate in order:
        rows = holders[candidate]
        spread = len(rows) * (1 - len(rows) / outcomes.shape[1])
        totals = outcomes[:, rows].sum(axis=1)
        if (np.square(totals) > _ADDS_SOMETHING**2 * spread * outcomes.var(axis=1) + 1e-9).any():
            outcomes[:, rows] -= totals[:, None] / spread
            outcomes -= outcomes.mean(axis=1, keepdims=True)
            yield candidate


def _strengths(outcome: Floats, groupings: list[Ints], holders: list[Ints]) -> Floats:
    """Each candidate's covariance with the outcome, in the largest of its standard errors: that of
    shuffled rows, and that seen between the witnesses of each grouping."""
    sizes = np.array([len(rows) for rows in holders])
    rows, owners = np.concatenate(holders), np.repeat(np.arange(len(holders)), sizes)
    shares = sizes / len(outcome)
    variance = sizes * (1 - shares) * outcome.var()
    for grouping in groupings:
        witnesses = pd.factorize(grouping)[0]
        totals = np.bincount(witnesses, outcome)
        pairs, pair = np.unique(owners * len(totals) + witnesses[rows], return_inverse=True)
        owner, witness = np.divmod(pairs, len(totals))
        own, expected = np.bincount(pair, outcome[rows]), shares[owner] * totals[witness]
        seen = np.bincount(owner, own * (own - 2 * expected), len(holders))
        variance = np.maximum(variance, seen + shares**2 * np.square(totals).sum())
    covariance = np.abs(np.bincount(owners, outcome[rows], len(holders)))
    return np.asarray(covariance / np.sqrt(np.where(variance > 0, variance, np.inf)))
