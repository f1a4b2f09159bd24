"""Words that have an order: Disagree … Agree, Low … High, 18–24 … 55+, months and weekdays."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from forest_core.tables.words import label_of

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)

Ranks = list[float] | None

_FEWEST_STEPS, _MOST_LEVELS = 3, 30  # two steps split alike in either order
_OFF_SCALE = re.compile(
    r"(i )?(do ?n[o']?t know|not sure|unsure|can[o']?n?o?t say|prefer not|rather not|refus"
    r"|no (opinion|answer|response)|not (applicable|stated|answered|asked)|does ?n[o']?t apply).*"
    r"|dk|n/?a|unknown|missing|other|declined|skipped"
)
# Steps are parted by commas, and spellings of one step by slashes.
_LADDERS = (
    ",".join(f"{day}/{day[:3]}/{day[:4]}/{day[:5]}" for day in WEEKDAYS).lower(),
    ",".join(f"{month}/{month[:3]}/{month[:4]}" for month in MONTHS).lower(),
    "never,almost never/very rarely/hardly ever,rarely/seldom,occasionally,sometimes,"
    "about half the time,often/frequently,very often/very frequently,usually/most of the time,"
    "almost always,always/all the time",
    "never,less often,yearly/annually/once a year,quarterly,monthly/once a month,fortnightly,"
    "weekly/once a week,several times a week/a few times a week,daily/every day",
    "none,very low,low,medium/med/mid/moderate/normal/average,high,very high,"
    "critical/urgent/extreme",
    "none,minimal,mild/minor/slight,moderate,major/serious,severe,very severe,critical/extreme",
    "terrible/awful,very poor/very bad,poor/bad,below average,fair,average/ok/okay/neutral,"
    "above average,good,very good,excellent,outstanding",
    "xxs,xs/extra small/very small/tiny,s/small,m/medium/med,l/large/big,"
    "xl/extra large/very large,xxl",
    "not at all/none,very little,a little,somewhat/some,a moderate amount/moderately,"
    "quite a bit,a lot/very much,a great deal/extremely",
    "definitely not,probably not,maybe/might or might not/possibly,probably/probably yes,"
    "definitely/definitely yes",
    "beginner/novice,intermediate,advanced,expert",
)
_RUNGS = [
    {word: float(rank) for rank, step in enumerate(ladder.split(",")) for word in step.split("/")}
    for ladder in _LADDERS
]
_STRENGTHS = {
    **{"a little": 1, "slightly": 1, "mildly": 1, "somewhat": 2, "tend to": 2, "partly": 2},
    **{"moderately": 3, "fairly": 3, "rather": 3, "mostly": 3.5, "": 4, "quite": 5, "very": 6},
    **{"much": 6, "strongly": 6, "highly": 6, "extremely": 7, "completely": 7, "totally": 7},
    **{"not very": -2, "not too": -2, "not so": -2, "not": -4, "not at all": -7},
}
_OPPOSITES = {
    **{"oppose": "support", "difficult": "easy", "hard": "easy", "worse": "better"},
    **{"negative": "positive", "sad": "happy", "less": "more", "lower": "higher"},
}
_MIDDLE = re.compile(r"neutral|undecided|neither\b.*|(about )?the same|no change|indifferent")

_AMOUNT = r"[$£€]? ?(\d[\d,]*(?:\.\d+)?) ?(k\b|m\b)?(?: ?(%|[$£€]|(?!to\b|or\b|and\b)[a-z]+))?"
_BELOW = r"<=?|≤|under|below|less than|fewer than|up to"
_ABOVE = r">=?|≥|over|above|more than"
_BAND = re.compile(
    rf"(?:({_BELOW})|({_ABOVE}))? ?{_AMOUNT}(?: ?(?:-|to) ?{_AMOUNT})?"
    r"(?: ?((?:or|and) (?:less|fewer|under|younger|below))"
    r"| ?(\+|plus|(?:or|and) (?:more|over|older|above|up)))?(?: [a-z ]+)?"
)
_MINUTES = {"min": 1, "hou": 60, "day": 1440, "wee": 10_080, "mon": 43_800, "yea": 525_600}


@dataclass(frozen=True)
class Scale:
    steps: tuple[str, ...]  # lowest first
    apart: tuple[str, ...] = ()  # answers such as "Don't know", which have no place on it


def scale_of(column: pd.Series) -> Scale | None:
    """The order of a column's words: that of an ordered Categorical, or one that they imply."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return None
    ordered, levels = column.dtype.ordered, column.dtype.categories
    if not ordered and len(levels) > _MOST_LEVELS:
        return None
    plain = {label: _plain(label) for label in map(label_of, levels.tolist())}
    apart = tuple(label for label, text in plain.items() if _OFF_SCALE.fullmatch(text))
    steps = [label for label in plain if label not in apart]
    if ordered:
        return Scale(tuple(steps), apart) if len(steps) > 1 else None
    if len(steps) < _FEWEST_STEPS or not (ranks := _ranks([plain[label] for label in steps])):
        return None
    return Scale(tuple(label for _, label in sorted(zip(ranks, steps, strict=True))), apart)


