"""The tree, row and node that the page is looking at."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from forest_core.engine import Forest, NodeStats, Step, Tree, node_stats
from forest_core.explain.trees.cutting import NodeLosses, node_losses
from forest_core.explain.trees.gallery import OwnScore, own_score
from forest_core.explain.trees.rules import steps_to
from forest_core.explain.votes.asked_row import AskedRow
from forest_ui.page import memo
from forest_ui.session.cache import identity
from forest_ui.widgets.tree_diagram import tree_diagram

TAB_KEY = "trees_tab"
FIRST_TAB = "Why this split?"
DIAGRAM_HEIGHT = 500
_NODE_KEY = "trees_node"


@dataclass(frozen=True)
class Focus:
    forest: Forest
    tree: Tree
    asked: AskedRow

    @property
    def stats(self) -> NodeStats:
        return memo(self.tree, "stats", lambda: node_stats(self.tree))

    @property
    def losses(self) -> NodeLosses:
        return memo(self.tree, "losses", lambda: node_losses(self.tree, self.stats))

    @property
    def score(self) -> OwnScore:
        return own_score(self.forest, self.tree.index)

    @property
    def path(self) -> list[Step]:
        return self.tree.path(self.asked.x)

    @property
    def name(self) -> str:
        """The same for as long as the same tree of the same table is shown, however regrown."""
        return f"{identity(self.tree.dataset)}_{self.tree.index}"

    @property
    def node(self) -> int:
        """The node in the place that was last clicked, or the leaf above it in a regrown tree."""
        name, answers = st.session_state.get(_NODE_KEY, (None, ()))
        node, left = 0, self.tree.left
        for yes in answers if name == self.name else ():
            if left[node] >= 0:
                node = int(left[node]) + (not yes)
        return node

    def select(self, node: int) -> None:
        answers = [step.went_left for step in steps_to(self.tree, node)[:-1]]
        st.session_state[_NODE_KEY] = self.name, answers

    def diagram(self, key: str, **options: Any) -> None:
        """This tree with the row's path lit, unless `options` say otherwise."""
        usual: dict[str, Any] = {"path": self.path, "row": self.asked.x, "height": DIAGRAM_HEIGHT}
        tree_diagram(self.tree, self.stats, key=key, **(usual | options))
