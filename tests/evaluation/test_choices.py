from forest_core.engine import Settings
from forest_ui.present.quality.wording import show_auc
from forest_ui.session.examples import load_example
from forest_ui.session.workspace import Workspace
from forest_ui.widgets import scheme_choices as choices


def test_settings_from_an_unfinished_search_still_carry_a_caution(monkeypatch):
    space = Workspace(load_example("saints"))
    monkeypatch.setattr("forest_ui.widgets.choices.workspace", lambda: space)
    assert choices.tuning_caution(Settings(2)) is None
    choices.set_tuned(Settings(2), "")
    assert choices.tuning_caution(Settings(2)).endswith("which flatters.")
    assert choices.tuning_caution(Settings(3)) is None


def test_only_a_perfect_auc_is_shown_as_one():
    assert [show_auc(auc) for auc in (0.5, 0.9997, 1)] == ["0.500", "0.999", "1.000"]
