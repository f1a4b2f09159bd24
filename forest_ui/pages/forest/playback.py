"""Play moves the "Number of trees" slider itself, so the page always matches the sidebar."""

from __future__ import annotations

from dataclasses import dataclass

import streamlit as st

from forest_core.study.study import DEFAULT_TREES, MOST_TREES
from forest_ui.page import after, workspace
from forest_ui.session.tab import this_run


@dataclass
class _Playback:
    goal: int = 0
    at: int = 0  # the count that it last set
    playing: bool = False
    last_run: int = 0

    def play(self) -> None:
        n_trees = workspace().n_trees
        if n_trees >= self.goal:
            self.goal = n_trees if n_trees > 1 else DEFAULT_TREES
            self._move_to(1)
        self.playing = True

    def pause(self) -> None:
        self.playing = False

    def step(self) -> None:
        self.pause()
        self.advance()

    def advance(self) -> None:
        self._move_to(workspace().n_trees + 1)

    def _move_to(self, n_trees: int) -> None:
        space = workspace()
        space.set_trees(n_trees, gesture="play")
        space.select(tree=n_trees - 1)
        self.at = space.n_trees


def playback_buttons() -> int:
    """Draws Play or Pause, and Step. Returns the number of trees that the forest is heading for."""
    state: _Playback = st.session_state.setdefault("playback", _Playback())
    n_trees, run = workspace().n_trees, this_run().serial
    if n_trees != state.at or n_trees >= state.goal:  # the slider was moved, or the end is reached
        state.goal, state.playing = 0, False
    if run > state.last_run + 1:  # back from another page
        state.pause()
    state.last_run = run
    if state.playing:
        after(max(0.05, 1.1 * 0.88**n_trees), state.advance)  # slowly at first
    st.button(
        "Pause" if state.playing else "Play",
        icon=":material/pause:" if state.playing else ":material/play_arrow:",
        on_click=state.pause if state.playing else state.play,
        key="play",
        type="primary",
        width=92,
    )
    st.button(
        "Step", icon=":material/add:", on_click=state.step, disabled=n_trees >= MOST_TREES, width=84
    )
    return max(n_trees, state.goal)
