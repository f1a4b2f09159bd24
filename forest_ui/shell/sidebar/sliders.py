"""The three sliders. Unlike `st.slider`, they send their value during the drag."""

from __future__ import annotations

from typing import Any

import streamlit as st

from forest_core.engine.sampling import unit_draws
from forest_core.study.study import MOST_TREES
from forest_ui.present import recipes, text
from forest_ui.present.glossary import help_for
from forest_ui.present.units import unit_count
from forest_ui.session.url import LARGEST_COUNT
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.component import component

_TREE_STOPS = [*range(1, 20), *range(20, 50, 5), *range(50, 200, 10), *range(200, 1001, 50)]
_FRACTION_STOPS = [step / 20 for step in range(1, 21)]
_MANY_FEATURES = 40  # beyond this, small values of m need a logarithmic track
_PLAIN = "Move it for a plain forest"


def sliders(space: Workspace) -> None:
    dataset, settings = space.dataset, space.settings
    m, n_features = settings.m(dataset), dataset.n_features
    noun = "column" if n_features == len(dataset.columns) else "feature"
    where = "tree" if settings.features_per_tree else "question"
    repeats = "" if settings.bootstrap else ", no repeats"
    draws = f"{text.count(settings.draws(dataset), 'draw')} from {dataset.n_rows:,} rows"
    if units := dataset.units:
        n_draws = unit_draws(units.count, settings)
        draws = f"{text.count(n_draws, 'draw')} from {unit_count(units, units.count)}"
    says = {
        "trees": f"{text.count(space.n_trees, 'tree')}, with one vote each",
        "m": f"Each {where} may use {m:,} of {text.count(n_features, noun)}",
        "fraction": f"Each tree: {draws}{repeats}",
    }
    if settings.recipe:
        kinds = text.count(len(recipes.kinds_in(dataset, settings, space.n_trees)), "kind")
        ms = recipes.range_of_m(dataset, settings, space.n_trees)
        says = {
            "trees": f"Improved: {text.count(space.n_trees, 'tree')} of {kinds}",
            "m": f"Trees set their own: {ms}. {_PLAIN}",
            "fraction": f"{says['fraction']}. {_PLAIN}",
        }
    data = {
        # Not while it waits behind a slow change, or the slider would jump back meanwhile.
        "received": None if space.loading else st.session_state.get("_slider_message"),
        "sliders": [
            {
                "name": "trees",
                "label": "Number of trees",
                "value": space.n_trees,
                "min": 1,
                "max": MOST_TREES,
                "stops": _TREE_STOPS,
                "log": True,
                "says": says["trees"],
                "help": help_for("n_estimators"),
            },
            {
                "name": "m",
                "label": "Features per split (m)",
                "value": m,
                "min": 1,
                "max": n_features,
                "log": n_features > _MANY_FEATURES,
                "says": says["m"],
                "help": help_for("max_features"),
            },
            {
                "name": "fraction",
                "label": "Sample fraction",
                "value": settings.max_samples,
                "min": 0.01,
                "max": 1,
                "step": 0.01,
                "stops": _FRACTION_STOPS,
                "says": says["fraction"],
                "help": help_for("max_samples"),
            },
        ],
    }
    component("shell/sliders.js", data, key="sliders", on_event=lambda e: _apply(space, e))


def _apply(space: Workspace, event: dict[str, Any]) -> None:
    st.session_state["_slider_message"] = event["message"]
    changes, gesture = event["changes"], event.get("gesture")
    if "trees" in changes:
        space.set_trees(changes["trees"], gesture)
    if "m" in changes:
        space.change_settings(max_features=max(1, int(changes["m"])), gesture=gesture)
    if "fraction" in changes:
        fraction = min(max(float(changes["fraction"]), 0.01), 1.0)
        space.change_settings(max_samples=fraction, gesture=gesture)
    if redraws := int(changes.get("redraws", 0)):
        space.change(
            "the new random draw",
            lambda study: study.with_settings(seed=(study.settings.seed + redraws) % LARGEST_COUNT),
        )
