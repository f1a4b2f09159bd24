"""The sentences of the Drivers page and of the report's part on drivers, as plain text."""

from collections.abc import Sequence

import numpy as np

from forest_core.explain.effects import Effect
from forest_core.explain.importance import Importance
from forest_core.explain.odd_rows import AGAINST, FAR, LEAST_VOTERS, Doubts, Outliers
from forest_core.explain.related import Related
from forest_core.explain.shapley import Contributions
from forest_core.explain.similarity import Neighbours
from forest_core.explain.votes.asked_row import row_name
from forest_core.features.dataset import Dataset
from forest_core.tables.words import listing
from forest_ui.present import text

NO_OOB = "Every tree saw every row, so there are no unseen rows to judge the columns on."
NO_OOB_HELP = "Lower the sample fraction, or draw with replacement, to leave some rows out."
MOST_BARS = 12
_NAMED = 3
_INTERACTING = 0.1


def group_name(dataset: Dataset, group: Sequence[int]) -> str:
    if len(group) > 2:
        return f"{text.column(dataset, group[0], 22)} + {len(group) - 1} related"
    return " + ".join(text.column(dataset, c, 32 if len(group) == 1 else 18) for c in group)


def quantity(dataset: Dataset, of_class: int | None) -> str:
    """What an effect or a contribution is measured in."""
    if of_class is None:
        return f"predicted {text.target(dataset)}"
    return f"share of votes for {text.target(dataset)} = {text.answer(dataset, of_class)}"


def amount(value: float, of_class: int | None, span: float = 0) -> str:
    """A vote share, or a prediction with enough digits to show a change of `span`."""
    if of_class is not None:
        return text.percent(value, 1)
    return text.number(value, 3, span / 10)


def change(value: float, of_class: int | None) -> str:
    size = text.number(abs(value)) if of_class is None else text.points(value)
    return f"{'−' if value < 0 else '+'}{size}"


def error_name(dataset: Dataset, found: Importance) -> str:
    if not dataset.is_classification:
        return "mean squared error"
    return "Brier score" if found.measure == "brier" else "error"


def importance_answer(dataset: Dataset, found: Importance) -> tuple[str, str]:
    """The opening sentence, and the line that backs it."""
    if not found.scored:
        return NO_OOB, NO_OOB_HELP
    rows = f"{'a random ' if found.sampled else ''}{text.count(found.scored, 'row')}"
    judged = f"Measured on {rows}, each judged by trees that did not see it."
    leaders = found.leaders
    if not found.beyond_chance:
        why = "Shuffling any one of them raises the error no more than chance could."
        if found.mean.max() > 0:
            first = group_name(dataset, found.groups[found.order[0]])
            why = f"{first} ranks first, but on this many rows that could be chance."
        learned = found.measure != "brier" and found.unshuffled < 0.8 * dataset.baseline_error
        if learned and len(found.groups) > 1:
            why += " Columns that say the same thing can hide one another."
        return f"No column clearly drives {text.target(dataset)}.", f"{why} {judged}"

    names = [group_name(dataset, found.groups[place]) for place in leaders[:_NAMED]]
    then = f", then {listing(names[1:])}" if names[1:] else ""
    before, after = found.unshuffled, found.unshuffled + found.mean[leaders[0]]
    if not dataset.is_classification:
        rise = f"typical miss (RMSE) from {text.number(before**0.5)} to {text.number(after**0.5)}"
    elif found.measure == "brier":
        rise = f"error of the vote shares from {text.number(before)} to {text.number(after)}"
    else:
        rise = f"error from {text.percent(before, 1)} to {text.percent(after, 1)}"
    return (
        f"To predict {text.target(dataset)}, the forest relies most on {names[0]}{then}.",
        f"Shuffling {names[0]} raises the {rise}. {judged}",
    )


def importance_legend(found: Importance, most: int = MOST_BARS) -> str:
    some = f"The top {most} of {len(found.groups):,}. " if most < len(found.groups) else ""
    if not found.scored:
        return f"{some}Only impurity importance can be measured without unseen rows."
    return f"{some}Whiskers are 95% intervals. A grey bar with whiskers may be no more than chance."


def impurity_bias(dataset: Dataset, found: Importance, impurity: np.ndarray) -> str:
    """Why the two rankings differ, with this table's plainest case if it has one."""
    general = (
        "Impurity importance is counted on the rows that the trees learned from, so it also "
        "rewards memorising, and favours columns with many different values."
    )
    values = np.array([len(feature.values) for feature in dataset.features])
    suspect = (values > max(10, np.median(values))) & (impurity >= np.median(impurity))
    clear = set(found.clear.tolist())
    flattered = [
        group[0]
        for place, group in enumerate(found.groups)
        if len(group) == 1 and place not in clear and suspect[group[0]]
    ]
    if not flattered or not found.scored:
        return general
    column = max(flattered, key=impurity.__getitem__)
    return (
        f"{general} Here {text.column(dataset, column)}, with {values[column]:,} values, takes "
        f"{text.percent(impurity[column])} of it, yet shuffling it does no clear harm."
    )


def related_note(dataset: Dataset, related: Related) -> str:
    families = [listing([text.column(dataset, c) for c in group], 8) for group in related.families]
    among = (
        f" among the {related.compared} most important"
        if related.compared < dataset.n_features
        else ""
    )
    if not families:
        return f"No two columns{among} are clearly and strongly related."
    more = f"; and {text.count(len(families) - _NAMED, 'more set')}" if families[_NAMED:] else ""
    return (
        f"Strongly related columns{among} can stand in for each other, so each may look less "
        f"important alone: {'; '.join(families[:_NAMED])}{more}."
    )


