"""Every part that takes the user's table, on tables that give it little to work with."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.features.dataset import build_dataset
from forest_core.lessons.trial import FEWEST_ROWS, hold_out
from forest_core.tables.roles.nouns import Noun
from forest_ui.pages.learn import script
from forest_ui.pages.learn.lesson import lacking
from tests.pages.learn.rehearsal import perform


def rehearse(dataset):
    """Each part as it opens, and as the clicker leaves it."""
    trial = hold_out(dataset)
    for part in script.parts():
        if part.takes_own_table and not lacking(part, trial):
            first = perform(part, trial, MOST_MODELS=2)
            values = {name: value for cue in first.stage.cues for name, value in cue.items()}
            for screen in (first, perform(part, trial, values, MOST_MODELS=2)):
                assert screen.right
                yield screen.html() + screen.stage.html


@pytest.mark.parametrize(("n_rows", "n_classes"), [(FEWEST_ROWS, 2), (FEWEST_ROWS, 0), (90, 30)])
def test_untidy_tables_give_numbers_and_keep_their_text_as_text(untidy, n_rows, n_classes):
    shown = " ".join(rehearse(untidy(n_rows, n_classes)))
    assert not re.search(r"\b(nan|inf)\b|<b>kind|<i>y", shown)
    assert "&lt;b&gt;kind" in shown


@pytest.mark.parametrize("n_classes", [0, 2])
def test_lessons_use_the_users_noun_and_keep_it_as_text(untidy, n_classes):
    shown = " ".join(rehearse(replace(untidy(90, n_classes), noun=Noun.of("<u>{x} wombat"))))
    assert "&lt;u&gt;{x} wombats" in shown and "<u>" not in shown
    assert not re.findall(r".{0,30}\brows?\b", re.sub("<[^>]+>", "", shown))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("column", [np.ones(30), np.arange(30.0)])
@pytest.mark.parametrize("odd_row", [0, 1])
def test_one_column_and_a_nearly_constant_target(task, column, odd_row):
    plain = build_dataset(pd.DataFrame({"x": column}), pd.Series(np.zeros(30)), task)
    parts = hold_out(plain)
    y = np.zeros(30)
    y[(parts.train, parts.test)[odd_row].row_numbers[0]] = 1
    shown = " ".join(rehearse(build_dataset(pd.DataFrame({"x": column}), pd.Series(y), task)))
    assert shown and not re.search(r"\b(nan|inf)\b", shown)


def test_a_table_with_derived_features_is_ranked_by_its_columns(prepared, questionnaire):
    shown = list(rehearse(prepared(questionnaire)[1]))
    ranking = next(part for part in shown if "Share of all the gain" in part)
    assert "When" in ranking
    assert "weekday of When" not in ranking
