"""Pictures with a cell for every tree. They are drawn on a canvas, to keep up with a drag."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from forest_core.engine.sampling import Counts
from forest_core.explain.votes.ballot import Ballot
from forest_core.features.dataset import Dataset
from forest_ui.present.grids import samples_data, tallies, tally_data, votes_data
from forest_ui.widgets.component import component

OnSelect = Callable[..., None]  # takes `tree=`, `row=` or both, like `Workspace.select`


def samples_grid(
    dataset: Dataset,
    rows: Sequence[int],
    counts: Counts,
    *,
    key: str,
    tree: int | None = None,
    row: int | None = None,
    on_select: OnSelect | None = None,
    height: int = 300,
) -> None:
    """`counts` is trees x `rows`. Trees that do not fit appear in a strip under the grid."""
    data = samples_data(dataset, rows, counts) | {"tree": tree, "row": row, "height": height}
    component("shell/samples.js", data, key=key, on_event=_forward(on_select))


def vote_tiles(
    ballot: Ballot,
    *,
    key: str,
    tree: int | None = None,
    on_select: OnSelect | None = None,
    height: int = 300,
) -> None:
    """Every tree's vote and the tally; for regression, the spread of answers and their mean."""
    data = votes_data(ballot) | {"tallies": tallies(ballot), "tree": tree, "height": height}
    component("shell/votes.js", data, key=key, on_event=_forward(on_select))


def tally_bars(ballot: Ballot, before: Ballot | None, *, key: str, height: int) -> None:
    """The tally of `vote_tiles` by itself, for classes."""
    component("shell/tally.js", tally_data(ballot, before) | {"height": height}, key=key)


def _forward(on_select: OnSelect | None) -> Callable[[dict[str, int]], None] | None:
    return (lambda choice: on_select(**choice)) if on_select else None
