"""The report's sections on the data, the drivers, a tree, the settings and the predictions."""

import math

from forest_core.engine import node_stats
from forest_core.evaluation.checks import Finding
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.effects import main_effect
from forest_core.explain.importance import column_importance
from forest_core.explain.related import related_columns
from forest_core.progress import Report
from forest_core.tables.words import count, quote, quoted
from forest_ui.present import text
from forest_ui.present.diagrams import PAGE, draw_tree
from forest_ui.present.drivers import effect_figures, figures
from forest_ui.present.drivers import wording as driver_words
from forest_ui.present.predictions import wording
from forest_ui.present.predictions.preview import preview
from forest_ui.present.quality.wording import threshold_rule
from forest_ui.present.report.parts import (
    LISTED_ROWS,
    Block,
    Bullets,
    Chart,
    Drawing,
    Listing,
    ReportSubject,
    Text,
    TextTable,
)

_MOST_NAMES = 60
_EFFECTS = 4
_LISTED_COLUMNS = 6
_ABOUT_EFFECTS = (
    "Each column took its values in turn in {rows}, with all else unchanged (partial dependence). "
    "That shows what the forest does, and is not proof of cause."
)


def data(subject: ReportSubject, findings: list[Finding]) -> list[Block]:
    table, dataset = subject.table, subject.forest.dataset
    n_rows, n_columns = table.frame.shape
    kind = f"one of {dataset.n_classes} classes" if dataset.is_classification else "a number"
    rows = "all of them" if dataset.n_rows == n_rows else f"{dataset.n_rows:,} of them"
    names = dataset.encoder.names
    facts = [
        ("Table", f"{table.name}: {count(n_columns, 'column')} and {count(n_rows, 'row')}"),
        ("Rows learned from", rows.capitalize()),
        ("Column predicted", f"{quote(dataset.target.name)}, as {kind}"),
        (f"Columns used ({len(names):,})", quoted(names, _MOST_NAMES)),
        ("Columns left out", quoted(subject.plan.excluded, _MOST_NAMES) or "None"),
    ]
    notes = [finding.message for finding in findings if finding.fixed or not finding.serious]
    notes += [remark.text for remark in table.reading.remarks if not remark.doubtful]
    return [TextTable((), facts, "words"), Bullets(notes)]


def drivers(subject: ReportSubject, evaluation: Evaluation, progress: Report) -> list[Block]:
    """The first block is the section's answer."""
    forest, dataset = subject.forest, subject.forest.dataset
    found = column_importance(forest, evaluation, lambda share: progress(0.6 * share))
    headline, detail = driver_words.importance_answer(dataset, found)
    blocks: list[Block] = [Text(headline, "lead"), Text(detail)]
    legend = driver_words.importance_legend(found)
    blocks.append(Chart("What matters", legend, figures.importance_bars(dataset, found)))
    if related := driver_words.related_note(
        dataset, related_columns(dataset, found.order.tolist())
    ):
        blocks.append(Text(related, "small"))
    of_class = subject.positive if dataset.is_classification else None
    leaders = found.leaders[:_EFFECTS].tolist()
    for place, column in enumerate(leaders):
        progress(0.6 + 0.4 * place / len(leaders))
        effect = main_effect(forest, evaluation, column, of_class)
        title = f"How {text.column_name(dataset, column)} acts"
        figure = effect_figures.effect_curve(dataset, effect)
        figure["layout"]["height"] = 260
        caption = driver_words.effect_answer(dataset, effect, found)
        if rare := effect.sweeps[0].levels_left_out:
            caption += f" {rare:,} other values are not shown."
        blocks.append(Chart(title, caption, figure, half=True))
    if leaders:
        blocks.append(Text(_ABOUT_EFFECTS.format(rows=count(len(effect.rows), "row")), "small"))
    return blocks


def tree(subject: ReportSubject) -> list[Block]:
    forest = subject.forest
    chosen = forest.trees[subject.tree]
    about = (
        f"Tree {subject.tree + 1:,} of {forest.n_trees:,} has "
        f"{count(chosen.n_leaves, 'leaf', 'leaves')}. Each tree is grown on its own random sample "
        "and asks different questions, so read this as an example and not as the forest's rule."
    )
    return [Text(about), Drawing(draw_tree(chosen, node_stats(chosen), form=PAGE).svg)]


def settings(subject: ReportSubject) -> list[Block]:
    forest = subject.forest
    chosen, dataset = forest.settings, forest.dataset
    drawn = "once per tree" if chosen.features_per_tree else "at each split"
    replaced = "with" if chosen.bootstrap else "without"
    rows = [
        ("Number of trees", f"{forest.n_trees:,}"),
        ("Features per split (m)", f"{chosen.m(dataset)} of {dataset.n_features:,}, drawn {drawn}"),
        (
            "Sample fraction",
            f"{chosen.max_samples:g}: {count(chosen.draws(dataset), 'draw')} a tree, "
            f"{replaced} replacement",
        ),
        ("Impurity", chosen.criterion.capitalize() if dataset.is_classification else "Variance"),
    ]
    if dataset.is_classification:
        rule = threshold_rule(dataset, subject.threshold) if subject.threshold else "majority vote"
        rows += [
            ("Classes balanced", "Yes" if chosen.by_class(dataset) else "No"),
            ("Decision", text.capital(rule)),
        ]
    limits = [
        f"{name} {value:,g}"
        for name, value, unlimited in (
            ("greatest depth", chosen.max_depth, None),
            ("most leaves", chosen.max_leaf_nodes, None),
            ("smallest leaf", chosen.min_samples_leaf, 1),
            ("smallest node to split", chosen.min_samples_split, 2),
            ("least gain", chosen.min_impurity_decrease, 0),
            ("pruning strength", chosen.ccp_alpha, 0),
        )
        if value != unlimited
    ]
    rows += [
        ("Limits on a tree", "; ".join(limits).capitalize() or "None: grown in full"),
        ("Random seed", str(chosen.seed)),
    ]
    return [TextTable((), rows, "words")]


def predictions(subject: ReportSubject, listing: Listing) -> list[Block]:
    scored, threshold = listing.scored, subject.threshold
    shown = preview(scored, threshold, listing.order, LISTED_ROWS, _LISTED_COLUMNS)

    def cell(name: str, value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        if math.isnan(value):
            return ""
        return text.percent(value) if name == shown.share else f"{value:.12g}"

    rows = [
        [f"{number:,}", *map(cell, shown.frame.columns, values)]
        for number, *values in shown.frame.itertuples(name=None)
    ]
    familiar = wording.familiar_note(scored)
    return [
        Text(wording.summary(scored, listing.noun, threshold), "lead"),
        Text(wording.method(scored, subject.forest.n_trees, threshold)),
        *([Text(familiar, "warning")] if familiar else []),
        Bullets([wording.novelty_line(novelty) for novelty in scored.novelties]),
        Text(f"From {scored.table.name}: {shown.extent}. {listing.order}.", "small"),
        TextTable(["Row", *shown.frame.columns], rows, "dense"),
    ]
