"""Lists whose entries are buttons: candidates, leaves and thumbnails."""

from collections.abc import Callable, Iterable
from html import escape

from forest_ui.page import component


def choice(value: int, inside: str, *, current: bool, kind: str = "", enabled: bool = True) -> str:
    """`inside` is HTML, so users' text in it must be escaped."""
    flags = ' aria-current="true"' * current + " disabled" * (not enabled)
    return f'<button value="{value}" class="{kind}"{flags}>{inside}</button>'


def choices(
    entries: Iterable[str], *, kind: str, label: str, on_pick: Callable[[int], None]
) -> None:
    attributes = f'class="fx-choices fx-{kind}" role="group" aria-label="{escape(label)}"'
    data = {"html": f"<div {attributes}>{''.join(entries)}</div>"}
    component("trees/choices.js", data, key=f"trees_{kind}", on_event=on_pick, css="trees/page.css")
