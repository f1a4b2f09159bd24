"""What a change keeps of the user's earlier decisions, and what it sets aside."""

import pytest

from forest_core import open_study
from forest_core.evaluation.decisions import Threshold
from forest_core.study.decisions import DecisionRule, Pin, Tuning
from forest_core.tables.shaping import Recode
from tests.study.changes import visits


@pytest.fixture(scope="module")
def cured():
    return open_study(visits(), "cured").with_trees(5)


@pytest.fixture(scope="module")
def ward(cured):
    """Its classes are East, North and West."""
    return cured.with_target("ward")


def test_each_target_keeps_its_own_rule_tuning_and_balance(cured):
    first = cured.with_settings(class_weight="balanced", seed=7).with_threshold(Threshold(1, 0.2))
    first = first.with_tuning(pin=Pin(first.settings, 5), picked=first.settings)
    second = first.with_target("ward")
    assert (second.rule, second.tuning) == (DecisionRule(), Tuning())
    assert (second.settings.class_weight, second.settings.seed) == (None, 7)
    back = second.with_tuning(pin=Pin(second.settings, 9)).looking_for(2).with_target("cured")
    assert (back.rule, back.tuning, back.settings) == (first.rule, first.tuning, first.settings)
    assert back.with_target("ward").tuning.pin.n_trees == 9


def test_the_noun_is_the_same_for_every_target(ward):
    assert ward.with_row_noun("check-up").with_target("cured").dataset.noun.one == "check-up"


def test_a_half_is_the_majority_vote_only_between_two_classes(cured, ward):
    assert cured.with_threshold(Threshold(1, 0.5)).threshold is None
    assert ward.with_threshold(Threshold(1, 0.5)).threshold == Threshold(1, 0.5)


def test_each_class_keeps_its_threshold_until_it_is_merged(ward):
    both = ward.with_threshold(Threshold(0, 0.2)).with_threshold(Threshold(2, 0.3))
    assert both.looking_for(0).threshold == Threshold(0, 0.2)
    merged = both.with_step(Recode("ward", (("North", "East"),)))
    assert merged.dataset.target.written == ("East", "West")
    assert [merged.looking_for(c).threshold for c in (0, 1)] == [None, Threshold(1, 0.3)]
