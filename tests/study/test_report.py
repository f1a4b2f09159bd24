import json
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from forest_core.evaluation.decisions import Threshold
from forest_core.study.predictions import score_out_of_bag
from forest_core.tables import suggest_plan
from forest_ui.present.predictions.preview import FILE_ORDER, orders, preview
from forest_ui.present.predictions.wording import familiar_note, summary
from forest_ui.present.report import Listing, ReportSubject, write_report

MARKUP = '<img src="//example.com/x"></script>R&D "spend" <5\\'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.figures, self.text = [], [], ""
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.figures += [json.loads(value) for name, value in attributes if name == "data-figure"]

    def handle_data(self, data):
        if self.lasttag not in ("script", "style"):
            self.text += data


def people(target):
    rng = np.random.default_rng(0)
    x, group = rng.normal(size=200).round(2), rng.choice(["a", MARKUP], 200)
    score = x + 2 * (group == "a") + rng.normal(size=200) / 3
    answers = {
        "two": np.where(score > 1, MARKUP, "no"),
        "many": [f"class {c}" for c in np.argsort(np.argsort(score)) // 25],
        "number": score.round(6),
    }
    names = [f"secret-{i:03}" for i in range(200)]
    columns = {"name": names, "x": x, f"{MARKUP} in": group, f"{MARKUP} out": answers[target]}
    return pd.DataFrame(columns).to_csv(index=False)


def subject_of(grown, source, threshold=None, **settings):
    table, forest = grown(source, **settings)
    return ReportSubject(table, suggest_plan(table), forest, threshold=threshold, positive=0)


@pytest.mark.parametrize("target", ["two", "many", "number"])
def test_a_report_is_whole_keeps_text_as_text_and_holds_no_rows(grown, target):
    subject = subject_of(grown, people(target))
    page = write_report(subject)
    report = Parsed(page)
    for heading in ("Verdict", "The data", "Quality", "Drivers", "One of the trees", "Settings"):
        assert heading in report.text
    assert f"Predicting {MARKUP} out" in report.text
    assert "img" not in report.tags and report.tags.count("script") == 2
    assert report.tags.count("svg") == 1 and len(report.figures) >= 4
    assert "<img" not in json.dumps(report.figures)
    assert b"secret-" not in page
    error = subject.forest.oob_curve.error[-1]
    assert (f"{error**0.5:.3g}" if target == "number" else f"{1 - error:.1%}") in report.text
    for trace in (trace for figure in report.figures for trace in figure["data"]):
        is_curve_of_shares = (
            trace.get("mode") == "lines" and 0 <= min(trace["x"]) <= max(trace["x"]) <= 1
        )
        assert len(trace.get("x", ())) < 50 or is_curve_of_shares


def test_rows_are_listed_only_on_request(grown):
    subject = subject_of(grown, people("two"))
    listing = Listing(score_out_of_bag(subject.forest, subject.table), "training row", FILE_ORDER)
    report = Parsed(write_report(subject, listing))
    assert report.text.count("secret-") == 50 and "the first 50 of 200 rows" in report.text
    assert "img" not in report.tags


def test_the_confusion_table_follows_the_threshold(grown):
    subject = subject_of(grown, people("two"), Threshold(0, 0.05))
    report, oob = Parsed(write_report(subject)), subject.forest.oob
    flagged = sum(int(row[0]) for row in report.figures[0]["data"][0]["text"])
    assert flagged == (oob.shares[:, 0] > 0.05).sum() > (oob.prediction == 0).sum()
    assert "more than 5% of the trees" in report.text


@pytest.mark.parametrize("settings", [{"n_trees": 1}, {"bootstrap": False}, {"max_samples": 0.05}])
def test_seven_rows_make_a_report_under_any_settings(grown, examples, settings):
    report = Parsed(write_report(subject_of(grown, examples / "saints.csv", **settings)))
    assert "Right on" in report.text and "nan" not in report.text.split()
    assert ("no out-of-bag figure" in report.text) == ("bootstrap" in settings)


@pytest.mark.parametrize("target", ["two", "many", "number"])
def test_a_preview_pairs_each_row_with_its_own_answer_in_every_order(grown, target):
    table, forest = grown(people(target), n_trees=3)
    scored = score_out_of_bag(forest, table)
    assert f"{forest.oob_curve.scored[-1]} rows" in summary(scored, "row", None)
    assert familiar_note(scored) is None
    for order, of_class in orders(scored).items():
        shown = preview(scored, None, order, 20, 3)
        assert shown.extent == "the first 20 of 200 rows and the first 3 of 4 columns"
        assert shown.frame["name"].tolist() == [f"secret-{n - 1:03}" for n in shown.frame.index]
        shares = forest.oob.shares if scored.chances is None else scored.chances
        if of_class is not None:
            most = sorted(shares[forest.oob.voters > 0, of_class], reverse=True)[:20]
            assert shown.frame[shown.share].tolist() == most
        else:
            answers = np.nan_to_num(forest.oob.prediction).astype(int) * bool(shown.share)
            own = shares[shown.rows, answers[shown.rows]]
            found = shown.frame[shown.share or f"Predicted {forest.dataset.target.name}"]
            assert found.tolist() == pytest.approx(own, abs=0.006, nan_ok=True)
