"""The rules and the buffers that growing works with, named once for Python and for the kernels."""

from typing import NamedTuple

from forest_core.engine.kernels.jit import Pointer, record_reader

# A waiting node is (number, start, size, depth, key, a bit for each column known to be constant).
WAITING = 6
# Of a unit's rows so far: the latest's code and class slot, and their summed pull on a mean.
UNIT_WORDS = 3


class Rules(NamedTuple):
    n_classes: int  # 0 for regression
    entropy: int
    pool_size: int
    m: int
    max_depth: int
    min_leaf: int
    min_split: int
    random_thresholds: int
    few_levels: int  # a category with more is charged for chance
    n_units: int  # 0 unless rows come in units and some category is charged
    only_feature: int  # or -1


class Work(NamedTuple):
    """Buffers of 64-bit words. In a kernel each field is a pointer; `workspace.py` fills the same
    fields with their sizes and their addresses."""

    members: Pointer  # draws << 32 | row, in two halves that the levels of a tree use in turn
    stack: Pointer  # the waiting nodes
    pool: Pointer  # the features that the tree may use, then the swaps that a node made in them
    amounts: Pointer  # what each row adds to a histogram cell, then stand-ins for runs of rows
    slots: Pointer  # each row's class, counted among those in the node
    keys: Pointer  # to be sorted
    spare: Pointer  # targets, codes or half-sorted keys, each for a moment
    cells: Pointer  # entries: bin << class_bits | slot, ascending
    sums: Pointer  # the entries' amounts
    steps: Pointer  # entries in another order
    step_sums: Pointer
    level_starts: Pointer  # each level's first entry
    best_levels: Pointer  # of the best category split so far, as code << 1 | side
    by_level: Pointer  # floats, by code: 1 / the level's draws in the node
    unit_of: Pointer  # by row
    by_unit: Pointer
    buckets: Pointer  # for sorting
    class_slots: Pointer
    class_totals: Pointer
    class_left: Pointer
    histogram: Pointer  # all zero between uses
    concave: Pointer  # floats: x log2 x, for entropy


read_rules = record_reader(Rules)
read_work = record_reader(Work, of_pointers=True)
