"""Finding, unasked, whether a score by row would flatter: for new groups, or for later times.

Each candidate is tried with two small forests on a bounded sample of the table.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from forest_core.engine import Settings, default_settings
from forest_core.engine.tree import Ints
from forest_core.evaluation.candidates import Candidate, group_candidates, time_candidates
from forest_core.evaluation.folds import clusters_among, forward_folds
from forest_core.evaluation.intervals import paired_gap
from forest_core.evaluation.scores import Evaluation
from forest_core.evaluation.validation import cross_validate, evaluate_settings
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.features.prepare import prepare
from forest_core.features.times import read_times
from forest_core.features.units import Units, read_groups
from forest_core.once import once
from forest_core.tables import NewCase, Plan, Table, TableError
from forest_core.tables.roles.giveaways import find_leaks
from forest_core.tables.roles.likeness import likeness

_TREES, _MOST_M, _FOLDS = 30, 8, 3
_MOST_ROWS = 2400
_SAMPLED_GROUPS, _SAMPLED_STRETCHES = 60, 24
# A gap matters from this share of the lower loss, and this share of the loss of guessing.
_OF_THE_LOSS = {"groups": 0.05, "time": 0.1}
_OF_GUESSING = {"classification": 0.025, "regression": 0.002}
_SHARED_MISSES, _SHUFFLES = 0.02, 199
_MUCH_TO_LEARN = 0.15  # of the loss of guessing
_CAUTION = 1.5  # on the margin: the luck of the two forests is the same for all their rows


def settle_new_case(table: Table, plan: Plan) -> Plan:
    """The plan with the cautious kind of new case. The user's own choice stays, if it can."""
    case = plan.new_case
    if case.chosen and all(name in table.frame and name != plan.target for name in case.columns):
        return plan
    return replace(plan, new_case=find_new_case(table, plan))


def find_new_case(table: Table, plan: Plan) -> NewCase:
    """The group and the time that matter in this table, whatever the plan says of them."""
    plan = replace(plan, new_case=NewCase(copies=True))
    if plan.target not in table.frame:
        return plan.new_case
    return once(table, ("new case", plan), lambda: _search(table, plan))


def _search(table: Table, plan: Plan) -> NewCase:
    groups, times = group_candidates(table, plan), time_candidates(table, plan.target)
    if groups or times:
        plan = _without_terms(table, plan)
    harms = {}
    for candidate in groups:
        with suppress(TableError):  # nothing can be learned without the column, or from the sample
            if harm := _harm_of_groups(table, plan, candidate):
                harms[replace(candidate.new_case, copies=True)] = candidate.identifies, harm
    case = max(harms, key=harms.__getitem__, default=plan.new_case)
    for columns in times:
        with suppress(TableError):
            if _time_matters(table, replace(plan, new_case=replace(case, time=columns))):
                return replace(case, time=columns)
    return case


def _without_terms(table: Table, plan: Plan) -> Plan:
    """Columns that add up to the answer leave no error for groups or time to show in."""
    if plan.task == "classification":
        return plan
    leaks = find_leaks(table.frame[plan.features(table)], table.frame[plan.target], False)
    terms = [name for leak in leaks if leak.how == "sum" for name in leak.columns]
    return replace(plan, excluded=(*plan.excluded, *terms))


def _harm_of_groups(table: Table, plan: Plan, candidate: Candidate) -> float:
    """The loss on new groups as a share of guessing's, or 0 if the groups do not matter."""
    case = replace(candidate.new_case, copies=True)
    sample = _rows_of(table, _whole_groups(table.frame, case))
    grouped = _prepared(sample, replace(plan, new_case=case))
    without = replace(plan, excluded=(*plan.excluded, *case.columns))
    by_group = _trial(grouped)
    if by_group.n_scored == 0:
        return 0.0
    # An ordinary category may well matter. It names groups if the other columns give it away.
    by_row = _trial(_dealt_like(_prepared(sample, without), by_group.clusters))
    harm = float(_soft_losses(by_group)[by_group.rows].mean() / _guessing(grouped))
    if candidate.identifies and candidate.recognised:
        # Its rows are plainly not independent, so slight evidence will do.
        answers_alike = (
            harm > _MUCH_TO_LEARN and likeness(by_group.clusters, grouped.y[:, None])[0] > 0
        )
        if answers_alike or _flatters(by_row, by_group, 0):
            return harm
    elif _flatters(by_row, by_group, _CAUTION if candidate.identifies else 1):
        return harm
    return harm * (candidate.identifies and _err_together(by_row, by_group.clusters))


def _dealt_like(dataset: Dataset, groups: Ints) -> Dataset:
    """In groups of the same sizes that mean nothing: leaving out few large groups costs rows."""
    copies = dataset.units or Units(np.arange(dataset.n_rows))
    dealt = np.random.default_rng(0).permutation(groups[copies.firsts])[copies.of_row]
    return replace(dataset, units=Units(pd.factorize(dealt)[0]))


def _time_matters(table: Table, plan: Plan) -> bool:
    sample = _rows_of(table, _stretches(table.frame, plan.new_case))
    if not _flatters(*_shuffled_and_forward(_prepared(sample, plan)), _CAUTION):
        return False
    # A forest also does worse ahead when it has only learned noise from the dates.
    blind = replace(plan, excluded=plan.excluded + plan.new_case.time)
    if not blind.features(sample):
        return True
    shuffled, forward = _shuffled_and_forward(_prepared(sample, blind))
    spells = clusters_among(forward.dataset, shuffled.rows)
    return _flatters(shuffled, forward, _CAUTION) or _err_together(shuffled, spells)