def effect_answer(dataset: Dataset, effect: Effect) -> str:
    average, what = effect.average, quantity(dataset, effect.of_class)
    names = text.abridge(dataset, listing([grid.feature.name for grid in effect.grids]))
    if not average.size or (span := float(np.ptp(average))) <= 1e-12 * np.abs(average).max():
        return f"Changing {names} does not move the {what}."

    def at(flat: np.intp) -> str:
        places = np.unravel_index(flat, average.shape)
        where = [
            f"{grid.feature.name} is {text.value(grid.feature, grid.values[place])}"
            for grid, place in zip(effect.grids, places, strict=True)
        ]
        when = text.abridge(dataset, listing(where))
        return f"({amount(average[places], effect.of_class, span)}) when {when}"

    highest, lowest = at(average.argmax()), at(average.argmin())
    sentence = f"On average, the {what} is highest {highest}, and lowest {lowest}."
    if average.ndim == 1 or min(average.shape) == 1:
        return sentence
    if effect.interaction < _INTERACTING:
        return f"{sentence} Their effects mostly just add up."
    return f"{sentence} The effect of each depends on the other."


def effect_method(dataset: Dataset, effect: Effect) -> str:
    names = text.abridge(dataset, listing([grid.feature.name for grid in effect.grids]))
    rows = text.count(len(effect.rows), "row")
    if len(effect.rows) < dataset.n_rows:
        rows = f"{len(effect.rows):,} of the {dataset.n_rows:,} rows"
    parts = [
        f"Partial dependence: {names} took each value in turn in {rows}, all else unchanged.",
        "Only trees that did not see a row answered for it."
        if effect.out_of_bag
        else "Every tree saw these rows, so the picture may include memorised noise.",
        "It shows what the forest does, which is not proof of cause.",
    ]
    parts += [
        f"The {grid.levels_left_out:,} rarest values of {grid.feature.name} are not shown."
        for grid in effect.grids
        if grid.levels_left_out
    ]
    return " ".join(parts)


def effect_caution(dataset: Dataset, column: int, related: Related) -> str:
    """Empty unless the column has strong relations."""
    others = [a + b - column for a, b, _ in related.pairs if column in (a, b)]
    if not others:
        return ""
    names = listing([text.column(dataset, other) for other in others], 5)
    return (
        f"{text.column(dataset, column)} is strongly related to {names}. Changing it alone makes "
        "rows that may not exist, and can understate its effect."
    )


def which_trees(n_trees: int, out_of_bag: bool) -> str:
    trees = text.count(n_trees, "tree")
    return f"the {trees} that did not see it" if out_of_bag else f"{trees} that saw it in training"


def row_answer(dataset: Dataset, row: int, found: Contributions) -> str:
    span = float(np.abs(found.values).sum())
    base, own = (amount(value, found.of_class, span) for value in (found.base, found.prediction))
    pushes = [
        f"{text.column(dataset, c)} = {text.value(dataset.features[c], found.x[c])} "
        f"({change(found.values[c], found.of_class)})"
        for c in found.order[:2]
        if found.values[c]
    ]
    why = f"What moves it most: {listing(pushes)}." if pushes else "No column moves it."
    return (
        f"For {row_name(dataset, row)}, the {quantity(dataset, found.of_class)} is {own}, against "
        f"{base} for an average row. {why}"
    )


def row_method(dataset: Dataset, row: int, found: Contributions) -> str:
    return (
        f"Its recorded {text.target(dataset)} is {text.answer(dataset, dataset.y[row])}. The bars "
        "are Shapley contributions (TreeSHAP) from "
        f"{which_trees(found.n_trees, found.out_of_bag)}, and add up exactly to their answer."
    )


def neighbours_answer(dataset: Dataset, found: Neighbours) -> str:
    row, trees = row_name(dataset, found.row), which_trees(found.n_trees, found.out_of_bag)
    if not len(found.rows):
        return f"No other row shares a leaf with {row} in {trees}."
    return (
        f"The closest to {row} is {row_name(dataset, found.rows[0])}: they share a leaf in "
        f"{round(found.proximity[0] * found.n_trees):,} of {trees}."
    )


def outliers_answer(found: Outliers) -> str:
    if not len(found.rows):
        return f"Every tree saw every row, so none can be judged. {NO_OOB_HELP}"
    count = f"{found.n_far:,}" if found.n_far else "None"
    return (
        f"{count} of {text.count(len(found.rows), 'row')} {'have' if found.n_far > 1 else 'has'} "
        f"a value {found.limit:g} or more standard deviations from those of similar rows."
    )


def doubts_answer(dataset: Dataset, found: Doubts) -> str:
    if not found.judged:
        return (
            f"No row has the {LEAST_VOTERS} trees that did not see it which this needs. "
            "Grow more trees, or lower the sample fraction."
        )
    judged = text.count(found.judged, "row")
    rows = f"For {len(found.rows):,} of {judged}" if len(found.rows) else f"None of {judged}"
    if dataset.is_classification:
        test = f"at least {text.percent(AGAINST)} of the votes"
        test = f"the recorded {text.target(dataset)} is rejected by {test}"
    else:
        test = f"the recorded {text.target(dataset)} is off by {FAR:.0f} or more typical misses"
    unseen = "Only trees that did not see a row judge it."
    return f"{rows}, {test}. {unseen}" if len(found.rows) else f"{rows} looks mislabelled. {unseen}"
