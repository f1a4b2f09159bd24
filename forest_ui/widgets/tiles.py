"""Groups of small buttons, each standing for a tree or a row."""

from collections.abc import Callable, Sequence

from forest_ui.present.class_styles import Tile
from forest_ui.widgets.component import component


def tile_groups(
    groups: dict[str, list[Tile]],
    *,
    key: str,
    size: str,
    legend: Sequence[Tile] = (),
    on_select: Callable[..., None] | None = None,
) -> None:
    """Titled groups, side by side. A click calls `on_select(**tile["choice"])`.

    A tile has a `tip`, and may have `name`, `mark`, `badges`, `colour`, `pale`, `ringed` and
    `selected`. A legend entry has the same, with `text`. The sizes are those in tiles.css.
    """
    data = {
        "groups": [{"title": title, "tiles": tiles} for title, tiles in groups.items()],
        "legend": list(legend),
        "size": size,
    }
    on_event = (lambda choice: on_select(**choice)) if on_select else None
    component("votes/tiles.js", data, key=key, on_event=on_event, css="votes/tiles.css")
