"""The drawing with its sliders and its past, and the changes that the browser asks for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from forest_core.explain.votes.regions import mappable
from forest_core.features.dataset import Dataset
from forest_core.lessons.playground import shapes
from forest_core.lessons.playground.columns import from_columns, strongest_features
from forest_core.lessons.playground.drawing import Drawing
from forest_core.lessons.playground.picture import Dials
from forest_core.lessons.playground.samples import MOST_TREES, free_slots
from forest_core.lessons.playground.stray import with_stray

Change = dict[str, Any]

STRAY = "the stray point"
_NOISE = "the noise"
_MOST_STEPS = 30
_DIALS = {"n_trees": (1, MOST_TREES), "m": (1, 2), "fraction": (0.01, 1.0), "tree": (0, MOST_TREES)}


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
        past = self.past if name == self.last == _NOISE else (*self.past, self._step(name))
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

    def _step(self, name: str) -> Step:
        return Step(name, replace(self.drawing))  # without what it has cached


@dataclass(frozen=True, eq=False)
class TableInUse:
    name: str
    dataset: Dataset

    @cached_property
    def features(self) -> dict[str, int]:
        return {self.dataset.features[j].name: j for j in mappable(self.dataset)}

    @property
    def is_drawable(self) -> bool:
        return len(self.features) > self.dataset.is_classification

    def drawn(self, across: str | None, up: str | None) -> Drawing:
        """A column that is not named, or not there, is chosen. A numeric target may go up."""
        named = [
            self.features[name] for name in dict.fromkeys((across, up)) if name in self.features
        ]
        is_curve = not self.dataset.is_classification and up in (None, self.dataset.target.name)
        if len(named) < 2 - is_curve:
            others = [*strongest_features(self.dataset), *self.features.values()]
            named = list(dict.fromkeys([*named, *others]))
        second = None if is_curve or len(named) < 2 else named[1]
        return from_columns(self.dataset, self.name, named[0], second)


def after(sheet: Sheet, changes: Iterable[Change], table: TableInUse) -> Sheet:
    for change in changes:
        sheet = _after(sheet, change, table)
    return sheet


def _after(sheet: Sheet, change: Change, table: TableInUse) -> Sheet:
    drawing = sheet.drawing
    match change:
        case {"do": "dial", "name": "noise", "value": value}:
            return sheet.then(_NOISE, shapes.with_noise(drawing, min(max(float(value), 0.0), 1.0)))
        case {"do": "dial", "name": name, "value": value} if name in _DIALS:
            low, high = _DIALS[name]
            turned: Any = type(low)(min(max(value, low), high))
            return replace(sheet, dials=replace(sheet.dials, **{name: turned}))
        case {"do": "stroke", "path": path, "answer": None}:
            return sheet.then("the erasing", drawing.erased(np.array(path, dtype=np.float64)))
        case {"do": "stroke", "path": path, "answer": answer}:
            target, slots = drawing.target, free_slots(drawing, sheet.dials.shown)
            said = float(target.values(np.array([min(max(answer, target.low), target.high)]))[0])
            return sheet.then(
                "the stroke", drawing.brushed(np.array(path, np.float64), said, slots)
            )
        case {"do": "stray"}:
            return sheet.then(STRAY, with_stray(drawing, sheet.dials))
        case {"do": "clear"}:
            return sheet.then("clearing the canvas", drawing.cleared())
        case {"do": "shape", "key": key} if key in shapes.SHAPES:
            noise = shapes.USUAL_NOISE if drawing.noise is None else drawing.noise
            return sheet.then("the new shape", shapes.shape(key, noise))
        case {"do": "shape", "key": "table"} if table.is_drawable:
            return sheet.then(
                "the new columns", table.drawn(change.get("across"), change.get("up"))
            )
        case {"do": "undo"}:
            return sheet.undone()
        case {"do": "redo"}:
            return sheet.redone()
    return sheet
