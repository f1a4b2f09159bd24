"""What the names of the columns, and of the file, say about which one is the outcome."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.label_names import label_words
from forest_core.tables.words import name_words

Signals = dict[str, float]

_ENDING = re.compile(r"(?<=\w{3})(ed|es|e|s)$")
_LOGARITHM = re.compile(r"(?:log|ln|l)[ _.]?(.+)")
_NUMBERS_AND_UNITS = re.compile(r"\d+|(?<=.)\(.*\)")
_SHORTEST_INSIDE = 4  # shorter words turn up inside others by chance
_SERIES = 3  # columns that start alike, such as Q1, Q2 and Q3


def _stems(words: Iterable[str]) -> frozenset[str]:
    """Approve and approved are one word, as are wage and wages."""
    return frozenset(_ENDING.sub("", word) for word in words)


_LISTS = {
    "named target": _stems(vocabulary.TARGET),
    "named amount": _stems(vocabulary.AMOUNT),
    "named event": _stems(vocabulary.EVENT),
    "named result": _stems(vocabulary.RESULT),
    "named verdict": vocabulary.VERDICT,
}
_OUTCOMES = frozenset().union(*_LISTS.values())
_INSIDE = re.compile(
    "|".join(
        word.removesuffix("s")
        for word in sorted(vocabulary.AMOUNT | vocabulary.RESULT)
        if len(word.removesuffix("s")) >= _SHORTEST_INSIDE
    )
)


def has_outcome_word(name: str) -> bool:
    words = _words_of(name)
    return words == ["y"] or not _OUTCOMES.isdisjoint({*words, *_stems(words)})


def name_signals(names: Sequence[str], file_name: str) -> dict[str, Signals]:
    words = {name: _words_of(name) for name in names}
    uses = Counter(word for found in words.values() for word in set(found))
    starts = Counter(found[0] for found in words.values() if found)
    lower = {name.lower() for name in names}
    logged = {match[1] for name in lower if (match := _LOGARITHM.fullmatch(name))}
    titled = _in_the_title(words, _words_of(file_name.rpartition(".")[0]))
    signals = {}
    for name, found in words.items():
        own_word = any(uses[word] == 1 and has_outcome_word(word) for word in found)
        in_series = bool(found) and starts[found[0]] >= _SERIES and [name.lower()] != found
        signals[name] = {
            **_outcome_signals(found, uses),
            **_role_signals(name, found),
            "named y": name.lower() == "y" and not {"x", "z"} <= lower,
            "price of what is sold": "price" in found and not vocabulary.SOLD.isdisjoint(uses),
            "one of a series": in_series and not own_word,
            "has a logarithm": name.lower() in logged,
            "in the title": titled.get(name, 0),
        }
    return signals


def _words_of(name: str) -> list[str]:
    """Without numbers, or a unit in brackets: Score2 (%) gives score."""
    return name_words(_NUMBERS_AND_UNITS.sub(" ", name))


def _outcome_signals(words: list[str], uses: Counter[str]) -> Signals:
    """A word counts for less in a long name, above all if it is not last or others share it."""
    if len(words) > 1 and words[-1] == "class":  # a passenger's or a building's is only a category
        words = [*words[:-1], "category"]
    for signal, listed in _LISTS.items():
        if hits := [word for word in words if not listed.isdisjoint({word, *_stems([word])})]:
            if len(words) == 1:
                return {signal: 1}
            weight = 0.85 if words[-1] in hits else 0.5
            return {signal: weight / min(uses[word] or 1 for word in hits) ** 0.25}
    return {"outcome inside a word": any(map(_INSIDE.search, words))}


def _role_signals(name: str, words: list[str]) -> Signals:
    labels = label_words(name) or [""]
    is_thing = len(labels) == 1 and labels[0] in vocabulary.THING | vocabulary.INDIVIDUAL
    is_time = bool(words) and vocabulary.WHEN.issuperset(words)
    return {
        "sums up": not vocabulary.SUMMING_UP.isdisjoint(words),
        "named given": not vocabulary.GIVEN.isdisjoint(words),
        "named key": is_thing or is_time or labels[-1] in vocabulary.LABEL,
    }


def _in_the_title(words: dict[str, list[str]], title: list[str]) -> dict[str, float]:
    """The columns that share a word with the file's name also share the credit."""
    about = [word for word in title if word.removesuffix("s") not in vocabulary.THING]  # cars.csv
    alike = [name for name in words if any(_alike(a, b) for a in about for b in words[name])]
    return {name: 1 if words[name] == title else 0.8 / len(alike) ** 0.5 for name in alike}


def _alike(a: str, b: str) -> bool:
    """Smoke and smoking; rain and rainfall; price and houseprices."""
    short, long = sorted((a, b), key=len)
    start = max(3, min(len(short) - 1, 5))  # all but its last letter, up to five
    return (len(short) > 2 and long.startswith(short[:start])) or (len(short) > 3 and short in long)
