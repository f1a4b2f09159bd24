"""Growing forests and routing rows through them."""

from forest_core.engine.explain import Candidate, NodeSearch, explain_node
from forest_core.engine.forest import Forest
from forest_core.engine.grower import Grower, grow_forest
from forest_core.engine.predictor import Predictor
from forest_core.engine.pruning import best_first_order, prune_levels
from forest_core.engine.resources import estimate_bytes, kernels_ready, warm_up
from forest_core.engine.settings import Settings, default_settings
from forest_core.engine.splits import BlankSplit, CategorySplit, NumberSplit, RangeSplit, Split
from forest_core.engine.stats import NodeStats, impurity, node_stats
from forest_core.engine.tally import OobCurve, Tally
from forest_core.engine.tree import Step, Tree

__all__ = [
    "BlankSplit",
    "Candidate",
    "CategorySplit",
    "Forest",
    "Grower",
    "NodeSearch",
    "NodeStats",
    "NumberSplit",
    "OobCurve",
    "Predictor",
    "RangeSplit",
    "Settings",
    "Split",
    "Step",
    "Tally",
    "Tree",
    "best_first_order",
    "default_settings",
    "estimate_bytes",
    "explain_node",
    "grow_forest",
    "impurity",
    "kernels_ready",
    "node_stats",
    "prune_levels",
    "warm_up",
]
