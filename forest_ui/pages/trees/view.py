"""What the Trees page is looking at."""

from dataclasses import dataclass


@dataclass
class TreesView:
    node: tuple[int, tuple[bool, ...]] = (0, ())  # a tree, and the answers that lead to the node
    candidate: tuple[int, int, int] | None = None  # a tree, a node and the feature clicked there
    other_tree: int | None = None
    root: int | None = None  # the gallery shows only trees that start with this feature
    splits_made: int = 1
    leaves_kept: int | None = None
