"""What the Drivers page is looking at. Columns and classes are given by their places."""

from dataclasses import dataclass

from forest_core.explain.importance import Groups, Measure


@dataclass
class DriversView:
    measure: Measure | None = None
    groups: Groups | None = None  # of related columns, shuffled together
    compared: tuple[int, ...] = ()  # the columns that those were formed from
    all_bars: bool = False
    column: int | None = None
    second: int | None = None
    curves: bool = True
    of_class: int | None = None
    row_class: int | None = None
