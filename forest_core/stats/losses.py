"""What a wrong answer costs."""

import numpy as np

from forest_core.stats.arrays import Floats


def losses(answers: Floats, truth: Floats, is_classification: bool) -> Floats:
    """1 for a wrong class and 0 for the right one, or the squared miss."""
    misses = answers - truth
    return (misses != 0).astype(np.float64) if is_classification else misses**2
