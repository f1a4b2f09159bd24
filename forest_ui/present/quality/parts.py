"""Several forests or models side by side, for the Quality and Tune pages."""

from collections.abc import Sequence
from typing import NamedTuple

from forest_core.evaluation.intervals import Estimate
from forest_core.evaluation.scores import Evaluation
from forest_ui.present import theme
from forest_ui.present.figures.parts import Figure, bars, error_axis, figure, name_axis, whiskers
from forest_ui.present.measures import error_name, error_text, in_units
from forest_ui.present.quality.wording import show_interval


class Contender(NamedTuple):
    name: str
    judged: Evaluation
    remark: str = ""
    main: bool = False


def contest_figure(contenders: Sequence[Contender], equal_classes: bool) -> Figure:
    """Errors with their 95% intervals, one under another."""
    dataset = contenders[0].judged.dataset
    errors = [contender.judged.error(equal_classes) for contender in contenders]
    shown = [Estimate(*in_units(dataset, error).tolist()) for error in errors]
    colours = [theme.ACCENT if c.main else theme.MUTED for c in contenders]
    hover = [f"95% interval {show_interval(dataset, error)}" for error in errors]
    lengths = [error.value for error in shown]
    names = [c.name + f" ({c.remark})" * bool(c.remark) for c in contenders]
    after = [f"  <b>{error_text(dataset, error.value)}</b>" for error in errors]
    title = f"{error_name(dataset, equal_classes)}, with its 95% interval. Shorter is better."
    return figure(
        [bars(lengths, colours, hover, error_x=whiskers(shown), width=0.55)],
        error_axis(dataset) | {"title": {"text": title}},
        name_axis(names, length=80, downward=True, after=after),
        height=70 + 34 * len(names),
        margin={"t": 5},
    )
