"""Columns that look as if they name groups or tell the time."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from forest_core.evaluation.unseen import some_rows
from forest_core.features.feature import Floats
from forest_core.features.times import calendar_part
from forest_core.features.units import group_labels
from forest_core.tables.plan import NewCase, Plan
from forest_core.tables.repeats import raw_values, repeated_rows
from forest_core.tables.roles.likeness import likeness
from forest_core.tables.roles.nouns import entity_of
from forest_core.tables.table import Table
from forest_core.tables.words import name_words

_ID_WORDS = frozenset({"id", "uuid", "guid", "identifier", "pid", "uid", "mrn"})
_LABEL_WORDS = _ID_WORDS | {"no", "nr", "num", "number", "#", "code", "name", "key", "ref"}
_KIND_WORDS = {"code", "type", "category", "class", "model", "zip", "postcode", "region", "level"}
_TIME_WORDS = {"date", "time", "timestamp", "datetime", "week", "period", "quarter", "day", "month"}
_NOT_THE_ROWS_TIME = {"birth", "birthday", "birthdate", "dob", "born", "built", "founded"}
_SUFFIX = re.compile(r"\w[\W_]+[A-Za-z]*(\d+)$")

_FEWEST_ROWS = 30
_FEWEST_GROUPS = {"named": 3, "coded": 4, "number": 5, "word": 8}
_FEWEST_MOMENTS = 6
_ENOUGH_ROWS = 2000
_MANY_CODES = 20
_ALIKE = 0.25  # of some column's variance lies between the groups
_MOST_COLUMNS = 60
_MOST_TESTED = 3


class Candidate(NamedTuple):
    new_case: NewCase
    identifies: bool  # it is plainly an identifier, and not a category that new rows will share
    recognised: bool  # the other columns give its groups away


class _Evidence(NamedTuple):
    """The target, then the other columns. Each has the marks from its start to the next one's."""

    names: list[str]
    starts: list[int]
    marks: Floats


def group_candidates(table: Table, plan: Plan) -> list[Candidate]:
    """The likeliest few: plain identifiers, then columns whose groups the others recognise."""
    frame = table.frame
    if len(frame) < _FEWEST_ROWS:
        return []
    sample = _sample(frame)
    sample = sample[~repeated_rows(sample)]
    evidence = [plan.target, *plan.features(table)[:_MOST_COLUMNS]]
    possible = [name for name in group_choices(table, plan.target) if _holds_labels(sample[name])]
    if not possible:
        return []
    values, found = _as_numbers(sample[evidence]), []
    for name in possible[:_MOST_COLUMNS]:
        by_stem = _has_running_suffix(sample[name])
        labels = group_labels(sample[name], by_stem)
        rated = _rate(labels, by_stem, values, len(sample) / len(frame))
        # Values that recur only now and then are measurements that happen to be equal.
        if rated and (rated[0] or frame[name].nunique() <= len(frame) / 2):
            found.append((rated, NewCase(name, by_stem)))
    found.sort(key=lambda pair: pair[0], reverse=True)
    return [Candidate(case, *rated[:2]) for rated, case in found[:_MOST_TESTED]]


def time_candidates(table: Table, target: str) -> list[tuple[str, ...]]:
    """Dates, with an hour that stands beside them; calendar parts; and numbers that tell time."""
    frame = table.frame
    names = [
        name
        for name in map(str, frame.columns)
        if name != target and not _NOT_THE_ROWS_TIME.intersection(name_words(name))
    ]
    parts: dict[str, str] = {}
    years = np.empty(0)
    for name in names:
        if (part := calendar_part(frame[name])) and part[0] not in parts:
            parts[part[0]] = name
            years = part[1] if part[0] == "year" else years
    hour = (parts["hour"],) if "hour" in parts else ()
    found = [
        (name, *(hour if _has_no_clock(frame[name]) else ()))
        for name in names
        if frame[name].dtype.kind == "M"
    ]
    if "year" in parts and not found:
        finer = (parts["day"], *hour) if "day" in parts else ()
        if "month" in parts:
            found = [(parts["year"], parts["month"], *finer)]
        elif _runs_in_order(pd.Series(years)):  # unlike the year in which each car was made
            found = [(parts["year"],)]
    found = found or [(name,) for name in names if _counts_time(name, frame[name])]
    sample = frame.iloc[some_rows(len(frame), _ENOUGH_ROWS)]
    return [
        columns
        for columns in found[:_MOST_TESTED]
        if sample[columns[0]].count() >= max(_FEWEST_ROWS, len(sample) / 2)
        and len(sample[list(columns)].drop_duplicates()) >= _FEWEST_MOMENTS
    ]


