"""Bring a second file's names and words into line with the table a forest was grown on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable

import numpy as np
import pandas as pd

from forest_core.tables.files.header import name_key
from forest_core.tables.table import Remark, Table
from forest_core.tables.values.blanks import ALWAYS_BLANK, is_marker
from forest_core.tables.values.labels import label_key, truth_of
from forest_core.tables.words import quote, quoted


def match_names(own: list[str], known: list[str]) -> dict[str, str]:
    """For each of a file's names, the known name it stands for, or itself."""
    own_set, known_set = set(own), set(known)
    unclaimed = _index((name for name in known if name not in own_set), name_key)
    loose = _index((name for name in own if name not in known_set), name_key)
    renamed = {name: unclaimed[key] for key, name in loose.items() if key in unclaimed}
    return {name: renamed.get(name, name) for name in own}


def respell(
    frame: pd.DataFrame, like: Table, blank_markers: Collection[str], remarks: list[Remark]
) -> pd.DataFrame:
    """`frame` with the words of shared columns spelled as in `like`. New words stay as they are."""
    frame = frame.copy(deep=False)
    blanks = ALWAYS_BLANK | like.reading.blank_markers | set(blank_markers)
    for name, kind in like.reading.kinds.items():
        if name not in frame.columns or kind in ("number", "date"):
            continue
        words, known = frame[name].cat.categories.tolist(), like.frame[name]
        codes = frame[name].cat.codes.to_numpy()
        if known.dtype.kind == "b":
            answers = [truth_of(word) for word in words]
            frame[name] = pd.array([*answers, None], dtype="boolean")[codes]
            if odd := [word for word in words if truth_of(word) is None and not is_marker(word)]:
                text = f"{quote(name)} has values that are not yes or no, now blank: {quoted(odd)}."
                remarks.append(Remark(text, doubtful=True))
        else:
            keys: list[Callable[[str], Hashable]] = [str, _number_key]
            if kind != "exact text":
                keys.append(truth_of if kind == "yes/no" else label_key)
            spelled = _spell_as(words, known.cat.categories.tolist(), keys, blanks)
            frame[name] = pd.Categorical([*spelled, None])[np.asarray(codes)]
    return frame


def _spell_as(
    words: list[str],
    levels: list[str],
    keys: list[Callable[[str], Hashable]],
    blanks: Collection[str],
) -> list[str | None]:
    indexes = [(key, _index(levels, key)) for key in keys]

    def spell(word: str) -> str | None:
        found = (index[key(word)] for key, index in indexes if key(word) in index)
        return next(found, None if word in blanks else word)

    return [spell(word) for word in words]


def _number_key(word: str) -> str | None:
    """A spreadsheet turns the code 007 into 7 or 7.0."""
    digits = re.fullmatch(r"0*(\d+)(?:\.0+)?", word)
    return digits[1] if digits else None


def _index(texts: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, str]:
    """The texts by key, for the keys that belong to exactly one."""
    keyed = [(key(text), text) for text in texts]
    times = Counter(found for found, _ in keyed)
    return {found: text for found, text in keyed if found is not None and times[found] == 1}
