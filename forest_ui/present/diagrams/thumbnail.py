"""A tree as a Pythagoras tree: a square for each node, with an area in proportion to its draws."""

import cmath
import heapq
import math

from forest_core.engine import NodeStats, Tree
from forest_ui.present.diagrams.colours import NodeColours

MOST_SQUARES = 121
_TRUNK = 100


def thumbnail(tree: Tree, stats: NodeStats) -> str:
    """SVG of the busiest nodes. Yes leans left, and a mixed node is paler than a pure one."""
    colours, left = NodeColours(tree, stats), tree.left
    squares: list[str] = []
    corners: list[complex] = []
    # A square stands on a base from `start` along `side`, as complex numbers with y upward.
    queue = [(0, 0, 0j, complex(_TRUNK))]
    while queue and len(squares) < MOST_SQUARES:
        _, node, start, side = heapq.heappop(queue)
        top = start + side * 1j
        outline = (start, start + side, top + side, top)
        corners += outline
        points = " ".join(f"{corner.real:.0f},{-corner.imag:.0f}" for corner in outline)
        look = f'fill="{colours.of(node)}" opacity="{_strength(stats, node):.2f}"'
        squares.append(f'<polygon points="{points}" {look}/>')
        if (child := int(left[node])) >= 0:
            yes, no = stats.draws[child : child + 2].tolist()
            angle = math.acos(math.sqrt(yes / (yes + no)))
            leg = side * cmath.rect(math.cos(angle), angle)
            heapq.heappush(queue, (-yes, child, top, leg))
            heapq.heappush(queue, (-no, child + 1, top + leg, side - leg))
    xs, ys = [corner.real for corner in corners], [-corner.imag for corner in corners]
    width, height = max(xs) - min(xs), max(max(ys) - min(ys), 3 * _TRUNK)
    frame = f"{min(xs):.0f} {max(ys) - height:.0f} {width:.0f} {height:.0f}"
    return f'<svg viewBox="{frame}" aria-hidden="true">{"".join(squares)}</svg>'


def _strength(stats: NodeStats, node: int) -> float:
    counts = stats.class_counts[node]
    return 0.15 + 0.85 * float(counts.max() / stats.draws[node]) ** 2 if len(counts) else 0.9
