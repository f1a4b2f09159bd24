"""The Playground's drawing, with its sliders and its past."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from forest_core.lessons.playground import shapes
from forest_core.lessons.playground.drawing import Drawing
from forest_core.lessons.playground.picture import Dials

NOISE = "the noise"  # moves of its slider in a row are undone as one
_MOST_STEPS = 30


@dataclass(frozen=True)
class Step:
    name: str  # completes "Undo …"
    drawing: Drawing  # on its far side


@dataclass(frozen=True)
class Sheet:
    drawing: Drawing = field(default_factory=lambda: shapes.shape("moons"))
    dials: Dials = field(default_factory=Dials)
    past: tuple[Step, ...] = ()  # the nearest last
    future: tuple[Step, ...] = ()

    @property
    def last(self) -> str | None:
        return self.past[-1].name if self.past else None

    def then(self, name: str, drawing: Drawing) -> Sheet:
        if drawing == self.drawing:
            return self
        past = self.past if name == self.last == NOISE else (*self.past, self._step(name))
        return Sheet(drawing, self.dials, past[-_MOST_STEPS:])

    def undone(self) -> Sheet:
        if not self.past:
            return self
        last = self.past[-1]
        return Sheet(
            last.drawing, self.dials, self.past[:-1], (*self.future, self._step(last.name))
        )

    def redone(self) -> Sheet:
        back = replace(self, past=self.future, future=self.past).undone()
        return replace(back, past=back.future, future=back.past)

    def without(self, is_unwanted: Callable[[Drawing], bool]) -> Sheet:
        """With no trace of such drawings. The last other one takes the place of one on show."""
        past, future = (
            tuple(step for step in steps if not is_unwanted(step.drawing))
            for steps in (self.past, self.future)
        )
        if not is_unwanted(self.drawing):
            return Sheet(self.drawing, self.dials, past, future)
        drawing = past[-1].drawing if past else Sheet().drawing
        return Sheet(drawing, self.dials, past[:-1], future)

    def _step(self, name: str) -> Step:
        return Step(name, replace(self.drawing))  # without what it has cached
