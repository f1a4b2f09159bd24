"""What in a table could mislead, each with its fix and the way back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forest_core.evaluation.giveaways import Leak, find_leaks
from forest_core.evaluation.new_cases import find_new_case
from forest_core.features.copies import find_copies
from forest_core.features.dataset import build_dataset
from forest_core.tables import limits
from forest_core.tables.class_names import class_names
from forest_core.tables.errors import TableError
from forest_core.tables.group_nouns import group_noun
from forest_core.tables.plan import NewCase, Plan, id_columns, kept_rows, target_column
from forest_core.tables.repeats import repeated_rows, row_hashes
from forest_core.tables.roles import Reason, unusable_columns
from forest_core.tables.shaping.lineage import ingredients_of, made_from
from forest_core.tables.table import Table
from forest_core.tables.words import agree, count, label_of, listing, quote, quoted

_FEW_ROWS = 30
_RARE_CLASS_ROWS = 10
_LOPSIDED_SHARE = 0.9
_COPIES_CELLS = 1_000_000
_MOST_NAMED = 6  # more columns with one fault than this share a finding

_WHY_UNUSABLE: dict[Reason, str] = {
    "empty": "is empty, so it says nothing",
    "constant": "is the same in every row, so it says nothing",
    "row number": "only numbers the rows, so a forest would learn the order of the file",
    "identifier": "is different in most rows, like a name or an ID, so a forest would memorise it",
    "personal": "holds people's names or e-mail addresses, which a forest should not learn from",
    "survey weight": "is a survey weight, which says nothing about a row. No figure here is "
    "weighted: each row counts once",
}


@dataclass(frozen=True)
class Finding:
    """One thing worth knowing. `message` is plain text that holds the user's names: escape it."""

    key: str  # the same before and after its fix
    message: str
    serious: bool = False  # the score cannot be taken at face value
    action: str = ""  # the label of its one-click fix, or of the undo once `fixed`
    plan: Plan | None = None  # the plan after that click
    fixed: bool = False
    giveaways: tuple[str, ...] = ()  # columns in use that seem to give the answer away


IMBALANCE = "imbalance"  # the key of the one finding whose fix is a forest setting, not a plan


def check_table(table: Table, plan: Plan) -> list[Finding]:
    """Findings in an order that fixing them does not change."""
    target = target_column(table, plan)
    unfiltered = target[kept_rows(table, replace(plan, min_class_rows=0))]
    learned_from = target[kept_rows(table, plan)] if plan.min_class_rows else unfiltered
    return [
        *_formulas(table, plan),
        *_new_cases(table, plan),
        *_leaks(table, plan, target),
        *_repeats(table, plan),
        *_size(int(learned_from.count())),
        *_blank_targets(table, plan),
        *(_classes(unfiltered, plan) if plan.task == "classification" else ()),
        *_unusable(table, plan),
    ]


def giveaway_columns(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for finding in findings for name in finding.giveaways))


def _new_cases(table: Table, plan: Plan) -> Iterator[Finding]:
    """The groups and times that matter, and what the score does about them."""
    case = plan.new_case
    found = case if case.copies and not case.chosen else find_new_case(table, plan)

    def finding(key: str, fact: str, new: str, known: str, other: NewCase, heeded: bool) -> Finding:
        switched = replace(plan, new_case=replace(other, copies=True, chosen=True))
        if heeded:
            message = f"{fact}, so the score is for {new}."
            return Finding(key, message, False, f"Score {known}", switched, fixed=True)
        message = f"{fact}. The score is for {known}, and would be worse for {new}."
        return Finding(key, message, not case.chosen, f"Score {new}", switched)

    if group := case.group or found.group:
        groups = group_noun(group)
        fact = f"{quote(group)} names {groups} that have several rows each"
        other = (
            replace(case, group=None, by_stem=False)
            if case.group
            else replace(found, time=case.time)
        )
        yield finding(
            "groups", fact, f"new {groups}", f"more rows of these {groups}", other, bool(case.group)
        )
    if time := case.time or found.time:
        fact, other = (
            f"The rows are ordered in time by {quoted(time)}",
            replace(case, time=() if case.time else time),
        )
        yield finding(
            "time", fact, "later times", "gaps within this period", other, bool(case.time)
        )


