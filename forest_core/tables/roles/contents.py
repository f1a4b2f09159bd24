"""What a column of words holds beyond plain categories, judged without the target."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from forest_core.tables.repeats import raw_values
from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.people import are_people
from forest_core.tables.words import label_of, name_words

Content = Literal["categories", "answers", "text", "names", "people"]

_SAMPLE_ROWS = 2000
_SEPARATORS = (";", "|", ",")
_MOST_ANSWERS = 30
_COVERED = 0.9  # of all that was ticked, by the commonest answers
_MANY_LEVELS = 20
_ROWS_A_PHRASE = 20  # sentences that repeat this often are categories


@dataclass(frozen=True)
class Answers:
    """The choices of a question that takes several."""

    separator: str
    choices: tuple[str, ...]


def content_of(name: str, column: pd.Series) -> Content:
    """Names are those of things, which share first words: Skoda Rapid, Skoda Octavia."""
    if not isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.ordered:
        return "categories"
    cells = _some_cells(column)
    levels = list(cells)
    if len(levels) < 3:
        return "categories"
    if _answers_in(cells):
        return "answers"
    if are_people(name, levels, cells.total()):
        return "people"
    spaces, variety = np.mean([level.count(" ") for level in levels]), len(levels) / cells.total()
    stock_phrases = column.count() >= _ROWS_A_PHRASE * len(column.cat.categories)
    if vocabulary.NOTE.intersection(name_words(name)) and spaces >= 2 and not stock_phrases:
        return "text" if len(levels) >= 5 else "categories"
    if len(levels) < _MANY_LEVELS:
        return "categories"
    if _share_first_words(levels) and not _read_as_sentences(levels):
        return "names"
    varied = not stock_phrases and (variety > 0.5 or len(levels) > 100)
    return "text" if spaces >= 3 and varied else "categories"


def answers_of(column: pd.Series) -> Answers | None:
    return _answers_in(_some_cells(column))


def split_answers(cell: str, separator: str) -> list[str]:
    return [answer for piece in cell.split(separator) if (answer := piece.strip())]


def first_words(cell: str, count: int = 1) -> str:
    return " ".join(cell.split()[:count])


def _some_cells(column: pd.Series) -> Counter[str]:
    """The values of some evenly spread rows, and how many of them hold each."""
    codes = raw_values(column)
    codes = codes[codes >= 0]
    used, counts = np.unique(codes[:: max(1, len(codes) // _SAMPLE_ROWS)], return_counts=True)
    labels = map(label_of, column.cat.categories[used].tolist())
    return Counter(dict(zip(labels, counts.tolist(), strict=True)))


def _answers_in(cells: Counter[str]) -> Answers | None:
    for separator in _SEPARATORS:
        if sum(n for cell, n in cells.items() if separator in cell) < 0.05 * cells.total():
            continue
        lists = {cell: split_answers(cell, separator) for cell in cells}
        ticks = Counter(answer for cell in cells.elements() for answer in lists[cell])
        common = {answer: n for answer, n in ticks.most_common(_MOST_ANSWERS) if n > 1}
        # In "Leeds, England" each piece has a place of its own, and in $1,000 it is no word.
        firsts = {answer for found in lists.values() for answer in found[:1]}
        moving = firsts.intersection(answer for found in lists.values() for answer in found[1:])
        if (
            moving.intersection(common)
            and 1 < len(common) < len(lists)
            and sum(common.values()) >= _COVERED * ticks.total()
            and not (separator == "," and any(re.search(r"\d,\d{3}", cell) for cell in lists))
        ):
            return Answers(separator, tuple(sorted(common)))
    return None


def _share_first_words(levels: Sequence[str]) -> bool:
    firsts = Counter(first_words(level).casefold() for level in levels)
    several = np.mean([" " in level for level in levels]) >= 0.8
    worded = np.mean([level[:1].isalpha() for level in levels]) >= 0.9
    return bool(several and worded and 2 < len(firsts) <= len(levels) / 3)


def _read_as_sentences(levels: Sequence[str]) -> bool:
    """Long, and mostly in plain lower-case words."""
    later = [word for level in levels for word in level.split()[1:]]
    plain = np.mean([word.islower() and word.strip(".,!?").isalpha() for word in later])
    return bool(len(later) >= 3 * len(levels) and plain > 0.7)
