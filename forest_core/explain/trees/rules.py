"""The way to a node as a rule, with the questions about each column merged into one."""

from collections import defaultdict
from itertools import pairwise

from forest_core.engine import BlankSplit, CategorySplit, NumberSplit, RangeSplit, Split, Step, Tree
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
    return [_merged(feature, answers, most_levels) for feature, answers in asked.items()]


def _merged(feature: Feature, answers: list[Answered], most_levels: int | None) -> str:
    if any(isinstance(split, BlankSplit) and yes for split, yes in answers):
        return feature.blank_statement(True)
    if all(isinstance(split, BlankSplit) for split, _ in answers):
        return feature.blank_statement(False)
    if feature.kind == "scale" or feature.is_flag:
        levels = _allowed(feature, answers)
        test = feature.statement(sorted(levels)) if levels else ""
    else:
        is_category = feature.kind == "category"
        test = _levels(feature, answers, most_levels) if is_category else _range(feature, answers)
        test = test and f"{feature.name} is {test}"
    if not test:
        return feature.blank_statement(True)
    takes_blanks = all(split.blank_left == yes for split, yes in answers)
    saw_blanks = any(split.saw_blank for split, _ in answers)
    return f"{test} (or {feature.blank})" if takes_blanks and saw_blanks else test


def _allowed(feature: Feature, answers: list[Answered]) -> set[int]:
    allowed = set(range(len(feature.labels)))
    for split, yes in answers:
        if isinstance(split, CategorySplit):
            left = set(split.left_levels)
        elif isinstance(split, NumberSplit):
            left = set(feature.steps_between(at_most=split.threshold))
        else:
            continue
        allowed = allowed & left if yes else allowed - left
    return allowed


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
    every, allowed = set(range(len(feature.labels))), _allowed(feature, answers)
    ranged = any(isinstance(split, RangeSplit) for split, _ in answers)
    if ranged and 2 < len(allowed) == max(allowed) - min(allowed) + 1:
        return f"from {feature.labels[min(allowed)]} to {feature.labels[max(allowed)]}"
    negated = len(allowed) > len(every - allowed)
    levels = sorted(every - allowed if negated else allowed)
    names = (feature.labels[level] for level in levels)
    most = len(levels) if most_levels is None else most_levels
    listed = listing(names, most, joint="or")
    return f"not {listed}" if negated else listed
