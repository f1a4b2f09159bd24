"""The words of free text, through scikit-learn's vectoriser."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forest_core.tables.roles.people import EMAIL, GIVEN_NAMES

_WORD = r"\b[^\W\d_]{2,40}\b"
_LINK = re.compile(r"https?://\S+")
_FEWEST_TEXTS = 3  # a rarer word could hardly pass the screening
_MOST_CANDIDATES = 2000  # each one more raises the bar for all the others
# scikit-learn's own list would also drop "not", "never", "bill", "fire" and "empty".
_FILLERS = """
    about after all also am an and any are as at be been being but by can could did do does for
    from had has have he her here him his how if in into is it its just ll me my of on or our re
    she so some than that the their them then there these they this those to us ve was we were
    what when which who will with would you your
"""


def candidate_words(texts: Sequence[str]) -> list[str]:
    """The commonest words that several of the texts use, commonest first."""
    vectoriser = _vectoriser(stop_words=[*_FILLERS.split(), *GIVEN_NAMES], min_df=_FEWEST_TEXTS)
    try:
        counts = np.asarray(vectoriser.fit_transform(texts).sum(axis=0)).ravel()
    except ValueError:  # no word is left
        return []
    # Its own `max_features` breaks ties differently from one processor to another.
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CANDIDATES]
    return list(vectoriser.get_feature_names_out()[commonest].tolist())


def mentions(texts: Sequence[str], words: Sequence[str]) -> Any:
    """Texts x words, sparse: whether each text uses each word."""
    return _vectoriser(vocabulary=words).transform(texts)


def users_of(texts: Sequence[str], words: Sequence[str]) -> list[NDArray[np.int64]]:
    """For each word, the places of the texts that use it."""
    by_word = mentions(texts, words).tocsc()
    return np.split(by_word.indices.astype(np.int64), by_word.indptr[1:-1])


def _vectoriser(**options: Any) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(
        preprocessor=_without_addresses, token_pattern=_WORD, binary=True, dtype=np.int8, **options
    )


def _without_addresses(text: str) -> str:
    text = EMAIL.sub(" ", text) if "@" in text else text
    return _LINK.sub(" ", text).lower()
