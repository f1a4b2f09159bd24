"""Step 6: each tree sees only some of the rows."""

from math import comb

from forest_core.engine import NumberSplit, Settings, grow_forest
from forest_core.lessons import article, roots, splitting
from forest_core.lessons.trial import forest_settings
from forest_core.sections import text
from forest_ui.pages.learn import pictures, small_forests, tables
from forest_ui.pages.learn.quiz import Outcome, about, nearest, scripted
from forest_ui.pages.learn.stage import Dial, Stage
from forest_ui.pages.learn.steps.features import N_COUNTED, root_table

_K = len(article.FOUR_ROWS[0])


def some_rows(stage: Stage) -> Outcome:
    games, saints = stage.games, tables.saints()
    seed = stage.redraw("Draw new samples")
    if not stage.own:
        stage.button("The article’s samples", disabled=seed == 0, seed=0)
    given = None if seed or stage.own else article.FOUR_ROWS
    m = forest_settings(games).m(games) if stage.own else article.M
    seed = tables.article_forest().settings.seed if given else seed
    settings = Settings(m, _K / saints.n_rows, bootstrap=False, seed=seed, samples=given)
    forest = grow_forest(games, settings, small_forests.MOST_TREES)
    stage.show(pictures.legend(games), small_forests.side_by_side(forest, left_out=True))

    k, splits = settings.draws(games), [tree.split(0) for tree in forest.trees]
    n_roots = len({split.question() for split in splits if split})
    facts: dict[str, object] = {"k": k, "n": games.n_rows, "m": m, "roots": n_roots}
    cases = {"opening": ("none", "one", "several")[min(n_roots, 2)]}
    if stage.own:
        shared = k / games.n_rows
        quiz = nearest(shared, [0.3, 0.6, 0.9], about)
        return Outcome(facts | {"shared": text.percent(shared)}, quiz, cases=cases)
    every, rank = tables.every_sample(_K), tables.column(games, "OppRk")
    usual = splitting.best_splits(games, "gini")[rank].split
    assert isinstance(usual, NumberSplit)
    facts |= {
        "samples": comb(games.n_rows, k),
        "perfect": every.n_perfect(rank),
        "cut": usual.question(),
        "perfect_at_cut": every.n_perfect_at(games, rank, usual.threshold),
    }
    quiz = nearest(every.n_perfect(rank), [0, 8, 24, len(every.samples)], str)
    return Outcome(facts, quiz, "result_article" if given else "result", cases)


def roots_again(stage: Stage) -> Outcome:
    games, n = tables.saints(), tables.saints().n_rows
    k, m = stage.sliders(
        Dial("k", "Games per tree", range(2, n + 1), n),
        Dial("m", "Features in a hand (m)", range(1, games.n_features + 1), article.M),
    )
    stage.cue(k=_K)
    stage.cue(m=article.M - 1)
    every = tables.every_sample(k)
    worked, gains = every.root_chances(m), tables.every_sample(n).gains[0]
    stage.show(root_table(games, gains, worked, roots.observed_roots(games, m, N_COUNTED, k, 0)))

    opponent, home = tables.column(games, "Opponent"), tables.column(games, "SaintsAtHome")
    before, after = (tables.every_sample(rows).root_chances(article.M) for rows in (n, _K))
    facts = {
        "k": k,
        "n": n,
        "m": m,
        "samples": text.count(len(every.samples), "possible sample"),
        "opponent": text.percent(round(worked[opponent], 9), 1),
        "asked_k": _K,
        "asked_m": article.M,
        "home": text.percent(after[home], 1),
        "opponent_before": text.percent(before[opponent]),
        "opponent_after": text.percent(after[opponent], 1),
    }
    return Outcome(facts, scripted(after[home] > 0))