def _plain(label: str) -> str:
    return " ".join(label.casefold().translate(str.maketrans("–—’_", "--' ")).split())


def _ranks(texts: Sequence[str]) -> Ranks:
    readers: tuple[Callable[[Sequence[str]], Ranks], ...]
    readers = (_on_a_ladder, _by_strength, _as_bands, _as_numbered)
    found = (read(texts) for read in readers)
    return next((ranks for ranks in found if ranks and len(set(ranks)) == len(ranks)), None)


def _on_a_ladder(texts: Sequence[str]) -> Ranks:
    for ranks in _RUNGS:
        if all(text in ranks for text in texts):
            return [ranks[text] for text in texts]
    return None


def _by_strength(texts: Sequence[str]) -> Ranks:
    """One quality and its opposite, in degrees: very unlikely, neutral, somewhat likely."""
    graded = {text: _graded(text) for text in texts if not _MIDDLE.fullmatch(text)}
    if not graded:
        return None
    words = {word for _, word in graded.values()}
    quality = min(sorted(_OPPOSITES.get(word, word) for word in words), key=len)
    opposites = {prefix + quality for prefix in ("dis", "un", "in", "im")}
    opposites.update(word for word in words if _OPPOSITES.get(word) == quality)
    if not words <= opposites | {quality}:
        return None
    signed = {text: -s if word in opposites else s for text, (s, word) in graded.items()}
    return [signed.get(text, 0.0) for text in texts]


def _graded(text: str) -> tuple[float, str]:
    for degree in sorted(filter(None, _STRENGTHS), key=len, reverse=True):
        if text.startswith(f"{degree} ") or text.endswith(f" {degree}"):
            return _STRENGTHS[degree], text.removeprefix(f"{degree} ").removesuffix(f" {degree}")
    return _STRENGTHS[""], text


def _as_bands(texts: Sequence[str]) -> Ranks:
    """Ranges of one amount that do not overlap. Plain numbers alone are codes, not bands."""
    spans = [span for text in texts if (span := _span("0" if text == "none" else text))]
    if len(spans) < len(texts) or all(low == high for low, high in spans):
        return None
    ascending = sorted(spans)
    if any(below[1] > above[0] for below, above in pairwise(ascending)):
        return None
    return [float(ascending.index(span)) for span in spans]


def _span(text: str) -> tuple[float, float] | None:
    if not (found := _BAND.fullmatch(text)):
        return None
    under, over, first, size, unit, last, last_size, last_unit, or_less, or_more = found.groups()
    last_unit = last_unit or text.rpartition(" ")[2]
    low = _amount(first, size or last_size, unit or last_unit)
    high = _amount(last, last_size, last_unit) if last else low
    if under or or_less:
        return min(low, 1e-9), high  # above a band of exactly none
    if over or or_more:
        return low, float("inf")
    return (low, high) if low <= high else None


def _amount(digits: str, size: str | None, unit: str) -> float:
    times = {"k": 1e3, "m": 1e6}.get(size or "", 1) * _MINUTES.get(unit[:3], 1)
    return float(digits.replace(",", "")) * times


def _as_numbered(texts: Sequence[str]) -> Ranks:
    """1 - Very poor, 2, 3, 4, 5 - Excellent; but not 1 - North, 2 - South."""
    matches = (re.fullmatch(r"(\d\d?)(?:[ .:=)(-]+([a-z].*?)\)?)?", text) for text in texts)
    found = [match for match in matches if match]
    words = [match[2] for match in found if match[2]]
    if len(found) < len(texts) or not words or (len(words) == len(texts) and not _ranks(words)):
        return None
    return [float(match[1]) for match in found]
