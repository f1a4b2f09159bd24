from forest_core.sections.quality.wording import show_auc


def test_only_a_perfect_auc_is_shown_as_one():
    assert [show_auc(auc) for auc in (0.5, 0.9997, 1)] == ["0.500", "0.999", "1.000"]
