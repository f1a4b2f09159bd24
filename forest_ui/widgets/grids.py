"""Pictures with a cell for every tree. They are drawn on a canvas, to keep up with a drag."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from forest_core.engine.sampling import Counts
from forest_core.explain.votes.asked_row import row_names
from forest_core.explain.votes.ballot import Ballot, Count
from forest_core.features.dataset import Dataset
from forest_ui.present import text, theme
from forest_ui.present.units import unit_name
from forest_ui.widgets.component import component

_BESIDE_ROW = 9  # letters of a class's name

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
    labels = [
        {"index": index, "number": int(dataset.row_numbers[index]) + 1, "name": name}
        | {"unit": unit_name(dataset, index)}
        | _answer(dataset, dataset.y[index], _BESIDE_ROW)
        for index, name in zip(rows, row_names(dataset, np.array(rows)), strict=True)
    ]
    data = {
        "rows": labels,
        "counts": counts.T,
        "nRows": dataset.n_rows,
        "tree": tree,
        "row": row,
        "height": height,
        "colours": {"drawn": theme.ACCENT},
    }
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
    dataset, judged = ballot.dataset, ballot.out_of_bag
    tallies = [_tally(ballot, text.all_trees(len(ballot.answers)), ballot.everyone)]
    if judged is not None:
        tallies.append(_tally(ballot, f"{judged.voters:,} out of bag", judged))
    voted = np.unique(ballot.answers).astype(int).tolist() if dataset.is_classification else None
    data = {
        "answers": ballot.answers,
        "judges": ballot.judges,
        "classes": voted and {index: _answer(dataset, index) for index in voted},
        "truth": None if ballot.truth is None else _answer(dataset, ballot.truth),
        "tallies": tallies,
        "tree": tree,
        "height": height,
        "colours": {"tree": theme.ACCENT, "truth": theme.HIGHLIGHT},
    }
    component("shell/votes.js", data, key=key, on_event=_forward(on_select))


def _answer(dataset: Dataset, value: float, length: int = text.NAME_LENGTH) -> dict[str, Any]:
    shown = {"value": float(value), "label": text.answer(dataset, value, length)}
    if not dataset.is_classification:
        return shown
    return shown | {"colour": theme.class_colour(int(value)), "mark": theme.class_mark(int(value))}


def _tally(ballot: Ballot, who: str, count: Count) -> dict[str, Any]:
    dataset = ballot.dataset
    if not count.voters:
        return {"who": "Out of bag", "says": "none, so this row is not scored", "totals": []}
    shown = dataset.target.show(count.answer)
    if not dataset.is_classification:
        return {"who": who, "says": f"mean {shown}", "mean": count.answer}
    says = text.answer(dataset, count.answer, 18)
    if count.tied:
        says = f"tie, goes to {says}"
    if ballot.truth is not None:
        says += " ✓" if count.answer == ballot.truth else " ✗"
    totals = [[int(index), int(count.totals[index])] for index in np.flatnonzero(count.totals)]
    return {"who": who, "says": says, "totals": totals}


def _forward(on_select: OnSelect | None) -> Callable[[dict[str, int]], None] | None:
    return (lambda choice: on_select(**choice)) if on_select else None
