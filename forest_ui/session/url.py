"""A study to and from the address bar. Nothing from a user's own table goes there."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from forest_core.engine.setting_kinds import About
from forest_core.engine.settings import ABOUT
from forest_core.study.decisions import ChosenSettings
from forest_core.study.study import DEFAULT_TREES, MOST_TREES, Study
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.given_file import TICKET_PARAMETER

OWN_TABLE = "own"
LARGEST_COUNT = 2**31 - 1

_TREES = About("Number of trees", "count", least=1, most=MOST_TREES)
_LINKED = {about.link: name for name, about in ABOUT.items() if about.link}
PARAMETERS = ("table", "work", "target", "without", "trees", *_LINKED)


def to_query(key: str, study: Study) -> dict[str, str | None]:
    """Every one of `PARAMETERS`; None where the default holds, and for a spent ticket.

    `work` tells a browser's own tables apart, and means nothing to any other browser.
    """
    changed = study.chosen.as_dict()
    query: dict[str, str | None] = dict.fromkeys([*PARAMETERS, TICKET_PARAMETER])
    if key not in EXAMPLES:
        query |= {"table": OWN_TABLE, "work": key}
    else:
        example, query["table"] = load_example(key), key
        public, target = example.table.frame.columns, study.plan.target
        query["target"] = target if target in public and target != example.plan.target else None
        query["without"] = ",".join(name for name in study.plan.excluded if name in public) or None
    query["trees"] = None if study.n_trees == DEFAULT_TREES else str(study.n_trees)
    for parameter, name in _LINKED.items():
        query[parameter] = None if changed.get(name) is None else str(changed[name]).lower()
    return query


def follow_link(key: str, study: Study, query: Mapping[str, str]) -> tuple[Study, list[str]]:
    """The example as the link describes it, and the parameters that made no sense.

    What a link cannot say, such as a threshold, stays as this browser left it.
    """
    example, skipped = load_example(key), []
    public = set(example.table.frame.columns)

    def with_target() -> Study:
        return study.with_target(query.get("target", example.plan.target))

    def without() -> Study:
        named = set(filter(None, query.get("without", "").split(",")))
        if not named <= public:
            raise ValueError(named)
        excluded = named | (set(study.plan.excluded) - public)
        return study.with_plan(replace(study.plan, excluded=tuple(excluded)))

    for parameter, edit in (("target", with_target), ("without", without)):
        if query.get(parameter) != to_query(key, study)[parameter]:
            try:
                study = _prepared(edit())
            except ValueError:
                skipped.append(parameter)
    now = to_query(key, study)
    if any(query.get(parameter) != now[parameter] for parameter in ("trees", *_LINKED)):
        study = study.changed(chosen=ChosenSettings(), n_trees=DEFAULT_TREES)
    study, more = with_linked_settings(study, query)
    return study, skipped + more


def with_linked_settings(study: Study, query: Mapping[str, str]) -> tuple[Study, list[str]]:
    """Also returns the parameters that made no sense."""
    skipped = []
    for parameter, given in query.items():
        try:
            if parameter == "trees":
                study = study.with_trees(_parse(_TREES, given))
            elif name := _LINKED.get(parameter):
                study = study.with_settings(**{name: _parse(ABOUT[name], given)})
        except (KeyError, ValueError):
            skipped.append(parameter)
    return study, skipped


def _prepared(study: Study) -> Study:
    _ = study.dataset
    return study


def _parse(about: About, given: str) -> Any:
    if about.options:
        return {str(option).lower(): option for option in about.options}[given]
    value = float(given) if about.kind == "amount" else int(given)
    most = about.most if about.kind == "amount" else min(about.most, LARGEST_COUNT)
    if not (about.least <= value <= most and math.isfinite(value)):
        raise ValueError(given)
    return value
