"""Which nodes of a tree are on view, and which are folded away."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from forest_core.engine import NodeStats, Step, Tree
from forest_ui.present.diagrams.boxes import Box, make_box
from forest_ui.present.diagrams.forms import Form
from forest_ui.present.diagrams.layout import BOX_GAP, Layout, Slot, lay_out

MOST_BOXES = 400
_SLACK = 1.12  # a picture this much too wide is still readable once it is scaled to fit


@dataclass(frozen=True)
class Item:
    """A box on view."""

    box: Box
    place: str  # the answers that lead here, such as "yyn"; it outlives a regrown tree
    parent: int  # its position in the outline; -1 for the root
    folded: bool
    lit: bool


class Outliner:
    """`keep` marks the splits that stand; the others are shown as leaves."""

    def __init__(
        self,
        tree: Tree,
        stats: NodeStats,
        form: Form,
        path: Sequence[Step],
        keep: NDArray[np.bool_] | None,
    ) -> None:
        self.tree, self.stats, self.form = tree, stats, form
        self.is_staged = keep is not None
        self.left = tree.left if keep is None else np.where(keep, tree.left, -1)
        asked = list(takewhile(lambda step: self.left[step.node] >= 0, path))
        self.steps = {step.node: step for step in path[: len(asked) + 1]}
        self._lit_place = "".join("y" if step.went_left else "n" for step in asked)
        self._lit_leaf = path[len(asked)].node if path else None
        self._boxes: dict[tuple[int, int], Box] = {}

    def box(self, node: int, skipped: int = 0) -> Box:
        if (node, skipped) not in self._boxes:
            split = self.tree.split(node) if self.left[node] >= 0 else None
            box = make_box(self.tree, self.stats, node, split, self.form, skipped)
            self._boxes[node, skipped] = box
        return self._boxes[node, skipped]

    def outline(self, folds: Mapping[str, bool], selected: int | None) -> list[Item]:
        """What fits, with the way to the selected node opened, and then the user's own folds."""
        if self.form.path_alone and self.steps:
            return [
                Item(self.box(node), self._lit_place[:depth], depth - 1, folded=False, lit=True)
                for depth, node in enumerate(self.steps)
            ]
        # In a tree that is being grown, the selected split is the news: the rest makes way.
        newest = self.tree.lineage(selected) if self.is_staged and selected is not None else []
        opened = set(self._open_what_fits(newest))
        if selected is not None and selected != self._lit_leaf:
            opened.update(self.tree.lineage(selected)[:-1])
        return self._items(opened, folds)

    def layout(self, items: Sequence[Item]) -> Layout:
        slots = tuple(Slot(item.parent, item.box.width, item.box.height) for item in items)
        return lay_out(slots, self.form.level_gap)

    def sizes(self, nodes: Sequence[int]) -> list[int]:
        """How many nodes there are from each of these down. None may lie below another."""
        level, owner = np.array(nodes, dtype=np.int64), np.arange(len(nodes))
        sizes = np.zeros(len(nodes), dtype=np.int64)
        while len(level):
            sizes += np.bincount(owner, minlength=len(nodes))
            children = self.left[level]
            level, owner = children[children >= 0], owner[children >= 0]
            level, owner = np.concatenate([level, level + 1]), np.concatenate([owner, owner])
        return list(sizes.tolist())

    def _items(self, opened: Collection[int], folds: Mapping[str, bool]) -> list[Item]:
        """Level by level, so that the limit on boxes folds the deepest."""
        items: list[Item] = []
        waiting = [(0, "", -1)]
        for node, place, parent in waiting:
            skipped = len(place) - len(items[parent].place) - 1 if items else 0
            box, lit = self.box(node, skipped), node in self.steps
            unfolded = folds.get(place, node in opened) and len(waiting) < MOST_BOXES
            folded = not box.is_leaf and not unfolded
            if folded and lit and self._lit_leaf is not None:
                waiting.append((self._lit_leaf, self._lit_place, len(items)))
            elif not folded and not box.is_leaf:
                child = int(self.left[node])
                waiting += [(child, place + "y", len(items)), (child + 1, place + "n", len(items))]
            items.append(Item(box, place, parent, folded, lit))
        return items

    def _open_what_fits(self, first: Sequence[int]) -> list[int]:
        """`first`, the top two levels, then the lit path, then the rest, busiest first."""
        opened = list(first)
        queue = [(0, 0, 0)] if self.left[0] >= 0 else []
        while queue:
            *_, node = heapq.heappop(queue)
            if node not in first:
                if opened and not self._may_fit(self._items([*opened, node], {})):
                    continue
                opened.append(node)
            for child in (int(self.left[node]), int(self.left[node]) + 1):
                if self.left[child] >= 0:
                    urgency = 0 if node == 0 else 1 if child in self.steps else 2
                    heapq.heappush(queue, (urgency, -int(self.stats.draws[child]), child))
        # Branches rarely pack as tightly as the estimate allows.
        widest = self.form.width * _SLACK
        fewest = max(1, len(first))
        while len(opened) > fewest and self.layout(self._items(opened, {})).width > widest:
            opened.pop()
        return opened

    def _may_fit(self, items: Sequence[Item]) -> bool:
        levels: list[int] = []
        widths: defaultdict[int, float] = defaultdict(float)
        heights: defaultdict[int, float] = defaultdict(float)
        for item in items:
            levels.append(level := levels[item.parent] + 1 if levels else 0)
            widths[level] += item.box.width + BOX_GAP
            heights[level] = max(heights[level], item.box.height + self.form.level_gap)
        height = sum(heights.values()) - self.form.level_gap
        return max(widths.values()) <= self.form.width + BOX_GAP and height <= self.form.height
