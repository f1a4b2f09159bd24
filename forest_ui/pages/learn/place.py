"""Where one user is in the lessons, and how the buttons and a clicker move them on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from forest_ui.page import controlled
from forest_ui.pages.learn import script
from forest_ui.pages.learn.script import Part

Values = dict[str, Any]


@dataclass
class Bookmark:
    """The part of a place that outlives a reload. Guesses do not: the next class starts afresh."""

    step: int = 1
    number: int = 1
    full: bool = False  # every part, rather than the ten-minute route
    wants_own: bool = False

    def follow(self, query: Mapping[str, str]) -> None:
        if "step" in query:
            in_step = [part for part in script.parts() if str(part.step) == query["step"]]
            named = [part for part in in_step if str(part.number) == query.get("part")]
            part = (named or in_step or script.parts())[0]
            self.step, self.number = part.step, part.number
        if query.keys() & {"step", "route", "own"}:
            self.full, self.wants_own = query.get("route") == "full", query.get("own") == "true"

    def query(self) -> dict[str, object]:
        return {
            "step": self.step,
            "part": self.number if self.number > 1 else None,
            "route": "full" if self.full else None,
            "own": "true" if self.wants_own else None,
        }


@dataclass
class Place:
    mark: Bookmark
    values: dict[str, Values] = field(default_factory=dict)  # of each stage, by its key
    # The stage on show, and what the clicker will set there. None until it has been drawn.
    showing: tuple[Values, list[Values]] | None = None
    pressed: str | None = None  # the last press that was acted on
    n_presses: int = 0

    @property
    def part(self) -> Part:
        here = self.mark.step, self.mark.number
        return next((p for p in script.parts() if (p.step, p.number) == here), script.parts()[0])

    @property
    def route(self) -> list[Part]:
        return [part for part in script.parts() if self.mark.full or part.is_short]

    def beside(self, way: int) -> Part | None:
        """The next part on the route, or with -1 the one before, even from a part off it."""
        parts, route = script.parts(), self.route
        ahead = parts[parts.index(self.part) :: way][1:]
        on_route = [part for part in ahead if part in route]
        return next(iter(on_route if on_route or self.part in route else ahead), None)

    def go(self, part: Part | None) -> None:
        if part is not None:
            self.mark.step, self.mark.number, self.showing = part.step, part.number, None

    def go_to_step(self, step: int) -> None:
        parts = script.parts_of(step)
        self.go(next((part for part in parts if part in self.route), parts[0]))

    def turn(self, way: int) -> None:
        self.go(self.beside(way))

    def controlled(
        self, *widget: Any, current: Any, on_change: Callable[[Any], None], key: str, **more: Any
    ) -> None:
        """For a widget that a press can change.

        A quick next press brings along the widget's old value, which Streamlit takes for a change.
        """
        drawn_at = self.n_presses

        def changed(new: Any) -> None:
            if self.n_presses == drawn_at and new != current:
                on_change(new)

        controlled(*widget, current=current, on_change=changed, key=f"{key}-{drawn_at}", **more)

    def press(self, press: Mapping[str, Any]) -> None:
        """The browser repeats a press until `pressed` names it, so none is lost or done twice."""
        way = 1 if press["way"] > 0 else -1
        if press["id"] == self.pressed:
            return
        if press["turns"]:
            self.turn(way)
        elif self.showing is None:
            return
        elif not (_play_cue(*self.showing) if way > 0 else _take_back(self.showing[0])):
            self.turn(way)
        self.pressed, self.n_presses = press["id"], self.n_presses + 1


def _play_cue(values: Values, cues: list[Values]) -> bool:
    """Skips what the user has already done by hand. False if nothing is left."""
    for number in range(values.get("cues_played", 0), len(cues)):
        if any(values.get(name) != value for name, value in cues[number].items()):
            values.update(cues[number], cues_played=number + 1, before=dict(values))
            return True
    return False


def _take_back(values: Values) -> bool:
    if (before := values.get("before")) is not None:
        values.clear()
        values.update(before)
    return before is not None
