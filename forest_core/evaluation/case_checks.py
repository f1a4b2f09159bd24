"""Findings on rows that are not new cases to one another: groups, times and repeats."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from forest_core.evaluation.finding import Finding
from forest_core.evaluation.new_cases import find_new_case
from forest_core.features.copies import find_copies
from forest_core.features.dataset import build_dataset
from forest_core.tables.errors import TableError
from forest_core.tables.plan import NewCase, Plan, id_columns
from forest_core.tables.repeats import repeated_rows, row_hashes
from forest_core.tables.roles.nouns import group_noun
from forest_core.tables.table import Table
from forest_core.tables.words import count, quote, quoted

_COPIES_CELLS = 1_000_000


def groups_and_times(table: Table, plan: Plan) -> Iterator[Finding]:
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


def repeats_of_rows(table: Table, plan: Plan) -> Iterator[Finding]:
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
