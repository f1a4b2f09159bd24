"""Find where the data ends and totals, sources and footnotes begin."""

from __future__ import annotations

import re
from statistics import median

import numpy as np
import pandas as pd

from forest_core.tables.files.profile import Profile, Row, filled

_TOTAL_WORDS = (
    r"(?:grand |sub-? ?|overall )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|totaal"
    r"|totale|totalt|total g[ée]n[ée]ral|suma|soma|razem|итого|всего|合计|合計|总计|합계"
)
_TOTAL_LABEL = re.compile(rf"\W*(?:{_TOTAL_WORDS})(?:\s*\(.*\))?\W*", re.IGNORECASE)
# Excel's Subtotal command and its pivot tables write "North Total".
_SUBTOTAL_LABEL = re.compile(
    rf"(.+?)\W+(?:{_TOTAL_WORDS}|ergebnis)|(?:{_TOTAL_WORDS})\W+(?:for )?(.+)", re.IGNORECASE
)
_STATISTIC = re.compile(r"(?:average|mean|median|count|min|max|all)\W*", re.IGNORECASE)
_SUMMARY_START = re.compile(rf"(?:{_TOTAL_WORDS}|average|mean|median)\b", re.IGNORECASE)
_NOTE_START = re.compile(
    r"[*#†©`]|\(\d+ rows?|(?:sources?|notes?|quelle|fuente|fonte)\b.*:"
    r"|(?:generated|exported|printed|created|copyright|end of)\b",
    re.IGNORECASE,
)


def find_footer(rows: list[Row], after_gap: list[bool], profile: Profile) -> int:
    """The index in the grid's last `rows` of the first that is not data."""
    if len(profile.looks) == 1:
        return len(rows)
    gaps = (index for index in range(2, len(rows)) if after_gap[index])
    second = next((i for i in gaps if _starts_a_table(rows[i : i + 2], profile)), len(rows))
    rows = rows[:second]
    start = len(rows)
    while start > 1 and (
        _is_narrow(rows[start - 1], profile)
        or _is_total(rows[start - 1], profile)
        or _STATISTIC.fullmatch(rows[start - 1][0])  # goes only if a surer row above it does
    ):
        start -= 1
    first = next(
        (
            index
            for index in range(start, len(rows))
            if _is_total(rows[index], profile) or _is_note(rows[index], after_gap[index], profile)
        ),
        len(rows),
    )
    if first < len(rows) and not after_gap[first] and not _is_total(rows[first], profile):
        while first > start and not _has_data(rows[first - 1], profile):
            first -= 1
    return first


def _starts_a_table(rows: list[Row], profile: Profile) -> bool:
    """New names where numbers belong, perhaps under a title: a summary below the data, say."""
    names = rows[-1] if filled(rows[0]) == 1 else rows[0]
    unseen = all(values[cell] <= 1 for cell, values in zip(names, profile.values, strict=True))
    return len(set(profile.misfits(names))) > 1 and not profile.fits(names) and unseen


def _is_narrow(row: Row, profile: Profile) -> bool:
    return filled(row) <= max(1, profile.usual_filled / 2)


def _has_data(row: Row, profile: Profile) -> bool:
    return bool(profile.fits(row) or profile.recurring(row))


def _is_total(row: Row, profile: Profile) -> bool:
    """A row of numbers whose only word is a label such as Total, unique in its column."""
    words = [(i, cell) for i, cell in enumerate(row) if profile.look_of(cell) == "text"]
    if len({cell for _, cell in words}) != 1:
        return False
    column, label = words[0]
    if profile.values[column][label] > 1:
        return False
    if _TOTAL_LABEL.fullmatch(label):
        return True
    # An opening word that no other row has, in a row that lacks a cell they fill.
    stands_out = column == 0 and profile.novel(row) and filled(row) < profile.usual_filled
    if stands_out and _SUMMARY_START.match(label):
        return True
    # Max may be a person and Average a grade, so these need a second sign.
    misplaced = bool(profile.misfits(row)) or filled(row) < profile.usual_filled - 1
    plain = label.lower() in ("average", "mean") and not any(row[:column])
    distinct = len(profile.values[column]) > max(5, 0.9 * profile.values[column].total())
    return bool(_STATISTIC.fullmatch(label)) and (misplaced or (plain and distinct))


def _is_note(row: Row, after_gap: bool, profile: Profile) -> bool:
    column, cell = next((i, cell) for i, cell in enumerate(row) if cell)
    if _NOTE_START.match(cell) and not profile.fits(row) and not profile.recurring(row):
        return True
    if _has_data(row, profile):
        return after_gap and cell.endswith(":")
    others = [value for value in profile.values[column] if value != cell] or [""]
    longest, is_prose = max(map(len, others)), median(value.count(" ") for value in others) >= 2
    sentence = len(cell) > 1.5 * longest and cell.count(" ") >= 3 and not is_prose
    return after_gap or sentence or bool(profile.misfits(row))


def total_labels(levels: list[str]) -> list[str]:
    """The labels among a column's values that may mark a row of totals."""
    known = set(levels)

    def totals_a_group(level: str) -> bool:
        match = _SUBTOTAL_LABEL.fullmatch(level)
        return match is not None and (match[1] or match[2]) in known

    short = (level for level in levels if len(level) < 100)
    return [level for level in short if _TOTAL_LABEL.fullmatch(level) or totals_a_group(level)]


def ends_with_sums(frame: pd.DataFrame) -> bool:
    """Whether the last row, whatever its label, is the sum of the rows above."""
    if len(frame) < 5:
        return False
    sums = others = 0
    for name in frame.columns:
        column = frame[name]
        if column.dtype.kind in "if" and not np.isnan(last := column.iloc[-1]):
            above = column.to_numpy()[:-1]
            is_sum = np.isclose(np.nansum(above), last, rtol=1e-4, atol=0)
            sums += bool(is_sum and last != 0 and np.count_nonzero(np.nan_to_num(above)) > 2)
            others += not is_sum
            if others > sums + 3:
                return False
    # One sum can be chance, unless the row holds nothing else.
    return sums > max(1, others) or (sums == 1 and frame.iloc[-1].count() == 1 < frame.shape[1])
