"""Mounts a JavaScript module from assets/, which the browser fetches once and keeps."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from plotly.io.json import to_json_plotly

from forest_ui.internals import take_event
from forest_ui.paths import ASSETS

# No top-level await, here or in assets/: WebKit runs a module's second importer too early.
_LOADER = """
const mounting = import(new URL("assets/shell/mount.js", location.href));
const loading = mounting.then(({{ load }}) => load({arguments}));
export default async (component) => (await loading)(component);
"""


@cache
def _rules(path: str) -> str:
    return (ASSETS / path).read_text(encoding="utf-8")


def stylesheets(*paths: str) -> None:
    """Apply assets/<path> to this run's page. Inline, because Firefox ignores an @import here."""
    st.html(f"<style>{''.join(map(_rules, paths))}</style>")


@cache
def _renderer(module: str, css: str | None) -> Callable[..., Any]:
    loader = _LOADER.format(arguments=f"{json.dumps(module)}, {json.dumps(css)}")
    name = module.removesuffix(".js").replace("/", "_")
    return st.components.v2.component(name, js=loader, isolate_styles=False)


def component(
    module: str,
    data: object,
    *,
    key: str,
    on_event: Callable[[Any], None] | None = None,
    css: str | None = None,
) -> None:
    """Show `data` with assets/<module>, whose default export is `(root, data, send) => {}`.

    The export is called again, with the same root, whenever the data or the theme changes.
    `send(value)` calls `on_event(value)` before the next run. `data` may hold numpy arrays;
    NaN arrives as null. Its type is declared under `Sent`, in assets/types/python.d.ts.
    """

    def deliver() -> None:
        event = take_event(key)
        if on_event is not None and event is not None:
            on_event(event["value"])

    _renderer(module, css)(key=key, data=packed(data), on_event_change=deliver)


def packed(data: object) -> bytes:
    return str(to_json_plotly(data, engine="json")).encode()
