"""Numbers as people write them: 1,234.5  1.234,5  $12  (300)  45%  12 kg."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forest_core.tables.values.spellings import Mask, mask, matches, probe, try_cast

Floats = NDArray[np.float64]

CURRENCY_PATTERN = (
    r"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[€£¥￥₹₩₽₺₪₫฿₱₦]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK"
    r"|PLN|kr\.?|zł|Kč|Rs\.?"
)
UNIT_PATTERN = (
    r"[kmµ]?g|lbs?|oz|[kcmµ]?m[²³23]?|mi|ft|in|sq ?ft|m?[lL]|°[CF]?|m?s|sec|mins?|h|hrs?|hours?"
    r"|days?|weeks?|months?|years?|yrs?|km/h|mph|k?Wh?|[hk]Pa|ppm|hp|cc|[KMG]B|kcal|bpm|mmHg"
)
_SYMBOL = f"{CURRENCY_PATTERN}|%|{UNIT_PATTERN}"
_PARTS = (
    rf"^(?P<open>\(?) ?(?P<sign>[-+]?) ?(?P<before>{CURRENCY_PATTERN}|%|) ?(?P<inner>[-(]?) ?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf"(?P<early>\)?) ?(?P<after>{_SYMBOL}|) ?(?P<close>[-)]?)$"
)
_LOOKS_NUMERIC = re.compile(rf"(?:\W|{CURRENCY_PATTERN})*\d[\d\W]*(?:[eE]\W?\d+|{_SYMBOL})?\W*")
# Excel's Accounting format writes zero as a dash beside the currency sign.
_ACCOUNTING_ZERO = rf"^(?:({CURRENCY_PATTERN}) *-|- *({CURRENCY_PATTERN}))$"
_TIDY = {"[−–]": "-", "[\u00a0\u202f\u2009]": " ", "’": "'"}
_CLOCK = r"^(?P<h>\d{1,3}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))? ?(?P<half>[AaPp][Mm])?$"
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
EXACT_INTEGERS = 2**53  # a float holds every whole number below this


def _written_with(decimal: str) -> str:
    point, group = (r"\.", "[,' ]") if decimal == "." else (",", "[.' ]")
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class Numbers:
    """A value per text, NaN where the text is not a number."""

    readings: dict[str, Floats]  # by decimal mark; "" when the texts show none, two when in doubt
    symbols: list[str] = field(default_factory=list)  # currency signs, units, "%"
    example: str = ""  # a text that shows the decimal mark

    @property
    def any_reading(self) -> Floats:
        return next(iter(self.readings.values()))


def may_be_numbers(texts: pa.Array) -> bool:
    """A quick look that spares columns of words the full parse."""
    sample = probe(texts)
    return sum(len(t) < 50 and bool(_LOOKS_NUMERIC.fullmatch(t)) for t in sample) >= 0.4 * len(
        sample
    )


def parse_numbers(texts: pa.Array, counts: NDArray[np.intp]) -> Numbers:
    """Read texts by the one convention that fits most of them, or by both if both fit."""
    return _parse_plain(texts) or _parse_decorated(texts, counts)


def telling_example(texts: Iterable[str]) -> str:
    """The first text whose point or comma cannot be a thousands separator, unlike 1.286."""
    marked = (text for text in texts if "." in text or "," in text)
    return next((text for text in marked if not _EITHER_WAY.fullmatch(text)), "")


def swap_marks(texts: pa.Array) -> pa.Array:
    """Commas as points and points as commas, ten times quicker than replacing text by text."""
    validity, offsets, data = texts.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(_SWAPPED_MARKS) if data else b"")
    return pa.Array.from_buffers(
        texts.type, len(texts), [validity, offsets, swapped], offset=texts.offset
    )


def _parse_plain(texts: pa.Array) -> Numbers | None:
    """The usual case, done quickly: bare numbers whose decimal mark is beyond doubt."""
    sample = probe(texts)
    telling = telling_example(sample)
    if not telling and any("." in text or "," in text for text in sample):
        return None
    decimal = "," if "," in telling else "." if telling else ""
    if not decimal and pc.any(pc.match_substring(texts, ".")).as_py():
        return None
    cast = try_cast(swap_marks(texts) if decimal == "," else texts, pa.float64())
    if cast is None:
        return None
    values = cast.to_numpy(zero_copy_only=False, writable=True)
    values[np.isinf(values)] = np.nan
    return Numbers({decimal: values}, example=telling)


def _parse_decorated(texts: pa.Array, counts: NDArray[np.intp]) -> Numbers:
    digits, sign, symbol = _take_apart(texts)
    fits = {decimal: matches(digits, _written_with(decimal)) for decimal in ".,"}
    rows = {decimal: counts[fit].sum() for decimal, fit in fits.items()}
    marks = [decimal for decimal in ".," if rows[decimal] == max(rows.values())]
    readable = fits[marks[0]]
    marked = readable & mask(pc.match_substring_regex(digits, "[.,]"))
    if not marked.any():
        marks = marks[:1]

    percent = mask(pc.equal(symbol, "%"))
    readings = {}
    for decimal in marks:
        bare = pc.if_else(fits[decimal], digits, None)
        for group in " '" + ("," if decimal == "." else "."):
            bare = pc.replace_substring(bare, group, "")
        values = _floats(pc.replace_substring(bare, ",", "."))
        if percent.any():
            # Among percentages a bare 12 is one that lost its sign, but a bare 0.12 is a fraction.
            scaled = percent | ((values > 1) & (counts[percent].sum() > counts.sum() / 2))
            values = np.where(scaled, np.round(values / 100, 14), values)
        readings[decimal if marked.any() else ""] = values * sign + 0.0

    numbers = Numbers(readings, sorted(filter(None, symbol.filter(readable).unique().to_pylist())))
    if not marked.any():
        return numbers
    grouped = mask(pc.match_substring(digits, "," if marks[0] == "." else ".")) & readable
    example = texts[int(np.argmax(grouped if grouped.any() else marked))].as_py()
    return replace(numbers, example=example)


def _take_apart(texts: pa.Array) -> tuple[pa.Array, Floats, pa.Array]:
    """Each text's digits with their marks, its sign, and its currency or unit."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        for pattern, plain in _TIDY.items():
            texts = pc.replace_substring_regex(texts, pattern, plain)
        if pc.any(pc.match_substring_regex(texts, "[０-９]")).as_py():
            texts = pc.utf8_normalize(texts, "NFKC")
    if pc.any(pc.match_substring(texts, "-")).as_py():
        texts = pc.replace_substring_regex(texts, _ACCOUNTING_ZERO, r"\10\2")
    # Capturing groups is slow, so only texts with more than digits go through it.
    dressed = ~matches(texts, r"\d[\d.,]*\d|\d")
    parts = pc.extract_regex(texts.filter(dressed), _PARTS)

    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    marks = joined("open", "sign", "inner", "early", "close")
    negative = mask(pc.is_in(marks, pa.array(["-", "()", "(-)"])))
    valid = negative | mask(pc.is_in(marks, pa.array(["", "+"])))
    sign = np.ones(len(texts))
    sign[dressed] = np.where(negative, -1.0, 1.0)
    digits = pc.replace_with_mask(texts, dressed, pc.if_else(valid, joined("digits"), None))
    symbol = pc.replace_with_mask(
        pa.nulls(len(texts), pa.string()), dressed, joined("before", "after")
    )
    return digits, sign, symbol


