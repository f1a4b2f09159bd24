import pytest

from forest_core.tables.class_names import class_names


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("Survived", ("Not survived", "Survived")),
        ("is_fraud", ("Not fraud", "Fraud")),
        ("HasCrCard", ("No cr card", "Has cr card")),
        ("default_flag", ("Not default", "Default")),
        ("SaintsWon", ("Not won", "Won")),
        ("never_won", ("No", "Yes")),
        ("HIV", ("Not HIV", "HIV")),
        ("Approved?", ("Not approved", "Approved")),
        ("no_show", ("No", "Yes")),
        ("Would you recommend us to a friend?", ("No", "Yes")),
        ("target", ("Target = 0", "Target = 1")),
        ("sex", ("Sex = 0", "Sex = 1")),
        ("Column 9", ("Column 9 = 0", "Column 9 = 1")),
    ],
)
def test_zero_and_one_get_words(target, expected):
    assert class_names(target, ("0", "1"), {}) == expected


def test_other_classes_keep_the_files_words():
    assert class_names("Churn", ("No", "Yes"), {}) == ("No", "Yes")
    assert class_names("Grade", ("0", "1", "2"), {}) == ("0", "1", "2")
    assert class_names("Won", ("(blank)", "FALSE", "TRUE"), {}) == ("(blank)", "Not won", "Won")


def test_the_users_names_win_but_never_make_two_classes_alike():
    assert class_names("Survived", ("0", "1"), {"0": "Died"}) == ("Died", "Survived")
    assert class_names("Survived", ("0", "1"), {"0": "Survived"}) == ("0", "1")