def group_choices(table: Table, target: str) -> list[str]:
    """The columns by which a user may group the rows, identifiers first."""
    names = [str(name) for name in table.frame.columns if name != target]
    return sorted(names, key=lambda name: not _is_named_as_id(name))


def group_in(table: Table, name: str) -> NewCase:
    """The groups that a column names."""
    return NewCase(name, _has_running_suffix(_sample(table.frame[[name]])[name]))


def time_choices(table: Table, target: str) -> list[tuple[str, ...]]:
    """What a user may order the rows by: the likely columns, then any date or number."""
    kinds = {str(name): dtype.kind for name, dtype in table.frame.dtypes.items() if name != target}
    others = [(name,) for wanted in ("M", "iuf") for name in kinds if kinds[name] in wanted]
    likely = time_candidates(table, target)
    return likely + [one for one in others if all(one[0] != first for first, *_ in likely)]


def _sample(frame: pd.DataFrame) -> pd.DataFrame:
    """Enough rows to catch some hundreds of pairs from small groups."""
    return frame.iloc[some_rows(len(frame), max(_ENOUGH_ROWS, int(20 * len(frame) ** 0.5)))]


def _rate(
    labels: pd.Series, by_stem: bool, values: _Evidence, sampled: float
) -> tuple[bool, bool, float] | None:
    """Whether it is an identifier, whether the others give it away, and how alike rows are."""
    name, is_number = str(labels.name), labels.dtype.kind in "iuf"
    groups, levels = pd.factorize(labels, sort=True)
    sizes = np.bincount(groups[groups >= 0])
    named = by_stem or _is_named_as_id(name)
    coded = not is_number and _are_codes(levels)
    kind = "named" if named else "coded" if coded else "number" if is_number else "word"
    in_company = sizes[sizes > 1].sum() / len(labels)
    if (
        len(levels) < _FEWEST_GROUPS[kind]
        or in_company < (0.1 if named else 0.5) * sampled
        or sizes.max() > 0.8 * len(labels)
    ):
        return None
    rows = some_rows(len(groups), max(_ENOUGH_ROWS, 8 * len(levels)))
    marks, others = values.marks[rows], np.array([other != name for other in values.names])

    def alike(beyond_neighbours: bool) -> Floats:
        by_mark = likeness(groups[rows], marks, beyond_neighbours)
        return np.asarray(np.maximum.reduceat(by_mark, values.starts)[others])

    shares = alike(False)
    signs = sorted(shares[1:].tolist(), reverse=True)[:2]
    if named:
        return True, max(signs, default=0) > 2 * _ALIKE, float(shares.max())
    # A measurement also makes its rows alike, but then rows with the next value are alike too.
    if sizes.max() > max(0.25, 2 / len(sizes)) * len(labels) or (
        is_number and alike(True).sum() <= shares.sum() / 2
    ):
        return None
    in_runs = np.count_nonzero(np.diff(groups)) < 1.1 * len(levels) < len(labels) / 2
    many = len(levels) >= _MANY_CODES
    repeats_a_measure = in_runs or (
        many and np.bincount(sizes)[2:].max(initial=0) > 0.8 * len(sizes)
    )
    serial = coded and many and re.search(r"\d{3}|[0-9a-f]{8}", min(map(str, levels), key=len))
    identifies = serial or ((coded or is_number) and repeats_a_measure)
    identifies = identifies and not _KIND_WORDS.intersection(name_words(name))
    # One column that it settles exactly is only another name for the same category.
    signs = signs[1:] if signs and signs[0] > 0.95 and not coded else signs
    few = not coded and len(levels) < _FEWEST_GROUPS["word"]
    recognised = max(signs, default=0) > (3 * _ALIKE if few else _ALIKE)
    return (bool(identifies), recognised, float(shares.max())) if identifies or recognised else None


