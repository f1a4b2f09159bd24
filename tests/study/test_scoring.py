import numpy as np
import pytest

from forest_core.evaluation.decisions import Threshold
from forest_core.study.predictions import (
    answer_columns,
    blank_target_rows,
    score_out_of_bag,
    score_rows,
)
from forest_core.tables import TableError, read_table

PLANTS = "soil,height,sown,grew\n" + "".join(
    f"{['clay', 'sand'][i % 2]},{i + 0.5},2024-03-{i + 1:02},"
    f"{'' if i < 2 else ['no', 'yes'][i > 9]}\n"
    for i in range(20)
)


def score(grown, text, **options):
    table, forest = grown(PLANTS, "grew", **options)
    return score_rows(forest, read_table(text.encode(), name="new.csv", like=table))


def test_columns_match_by_name_whatever_the_files_order_and_conventions(grown):
    plain = score(grown, "soil,height,sown\nclay,3.5,2024-03-04\nsand,17.5,2024-03-18\n")
    other = score(grown, "id;Sown;height;soil\n1;04.03.2024;3,5; CLAY\n2;18.03.2024;17,5;Sand\n")
    assert answer_columns(other).equals(answer_columns(plain))
    assert answer_columns(other)["Predicted grew"].tolist() == ["no", "yes"]
    assert other.novelties == ()


def test_every_missing_column_is_named(grown):
    with pytest.raises(TableError, match=r"“new\.csv” has no columns named “soil” and “sown”"):
        score(grown, "height,other\n3,a\n")


def test_new_categories_and_values_out_of_range_are_counted_and_marked(grown):
    rows = ["peat,99,2024-03-05", "clay,2.5,2024-03-20", "peat,,2020-01-01", "sand,2.4,2024-03-09"]
    scored = score(grown, "\n".join(["soil,height,sown", *rows]), n_trees=31)
    assert [(n.feature.name, n.cause, n.rows.tolist(), n.examples) for n in scored.novelties] == [
        ("soil", "new category", [0, 2], ("peat",)),
        ("height", "out of range", [0, 3], ("99", "2.4")),
        ("height", "unexpected blank", [2], ()),
        ("sown", "distant date", [2], ("2020-01-01",)),
    ]
    assert scored.marked.tolist() == [True, False, True, True]
    assert answer_columns(scored)["Prediction notes"].tolist()[:2] == [
        "new category in soil; out of range in height",
        "",
    ]


def test_the_saints_get_a_prediction_against_the_bears(grown, examples):
    table, forest = grown(examples / "saints.csv", n_trees=31)
    upcoming = (examples / "saints_upcoming.csv").read_text().splitlines()
    bears = upcoming[0] + "\nBears," + upcoming[1].split(",", 1)[1]
    answers = answer_columns(score_rows(forest, read_table(bears.encode(), like=table)))
    assert answers.iloc[0, 0] in ("TRUE", "FALSE")
    assert "new category in Opponent" in answers["Prediction notes"][0]


def test_the_threshold_decides_and_the_shares_are_the_trees_votes(grown):
    table, forest = grown(PLANTS, "grew", max_features=1)
    scored = score_rows(forest, table)
    shares = forest.answers(forest.dataset.encode(table.frame)).mean(axis=1)
    for cut in (0.02, 0.9):
        answers = answer_columns(scored, Threshold(1, cut))
        assert answers["Vote share: yes"].tolist() == pytest.approx(shares)
        assert (answers["Predicted grew"] == "yes").tolist() == (shares > cut).tolist()
    assert scored.n_familiar == 18


def test_rows_with_a_blank_target_are_scored(grown):
    table, forest = grown(PLANTS, "grew")
    scored = score_rows(forest, table, blank_target_rows(table, forest.dataset))
    assert scored.rows.tolist() == [0, 1]
    assert answer_columns(scored)["Predicted grew"].tolist() == ["no", "no"]


def test_out_of_bag_answers_stand_beside_their_own_rows_and_explain_each_gap(grown):
    table, forest = grown(PLANTS, "grew", n_trees=1)
    answers = answer_columns(score_out_of_bag(forest, table))
    assert answers["Prediction notes"].tolist()[:2] == ["not used for training"] * 2
    drawn, trained = forest.in_bag()[0] > 0, answers[2:]
    assert trained["Predicted grew"].isna().tolist() == drawn.tolist()
    assert (trained["Prediction notes"] == "every tree drew this row").tolist() == drawn.tolist()
    own = forest.answers(forest.dataset.X)[~drawn, 0]
    assert np.array_equal(trained["Vote share: yes"][~drawn], own)
