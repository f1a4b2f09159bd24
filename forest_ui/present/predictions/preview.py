"""The first scored rows in a chosen order, small enough for a page or a report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forest_core.engine.tree import Ints
from forest_core.evaluation.decisions import Threshold
from forest_core.features.dataset import Target
from forest_core.study.predictions import Scored, answer_columns, chance_column
from forest_core.tables.words import label_of
from forest_ui.present import text

FILE_ORDER = "As in the file"
MARKED_FIRST = "Marked rows first"
_HIGHEST, _LOWEST = "Highest prediction first", "Lowest prediction first"
_FEW_ROWS = 12


@dataclass(frozen=True, eq=False)
class Preview:
    rows: Ints  # of the table
    frame: pd.DataFrame  # indexed by row number, from 1
    share: str | None  # the name of the column of chances
    extent: str  # says what is left out


def orders(scored: Scored) -> dict[str, int | None]:
    """The ways to sort, each with the class whose chance it sorts by."""
    by_class = {
        f"Highest chance of {name}": c for c, name in enumerate(scored.dataset.target.labels)
    }
    ways = [
        FILE_ORDER,
        *(by_class or (_HIGHEST, _LOWEST)),
        *[MARKED_FIRST] * bool(scored.novelties),
    ]
    return {way: by_class.get(way) for way in ways}


def default_order(scored: Scored, positive: int) -> str:
    """With two classes, the rows most at risk come first."""
    ranked = scored.dataset.n_classes == 2 and len(scored.rows) > _FEW_ROWS
    return list(orders(scored))[1 + positive] if ranked else FILE_ORDER


def preview(
    scored: Scored, threshold: Threshold | None, order: str, most_rows: int, most_columns: int
) -> Preview:
    """The identifier comes first, then the answers, then any true answer, then the rest."""
    of_class, target = orders(scored)[order], scored.dataset.target
    places = np.argsort(_rank(scored, order, of_class), kind="stable")[:most_rows]
    shown = scored.take(places)
    answers, share = answer_columns(shown, threshold), None
    if shown.chances is not None:
        answered = np.nan_to_num(shown.decided(threshold)).astype(np.int64)
        cells = np.arange(len(places)), answered if of_class is None else of_class
        share = "Its chance" if of_class is None else chance_column(target.labels[of_class])
        votes = zip(shown.tally.totals[cells].tolist(), shown.tally.voters.tolist(), strict=True)
        answers = answers.iloc[:, [0, -1]]
        answers.insert(1, share, shown.chances[cells])
        answers.insert(2, "Votes for it", [f"{n:.0f} of {of}" if of else "" for n, of in votes])
        answers[answers.columns[0]] = _by_name(answers.iloc[:, 0], target)
    else:
        spread = np.sqrt(scored.dataset.baseline_error) or 1.0
        answers = answers.round(max(0, 2 - int(np.floor(np.log10(spread)))))
    if not answers.iloc[:, -1].astype(bool).any():
        answers = answers.iloc[:, :-1]

    rows, table = scored.rows[places], scored.table.frame
    label = getattr(scored.dataset.row_labels, "name", None)
    names = sorted(table.columns, key=lambda n: (n != label, n != target.name))[:most_columns]
    own_cells = table.iloc[rows][names]
    if target.classes and target.name in names:
        own_cells[target.name] = _by_name(own_cells[target.name], target)
    given = [(f"{n} " if n in answers else n, cells) for n, cells in own_cells.items()]
    first = int(label in names)
    columns = {n: _plain(cells) for n, cells in [*given[:first], *answers.items(), *given[first:]]}
    frame = pd.DataFrame(columns, index=pd.Index(rows + 1, name="Row"))
    extent = _part(len(rows), len(scored.rows), "row")
    if len(names) < table.shape[1]:
        extent += f" and {_part(len(names), table.shape[1], 'column')}"
    return Preview(rows, frame, share, extent)


def _by_name(classes: pd.Series, target: Target) -> pd.Series:
    names = dict(zip(target.written, target.labels, strict=True))
    return classes.astype(object).map(lambda c: names.get(label_of(c), c), na_action="ignore")


def _rank(scored: Scored, order: str, of_class: int | None) -> np.ndarray:
    if of_class is not None and scored.chances is not None:
        return -scored.chances[:, of_class]
    if order in (_HIGHEST, _LOWEST):
        return scored.tally.prediction * (-1 if order == _HIGHEST else 1)
    return ~scored.marked if order == MARKED_FIRST else scored.rows


def _plain(column: pd.Series) -> np.ndarray:
    """Numbers, or short text. A categorical would take all its categories to the browser."""
    if column.dtype.kind in "if":
        return column.to_numpy()
    return np.array([text.cell(value, 120) for value in column], object)


def _part(shown: int, total: int, noun: str) -> str:
    whole = text.count(total, noun)
    return whole if shown == total else f"the first {shown:,} of {whole}"