def _shuffled_and_forward(dataset: Dataset) -> tuple[Evaluation, Evaluation]:
    """A forward test learns from fewer rows, so it is set beside one with the times shuffled."""
    assert dataset.times is not None
    mixed, known = dataset.times.of_row.copy(), ~np.isnan(dataset.times.of_row)
    mixed[known] = np.random.default_rng(0).permutation(mixed[known])

    def test(one: Dataset) -> Evaluation:
        return cross_validate(
            one, forward_folds(one, 2 * _FOLDS - 1)[-_FOLDS:], _settings(one), _TREES
        )

    return test(replace(dataset, times=replace(dataset.times, of_row=mixed))), test(dataset)


def _flatters(easy: Evaluation, honest: Evaluation, caution: float) -> bool:
    """With no `caution`, the gap need not be beyond chance."""
    both = np.intersect1d(easy.rows, honest.rows)
    if len(both) == 0:
        return False
    low, high = _soft_losses(easy)[both], _soft_losses(honest)[both]
    gap = paired_gap(high, low, np.arange(len(both)))
    least = max(
        _OF_THE_LOSS[honest.on] * low.mean(),
        _OF_GUESSING[honest.dataset.target.task] * _guessing(honest.dataset),
    )
    return bool(gap.value > max(caution and caution * gap.margin, least * len(both)))


def _err_together(by_row: Evaluation, groups: Ints) -> bool:
    """Whether a group's rows miss alike, more than when they are dealt into groups at random."""
    misses, groups = _misses(by_row)[by_row.rows], groups[by_row.rows]
    misses = misses[:, np.argsort(-misses.var(axis=0))[:3]]
    misses, sizes = misses - misses.mean(axis=0), np.maximum(np.bincount(groups), 1)

    def between(labels: Ints) -> float:
        return sum(float((np.bincount(labels, part) ** 2 / sizes).sum()) for part in misses.T)

    random, found = np.random.default_rng(0), between(groups)
    by_chance = np.array([between(random.permutation(groups)) for _ in range(_SHUFFLES)])
    least = _SHARED_MISSES * max(misses.var(axis=0).sum(), _guessing(by_row.dataset) / 4)
    return bool((by_chance >= found).sum() < 2 and found - by_chance.mean() > least * len(groups))


def _misses(evaluation: Evaluation) -> Floats:
    """Rows x 1 residuals, or rows x classes of what the vote shares lack."""
    dataset, tally = evaluation.dataset, evaluation.tally
    assert tally is not None
    if dataset.is_classification:
        return np.eye(dataset.n_classes)[dataset.y.astype(np.int64)] - tally.shares
    return (dataset.y[:, None] - tally.shares) / (dataset.y.std() or 1)


def _soft_losses(evaluation: Evaluation) -> Floats:
    """Brier's loss shows a gap on fewer rows than right and wrong do."""
    return np.asarray(np.square(_misses(evaluation)).sum(axis=1))


def _guessing(dataset: Dataset) -> float:
    return float(1 - np.square(dataset.class_sizes / dataset.n_rows).sum())


def _prepared(sample: Table, plan: Plan) -> Dataset:
    """Numbers are replaced by their ranks, so that a few huge ones do not decide a test."""
    dataset = prepare(sample, plan)
    if dataset.is_classification:
        return dataset
    return replace(dataset, y=np.array(pd.Series(dataset.y).rank(), dtype=float))


def _trial(dataset: Dataset) -> Evaluation:
    return evaluate_settings(dataset, _settings(dataset), _TREES)


def _settings(dataset: Dataset) -> Settings:
    usual = default_settings(dataset)
    return replace(usual, max_features=min(usual.m(dataset), _MOST_M))


def _rows_of(table: Table, places: Ints) -> Table:
    return (
        table if len(places) == len(table.frame) else replace(table, frame=table.frame.iloc[places])
    )


def _whole_groups(frame: pd.DataFrame, case: NewCase) -> Ints:
    """Groups taken at random. Large ones are thinned, so that there are enough of them."""
    units, random = read_groups(frame, case), np.random.default_rng(0)
    if units is None or len(frame) <= _MOST_ROWS:
        return np.arange(len(frame))
    order = random.permutation(units.count)
    sizes = np.minimum(units.sizes, _MOST_ROWS // min(units.count, _SAMPLED_GROUPS))
    chance = np.zeros(units.count)
    taken = order[sizes[order].cumsum() <= _MOST_ROWS]
    chance[taken] = (sizes / units.sizes)[taken]
    return np.flatnonzero(random.random(len(frame)) < chance[units.of_row])


def _stretches(frame: pd.DataFrame, case: NewCase) -> Ints:
    """Runs of rows from all through the time, so that a row keeps its neighbours."""
    times = read_times(frame, case.time)
    if times is None or len(frame) <= _MOST_ROWS:
        return np.arange(len(frame))
    order = np.argsort(times.of_row, kind="stable")[: np.count_nonzero(~np.isnan(times.of_row))]
    runs = np.array_split(order, _SAMPLED_STRETCHES)
    return np.sort(np.concatenate([run[: _MOST_ROWS // _SAMPLED_STRETCHES] for run in runs]))
