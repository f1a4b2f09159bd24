"""The manual's names in `forest_core.tables` whose work later layers do."""

from forest_core import open_study
from forest_core.tables import check_table, prepare, read_table, suggest_plan


def test_checking_and_preparing_a_table_give_what_a_study_has(examples):
    table = read_table(examples / "saints.csv")
    plan, study = suggest_plan(table, "SaintsWon"), open_study(examples / "saints.csv", "SaintsWon")
    messages = [finding.message for finding in check_table(table, plan)]
    assert messages and messages == [finding.message for finding in study.findings]
    assert prepare(table, plan).X.tolist() == study.dataset.X.tolist()
