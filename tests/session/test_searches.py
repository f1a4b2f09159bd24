import threading

import pytest

from forest_core.study import improvement
from tests.session.helpers import loaded, second_tab


@pytest.fixture
def searching(space, monkeypatch):
    """With a search that lasts as long as the test."""
    over = threading.Event()
    monkeypatch.setattr(improvement, "search", lambda *_: over.wait())
    space.start_search()
    yield space
    over.set()


def test_a_search_goes_on_in_the_tab_that_a_reload_makes_and_in_no_other(searching):
    job = searching.search.job
    assert second_tab(searching).search is None
    searching.release()
    again = second_tab(searching)
    assert again.search.job is job and job.running
    again.stop_search()
    assert not job.running


def test_a_new_draw_starts_it_again_and_the_number_of_trees_does_not(searching):
    job = searching.search.job
    searching.set_trees(7)
    assert searching.search.job is job
    searching.change_settings(seed=1)
    assert searching.search.job.running and not job.running


def test_other_data_stops_it_with_a_word(searching):
    job = searching.search.job
    searching.change("year", lambda study: study.with_column("year", used=False))
    assert loaded(searching).search is None and not job.running
    assert "was stopped" in searching.notice


def test_a_tab_on_other_data_leaves_it_for_the_tab_that_comes_back(searching):
    other, job = second_tab(searching), searching.search.job
    other.change("year", lambda study: study.with_column("year", used=False))
    loaded(other)
    searching.release()
    assert loaded(other).search is None
    assert loaded(searching).search.job is job
