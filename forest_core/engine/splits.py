"""The questions that a tree can ask, each able to put itself into words. Yes leads left."""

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
        blank = " or blank" if self.saw_blank and left == self.blank_left else ""
        return f"{self.feature.name} {self._test(left, max_levels)}{blank}"

    def _test(self, left: bool, max_levels: int | None) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class NumberSplit(_Question):
    threshold: float

    def _test(self, left: bool, max_levels: int | None) -> str:
        return f"{'≤' if left else '>'} {self.feature.show(self.threshold)}"


@dataclass(frozen=True)
class CategorySplit(_Question):
    """The right side has at least as many draws, and also takes levels that the node never saw."""

    left_levels: tuple[int, ...]
    right_levels: tuple[int, ...]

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
class BlankSplit(_Question):
    """Blanks go left, and every value goes right."""

    def condition(self, left: bool, max_levels: int | None = None) -> str:
        return f"{self.feature.name} {'is' if left else 'is not'} blank"


Split = NumberSplit | CategorySplit | BlankSplit
