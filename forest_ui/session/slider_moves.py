"""What a move of the sidebar's sliders means, whether it is only tried or decided."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from forest_core.study.study import Study
from forest_ui.session.url import LARGEST_COUNT


def moved_settings(moves: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if "m" in moves:
        fields["max_features"] = max(1, int(moves["m"]))
    if "fraction" in moves:
        fields["max_samples"] = min(max(float(moves["fraction"]), 0.01), 1.0)
    return fields


def redrawn(study: Study, times: int) -> Study:
    return study.with_settings(seed=(study.settings.seed + int(times)) % LARGEST_COUNT)


def after_moves(study: Study, moves: Mapping[str, Any]) -> Study:
    """The study as it will be when the hand stops. `moves` is `hand.ahead()` in shell/hand.js."""
    if fields := moved_settings(moves):
        study = study.with_settings(**fields)
    return study.with_trees(moves["trees"]) if "trees" in moves else study
