"""Trees as DOT, for Graphviz and the tools that read it."""

import graphviz

from forest_core.engine import NodeStats, Tree
from forest_core.progress import OnProgress, unreported
from forest_core.sections.text import count
from forest_ui.present.diagrams.boxes import class_mix
from forest_ui.present.diagrams.colours import NodeColours
from forest_ui.present.diagrams.scene import Scene
from forest_ui.present.diagrams.text import printable

_TINT = "44"  # alpha, after a colour's six digits
_NODES_A_STEP = 2000


def dot_of(scene: Scene) -> str:
    """What is on view."""
    graph = _graph(f"{scene.title}. {scene.note}")
    for mark in scene.marks:
        item, box = mark.item, mark.item.box
        lines = [*box.lines, box.footer, f"+{mark.hidden:,} folded" if item.folded else ""]
        fill = mark.colour + _TINT if box.is_leaf else "white"
        graph.node(str(box.node), _label(*lines), fillcolor=fill, penwidth="3" if item.lit else "1")
        if item.parent >= 0:
            graph.edge(
                str(scene.marks[item.parent].item.box.node),
                str(box.node),
                _label(mark.edge_label),
                penwidth=f"{mark.edge_width:.1f}",
                color="black" if item.lit else "gray70",
                style="dashed" if box.skipped else "solid",
            )
    return str(graph.source)


def write_whole_tree(tree: Tree, stats: NodeStats, progress: OnProgress = unreported) -> str:
    """Every node, with nothing folded or shortened."""
    graph, colours = _graph(f"Tree {tree.index + 1}"), NodeColours(tree, stats)
    for node, left in enumerate(tree.left.tolist()):
        if node % _NODES_A_STEP == 0:
            progress(node / tree.n_nodes)
        held = (count(int(stats.draws[node]), "draw"), class_mix(tree, stats, node))
        if split := tree.split(node):
            graph.node(str(node), _label(f"{split.question()}?", *held))
            graph.edge(str(node), str(left), "yes")
            graph.edge(str(node), str(left + 1), "no")
        else:
            answer = tree.dataset.target.show(stats.prediction[node])
            graph.node(str(node), _label(answer, *held), fillcolor=colours.of(node) + _TINT)
    return str(graph.source)


def _graph(title: str) -> graphviz.Digraph:
    font = {"fontname": "Helvetica"}
    return graphviz.Digraph(
        graph_attr={"ordering": "out", "label": _label(title), **font},
        node_attr={"shape": "box", "style": "rounded,filled", "fillcolor": "white", **font},
        edge_attr={"arrowhead": "none", **font},
    )


def _label(*lines: str) -> str:
    """Graphviz reads entities, backslash codes and <markup> in a label unless told not to."""
    literal = (graphviz.escape(printable(line).replace("&", "&amp;")) for line in lines if line)
    label: str = graphviz.nohtml("\\n".join(literal))
    return label
