"""Sentences about single rows: their reasons, their neighbours, and whether they look wrong."""

import pandas as pd

from forest_core.explain.odd_rows import AGAINST, FAR, LEAST_VOTERS, Doubts, Outliers
from forest_core.explain.reasons import Reasons
from forest_core.explain.similarity import Neighbours
from forest_core.explain.votes.asked_row import row_name
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.sections import text
from forest_core.sections.drivers.wording import amount, change, quantity, some_of
from forest_core.tables.roles.nouns import ROW, Noun
from forest_core.tables.words import listing

MAIN_REASONS = 3


def reason(dataset: Dataset, found: Reasons, place: int, column: int) -> str:
    """Contract is Two year (−8.1 points). Empty for a column that does not move the row."""
    if not (push := found.pushes[place, column]):
        return ""
    return f"{fact(dataset, column, found.X[place])} ({change(push, found.of_class(place))})"


def fact(dataset: Dataset, column: int, x: Floats, length: int = text.NAME_LENGTH) -> str:
    """What an encoded row holds in one of the user's columns."""
    asked = dataset.columns[column]
    value = text.column_value(asked, x, length)
    return f"{text.column_name(dataset, column, length)} {asked.verb(x)} {value}"


def main_reasons(dataset: Dataset, found: Reasons) -> pd.DataFrame:
    """For a list of rows: Reason 1, Reason 2 and Reason 3."""
    return pd.DataFrame(
        {
            f"Reason {rank}": [
                reason(dataset, found, *cell) for cell in enumerate(columns.tolist())
            ]
            for rank, columns in enumerate(found.order(MAIN_REASONS).T, 1)
        }
    )


def row_answer(dataset: Dataset, name: str, found: Reasons) -> str:
    """`found` holds the one row that is called `name`."""
    of_class, span = found.of_class(0), float(abs(found.pushes).sum())
    start, own = (amount(value[0], of_class, span) for value in (found.start, found.answer))
    main = [words for c in found.order(MAIN_REASONS)[0] if (words := reason(dataset, found, 0, c))]
    why = f"What moves it most: {listing(main)}." if main else "No column moves it."
    return (
        f"For {name}, the {quantity(dataset, of_class)} is {own}, against {start} for an average "
        f"{dataset.noun.one}. {why}"
    )


def row_method(dataset: Dataset, row: int | None, found: Reasons) -> str:
    """`row` is None for one that is not in the table."""
    noun, trees = dataset.noun, text.count(int(found.n_trees[0]), "tree")
    adds_up = "The bars are Shapley contributions, and add up to the answer."
    if row is None:
        return f"All {trees} answer, with any that remember {noun.a} it was changed from. {adds_up}"
    source = (
        f"The prediction comes from the {trees} that did not see this {noun.one}, as in the score."
    )
    if not found.held_out[0]:
        source = (
            f"This {noun.one} has no held-out answer, "
            f"so all {trees} answer, and may remember {noun.it}."
        )
    recorded = text.answer(dataset, dataset.y[row])
    truth = f"{text.capital(noun.its)} recorded {text.target(dataset)} is {recorded}."
    return f"{truth} {source} {adds_up}"


def all_rows_method(dataset: Dataset, found: Reasons) -> str:
    noun, rows = dataset.noun, some_of(dataset, len(found.X))
    return (
        f"A dot for each of {rows}: how far that column moves {noun.its} "
        f"{quantity(dataset, found.of_class(0))}. The words at each end are the value that "
        f"pushes that way most. Click a dot to explain its {noun.one}."
    )


def which_trees(n_trees: int, out_of_bag: bool) -> str:
    trees = text.count(n_trees, "tree")
    return f"the {trees} that did not see it" if out_of_bag else f"{trees} that saw it in training"


def neighbours_answer(dataset: Dataset, found: Neighbours) -> str:
    row, trees = row_name(dataset, found.row), which_trees(found.n_trees, found.out_of_bag)
    if not len(found.rows):
        return f"No other {dataset.noun.one} shares a leaf with {row} in {trees}."
    return (
        f"The closest to {row} is {row_name(dataset, found.rows[0])}: they share a leaf in "
        f"{round(found.proximity[0] * found.n_trees):,} of {trees}."
    )


def outliers_answer(found: Outliers, noun: Noun = ROW) -> str:
    if not len(found.rows):
        return f"Every tree saw every {noun.one}, so none can be judged. Lower the sample fraction."
    count = f"{found.n_far:,}" if found.n_far else "None"
    return (
        f"{count} of {noun.counted(len(found.rows))} {'have' if found.n_far > 1 else 'has'} "
        f"a value {found.limit:g} or more standard deviations from those of similar {noun.many}."
    )


def doubts_answer(dataset: Dataset, found: Doubts) -> str:
    noun = dataset.noun
    if not found.n_checked:
        return (
            f"No {noun.one} has the {LEAST_VOTERS} trees that did not see {noun.it} which this "
            "needs. Grow more trees, or lower the sample fraction."
        )
    checked = noun.counted(found.n_checked)
    rows = f"For {len(found.rows):,} of {checked}" if len(found.rows) else f"None of {checked}"
    if dataset.is_classification:
        test = (
            f"at least {text.percent(AGAINST)} of the votes reject the recorded "
            f"{text.target(dataset)}, and the {noun.one} is unlike others of that class"
        )
    else:
        test = f"the recorded {text.target(dataset)} is off by {FAR:.0f} or more typical misses"
    unseen = f"Only trees that did not see {noun.a} judge {noun.it}."
    return f"{rows}, {test}. {unseen}" if len(found.rows) else f"{rows} looks mislabelled. {unseen}"
