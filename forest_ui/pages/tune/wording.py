"""Tuning results in plain sentences. They hold the user's names as they are."""

import math

from forest_core.engine import Forest
from forest_core.features.dataset import Dataset
from forest_core.sections import text
from forest_core.sections.measures import error_name, error_text
from forest_core.sections.quality.wording import error_noun
from forest_core.tables.words import count
from forest_core.tuning.search import Cell, FinalTest, Limit, Search, SettingsGrid
from forest_core.tuning.strength import Enough, TradeOff

LIMITS: dict[Limit, str] = {"min_samples_leaf": "Smallest leaf", "max_depth": "Greatest depth"}
PLAIN_ONLY = "These are plain forests. Picking one of them replaces the improved forest."
_FEWEST_TO_TELL = 20  # held-back rows


def show_limit(limit: int | None) -> str:
    return "no limit" if limit is None else f"{limit:,}"


def cell_words(grid: SettingsGrid, cell: Cell) -> str:
    return (
        f"m = {cell.m}, sample fraction {cell.fraction:g}, "
        f"{LIMITS[grid.kind].lower()} {show_limit(cell.limit)}"
    )


def search_verdict(search: Search, final: FinalTest) -> str:
    many = search.dataset.noun.many
    if final.winner.n_scored < _FEWEST_TO_TELL and not final.is_better:
        return f"This table has too few {many} to tell one setting from another."
    if not final.beats_guessing:
        return f"On {many} held back from the search, even its winner is no clear gain on guessing."
    if final.cell == search.start_cell:
        return "The search found nothing better than the settings it started from."
    if final.is_better:
        return f"The search found clearly better settings: {cell_words(search.grid, final.cell)}."
    if final.gap.clearly_higher:
        return f"The search's winner did clearly worse than the starting settings on new {many}."
    return "The search found no clear gain: its winner is within noise of the starting settings."


def final_figures(search: Search, final: FinalTest) -> str:
    dataset = search.dataset
    winner, start, guessing = (
        error_text(dataset, evaluation.error(final.equal_classes).value)
        for evaluation in (final.winner, final.start, final.winner.baseline)
    )
    held_back = dataset.noun.counted(final.winner.n_scored)
    return (
        f"On {held_back} that had no say in the search, the winner's "
        f"{error_noun(dataset)} is {winner}, against {start} for the starting settings and "
        f"{guessing} for guessing."
    )


def noise_sentence(search: Search, n_close: int) -> str:
    tried, total = len(search.trials), len(search.grid.cells)
    lead = f"{tried} of {total} settings tried. " if tried < total else ""
    if tried < 2:
        return lead
    if n_close == tried:
        return f"{lead}Every difference in this map is within noise."
    if not search.finds_signal:
        return f"{lead}No cell is clearly better than guessing, so the pattern means little."
    if n_close == 1:
        return f"{lead}Every other setting is clearly worse than the best (★)."
    return f"{lead}{n_close} of the {tried} are within noise of the best (★) and are marked ≈."


def search_method(search: Search) -> str:
    how, many = "out of bag", search.dataset.noun.many
    if search.by_folds:
        how = f"on later {many}" if search.dataset.times else "by cross-validation"
    return (
        f"{error_name(search.dataset, search.equal_classes)} of forests of {search.n_trees} trees, "
        f"scored {how} on three quarters of the {many}. The best of many is partly luck, so it "
        "is tested on the rest. The frame marks your settings."
    )


def enough_sentence(forest: Forest, enough: Enough | None) -> tuple[str, str]:
    """The answer, and its grounds."""
    if enough is None:
        noun = forest.dataset.noun
        return (
            f"No {noun.one} is out of bag, "
            "so there is no OOB curve to say how many trees are enough.",
            f"Draw {noun.many} with replacement, or lower the sample fraction.",
        )
    trees = count(forest.n_trees, "tree")
    if enough.settled:
        return (
            f"About {count(enough.trees, 'tree')} would do: more make no clear difference here.",
            f"From there to {trees}, the OOB error stays within its own noise. More trees never "
            "overfit, and they make chances steadier.",
        )
    return (
        f"It is too early to say that {trees} {'is' if forest.n_trees == 1 else 'are'} enough.",
        "The OOB error has yet to hold still over the second half of the trees, so more may help.",
    )


def trade_off_sentence(dataset: Dataset, points: list[TradeOff]) -> str:
    first, last, number = points[0], points[-1], text.number
    best = min(points, key=lambda point: point.forest_error)
    if math.isnan(first.correlation) or math.isnan(last.correlation):
        return f"This table has too few {dataset.noun.many}, or too few mistakes, to measure that."
    if first is last:
        return (
            f"With one column, m can only be 1: strength is {number(first.strength, 2)} and "
            f"correlation {number(first.correlation, 2)}."
        )
    return (
        f"From m = {first.m} to m = {last.m}, strength goes from {number(first.strength, 2)} to "
        f"{number(last.strength, 2)} and correlation from {number(first.correlation, 2)} to "
        f"{number(last.correlation, 2)}. The {error_noun(dataset)} is lowest at m = {best.m} "
        f"({error_text(dataset, best.forest_error)}), but that may be luck: a search tests it."
    )
