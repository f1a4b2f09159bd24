"""Settings to and from the address bar. Nothing from a user's own table goes there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from forest_core.tables import TableError
from forest_ui.session.examples import DEFAULT_EXAMPLE, EXAMPLES, load_example
from forest_ui.session.loading import reload
from forest_ui.session.workspace import DEFAULT_TREES, MAX_TREES, Workspace

OWN_TABLE = "own"
LARGEST_COUNT = 2**31 - 1


def _within(kind: type, low: float, high: float = LARGEST_COUNT) -> Callable[[str], Any]:
    def parse(given: str) -> Any:
        if not low <= (value := kind(given)) <= high:
            raise ValueError(given)
        return value

    return parse


_flag = {"true": True, "false": False}.__getitem__

# Parameter: (field of Settings, parser)
_SETTINGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "m": ("max_features", _within(int, 1)),
    "fraction": ("max_samples", _within(float, 0.01, 1)),
    "seed": ("seed", _within(int, 0)),
    "bootstrap": ("bootstrap", _flag),
    "per_tree": ("features_per_tree", _flag),
    "criterion": ("criterion", {"gini": "gini", "entropy": "entropy"}.__getitem__),
    "depth": ("max_depth", _within(int, 1)),
    "leaves": ("max_leaf_nodes", _within(int, 2)),
    "min_leaf": ("min_samples_leaf", _within(int, 1)),
    "min_split": ("min_samples_split", _within(int, 2)),
    "min_gain": ("min_impurity_decrease", _within(float, 0, 1e300)),
    "alpha": ("ccp_alpha", _within(float, 0, 1e300)),
    "classes": ("class_weight", {"balanced": "balanced"}.__getitem__),
}


def to_query(workspace: Workspace) -> dict[str, str | None]:
    """Every parameter this module owns; None where the default holds."""
    example, target = workspace.example, workspace.plan.target
    query = {
        "table": None if example == DEFAULT_EXAMPLE else example or OWN_TABLE,
        "target": target if example and target != EXAMPLES[example].target else None,
        "trees": None if workspace.n_trees == DEFAULT_TREES else str(workspace.n_trees),
    }
    for parameter, (name, _) in _SETTINGS.items():
        value = workspace.changed_settings.get(name)
        query[parameter] = None if value is None else str(value).lower()
    return query


def from_query(query: Mapping[str, str]) -> Workspace:
    """The workspace a link describes. Parts that make no sense are skipped and named."""
    table = query.get("table", DEFAULT_EXAMPLE)
    workspace = Workspace(load_example(table if table in EXAMPLES else DEFAULT_EXAMPLE))
    skipped = [] if table in EXAMPLES or table == OWN_TABLE else ["table"]
    if "target" in query and not _choose_target(workspace, query["target"]):
        skipped.append("target")
    skipped += apply_settings(workspace, query)
    if table == OWN_TABLE:
        workspace.problem = "A link or a reload does not carry an uploaded table. Upload it again."
    elif skipped:
        workspace.problem = f"Part of the link was not understood: {', '.join(skipped)}."
    return workspace


def apply_settings(workspace: Workspace, query: Mapping[str, str]) -> list[str]:
    """Returns the parameters that made no sense."""
    skipped = []
    for parameter, given in query.items():
        try:
            if parameter == "trees":
                workspace.set_trees(_within(int, 1, MAX_TREES)(given))
            elif parameter in _SETTINGS:
                name, parse = _SETTINGS[parameter]
                workspace.change_settings(**{name: parse(given)})
        except (KeyError, ValueError):
            skipped.append(parameter)
    return skipped


def _choose_target(workspace: Workspace, target: str) -> bool:
    if target not in workspace.table.frame.columns:
        return False
    try:
        loaded = reload(workspace.loaded, workspace.table.choices, None, target, lambda _: None)
    except TableError:
        return False
    workspace.adopt(loaded)
    return True
