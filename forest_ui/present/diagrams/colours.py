"""The colour of a node's answer."""

from forest_core.engine import NodeStats, Tree
from forest_core.sections.theme import NUMBER_SCALE, class_colour, shade


def value_colour(position: float) -> str:
    """Blue for 0, through green, to yellow for 1."""
    return shade(NUMBER_SCALE, position)


class NodeColours:
    """A class's own colour; for regression, a shade from the tree's lowest leaf to its highest."""

    def __init__(self, tree: Tree, stats: NodeStats) -> None:
        self._stats, self._by_class = stats, tree.dataset.is_classification
        self.lowest, self.highest = float(stats.prediction.min()), float(stats.prediction.max())

    def of(self, node: int) -> str:
        if self._by_class:
            return class_colour(int(self._stats.prediction[node]))
        return value_colour(self._position(node))

    def bar(self, node: int) -> list[tuple[str, float]]:
        """Colours and their shares of a node's bar: its class mix, or how high its mean is."""
        if not self._by_class:
            return [(self.of(node), max(self._position(node), 0.03))]
        shares = (self._stats.class_counts[node] / self._stats.draws[node]).tolist()
        return [(class_colour(c), share) for c, share in enumerate(shares) if share]

    def _position(self, node: int) -> float:
        span = self.highest - self.lowest
        return (float(self._stats.prediction[node]) - self.lowest) / span if span else 0.5
