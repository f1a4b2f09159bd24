"""The user's threshold, and the class they look for."""

from dataclasses import asdict

from forest_core.engine import Settings
from forest_core.evaluation.decisions import Threshold, default_positive
from forest_ui.page import workspace
from forest_ui.widgets.choices import recall, remember


def current_threshold() -> Threshold | None:
    """The user's decision threshold, or None for the majority vote."""
    saved = recall("threshold")
    return Threshold(**saved) if saved else None


def set_threshold(threshold: Threshold | None) -> None:
    if threshold and threshold.share == 0.5 and workspace().dataset.n_classes == 2:
        threshold = None  # this is the majority vote, which has its own rule for ties
    remember(positive=current_positive(), threshold=threshold and asdict(threshold))


def current_positive() -> int:
    """The class that the curves and the threshold are about."""
    threshold = current_threshold()
    if threshold is not None:
        return threshold.positive
    return int(recall("positive", default_positive(workspace().dataset)))


def set_tuned(settings: Settings | None, fair_score: str = "") -> None:
    """Note that a search chose these settings, and what they scored on held-back rows."""
    remember(tuned=settings and (settings, fair_score))


def tuning_caution(settings: Settings) -> str | None:
    """None unless a search chose these settings."""
    tuned, fair_score = recall("tuned") or (None, "")
    if tuned != settings:
        return None
    picked = "A search picked these settings on these same rows, which flatters."
    return f"{picked} {fair_score}".strip()