def _is_named_as_id(name: str) -> bool:
    """Patient, customer no., userid and ID are; customer age and product type ID are not."""
    words = name_words(name) or [""]
    if _KIND_WORDS.difference(_LABEL_WORDS).intersection(words):
        return False
    core = [word for word in words if word not in _LABEL_WORDS]
    if core and (entity_of(core[-1]) or core[-1] == "subj"):
        return len(core) == 1 or words[-1] in _LABEL_WORDS
    return words[-1] in _ID_WORDS or words[0] == "id"


def _holds_labels(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return not column.dtype.ordered and calendar_part(column) is None
    if column.dtype.kind not in "iuf" or (raw_values(column)[:200] % 1 > 0).any():
        return False
    words = name_words(str(column.name))
    return _is_named_as_id(str(column.name)) or not (
        calendar_part(column) or _TIME_WORDS.intersection(words)
    )


def _are_codes(levels: pd.Index) -> bool:
    """P001, P002: one pattern of letters, and digits that differ. Or long hexadecimal keys."""
    some = pd.Series(levels[:200].astype("str"))
    if some.str.fullmatch(r"(?=.*\d)[0-9a-fA-F-]{8,}").all():
        return True
    return some.str.replace(r"\d+", "0", regex=True).nunique() == 1 < len(some)


def _has_running_suffix(column: pd.Series) -> bool:
    """Whether nearly every cell is different, and ends in one of a few numbers: S01_1, S01_2."""
    if column.dtype.kind in "iuf" or column.nunique() < 0.9 * column.count():
        return False
    cells = column.dropna().astype("str")
    if not any(map(_SUFFIX.search, cells.iloc[: len(cells) // 20 + 1].tolist())):
        return False  # too many have none already
    suffixes = cells.str.extract(_SUFFIX.pattern)[0]
    return bool(suffixes.notna().mean() > 0.95 and suffixes.nunique() <= len(suffixes) / 3)


def _as_numbers(frame: pd.DataFrame) -> _Evidence:
    """Numbers as ranks, and a category as a mark for each of its two commonest values."""
    names, starts, columns = [], [], list[Floats]()
    for name, column in frame.items():
        if column.dtype.kind in "iufM":
            made = [column.rank(pct=True).fillna(0.5)]
        else:
            made = [column.isin([level]).astype(float) for level in column.value_counts().index[:2]]
        names.append(str(name))
        starts.append(len(columns))
        columns += [np.asarray(one, np.float64) for one in made] or [np.zeros(len(frame))]
    return _Evidence(names, starts, np.column_stack(columns))


def _has_no_clock(dates: pd.Series) -> bool:
    some = dates.iloc[some_rows(len(dates), 200)].dropna()
    return bool((some == some.dt.normalize()).all())


def _runs_in_order(column: pd.Series) -> bool:
    """Either way, and perhaps starting again for each group."""
    steps = column.diff()
    return bool(min((steps < 0).mean(), (steps > 0).mean()) < 0.15)


def _counts_time(name: str, column: pd.Series) -> bool:
    """A number named for time that orders the rows, or is a Unix time or a date like 20240131."""
    if column.dtype.kind not in "iuf" or not _TIME_WORDS.intersection(name_words(name)):
        return False
    known = column.dropna()
    if calendar_part(column) or known.nunique() <= 7:  # it comes round again
        return False
    spans = ((19_000_101, 21_001_231), (5e8, 4e9), (5e11, 4e12))
    return _runs_in_order(known) or any(known.between(*span).all() for span in spans)
