"""What the Quality page is looking at."""

from dataclasses import dataclass

from forest_core.evaluation.decisions import Goal


@dataclass
class QualityView:
    cell: tuple[int, int] | None = None  # of the confusion table
    goal: Goal = "balance"  # of a suggested threshold
    latest: bool = False  # only the last moments of a forward test
