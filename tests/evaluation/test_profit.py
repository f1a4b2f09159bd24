import numpy as np
import pytest

from benchmarks.summary_claims import dataset_of, planted, promise_and_outcome
from forest_core.engine import Settings, grow_forest
from forest_core.evaluation.decisions import decided
from forest_core.evaluation.profit import Action, plan_action
from forest_core.evaluation.validation import evaluate


@pytest.fixture(scope="module")
def evaluation():
    frame, _ = planted(np.random.default_rng(0), 1500)
    return evaluate(grow_forest(dataset_of(frame), Settings(), 50))


@pytest.mark.parametrize("most", [None, 0, 40, 10_000])
def test_the_rule_answers_yes_for_exactly_the_rows_to_act_on(evaluation, most):
    profit = plan_action(evaluation, 1, Action(cost=10, worth=100, works=0.3, most=most))
    flagged = np.flatnonzero(decided(evaluation, profit.threshold).answers == 1)
    assert sorted(profit.rows) == flagged.tolist()
    assert profit.capped == (most in (0, 40)) and (most is None or len(flagged) <= most)
    leavers = evaluation.dataset.y[flagged].sum()
    assert profit.promised.value == pytest.approx(30 * leavers - 10 * len(flagged))
    assert profit.curve[-1].value == pytest.approx(30 * evaluation.dataset.y.sum() - 15_000)


def test_an_action_that_cannot_pay_is_taken_on_no_row(evaluation):
    profit = plan_action(evaluation, 1, Action(cost=50, worth=100, works=0.3))
    assert len(profit.rows) == 0 and profit.promised == (0, 0, 0)


def test_the_promised_profit_is_made_on_fresh_rows():
    rng = np.random.default_rng(0)
    pairs = [promise_and_outcome(rng, Action(10, 100, 0.5)) for _ in range(8)]
    promised, made = np.mean([(profit.promised.value, made) for profit, made in pairs], axis=0)
    assert promised > 3000 and made == pytest.approx(promised, rel=0.15)
    assert sum(profit.promised.low <= made <= profit.promised.high for profit, made in pairs) >= 7
