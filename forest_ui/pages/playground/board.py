"""The Playground's one component, and what its events do."""

from typing import Any

import streamlit as st

from forest_core.lessons.playground.drawing import Drawing
from forest_core.lessons.playground.samples import MOST_TREES
from forest_core.sections import text
from forest_ui.page import component, go_to, memo, note, workspace
from forest_ui.pages.playground.keeping import keep, kept
from forest_ui.pages.playground.scene import scene_of
from forest_ui.pages.playground.sheet import Change, TableInUse, after
from forest_ui.present.glossary import help_for
from forest_ui.present.sliders import FRACTION_STOPS, TREE_STOPS
from forest_ui.widgets.direct import offer

_SHAPES = {"moons": "Moons", "rings": "Rings", "spiral": "Spiral", "xor": "XOR", "curve": "Curve"}
_APPLIED = "_playground_applied"  # the serial of the last change that this tab made


def show_board() -> None:
    space, table, applied = workspace(), _table(), st.session_state.get(_APPLIED, 0)
    held = kept(space.library)
    sheet = held.sheet
    if held.failure:
        why = held.failure.lower()
        note(f"The drawing could not be kept: {why}. It lasts while this tab is open.", "warning")

    def preview(changes: list[Change]) -> object:
        return scene_of(after(sheet, _newer(changes, applied), table), in_motion=True)

    data = {
        "scene": scene_of(sheet),
        "applied": applied,
        "address": offer("playground", preview),
        "shapes": _SHAPES,
        "table": _table_choices(table),
        "sliders": _sliders(),
    }
    component(
        "playground/board.js", data, key="playground", on_event=_apply, css="playground/board.css"
    )


def _table() -> TableInUse:
    name, dataset = workspace().table.name, workspace().dataset
    return memo(dataset, "playground", lambda: TableInUse(name, dataset))


def _newer(changes: list[Change], applied: float) -> list[Change]:
    """The browser repeats a change until it sees that it was made, so that none is lost."""
    return [change for change in changes if change["serial"] > applied]


def _apply(changes: list[Change]) -> None:
    library = workspace().library
    if not (changes := _newer(changes, st.session_state.get(_APPLIED, 0))):
        return
    sheet = after(kept(library).sheet, changes, _table())
    keep(library, sheet)
    st.session_state[_APPLIED] = changes[-1]["serial"]
    if sheet.drawing.points and any(change["do"] == "use" for change in changes):
        _use_as_table(sheet.drawing)


def _use_as_table(drawing: Drawing) -> None:
    workspace().open_file("Your drawing.csv", drawing.as_csv(), target=drawing.target.name)
    go_to("forest")


def _table_choices(table: TableInUse) -> dict[str, Any]:
    dataset = table.dataset
    return {
        "name": text.shorten(table.name, 24),
        "drawable": table.is_drawable,
        "across": list(table.features),
        "up": [*[dataset.target.name] * (not dataset.is_classification), *table.features],
    }


def _sliders() -> list[dict[str, Any]]:
    trees = {"min": 1, "max": MOST_TREES, "stops": TREE_STOPS, "log": True}
    fraction = {"min": 0.01, "max": 1, "step": 0.01, "stops": FRACTION_STOPS}
    noise = {"min": 0, "max": 1, "step": 0.01, "stops": [0, *FRACTION_STOPS]}
    return [
        {"name": name, "label": label, "says": says, "help": term and help_for(term), **track}
        for name, label, says, term, track in (
            ("n_trees", "Number of trees", "How many have a say", "n_estimators", trees),
            (
                "m",
                "Features per split (m)",
                "Directions tried for a cut",
                "max_features",
                {"min": 1},
            ),
            ("fraction", "Sample fraction", "How much each tree sees", "max_samples", fraction),
            ("noise", "Noise", "How far the points scatter", "", noise),
        )
    ]