def _about_columns(
    key: str, message: str, names: tuple[str, ...], plan: Plan, *, serious: bool
) -> Finding:
    """A finding that is fixed by leaving columns out."""
    them = agree(names, "it", "them")
    if set(names) <= set(plan.excluded):
        back = replace(plan, excluded=tuple(set(plan.excluded) - set(names)))
        return Finding(key, f"Left out: {message}", False, f"Use {them} anyway", back, fixed=True)
    without = replace(plan, excluded=plan.excluded + names)
    return Finding(key, message, serious, f"Leave {them} out", without)


def _giveaway(key: str, message: str, names: tuple[str, ...], plan: Plan) -> Finding:
    finding = _about_columns(key, message, names, plan, serious=True)
    return replace(finding, giveaways=tuple(name for name in names if name not in plan.excluded))


def _unusable(table: Table, plan: Plan) -> Iterator[Finding]:
    reasons = unusable_columns(table)
    for reason, why in _WHY_UNUSABLE.items():
        names = tuple(name for name in reasons if reasons[name] == reason and name != plan.target)
        for group in [names] if len(names) > _MOST_NAMED else [(name,) for name in names]:
            asked = agree(group, quoted(group), f"Each of {quoted(group)}")
            serious = reason not in ("empty", "constant")
            yield _about_columns(
                f"unusable {group[0]}", f"{asked} {why}.", group, plan, serious=serious
            )


def _formulas(table: Table, plan: Plan) -> Iterator[Finding]:
    """Leaks that the shaping steps themselves show."""
    target = quote(plan.target)
    if names := made_from(table, plan.target):
        message = (
            f"Left out: {quoted(names)} {agree(names, 'is', 'are')} worked out from {target}, "
            f"so {agree(names, 'it', 'they')} cannot be known before the answer is."
        )
        yield Finding("made from the target", message, fixed=True)
    for name in ingredients_of(table, plan.target):
        message = (
            f"{quote(name)} holds part of what {target} is worked out from. If it is not known "
            "until the answer is, the score is too good to be true."
        )
        yield _giveaway(f"ingredient {name}", message, (name,), plan)


def _leaks(table: Table, plan: Plan, target: pd.Series) -> Iterator[Finding]:
    is_classification = plan.task == "classification"
    if is_classification and target.nunique() > limits.MAX_CLASSES:
        return
    # Columns that the user left out are still examined, so that their finding stays to be undone.
    ignored = {plan.target, *set(unusable_columns(table)).intersection(plan.excluded)}
    # An ID that settles the answer for its own rows is a group, which has its own finding.
    ignored.add(plan.new_case.group or find_new_case(table, plan).group or plan.target)
    ignored.update(made_from(table, plan.target), ingredients_of(table, plan.target))
    features = table.frame[[name for name in table.frame.columns.tolist() if name not in ignored]]
    leaks = find_leaks(features, target, is_classification)
    alone = tuple(leak.columns[0] for leak in leaks if leak.how == "alone")
    if len(alone) > _MOST_NAMED:
        leaks = [Leak("alone", alone), *(leak for leak in leaks if leak.how != "alone")]
    for leak in leaks:
        they = agree(leak.columns, "it is", "they are")
        message = (
            f"{_describe(leak, plan.target)} If {they} not known until the answer is, "
            "the score is too good to be true."
        )
        key = f"leak {leak.how} {leak.columns[0]}"
        yield _giveaway(key, message, leak.columns, plan)


def _describe(leak: Leak, target: str) -> str:
    names, answer = quoted(leak.columns), quote(target)
    if leak.how == "alone":
        asked = agree(leak.columns, names, f"Each of {names}")
        return f"{asked} gives {answer} away almost perfectly by itself."
    if leak.how == "blanks":
        return f"The blanks in {names} give {answer} away."
    if all(abs(weight - 1) < 0.01 for weight in leak.weights):
        return f"{answer} is the sum of {names}."
    return f"{answer} can be worked out exactly from {names}."


