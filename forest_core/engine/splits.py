"""The questions that a tree can ask, each able to put itself into words. Yes leads left."""

from collections.abc import Sequence
from dataclasses import dataclass

from forest_core.features.feature import Feature


@dataclass(frozen=True)
class _Question:
    feature: Feature
    blank_left: bool
    saw_blank: bool  # if not, blanks merely follow the branch with more draws

    def question(self, max_levels: int | None = None) -> str:
        return self.condition(True, max_levels)

    def condition(self, left: bool, max_levels: int | None = None) -> str:
        """What is true of the rows on one side."""
        blank = f" or {self.feature.blank}" if self.saw_blank and left == self.blank_left else ""
        if self.feature.kind == "scale" or self.feature.is_flag:
            return self.feature.statement(self._levels(left)) + blank
        return f"{self.feature.name} {self._test(left, max_levels)}{blank}"

    def _levels(self, left: bool) -> Sequence[int]:
        raise NotImplementedError

    def _test(self, left: bool, max_levels: int | None) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class NumberSplit(_Question):
    threshold: float

    def _levels(self, left: bool) -> Sequence[int]:
        between = self.feature.steps_between
        return between(at_most=self.threshold) if left else between(above=self.threshold)

    def _test(self, left: bool, max_levels: int | None) -> str:
        return f"{'≤' if left else '>'} {self.feature.show(self.threshold)}"


@dataclass(frozen=True)
class CategorySplit(_Question):
    """The right side has at least as many draws, and also takes levels that the node never saw."""

    left_levels: tuple[int, ...]
    right_levels: tuple[int, ...]

    def _levels(self, left: bool) -> Sequence[int]:
        return self.left_levels if left else (1 - self.left_levels[0],)

    def _test(self, left: bool, max_levels: int | None) -> str:
        labels = self.feature.labels
        if len(self.left_levels) == 1:
            if not left and len(labels) == 2:
                return f"is {labels[1 - self.left_levels[0]]}"
            return f"{'is' if left else 'is not'} {labels[self.left_levels[0]]}"
        shown = [labels[level] for level in self.left_levels[:max_levels]]
        if hidden := len(self.left_levels) - len(shown):
            shown.append(f"{hidden} more")
        return f"{'in' if left else 'not in'} {{{', '.join(shown)}}}"


@dataclass(frozen=True)
class RangeSplit(CategorySplit):
    """A run of neighbouring labels goes left, whether or not the node saw each of them."""

    def _test(self, left: bool, max_levels: int | None) -> str:
        if len(self.left_levels) <= 2:
            return super()._test(left, max_levels)
        first, last = (self.feature.labels[self.left_levels[end]] for end in (0, -1))
        return f"{'is' if left else 'is not'} from {first} to {last}"


@dataclass(frozen=True)
class BlankSplit(_Question):
    """Blanks go left, and every value goes right."""

    def condition(self, left: bool, max_levels: int | None = None) -> str:
        return self.feature.blank_statement(left)


Split = NumberSplit | CategorySplit | BlankSplit