def _floats(texts: pa.Array) -> Floats:
    values = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isinf(values), np.nan, values)


def parse_clock_times(texts: pa.Array) -> Floats | None:
    """Times such as 14:30 or 2:30 PM as hours; None for a column of anything else."""
    sample = probe(texts)
    if sum(bool(re.match(_CLOCK, text)) for text in sample) <= len(sample) / 2:
        return None
    parts = pc.extract_regex(texts, _CLOCK)
    hours, minutes, seconds = (number_field(parts, name) for name in "hms")
    return on_24_hour_clock(hours, parts) + minutes / 60 + np.nan_to_num(seconds) / 3600


def number_field(parts: pa.StructArray, name: str) -> Floats:
    """A group of a regular expression as numbers, NaN where it did not match."""
    texts = pc.struct_field(parts, name)
    return _floats(pc.if_else(pc.equal(texts, ""), None, texts))


def on_24_hour_clock(hours: Floats, parts: pa.StructArray) -> Floats:
    half = pc.utf8_lower(pc.struct_field(parts, "half"))
    morning, afternoon = (mask(pc.starts_with(half, letter)) for letter in "ap")
    return np.where(morning | afternoon, hours % 12 + 12 * afternoon, hours)


def are_codes(texts: pa.Array, values: Floats) -> Mask:
    """Digits that would lose something as a number: leading zeros, or those past the 15th."""
    if (values[:50] % 1 > 0).any():
        return np.zeros(len(texts), bool)
    suspect = (mask(pc.starts_with(texts, "0")) & (values >= 1)) | (abs(values) >= EXACT_INTEGERS)
    if suspect.any():
        suspect[suspect] = matches(texts.filter(suspect), r"-?\d+") & ~(values % 1 > 0).any()
    return suspect


def narrowed(values: Floats) -> NDArray[Any]:
    """As integers if that is what they all are."""
    whole = len(values) > 0 and all(
        ((abs(part) < EXACT_INTEGERS) & (part == np.trunc(part))).all()
        for part in (values[:50], values)
    )
    return values.astype(np.int64) if whole else values
