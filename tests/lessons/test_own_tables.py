"""Every part that takes the user's table, on tables that give it little to work with."""

import re
from importlib import import_module
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_core.lessons.smoothing import curve_feature
from forest_core.lessons.trial import FEWEST_ROWS, hold_out
from forest_ui.pages.learn import script
from forest_ui.pages.learn.stage import Stage


class Rehearsal(Stage):
    """A stage with no screen, whose sliders all stand at one end."""

    end = 0

    def sliders(self, *dials):
        return [dial.stops[self.end] for dial in dials]

    def memo(self, owner, key, compute):
        return compute()

    def widget(self, kind, name, label, start, **more):
        return more["options"][self.end] if name == "feature" else start

    def show(self, *pieces):
        self.values["html"] = "".join(pieces)

    def chart(self, figure, alt):
        pass


def rehearse(dataset, monkeypatch):
    trial = hold_out(dataset)
    for part in script.parts():
        if not part.takes_own_table or (
            part.words.get("needs_curve") and curve_feature(trial) is None
        ):
            continue
        steps = import_module(f"forest_ui.pages.learn.steps.{part.module}")
        monkeypatch.setattr(steps, "MOST_MODELS", 2, raising=False)
        monkeypatch.setattr(steps, "vote_tiles", MagicMock(), raising=False)
        monkeypatch.setattr(steps, "background", finish, raising=False)
        for end in (0, -1):
            stage = Rehearsal("key", {}, trial, False, MagicMock())
            stage.end = end
            outcome = getattr(steps, part.function)(stage)
            words = part.wording(own=True, regression=not dataset.is_classification)
            choices = outcome.quiz.choices or words["choices"]
            assert outcome.quiz.right and max(outcome.quiz.right) < len(choices)
            lines = (words[name] for name in ("story", "question", "answer", outcome.result))
            yield script.fill(" ".join(lines), outcome.facts) + stage.values.get("html", "")


def finish(owner, key, steps, label):
    return list(steps(lambda _: None))[-1]


@pytest.mark.parametrize(("n_rows", "n_classes"), [(FEWEST_ROWS, 2), (FEWEST_ROWS, 0), (90, 30)])
def test_untidy_tables_give_numbers_and_keep_their_text_as_text(
    untidy, monkeypatch, n_rows, n_classes
):
    shown = " ".join(rehearse(untidy(n_rows, n_classes), monkeypatch))
    assert not re.search(r"\b(nan|inf)\b|<b>kind|<i>y", shown)
    assert "&lt;b&gt;kind" in shown


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("column", [np.ones(30), np.arange(30.0)])
@pytest.mark.parametrize("odd_row", [0, 1])
def test_one_column_and_a_nearly_constant_target(monkeypatch, task, column, odd_row):
    plain = build_dataset(pd.DataFrame({"x": column}), pd.Series(np.zeros(30)), task)
    parts = hold_out(plain)
    y = np.zeros(30)
    y[(parts.train, parts.test)[odd_row].row_numbers[0]] = 1
    shown = " ".join(
        rehearse(build_dataset(pd.DataFrame({"x": column}), pd.Series(y), task), monkeypatch)
    )
    assert shown and not re.search(r"\b(nan|inf)\b", shown)


def test_a_table_with_derived_features_is_ranked_by_its_columns(
    prepared, questionnaire, monkeypatch
):
    shown = list(rehearse(prepared(questionnaire)[1], monkeypatch))
    ranking = next(part for part in shown if "Share of all the gain" in part)
    assert "When" in ranking
    assert "weekday of When" not in ranking
