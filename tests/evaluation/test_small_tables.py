"""Sentences and figures on tables so small that most statistics are undefined."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest
from forest_core.evaluation.decisions import counts_of, rank, suggest_threshold
from forest_core.evaluation.mistakes import class_scores, confusion, residuals
from forest_core.evaluation.validation import evaluate
from forest_core.features.dataset import build_dataset
from forest_core.sections.quality import class_figures, number_figures, wording
from forest_core.sections.quality.parts import Contender, contest_figure
from forest_core.tables.times import Times
from forest_core.tuning.search import plan_search
from forest_core.tuning.strength import enough_trees, trade_offs
from forest_ui.pages.tune import wording as tune_wording
from forest_ui.pages.tune.figures import search_figure


def class_sentences(evaluation):
    labels = evaluation.dataset.target.labels
    cells = class_figures.confusion_figure(confusion(evaluation), labels)["data"][0]["text"]
    assert sum(int(cell) for line in cells for cell in line) == evaluation.n_scored
    yield from class_figures.class_score_figure(class_scores(evaluation))["data"][0]["hovertext"]
    for positive in range(len(labels)):
        yield wording.decision_sentence(evaluation, positive)
        assert 0 <= suggest_threshold(evaluation, positive, "f1").merit <= 1
        if ranking := rank(evaluation, positive):
            assert 0 <= ranking.auc.low <= ranking.auc.value <= ranking.auc.high <= 1
            class_figures.lift_figure(ranking, counts_of(evaluation, positive))
            class_figures.calibration_figure(ranking)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_nothing_undefined_is_shown_and_nothing_is_claimed(seed):
    rng = np.random.default_rng(seed)
    n, task = int(rng.integers(2, 8)), ("classification", "regression")[seed % 2]
    y = np.append([0, 1], rng.integers(3, size=n - 2))
    dataset = build_dataset(pd.DataFrame(rng.integers(4, size=(n, 2))), pd.Series(y), task)
    balance = rng.choice([None, "balanced"])
    settings = Settings(bootstrap=seed % 5 > 0, class_weight=balance, seed=seed)
    if seed % 3 == 0:
        dataset = replace(dataset, times=Times(np.arange(n, dtype=float), ("day",), False))
    forest = grow_forest(dataset, settings, int(rng.choice([1, 2, 30])))
    first = evaluate(forest)
    contest = contest_figure([Contender("", first)], first.equal_classes)
    sentences = [
        wording.headline(first),
        wording.interval_sentence(first),
        *contest["data"][0]["hovertext"],
        *tune_wording.enough_sentence(forest, enough_trees(forest)),
    ]
    if points := list(trade_offs(dataset, settings, 20, [1, 2])):
        sentences.append(tune_wording.trade_off_sentence(dataset, points))
    if task == "classification":
        sentences += class_sentences(first)
    else:
        found = residuals(first)
        cloud = number_figures.predicted_figure(found, "y", points=False)["data"][0]
        bars = number_figures.residual_histogram(found)["data"][0]
        assert np.sum(cloud["customdata"]) == sum(bars["y"]) == first.n_scored
    if n >= 4 and seed < 14:
        search = plan_search(dataset, settings, 1, by_folds=bool(balance))
        search.run()
        assert "too few rows" in tune_wording.search_verdict(search, search.final)
        sentences += np.ravel(
            search_figure(search.grid, search.best, search)["data"][0]["text"]
        ).tolist()
    assert not re.search(r"\b(nan|inf|None)\b|is clearly better", " ".join(sentences))
