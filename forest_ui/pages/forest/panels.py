"""The four linked panels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from forest_core.engine import Forest, node_stats
from forest_core.explain.votes.ballot import row_ballot
from forest_ui.page import component, memo, workspace
from forest_ui.pages.forest.verdict import rows_scored, show_error, why_unscored
from forest_ui.present import text, theme
from forest_ui.present.diagrams import PANEL
from forest_ui.present.figures.oob import errors_in_units
from forest_ui.present.glossary import help_for
from forest_ui.present.quality.headline import Headline
from forest_ui.present.recipes import short_kind
from forest_ui.present.units import drawn_whole
from forest_ui.session.draws import Draws
from forest_ui.widgets.grids import samples_grid, vote_tiles
from forest_ui.widgets.tree_diagram import tree_diagram

_VALUES_NAMED = 12


def samples(forest: Forest, draws: Draws) -> None:
    space = workspace()
    about = "How often each tree drew each row. Click a cell to follow that tree and row."
    if forest.dataset.units:
        about = f"{drawn_whole(forest.dataset.units)} Click a cell to follow it."
    _heading(1, "Each tree gets its own sample", about + _so_far(forest, draws), "Bootstrap sample")
    samples_grid(
        forest.dataset,
        draws.rows,
        draws.counts,
        key="forest_samples",
        tree=_selected_tree(forest),
        row=space.view.row,
        on_select=space.select,
    )


def tree(forest: Forest) -> None:
    space, index = workspace(), _selected_tree(forest)
    shown, x = forest.trees[index], forest.dataset.X[space.view.row]
    says = text.answer(forest.dataset, shown.answers(x[None])[0])
    kind = f" ({short_kind(shown)})" if forest.settings.recipe else ""
    _heading(
        2,
        "It learns questions from that sample",
        f"The lit path is row {_row_number(forest):,}. Tree {index + 1}{kind} answers {says}.",
        "Decision tree",
        {"label": "Tree", "value": index + 1, "max": forest.n_trees},
        lambda number: space.select(tree=number - 1),
    )
    stats = memo(shown, "stats", lambda: node_stats(shown))
    tree_diagram(shown, stats, key="forest_tree", path=shown.path(x), form=PANEL, height=300)


def votes(forest: Forest, draws: Draws) -> None:
    space, dataset = workspace(), forest.dataset
    x, named = dataset.X[space.view.row], dataset.columns[:_VALUES_NAMED]
    values = text.abridge(
        dataset, " · ".join(f"{c.name}: {text.column_value(c, x)}" for c in named), 20
    )
    if label := dataset.labels_of([space.view.row])[0]:
        values = f"{text.shorten(label)} · {values}"
    _heading(
        3,
        "The trees vote on a row" if dataset.is_classification else "Their answers are averaged",
        _so_far(forest, draws) or values + (" …" if len(dataset.columns) > _VALUES_NAMED else ""),
        "Vote",
        {"label": "Row", "value": _row_number(forest), "max": len(space.study.source_table.frame)},
        space.select_row_number,
    )
    row_draws = draws.counts[:, space.view.row - draws.rows.start]
    vote_tiles(
        row_ballot(forest.head(len(row_draws)), space.view.row, row_draws),
        key="forest_votes",
        tree=_selected_tree(forest),
        on_select=space.select,
    )


def error(forest: Forest, last_tree: int, headline: Headline | None) -> None:
    space, curve = workspace(), forest.oob_curve
    if curve.scored[-1]:
        about = f"OOB error {show_error(forest, curve.error[-1])}, {rows_scored(forest)}."
    else:
        about = why_unscored(forest)
    later = headline if forest.dataset.times else None
    if forest.dataset.times:
        about += " It flatters: trees saw later rows."
    _heading(4, "Left-out rows test the forest", about, "OOB error")
    errors, baseline, guess = errors_in_units(forest)
    is_share = forest.dataset.is_classification
    names = {"error": "Rows wrong" if is_share else "Typical miss (RMSE)", "baseline": guess}
    if later:
        baseline = later.baseline
        names = {"error": "Out of bag", "forward": "Forward test", "baseline": "Simple rule"}
    data = {
        "errors": errors,
        "scored": curve.scored,
        "nRows": forest.dataset.n_rows,
        "baseline": baseline,
        "share": is_share,
        "lastTree": last_tree,
        "tree": _selected_tree(forest),
        "forward": later and later.error,
        "names": names,
        "colours": {"error": theme.ACCENT, "baseline": theme.MUTED},
        "height": 300,
    }
    component("shell/curve.js", data, key="forest_error", on_event=lambda e: space.select(**e))


def _heading(
    step: int,
    title: str,
    about: str,
    term: str,
    picker: dict[str, Any] | None = None,
    on_pick: Callable[[int], None] | None = None,
) -> None:
    meaning = f"{term}: {help_for(term)}".replace("`", "")
    data = {"step": step, "title": title, "about": about, "help": meaning, "picker": picker}
    component("shell/heading.js", data, key=f"heading_{step}", on_event=on_pick)


def _selected_tree(forest: Forest) -> int:
    return min(workspace().view.tree, forest.n_trees - 1)


def _row_number(forest: Forest) -> int:
    return int(forest.dataset.row_numbers[workspace().view.row]) + 1


def _so_far(forest: Forest, draws: Draws) -> str:
    known = len(draws.counts)
    return f" Only {known:,} of {forest.n_trees:,} trees so far…" if known < forest.n_trees else ""
