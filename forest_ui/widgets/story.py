"""The story that Play tells on the Forest page, for any small forest."""

from forest_core.engine import Forest, node_stats
from forest_core.explain.votes.asked_row import AskedRow
from forest_ui.present.board.story import tree_story
from forest_ui.widgets.component import component

_TREES_TOLD = 3
_ROOM = (620, 190)


def story(forest: Forest, asked: AskedRow, *, key: str, playing: bool = False) -> None:
    """It starts when the user presses Play, or when `playing` turns true."""
    heads = (forest.head(tree.index + 1) for tree in forest.trees[:_TREES_TOLD])
    stories = [tree_story(head, node_stats(head.trees[-1]), asked, _ROOM) for head in heads]
    data = {"stories": stories, "playing": playing}
    component("forest/lesson.js", data, key=key, css="forest/story.css")
