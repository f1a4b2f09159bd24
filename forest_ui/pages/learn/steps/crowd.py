"""Step 1: weak guessers make a strong majority, unless they think alike."""

import streamlit as st

from forest_core.lessons.crowd import LARGEST, Crowd
from forest_core.sections import text, theme
from forest_core.sections.figures import parts
from forest_ui.pages.learn import pictures
from forest_ui.pages.learn.quiz import Outcome, about, nearest
from forest_ui.pages.learn.stage import Dial, Stage

_QUESTIONS = 10
_SKILL, _LIKENESS = 60, 50  # per cent, for the question and its answer
_POOR_SKILL = 45


def ask_a_crowd(stage: Stage) -> Outcome:
    size, skill, likeness = stage.sliders(
        Dial("size", "Guessers", range(1, LARGEST + 1, 2), 11),
        Dial("skill", "Skill (%)", range(40, 91), _SKILL),
        Dial("likeness", "Likeness (%)", range(0, 101, 5), 0),
    )
    stage.cue(size=LARGEST)
    stage.cue(skill=_POOR_SKILL)
    stage.cue(skill=_SKILL, likeness=_LIKENESS)
    crowd = Crowd(skill / 100, likeness / 100)
    chances = crowd.majority_right()
    sizes = range(1, size + 1, 2)
    traces = [
        parts.line([1, LARGEST], [crowd.skill] * 2, "One guesser", theme.MUTED, "dash"),
        parts.line(sizes, [chances[n] for n in sizes], "Majority", theme.ACCENT),
        parts.dot(size, chances[size], theme.ACCENT),
    ]
    left, right = st.columns([11, 10])
    with left:
        stage.show(_quiz_sheet(crowd, size))
    with right:
        share = parts.axis("Chance of being right", 0, 1, share=True)
        chart = parts.figure(traces, parts.axis("Guessers", 1, LARGEST), share)
        stage.chart(chart, "How often the majority is right as the crowd grows")

    apart, alike = (Crowd(_SKILL / 100, n / 100).majority_right()[LARGEST] for n in (0, _LIKENESS))
    facts = {
        "crowd": text.count(size, "guesser"),
        "skill": f"{skill}%",
        "majority": text.percent(chances[size], 1),
        "largest": LARGEST,
        "asked_skill": f"{_SKILL}%",
        "asked_likeness": f"{_LIKENESS}%",
        "apart": text.percent(apart),
        "alike": text.percent(alike),
    }
    return Outcome(facts, nearest(apart, [0.6, 0.75, 0.98], about))


def _quiz_sheet(crowd: Crowd, size: int) -> str:
    rows = []
    for number, right in enumerate(crowd.quiz(size, _QUESTIONS), 1):
        ticks = ('<i class="lx-hit"></i>' if hit else "<i></i>" for hit in right)
        verdict = pictures.verdict(right.mean() > 0.5, f"{right.sum()} of {size}")
        rows.append([str(number), pictures.tag("div", "lx-ticks", *ticks), verdict])
    return pictures.table(["Question", "● right   ○ wrong", "Majority"], rows, "lx-sheet")