def _repeats(table: Table, plan: Plan) -> Iterator[Finding]:
    fix = (
        plan
        if plan.drop_repeats
        else replace(plan, drop_repeats=True, id_columns=id_columns(table))
    )
    columns = fix.record_columns(table)
    rows = table.frame[columns]
    if rows[plan.target].hasnans and not plan.blank_is_class:
        rows = rows[rows[plan.target].notna()]
    repeats = int(repeated_rows(rows).sum())
    if plan.drop_repeats:
        message = f"Left out: {count(repeats, 'row')} that repeated an earlier one."
        back = replace(plan, drop_repeats=False)
        yield Finding("repeats", message, False, "Keep the repeats", back, fixed=True)
        return
    common = repeats >= max(2, 0.01 * len(rows)) and len(columns) > 1
    if common and (fix.id_columns or _are_copies(rows, plan)):
        allowed_for = plan.new_case.copies
        effect = "Trees are then tested on rows they have seen, so OOB error can flatter."
        if allowed_for:
            effect = "Trees draw a row and its copies together, so they do not flatter the score."
        message = (
            f"{count(repeats, 'row')} ({repeats / len(rows):.0%}) repeat an earlier row in every "
            f"column used{', and in its ID' * bool(fix.id_columns)}. {effect}"
        )
        serious = repeats >= 0.05 * len(rows) and not allowed_for
        yield Finding("repeats", message, serious, "Keep one of each", fix)


def _are_copies(rows: pd.DataFrame, plan: Plan) -> bool:
    """With few columns and few values, different cases match by chance, and that is no fault."""
    if rows.size > _COPIES_CELLS:  # a sample by hash keeps the copies of a row together
        hashes = row_hashes(rows.drop(columns=plan.target).iloc[:, :8])
        lowest = hashes <= np.partition(hashes, size := _COPIES_CELLS // rows.shape[1])[size]
        rows = rows[lowest].head(2 * size)
    try:
        dataset = build_dataset(rows.drop(columns=plan.target), rows[plan.target], plan.task)
    except TableError:
        return False
    return find_copies(dataset).matter


def _size(n_rows: int) -> Iterator[Finding]:
    if 0 < n_rows < _FEW_ROWS:
        message = (
            f"Only {count(n_rows, 'row')} to learn from: enough to watch a forest work, "
            "too few to trust its score."
        )
        yield Finding("few rows", message, serious=True)


def _blank_targets(table: Table, plan: Plan) -> Iterator[Finding]:
    blank = int(table.frame[plan.target].isna().sum())
    if not blank:
        return
    start = f"{quote(plan.target)} is blank in {count(blank, 'row')}"
    toggled = replace(plan, blank_is_class=not plan.blank_is_class)
    if plan.task == "classification" and plan.blank_is_class:
        message = f"{start}, and blank counts as a class."
        yield Finding("blank targets", message, False, "Leave those rows out", toggled, fixed=True)
        return
    message = f"{start}, which the forest cannot learn from. The Predict page can fill them in."
    finding = Finding("blank targets", message, serious=blank > len(table.frame) / 5)
    if plan.task == "classification":
        finding = replace(finding, action="Make blank a class", plan=toggled)
    yield finding


def _classes(target: pd.Series, plan: Plan) -> Iterator[Finding]:
    sizes = target.value_counts()
    sizes = sizes[sizes > 0]
    if not 2 <= len(sizes) <= limits.MAX_CLASSES:
        return
    written = list(map(label_of, sizes.index))
    sizes.index = pd.Index(class_names(plan.target, written, dict(plan.class_names)))
    rare = sizes[sizes < (plan.min_class_rows or _RARE_CLASS_ROWS)]
    named = listing(f"{quote(label)} ({count(n, 'row')})" for label, n in rare.items())
    noun = agree(rare, "class", "classes")
    if plan.min_class_rows and len(rare):
        back = replace(plan, min_class_rows=0)
        message = f"Left out: the rare {noun} {named}."
        yield Finding("rare classes", message, False, "Bring back their rows", back, fixed=True)
        sizes = sizes.drop(rare.index)
    elif len(rare) and sizes.sum() >= _FEW_ROWS:
        finding = Finding("rare classes", f"Too few rows to learn or test the {noun} {named}.")
        if len(sizes) - len(rare) >= 2:
            fix = replace(plan, min_class_rows=_RARE_CLASS_ROWS)
            finding = replace(finding, action="Leave out their rows", plan=fix)
        yield finding
    if len(sizes) > 1 and (share := sizes.iloc[0] / sizes.sum()) >= _LOPSIDED_SHARE:
        message = (
            f"{min(share, 0.999):.1%} of the rows are {quote(sizes.index[0])}, "
            "so a forest can score well while missing most of the others."
        )
        yield Finding(IMBALANCE, message, action="Balance the classes")
