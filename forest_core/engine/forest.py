"""A fixed set of trees, and what they say together."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from forest_core.engine.routing import Visits, as_matrix, visit
from forest_core.engine.sampling import Counts, draw_counts, draws_of_rows
from forest_core.engine.settings import Settings
from forest_core.engine.tally import OobCurve, Tally
from forest_core.engine.tree import Ints, Tree, addresses_of
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.threads import in_order, spans, thread_count

# Trees x rows handled in one kernel call: enough to hide Python, few enough to stay in the cache.
CELLS = 2**16
_CACHED_BYTES = 2**19
_ROW_BYTES_A_NODE = 256
_FEWEST_ROWS = 256
_ROUNDS = (0.54, 0.64, 0.8, 1)  # the share of the trees asked before each look at the tally


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    dataset: Dataset
    settings: Settings
    trees: tuple[Tree, ...]
    oob_curve: OobCurve  # after 1, 2, ... trees
    tree_oob: OobCurve  # of each tree alone

    @property
    def n_trees(self) -> int:
        return len(self.trees)

    @cached_property
    def addresses(self) -> Ints:
        return addresses_of(self.trees)

    def head(self, n_trees: int) -> "Forest":
        curves = (self.oob_curve, self.tree_oob)
        heads = (OobCurve(error[:n_trees], scored[:n_trees]) for error, scored in curves)
        return Forest(self.dataset, self.settings, self.trees[:n_trees], *heads)

    def in_bag(self, trees: Sequence[int] | None = None) -> Counts:
        """How often each tree drew each row: trees x rows."""
        chosen = range(self.n_trees) if trees is None else trees
        return draw_counts(self.dataset, self.settings, chosen)

    def row_draws(self, row: int) -> Counts:
        """How often each tree drew one row."""
        return draws_of_rows(self.dataset, self.settings, range(self.n_trees), [row])[:, 0]

    def answers(self, X: Floats, n_jobs: int | None = -1) -> Floats:
        """Each tree's class index or value: rows x trees."""
        return self._by_tree(X, n_jobs, "answers", np.float64)

    def leaves(self, X: Floats, n_jobs: int | None = -1) -> Ints:
        """Rows x trees."""
        return self._by_tree(X, n_jobs, "leaves", np.int64)

    def votes(self, X: Floats, n_jobs: int | None = -1) -> Tally:
        tally = Tally.empty(self.dataset, len(X))

        def count(part: Floats, start: int) -> None:
            for _, visits in self._visits(part, range(self.n_trees)):
                tally.add(visits, start)

        self._share_out(X, n_jobs, count)
        return tally

    def predict(self, X: Floats, n_jobs: int | None = -1) -> Floats:
        """`votes(X).prediction`, but a row is done once a class has over half the trees."""
        if not self.dataset.is_classification or len(X) * self.n_trees <= CELLS:
            return self.votes(X, n_jobs).prediction
        winners = np.empty(len(X))
        stops = [0, *(int(share * self.n_trees) for share in _ROUNDS)]

        def decide(part: Floats, start: int) -> None:
            rows, tally = start + np.arange(len(part)), Tally.empty(self.dataset, len(part))
            for first, stop in pairwise(stops):
                for _, visits in self._visits(part, range(first, stop)):
                    tally.add(visits)
                winners[rows] = leaders = tally.totals.argmax(axis=1)
                lead = tally.totals[np.arange(len(rows)), leaders]
                unsettled = np.flatnonzero(2 * lead <= self.n_trees)
                part, rows = part.take(unsettled, axis=0), rows[unsettled]
                tally = Tally(tally.totals.take(unsettled, axis=0), tally.voters[unsettled], True)

        self._share_out(X, n_jobs, decide)
        return winners

    def oob_visits(self, trees: range) -> Visits:
        """Where these trees send the rows that they did not draw."""
        addresses = self.addresses[trees.start : trees.stop]
        return visit(self.dataset, addresses, self.dataset.X, self.in_bag(trees))

    @cached_property
    def oob(self) -> Tally:
        """Each training row, judged only by the trees that did not draw it."""
        tally = Tally.empty(self.dataset, self.dataset.n_rows)
        for visits in in_order(self.oob_visits, self.batches(self.dataset.n_rows)):
            tally.add(visits)
        return tally

    def batches(self, n_rows: int) -> list[range]:
        """The trees in groups of a size that suits routing this many rows."""
        return spans(0, self.n_trees, _batch_size(n_rows))

    def __getstate__(self) -> dict[str, Any]:
        # A copy's trees lie elsewhere in memory.
        return {name: value for name, value in vars(self).items() if name != "addresses"}

    def _by_tree(self, X: Floats, n_jobs: int | None, what: str, dtype: type) -> Any:
        table: Any = np.empty((self.n_trees, len(X)), dtype=dtype)

        def keep(part: Floats, start: int) -> None:
            for trees, visits in self._visits(part, range(self.n_trees)):
                table[trees.start : trees.stop, start : start + len(part)] = getattr(visits, what)

        self._share_out(X, n_jobs, keep)
        return table.T

    def _visits(self, X: Floats, trees: range) -> Iterator[tuple[range, Visits]]:
        for batch in spans(trees.start, trees.stop, _batch_size(len(X))):
            yield batch, visit(self.dataset, self.addresses[batch.start : batch.stop], X)

    def _share_out(
        self, X: Floats, n_jobs: int | None, work: Callable[[Floats, int], None]
    ) -> None:
        """Call `work(some rows, where they start)` on threads. A row meets the trees in order."""
        if len(X) * self.n_trees <= CELLS:
            work(as_matrix(self.dataset, X), 0)
            return

        def work_on(rows: range) -> None:
            work(as_matrix(self.dataset, X[rows.start : rows.stop]), rows.start)

        # A part's rows should stay in the cache, unless the trees are the bigger thing to load.
        room = max(_CACHED_BYTES, _ROW_BYTES_A_NODE * self.trees[0].n_nodes)
        size = min(max(room // (8 * self.dataset.n_features), _FEWEST_ROWS), CELLS)
        threads = thread_count(n_jobs)
        n_parts = threads * math.ceil(len(X) / size / threads)
        for _ in in_order(work_on, spans(0, len(X), math.ceil(len(X) / n_parts)), n_jobs):
            pass


def _batch_size(n_rows: int) -> int:
    return max(1, CELLS // max(n_rows, 1))
