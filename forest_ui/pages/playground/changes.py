"""The changes to the sheet that the browser asks for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forest_core.explain.votes.regions import mappable
from forest_core.features.dataset import Dataset
from forest_core.lessons.playground import shapes
from forest_core.lessons.playground.columns import from_columns, strongest_features
from forest_core.lessons.playground.drawing import Drawing
from forest_core.lessons.playground.samples import MOST_TREES, free_slots
from forest_core.lessons.playground.stray import with_stray
from forest_ui.session.sheet import NOISE, Sheet

Change = dict[str, Any]

STRAY = "the stray point"
_DIALS = {"n_trees": (1, MOST_TREES), "m": (1, 2), "fraction": (0.01, 1.0), "tree": (0, MOST_TREES)}


@dataclass(frozen=True, eq=False)
class TableInUse:
    key: str
    name: str
    dataset: Dataset

    @cached_property
    def features(self) -> dict[str, int]:
        return {self.dataset.features[j].name: j for j in mappable(self.dataset)}

    @property
    def is_drawable(self) -> bool:
        """Classes need two features. A number can go up the side, and needs only one."""
        return len(self.features) >= (2 if self.dataset.is_classification else 1)

    def drawn(self, across: str | None, up: str | None) -> Drawing:
        """A column that is not named, or not there, is chosen. A numeric target may go up."""
        named = [
            self.features[name] for name in dict.fromkeys((across, up)) if name in self.features
        ]
        is_curve = not self.dataset.is_classification and up in (None, self.dataset.target.name)
        if len(named) < (1 if is_curve else 2):
            others = [*strongest_features(self.dataset), *self.features.values()]
            named = list(dict.fromkeys([*named, *others]))
        second = None if is_curve or len(named) < 2 else named[1]
        return replace(from_columns(self.dataset, self.name, named[0], second), table_key=self.key)


def after(sheet: Sheet, changes: Iterable[Change], table: TableInUse) -> Sheet:
    for change in changes:
        sheet = _after(sheet, change, table)
    return sheet


def _after(sheet: Sheet, change: Change, table: TableInUse) -> Sheet:
    drawing = sheet.drawing
    match change:
        case {"do": "dial", "name": "noise", "value": value}:
            return sheet.then(NOISE, shapes.with_noise(drawing, min(max(float(value), 0.0), 1.0)))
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
