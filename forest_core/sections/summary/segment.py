"""A segment as a line of HTML, styled by assets/summary/summary.css."""

from html import escape

from forest_core.explain.segments import Segment
from forest_core.sections.summary.outcome import ShownOutcome
from forest_core.sections.summary.wording import condition_words, segment_sentence


def segment_html(outcome: ShownOutcome, segment: Segment) -> str:
    mark, side = ("▲", "high") if segment.high else ("▼", "low")
    tests = (escape(condition_words(outcome.dataset, test)) for test in segment.conditions)
    return (
        f'<div class="fx-segment"><b>{escape(outcome.show(segment.observed))}'
        f"<small>{mark} {side}</small></b><div>"
        f"<p>{' and '.join(f'<strong>{test}</strong>' for test in tests)}</p>"
        f"<p>{escape(segment_sentence(outcome, segment))}</p></div></div>"
    )
