"""Find the row of column names among titles, notes and units, and name every column."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import groupby, pairwise

from forest_core.tables.files.profile import Profile, Row, filled
from forest_core.tables.table import Remark
from forest_core.tables.values.affixes import CURRENCY_PATTERN, UNIT_PATTERN
from forest_core.tables.values.blanks import is_marker
from forest_core.tables.words import count, quoted

_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:{UNIT_PATTERN}|{CURRENCY_PATTERN}|[%#]|units?|count|deg ?[cf]?)(?:/\S+)?",
    re.IGNORECASE,
)
_LONGEST_STRAY = len("not applicable")
_YEAR = re.compile(r"(?:18|19|20)\d\d")


def name_key(name: str) -> str:
    """What two spellings of one column name have in common."""
    return re.sub(r"[\s_.-]", "", unicodedata.normalize("NFKC", name).casefold())


def find_header(
    rows: list[Row], after_gap: list[bool], profile: Profile, expected: Collection[str] = ()
) -> tuple[int, bool]:
    """The first row of the table, and whether it holds names.

    `after_gap` marks rows under an empty one. `expected` are names known from another file.
    """
    if keys := set(map(name_key, expected)):
        matches = [len(keys.intersection(map(name_key, row))) for row in rows[:30]]
        if max(matches) > min(len(keys), profile.fullest) / 2:
            return matches.index(max(matches)), True

    least = max(min(2, profile.fullest), profile.usual_filled / 2)
    candidates: list[int] = []
    data: list[int] = []
    for index, row in enumerate(rows):
        if _breadth(row) < least and filled(row) < profile.usual_filled:
            continue
        evidence = _name_evidence(row, profile)
        broader = all(filled(row) > filled(rows[other]) for other in data)
        earlier = [rows[other] for other in candidates + data]
        under_details = all(
            filled(other) < filled(row) and (after_gap[index] or other[0].endswith(":"))
            for other in earlier
        )
        if evidence > 0 or (evidence == 0 and under_details):
            under_names = candidates[-1:] == [index - 1] and _follows_names(
                row, rows[index - 1], profile
            )
            if (broader or after_gap[index]) and not under_names:
                candidates.append(index)
        else:
            data.append(index)
        full = [other for other in data if filled(rows[other]) >= profile.usual_filled]
        if len(full) >= 3 or (not profile.is_typed and _breadth(row) >= profile.fullest):
            break
    if candidates:
        return max(candidates, key=lambda i: (_breadth(rows[i]), after_gap[i], -i)), True

    first = next((index for index in data if filled(rows[index]) >= profile.usual_filled), 0)
    while first and not after_gap[first] and _name_evidence(rows[first - 1], profile) < 0:
        first -= 1  # data rows with many blanks
    return first, False


def _follows_names(row: Row, above: Row, profile: Profile) -> bool:
    """Units, or numbers that could only be names if nothing better stood above them."""
    numbers = [cell for cell in profile.fits(row) if not _YEAR.fullmatch(cell)]
    return _mostly_units(row) or (bool(numbers) and filled(above) >= filled(row) - 1)


def _breadth(row: Row) -> int:
    """Filled cells, counting a group name spread over several once, and allowing a blank corner."""
    runs = sum(1 for cell, _ in groupby(row) if cell)
    corner = not row[0] and runs == len(row) - 1
    return runs + 1 if corner else runs


def _name_evidence(row: Row, profile: Profile) -> float:
    """Above zero for a row that reads as names, below zero for one that reads as data."""
    fits = profile.fits(row)
    words = len(profile.misfits(row)) + profile.novel(row) / 2 - profile.recurring(row)
    if _are_numbered_names(row, fits, profile):
        return words + len(fits)
    return words - len(fits)


def _are_numbered_names(row: Row, numbers: list[str], profile: Profile) -> bool:
    """Years over columns that are not years, or a steady series such as 0, 1, 2, 3."""
    if not numbers or not all(cell.isdecimal() and len(cell) < 9 for cell in numbers):
        return False
    if all(map(_YEAR.fullmatch, numbers)):
        columns = [v for cell, v in zip(row, profile.values, strict=True) if cell in numbers]
        years = sum(n for values in columns for cell, n in values.items() if _YEAR.fullmatch(cell))
        others = sum(values.total() for values in columns) - len(numbers)
        ordered = sorted(set(numbers)) in (numbers, numbers[::-1])
        if ordered and years - len(numbers) <= others / 2:
            return True
    # Whole numbers in rising order, where the data has fractions or is not in order itself.
    if (
        len(numbers) < 3
        or not _rises(numbers)
        or any(map(_rises, map(profile.fits, profile.later[-5:])))
    ):
        return False
    columns = [v for cell, v in zip(row, profile.values, strict=True) if cell in numbers]
    over_fractions = all(
        sum(map(str.isdecimal, values)) <= 1 + len(values) / 10 for values in columns
    )
    steps = {int(b) - int(a) for a, b in pairwise(numbers)}
    counting = steps == {1} and numbers[0] in ("0", "1")
    return over_fractions or counting or (len(steps) == 1 and len(numbers) > 5)


def _rises(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(a) < int(b) for a, b in pairwise(cells))


def _mostly_units(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip("-")]
    return bool(cells) and sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2


def is_units_row(row: Row, profile: Profile) -> bool:
    """Whether the row under the names describes the columns instead of holding values."""
    if all(re.fullmatch(r":?[-=]{3,}:?", cell) for cell in row if cell):
        return filled(row) > 1  # a rule drawn under the names
    if all(is_marker(cell) for cell in row):
        return "-" in row  # no column has a unit
    misfits = profile.misfits(row)
    if profile.fits(row) or not misfits:
        return False
    alone = filled(row) == len(misfits) and len(misfits) > 1
    unlike_data = len(set(misfits)) > 2 and not profile.recurring(row)
    return _mostly_units(misfits) or alone or unlike_data


def describes_columns(row: Row, profile: Profile, *, under_another: bool) -> bool:
    """Whether a row under the names has no value of its columns, only words that stand alone."""
    # Survey tools repeat an option's name over the column of those who ticked it.
    shared = sum(
        cell_type == "text" and values[cell] > 1 and len(values) > 2
        for cell, cell_type, values in zip(row, profile.cell_types, profile.values, strict=True)
    )
    once = {cell for cell, values in zip(row, profile.values, strict=True) if values[cell] <= 1}
    words = [cell for cell in profile.misfits(row) if not any(map(str.isdigit, cell[:3]))]
    # One odd word where a number belongs may be a stray. A phrase is more than that.
    unlike = sum(2 if len(word) > _LONGEST_STRAY else 1 for word in words if word in once)
    unlike += profile.novel(row)
    needed = 1 if under_another else 2
    return len(profile.later) > 5 and not profile.fits(row) and unlike >= needed + 3 * shared


def join_group_names(groups: Row, names: Row) -> Row:
    """Complete blank or repeated names from the group names in the row above."""
    spread = groups[:1]
    for cell in groups[1:]:
        spread.append(cell or spread[-1])
    times = Counter(names)
    return [
        f"{group} {name}".strip() if name and times[name] > 1 else name or above
        for name, above, group in zip(names, groups, spread, strict=True)
    ]


def unique_names(cells: Row, remarks: list[Remark], *, has_header: bool = True) -> list[str]:
    """Tidy names, with one made up for each blank and a number added to each repeat."""
    given = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    reserved = set(given)
    names: dict[str, None] = {}
    invented: Row = []
    renamed: Row = []
    for position, cell in enumerate(given, start=1):
        name = base = cell or f"Column {position}"
        copy = 1
        while name in names or (name != cell and name in reserved):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
        if name != cell:
            (renamed if cell else invented).append(name)
    if invented and has_header:
        text = f"Named {count(len(invented), 'column')} that had no name: {quoted(invented)}."
        remarks.append(Remark(text, "header_row"))
    if renamed:
        remarks.append(Remark(f"Numbered the repeated names: {quoted(renamed)}.", "header_row"))
    return list(names)
