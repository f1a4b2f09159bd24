"""A random table, written in any style, reads back the same and grows the same forest."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from forest_core.checks.table_checks import check_table
from forest_core.engine import default_settings, grow_forest
from forest_core.features.prepare import prepare
from forest_core.tables import TableError, read_table, suggest_plan

DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y"]
UNITS = {"amount": "EUR", "count": "count", "share": "%"}


def random_table(random):
    n = int(random.integers(25, 60))
    frame = pd.DataFrame(
        {
            "town": random.permutation(
                np.resize(["Málaga", "New York", "Oslo, NO", 'The "Bay"'], n)
            ),
            "amount": random.normal(500, 3000, n).round(2),
            "count": random.integers(0, 30_000, n),
            "share": random.integers(0, 1000, n) / 1000,
            "code": random.permutation(np.resize(["007", "042", "100"], n)),
            "day": pd.Timestamp("2020-01-13") + pd.to_timedelta(np.arange(n) * 17, "D"),
            "member": random.random(n) < 0.5,
            "outcome": random.permutation(np.resize(["Won", "Lost"], n)),
        }
    )
    frame.loc[random.choice(n, 3), "amount"] = np.nan
    return frame[list(random.permutation(frame.columns))]


def write_in_a_random_style(frame, random):
    def pick(options):
        return options[random.integers(len(options))]

    point, group = pick([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0"), (".", "'")])
    money, negative = pick(["{}", "${}", "{} €"]), pick(["-{}", "({})"])
    blank, dates, percent = (
        pick(["", "?", "N/A", "---", " ", "NA"]),
        pick(DATE_STYLES),
        pick([0, 1]),
    )
    truth = pick([("FALSE", "TRUE"), ("false", "true"), ("False", "True")])

    def number(value, decimals):
        return f"{value:,.{decimals}f}".translate({ord(","): group, ord("."): point})

    def amount(value):
        written = money.format(number(abs(value), 2))
        return blank if np.isnan(value) else negative.format(written) if value < 0 else written

    writers = {
        "amount": amount,
        "count": lambda value: number(value, 0),
        "share": lambda value: number(value * 100, 1) + "%" if percent else number(value, 3),
        "day": lambda value: value.strftime(dates),
        "member": lambda value: truth[value],
    }
    names = list(frame.columns)
    rows = [[writers.get(n, str)(v) for n, v in row.items()] for row in frame.to_dict("records")]
    for name, change in (("town", str.upper), ("outcome", str.lower), ("code", " {} ".format)):
        row = pick(rows)
        row[names.index(name)] = change(row[names.index(name)])
    if pick([0, 1]):
        rows.insert(int(random.integers(1, len(rows))), [])
    above = pick([[], [["Sales, by town"], []], [["Exported", "2024-05-01"], ["By", "Ann"]]])
    units = pick([[], [[UNITS.get(name, "") for name in names]]])
    total = ["Total" if name == "town" else "9" if name in UNITS else "" for name in names]
    below = pick([[], [total], [[], ["Source: the till"]], [total, ["* provisional"]]])
    rows = [*above, names, *units, *rows, *below]
    if pick([0, 1]):  # as a spreadsheet saves it
        margin = pick([[], [""]])
        rows = [margin + row + [""] * (len(names) + 1 - len(row)) for row in rows]

    text = io.StringIO()
    style = {"delimiter": pick(",;\t|"), "lineterminator": pick(["\n", "\r\n", "\r"])}
    csv.writer(text, quoting=pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **style).writerows(rows)
    return text.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def answers(table):
    dataset = prepare(table, suggest_plan(table))
    return grow_forest(dataset, default_settings(dataset), 3).answers(dataset.X)


@pytest.mark.parametrize("seed", range(40))
def test_any_style_reads_back_the_same_and_grows_the_same_forest(seed):
    random = np.random.default_rng(seed)
    frame = random_table(random)
    styled = read_table(write_in_a_random_style(frame, random))
    pd.testing.assert_frame_equal(
        styled.frame.astype(object), frame.astype(object), check_exact=True
    )
    clean = read_table(frame.to_csv(index=False).encode())
    assert np.array_equal(answers(styled), answers(clean))


PIECES = [
    *(
        ",",
        ",",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        "\n",
        "\r",
        '"',
        " ",
        "1",
        "0",
        "2.5",
        "-",
        "(",
        "%",
        "$",
    ),
    *("a", "Yes", "NA", "Total", "é", "1/2/2020", "12:30", "1e999", "sep=", "\0", "²", "٣", "2020"),
]


@pytest.mark.parametrize("seed", range(2))
def test_nonsense_is_read_or_refused_and_never_crashes(seed):
    random, read = np.random.default_rng(seed), 0
    for _ in range(60):
        data = "".join(random.choice(np.array(PIECES, object), random.integers(1, 60))).encode()
        try:
            table = read_table(data)
            read += 1
            plan = suggest_plan(table)
            check_table(table, plan)
            prepare(table, plan)
        except TableError as error:
            assert str(error).endswith(".")
    assert read > 10
