"""A fixed set of trees, and what they say together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forest_core.engine.routing import Visits, as_matrix, visit
from forest_core.engine.sampling import Counts, draw_counts, draws_of_rows
from forest_core.engine.settings import Settings
from forest_core.engine.tally import OobCurve, Tally
from forest_core.engine.threads import in_order, spans, thread_count
from forest_core.engine.tree import Ints, Tree, addresses_of
from forest_core.tables.encoding import Dataset
from forest_core.tables.features import Floats

# Trees x rows handled in one kernel call: enough to hide Python, few enough to stay in the cache.
CELLS = 2**16
_CACHED_BYTES = 2**18
_ROW_BYTES_A_NODE = 256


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
        self._route(X, n_jobs, lambda visits, _, rows: tally.add(visits, rows.start))
        return tally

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
        return spans(0, self.n_trees, max(1, CELLS // max(n_rows, 1)))

    def __getstate__(self) -> dict[str, Any]:
        # A copy's trees lie elsewhere in memory.
        return {name: value for name, value in vars(self).items() if name != "addresses"}

    def _by_tree(self, X: Floats, n_jobs: int | None, what: str, dtype: type) -> Any:
        table: Any = np.empty((self.n_trees, len(X)), dtype=dtype)

        def keep(visits: Visits, trees: range, rows: range) -> None:
            table[trees.start : trees.stop, rows.start : rows.stop] = getattr(visits, what)

        self._route(X, n_jobs, keep)
        return table.T

    def _route(
        self, X: Floats, n_jobs: int | None, take: Callable[[Visits, range, range], None]
    ) -> None:
        """Threads share out the rows, so each row meets the trees in order."""
        X = as_matrix(self.dataset, X)

        def route_rows(rows: range) -> None:
            for trees in self.batches(len(rows)):
                addresses = self.addresses[trees.start : trees.stop]
                take(visit(self.dataset, addresses, X[rows.start : rows.stop]), trees, rows)

        if len(X) * self.n_trees <= CELLS:
            route_rows(range(len(X)))
            return
        # A part's rows should stay in the cache, unless the trees are the bigger thing to load.
        part = max(_CACHED_BYTES, _ROW_BYTES_A_NODE * self.trees[0].n_nodes) // X[0].nbytes
        share = min(max(part, 1), CELLS, -(-len(X) // thread_count(n_jobs)))
        for _ in in_order(route_rows, spans(0, len(X), share), n_jobs):
            pass
