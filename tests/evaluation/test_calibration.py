import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.evaluation import calibration
from forest_core.evaluation.calibration import HeldOutChances, fit_calibration
from forest_core.evaluation.decisions import Threshold, decided, rank
from forest_core.evaluation.validation import evaluate
from forest_core.features.dataset import build_dataset


def drawn(n, offset, seed, signal=1.5):
    """Rows whose true chance of class 1 is known."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 4))).add_prefix("x")
    chance = expit(offset + signal * (X.x0 + X.x1 / 2)).to_numpy()
    return build_dataset(X, pd.Series(rng.random(n) < chance), "classification"), chance


def gap(said, true):
    """The mean distance between what is said and what is true, in ten groups of like rows."""
    groups = np.array_split(np.argsort(said), 10)
    return np.mean([abs(said[rows].mean() - true[rows].mean()) for rows in groups])


@pytest.mark.parametrize(("offset", "weight"), [(0, None), (-3.5, None), (-3.5, "balanced")])
def test_chances_come_true_on_new_rows(offset, weight):
    dataset, _ = drawn(4000, offset, 0)
    new, true = drawn(5000, offset, 1)
    forest = grow_forest(dataset, Settings(class_weight=weight), 100)
    votes = forest.votes(new.X).shares
    chances = evaluate(forest).chances.calibration.chances(votes)
    assert np.allclose(chances.sum(axis=1), 1)
    assert gap(chances[:, 1], true) < 0.02
    assert abs(chances[:, 1].mean() / true.mean() - 1) < 0.12
    if weight:
        assert gap(votes[:, 1], true) > 0.1


def test_noise_gets_the_common_rate_and_no_ranking():
    aucs = []
    for seed in range(10):
        dataset, _ = drawn(400, -3, seed, signal=0)
        evaluation = evaluate(grow_forest(dataset, Settings(class_weight="balanced"), 50))
        assert np.abs(evaluation.chances.cross_fitted[:, 1] - dataset.y.mean()).mean() < 0.03
        aucs.append(rank(evaluation, 1).auc.value)
    assert 0.4 < np.mean(aucs) < 0.56


def test_the_fit_is_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    share = rng.random(50_000)
    terms = np.column_stack([np.log((share + 0.02) / (1.02 - share)), 2 * share - 1])
    truth = (rng.random(len(share)) < expit(terms @ [0.5, 1] - 1)).astype(int)
    shares = np.column_stack([1 - share, share])
    theirs = LogisticRegression(C=1e6, tol=1e-8).fit(terms, truth).predict_proba(terms)
    assert np.abs(fit_calibration(shares, truth).chances(shares) - theirs).max() < 0.002


def test_a_sample_of_a_large_table_keeps_each_class_its_rate(monkeypatch):
    monkeypatch.setattr(calibration, "_MOST_CELLS", 1)
    truth = np.repeat([0, 1, 2], [20_000, 1000, 50])
    shares = np.full((len(truth), 3), 1 / 3)
    chances = fit_calibration(shares, truth).chances(shares[:1])[0]
    assert chances == pytest.approx(np.bincount(truth) / len(truth), rel=0.03)


def test_a_row_plays_no_part_in_its_own_calibration(monkeypatch):
    monkeypatch.setattr(calibration, "_folds", lambda truth, clusters: clusters)
    dataset, _ = drawn(60, 0, 0)
    tally, clusters = grow_forest(dataset, Settings(), 50).oob, np.arange(60) % 4
    flipped = np.where(clusters == 0, 1 - dataset.y, dataset.y)
    one, other = (HeldOutChances(tally, y, clusters).cross_fitted for y in (dataset.y, flipped))
    assert np.allclose(one[clusters == 0], other[clusters == 0], atol=0.005)
    assert not np.allclose(one[clusters == 1], other[clusters == 1], atol=0.05)


def test_leaves_share_out_their_votes_only_if_they_are_mixed(make):
    dataset = make(signal=2, shares=(0.5, 0.3, 0.2))
    assert grow_forest(dataset, Settings(), 5).oob.in_leaves is None
    forest = grow_forest(dataset, Settings(min_samples_leaf=20), 12)
    totals = np.zeros((dataset.n_rows, 3))
    for tree in forest.trees:
        stats, unseen = node_stats(tree), tree.counts() == 0
        totals[unseen] += (stats.class_counts / stats.draws[:, None])[
            tree.leaves(dataset.X[unseen])
        ]
    assert np.allclose(forest.oob.in_leaves, totals)


def test_a_threshold_is_on_what_it_says():
    dataset, _ = drawn(1000, -3, 0)
    evaluation = evaluate(grow_forest(dataset, Settings(class_weight="balanced"), 50))
    on_votes, on_chance = (decided(evaluation, Threshold(1, 0.3, of)) for of in ("votes", "chance"))
    assert np.array_equal(on_votes.answers, evaluation.tally.shares[:, 1] > 0.3)
    assert np.array_equal(on_chance.answers, evaluation.chances.cross_fitted[:, 1] > 0.3)
    assert on_votes.answers.sum() > 2 * on_chance.answers.sum()
