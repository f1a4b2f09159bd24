"""The first scored rows in a chosen order, small enough for a page or a report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forest_core.engine.tree import Ints
from forest_core.evaluation.decisions import Threshold
from forest_core.features.dataset import Target
from forest_core.study.predictions import Scored, answer_columns, share_column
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
    share: str | None  # the name of the column of vote shares
    extent: str  # says what is left out


def orders(scored: Scored) -> dict[str, int | None]:
    """The ways to sort, each with the class whose votes it sorts by."""
    by_class = {f"Most votes for {name}": c for c, name in enumerate(scored.dataset.target.labels)}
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
    answers, share = answer_columns(scored.take(places), threshold), None
    if scored.dataset.is_classification:
        predicted, shares = answers.iloc[:, 0], scored.tally.shares[places]
        if of_class is None:
            share, own = "Its vote share", predicted.astype(object).map(label_of)
            values = shares[
                np.arange(len(places)), pd.Index(target.written).get_indexer(pd.Index(own))
            ]
        else:
            share, values = share_column(target.labels[of_class]), shares[:, of_class]
        answers = answers.drop(columns=answers.columns[1 : 1 + len(target.labels)])
        answers.insert(1, share, values)
        answers[answers.columns[0]] = _by_name(predicted, target)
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
    if of_class is not None:
        return -scored.tally.shares[:, of_class]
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
