"""The ten-minute route, links and the clicker."""

from copy import deepcopy

import pytest

from forest_ui.pages.learn import script
from forest_ui.pages.learn.place import Bookmark, Place
from tests.pages.learn.rehearsal import part_named, perform

# Read aloud without hurry, with time to look after each click and for a show of hands.
WORDS_A_MINUTE, SECONDS_A_CLICK, SECONDS_A_GUESS = 130, 3, 10


def press(place, way=1):
    place.press({"id": f"{place.pressed}+", "way": way, "turns": False})


def draw(place):
    screen = perform(place.part, values=place.values.setdefault(place.part.function, {}))
    place.showing = screen.stage.values, screen.stage.cues
    return screen


def click_through(place):
    """The screens that a clicker shows until it turns the page, or can go no further."""
    part, screens = place.part, []
    while place.part is part and not (screens and screens[-1].stage.revealed):
        screens.append(frozen(draw(place)))
        press(place)
    return screens


def frozen(screen):
    screen.stage.values = deepcopy(screen.stage.values)
    return screen


def test_the_usual_route_takes_at_most_ten_minutes():
    place, seconds = Place(Bookmark()), 0
    for part in place.route:
        assert place.part is part
        screens = click_through(place)
        words = len(screens[-1].text().split() + " ".join(screens[-1].choices).split())
        seconds += 60 * words / WORDS_A_MINUTE + SECONDS_A_CLICK * len(screens) + SECONDS_A_GUESS
    assert 480 < seconds <= 600


@pytest.mark.parametrize("part", script.parts(), ids=lambda part: part.function)
def test_the_clicker_works_a_control_and_reveals_the_answer_last(part):
    place = Place(Bookmark(part.step, part.number, full=True))
    *before, last = click_through(place)
    assert last.stage.revealed and not any(screen.stage.revealed for screen in before)
    assert len({screen.html() + screen.stage.html for screen in before}) > 1
    assert place.part is not part or part is script.parts()[-1]


def test_the_clicker_finds_the_best_question():
    place = Place(Bookmark(2, 2))
    assert "No question does better" in click_through(place)[2].text()


def test_a_press_counts_once_waits_for_its_page_and_can_be_taken_back():
    place, first = Place(Bookmark()), {"id": "a", "way": 1, "turns": False}
    place.press(first)
    assert place.pressed is None
    draw(place)
    place.press(first)
    place.press(first)
    assert "101 guessers at 60%" in draw(place).text()
    press(place, -1)
    assert "11 guessers" in draw(place).text()


def test_a_link_opens_any_part_and_next_rejoins_the_route():
    for part in script.parts():
        mark = Bookmark()
        mark.follow({"step": str(part.step), "part": str(part.number)})
        assert Place(mark).part is part
    mark.follow({"step": "3"})
    place = Place(mark)
    assert place.part is part_named("grow")
    assert place.beside(1) is part_named("too_good")
    assert place.beside(-1) is part_named("choose_a_split")
    assert Place(Bookmark(10)).beside(1) is part_named("new_team")
