"""A study's answers for many rows, each from the forest that is made for it."""

from dataclasses import replace

import numpy as np

from forest_core.progress import Progress, unreported
from forest_core.study.model import Answers, spread_over
from forest_core.study.predictions import HandedOver, Scored, score_rows
from forest_core.study.study import Study


def fitted_to_each_row(study: Study, scored: Scored, progress: Progress = None) -> Scored:
    """With the counterpart's answers for the rows of the other kind. Held-out answers stay."""
    others = study.of_the_other_kind(scored.table.frame.iloc[scored.rows])
    if scored.evaluation:
        others &= ~np.isin(scored.rows, scored.dataset.row_numbers) & (scored.tally.voters > 0)
    if not others.any() or (counterpart := study.counterpart) is None:
        return scored
    places, forest = np.flatnonzero(others), counterpart.grow(progress or unreported)
    evaluation = counterpart.evaluation
    theirs = score_rows(
        forest, scored.table, scored.rows[places], progress, evaluation, scored.coverage
    )
    parts = [(np.arange(len(others)), _answers(scored)), (places, _answers(theirs))]
    tally, chances, interval = spread_over(scored.dataset, len(others), parts)
    handed_over = HandedOver(str(study.plan.new_case.individual), places, forest, evaluation)
    return replace(scored, tally=tally, chances=chances, interval=interval, handed_over=handed_over)


def _answers(scored: Scored) -> Answers:
    return Answers(scored.tally, scored.chances, scored.interval)
