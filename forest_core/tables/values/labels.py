"""Words as categories or truth values, with the spellings of one value joined."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from forest_core.tables.values.spellings import Spellings, surely_distinct

_TRUE_FALSE = {
    "true": True,
    "false": False,
    "wahr": True,
    "falsch": False,
    "vrai": True,
    "faux": False,
}
_TRUTH = (
    _TRUE_FALSE
    | dict.fromkeys(("yes", "y", "t", "1", "ja", "oui", "sí"), True)
    | dict.fromkeys(("no", "n", "f", "0", "nein", "non"), False)
)
_MOST_EXAMINED = 50_000  # past this many different texts a column is names or notes, not labels


@dataclass(frozen=True)
class Labels:
    values: pd.Categorical
    joined: list[list[str]] = field(default_factory=list)  # spellings, the one kept first
    kept_apart: list[list[str]] = field(default_factory=list)


def label_key(text: str) -> str:
    """What spellings of a label share if they differ only in spaces, case or a full stop."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def truth_of(text: str) -> bool | None:
    return _TRUTH.get(label_key(text))


def are_truth_words(texts: Collection[str]) -> bool:
    keys = set(map(label_key, texts))
    if not keys or not keys <= _TRUTH.keys():
        return False
    # Letters alone may be codes: F for female, or Y, N and F for three things.
    return any(len(key) > 1 for key in keys) or keys in ({"y", "n"}, {"t", "f"})


def says_true_or_false(texts: Collection[str]) -> bool:
    return any(label_key(text) in _TRUE_FALSE for text in texts)


def read_truth(column: Spellings) -> pd.Series:
    """TRUE and FALSE become booleans; Yes and No keep their words, so that rules can use them."""
    texts = column.texts.to_pylist()
    answers = [truth_of(text) for text in texts]
    codes = column.per_row(np.array([-1 if a is None else a for a in answers], np.int8))
    words: dict[bool | None, Counter[str]] = defaultdict(Counter)
    for text, answer, times in zip(texts, answers, column.counts, strict=True):
        words[answer][text] += times
    names = [_commonest(words[answer]) for answer in (False, True) if words[answer]]
    if says_true_or_false(names) or any(name.isdigit() for name in names) or not names:
        blank = codes < 0
        return pd.Series(pd.arrays.BooleanArray(codes == 1, blank) if blank.any() else codes == 1)
    if not words[False]:
        codes = np.where(codes < 0, codes, 0)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(names)))


def read_labels(column: Spellings, blanks: Collection[str], *, join: bool | None) -> Labels:
    """Categories in sorted order. With `join` None, spellings are joined unless meant apart."""
    is_blank = column.blank_among(blanks) | (column.counts == 0)
    levels = column.texts.filter(~is_blank) if is_blank.any() else column.texts
    codes = np.full(len(is_blank), -1, np.int32)
    if len(levels) > _MOST_EXAMINED and surely_distinct(levels):  # identifiers, usually
        codes[~is_blank] = np.arange(len(levels), dtype=np.int32)
    else:
        encoded = levels.dictionary_encode()
        levels, codes[~is_blank] = encoded.dictionary, encoded.indices.to_numpy()
    joined: list[list[str]] = []
    apart: list[list[str]] = []
    if len(levels) <= _MOST_EXAMINED:
        texts = [unicodedata.normalize("NFC", text) for text in levels.to_pylist()]
        counts = np.bincount(codes + 1, column.counts, len(texts) + 1)[1:]
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        for text, times in zip(texts, counts.tolist(), strict=True):
            groups[text if join is False else label_key(text)][text] += times
        clashes = [group for group in groups.values() if len(group) > 1]
        if join is None and _are_meant_apart(clashes, len(groups)):
            apart = [sorted(group) for group in clashes]
        else:
            joined = [sorted(g, key=lambda text: text != _commonest(g)) for g in clashes]
        kept = {text: spellings[0] for spellings in joined for text in spellings}
        names = [kept.get(text, text) for text in texts]
        places = {name: place for place, name in enumerate(sorted(set(names)))}
        codes = np.array([*(places[name] for name in names), -1], np.int32)[codes]
        levels = pa.array(list(places), pa.string())
    # The levels are distinct already. Having pandas confirm it takes longer than reading them.
    categories = pd.Index(pd.array(levels, dtype="str"))
    dtype = pd.CategoricalDtype._from_fastpath(categories, False)  # type: ignore[attr-defined]
    codes = codes.astype(np.min_scalar_type(-len(levels) - 1))
    values = pd.Categorical.from_codes(column.per_row(codes), dtype=dtype, validate=False)
    return Labels(values, joined, apart)


def _commonest(spellings: Counter[str]) -> str:
    return max(
        spellings,
        key=lambda text: (spellings[text], text.isascii(), text.istitle(), -len(text), text),
    )


def _are_meant_apart(clashes: list[Counter[str]], n_keys: int) -> bool:
    """Whether case carries meaning: hid and hId, Aa and aa, or an alphabet in both cases."""
    common = [
        [text for text, times in group.items() if times >= max(group.values()) / 5]
        for group in clashes
    ]
    competing = [texts for texts in common if len(texts) > 1]
    for texts in competing:
        odd = [t for t in texts if t not in (t.lower(), t.upper(), t.title(), t.capitalize())]
        if (len(texts[0]) <= 4 and odd) or (len(texts[0]) <= 2 and n_keys == 1):
            return True
    return sum(len(texts[0]) == 1 for texts in competing) > 5
