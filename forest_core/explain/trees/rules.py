"""The way to a node as a rule, with the questions about each column merged into one."""

from collections import defaultdict
from itertools import pairwise

from forest_core.engine import BlankSplit, CategorySplit, NumberSplit, Split, Step, Tree
from forest_core.features.feature import Feature
from forest_core.tables.words import listing

Answered = tuple[Split, bool]  # a question, and whether the answer was yes


def steps_to(tree: Tree, node: int) -> list[Step]:
    """The way from the root to a node, in the form of a row's path."""
    nodes = tree.lineage(node)
    # Left children have odd numbers.
    steps = [Step(above, below % 2 == 1, None) for above, below in pairwise(nodes)]
    return [*steps, Step(node, None, None)]


def conditions(tree: Tree, node: int, most_levels: int | None = None) -> list[str]:
    """What holds for the rows that reach a node and for no others, in the order first asked.

    Blanks are named where the tree learned a side for them, not where they would merely follow
    the bigger branch.
    """
    asked: defaultdict[Feature, list[Answered]] = defaultdict(list)
    for step in steps_to(tree, node)[:-1]:
        if split := tree.split(step.node):
            asked[split.feature].append((split, bool(step.went_left)))
    return [
        f"{feature.name} is {_merged(feature, answers, most_levels)}"
        for feature, answers in asked.items()
    ]


def _merged(feature: Feature, answers: list[Answered], most_levels: int | None) -> str:
    if any(isinstance(split, BlankSplit) and yes for split, yes in answers):
        return "blank"
    if all(isinstance(split, BlankSplit) for split, _ in answers):
        return "not blank"
    is_category = feature.kind == "category"
    test = _levels(feature, answers, most_levels) if is_category else _range(feature, answers)
    if not test:
        return "blank"
    takes_blanks = all(split.blank_left == yes for split, yes in answers)
    saw_blanks = any(split.saw_blank for split, _ in answers)
    return f"{test} (or blank)" if takes_blanks and saw_blanks else test


def _range(feature: Feature, answers: list[Answered]) -> str:
    cuts = [(split.threshold, yes) for split, yes in answers if isinstance(split, NumberSplit)]
    above, at_most = ("after", "no later than") if feature.kind == "date" else ("above", "at most")
    bounds = []
    if lows := [threshold for threshold, yes in cuts if not yes]:
        bounds.append(f"{above} {feature.show(max(lows))}")
    if highs := [threshold for threshold, yes in cuts if yes]:
        bounds.append(f"{at_most} {feature.show(min(highs))}")
    return " but ".join(bounds)


def _levels(feature: Feature, answers: list[Answered], most_levels: int | None) -> str:
    subsets = [(s.left_levels, yes) for s, yes in answers if isinstance(s, CategorySplit)]
    every = set(range(len(feature.labels)))
    allowed = every.intersection(*(levels for levels, yes in subsets if yes))
    allowed.difference_update(*(levels for levels, yes in subsets if not yes))
    negated = len(allowed) > len(every - allowed)
    levels = sorted(every - allowed if negated else allowed)
    names = (feature.labels[level] for level in levels)
    most = len(levels) if most_levels is None else most_levels
    return "not " * negated + listing(names, most, joint="or")
