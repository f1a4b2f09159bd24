"""What is only looked at follows the study, and belongs to one tab."""

from forest_core.tables.shaping import Condition, Filter
from forest_ui.pages.votes.view import VotesView
from forest_ui.session.view import TypedRow, View
from tests.session.helpers import loaded, second_tab, with_upload

TYPED = TypedRow("row 1", (1.0,), (2.0,), 0, ())


def test_each_tab_looks_at_its_own_row(disk):
    one = with_upload(disk)
    second_tab(one).select(row=2)
    assert one.view.row == 0


def test_the_selected_row_stays_the_same_row_of_the_file_when_others_are_filtered_out(space):
    space.select(row=302)
    space.view.typed_row, space.view.of(VotesView).across = TYPED, "year"
    later = Filter((Condition("year", "is at least", ("2008",)),))
    space.change("filter", lambda study: study.with_step(later), slow=True)
    assert loaded(space).dataset.row_numbers[space.view.row] == 302 != space.view.row
    assert space.view.typed_row is None and space.view.of(VotesView) == VotesView()


def test_the_selected_tree_is_always_one_of_the_forest_s(space):
    space.select(tree=50)
    space.set_trees(7)
    assert space.view.tree == 6


def test_selecting_a_row_replaces_a_typed_one_and_selecting_a_tree_does_not(space):
    space.view.typed_row = TYPED
    space.select(tree=1)
    assert space.view.typed_row == TYPED
    space.select(row=1)
    assert space.view.typed_row is None


def test_a_page_s_view_from_another_release_starts_afresh():
    assert View(pages={"VotesView": {"colour": 1}}).of(VotesView) == VotesView()
