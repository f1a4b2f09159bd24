"""What diagrams/tree.js draws."""

from collections.abc import Mapping
from typing import Any

from forest_ui.present.diagrams.diagram import Diagram


def diagram_data(diagram: Diagram, key: str, save: Mapping[str, Any] | None) -> dict[str, Any]:
    """The browser keeps its zoom under `key`. `save` is its request for a file, if it made one."""
    file = save and {
        "id": save["id"],
        "format": save["format"],
        "text": diagram.dot if save["format"] == "dot" else diagram.svg,
        "name": diagram.scene.title.lower().replace(" ", "-"),
    }
    look = {"svg": diagram.bare_svg, "note": diagram.note, "legend": diagram.scene.legend}
    return look | {"key": key, "file": file}
