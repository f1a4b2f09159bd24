"""An earlier version's `work.json`, rewritten as today's."""

from typing import Any

VERSION = 3

Plain = dict[str, Any]


def migrated(manifest: Plain) -> Plain:
    for version in range(manifest["version"], VERSION):
        manifest = _STEPS[version](manifest) | {"version": version + 1}
    return manifest


def _from_version_1(old: Plain) -> Plain:
    """It held the forest's settings and a threshold, and nothing else that a user decided."""
    study = {
        "file": {"name": old["name"], "content": "source", "choices": old["choices"]},
        "plan": old["plan"],
        "n_trees": old["n_trees"],
    }
    if threshold := old["threshold"]:
        label = dict(enumerate(old["classes"]))[threshold["positive"]]
        kept = {"label": label, "share": threshold["share"]}
        study["rule"] = {"looked_for": label, "thresholds": [kept]}
    forest = {name: old[name] for name in ("settings", "features", "classes", "n_trees")}
    table = {name: old[name] for name in ("n_rows", "columns", "reading")}
    return {"format": old["format"], "study": study, "forest": forest, **table}


def _from_version_2(old: Plain) -> Plain:
    """The plan's newer fields default to what it did: one forest for all rows, called rows."""
    return old


_STEPS = {1: _from_version_1, 2: _from_version_2}
