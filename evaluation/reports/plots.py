"""The report's plots, as SVG."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.secrets import redacted
from meeplegym.evaluation.figures.measures import is_rate

# Names stay text, which the browser draws in any script, and a $ in one is not mathematics.
_STYLE: Any = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "meeplegym", "font.size": 10}
_DASHES = ("-", "--", ":", "-.")
_COLOURS = 10


def _printable(name: str) -> str:
    return textwrap.fill("".join(letter if letter.isprintable() else " " for letter in redacted(name)), 40, max_lines=2)


def _svg(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    drawn = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return drawn.getvalue()


def interval_plot(entries: Sequence[Data], figure_name: str, axis: str, *, percent: bool = False) -> bytes:
    """A dot and its interval for each named entry, the first on top."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 0.9 + 0.36 * len(entries)), layout="constrained")
        axes = figure.subplots()
        for row, entry in enumerate(entries):
            axes.plot(entry.get(f"{figure_name}_ci") or [entry[figure_name]] * 2, [row, row], "|-", color="C0")
            axes.plot(entry[figure_name], row, "o", color="C0")
        axes.set_yticks(range(len(entries)), [_printable(entry.name) for entry in entries])
        axes.set(xlabel=axis, ylim=(len(entries) - 0.5, -0.5))
        axes.grid(axis="x", color="0.9")
        if percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        return _svg(figure)


def _trials_on(axes: Axes, summary: Data, target: Data, name: str) -> None:
    searched = summary.ranges[name]
    choices = [*map(str, searched["values"])]

    def draw(values: Sequence[Any], figures: Sequence[Data | None], label: str, **style: Any) -> None:
        for value, one in ((value, one) for value, one in zip(values, figures, strict=True) if one):
            place = value if searched.ordered else choices.index(str(value)) if str(value) in choices else math.nan
            axes.plot([place] * 2, one.ci or [one.mean] * 2, "-", color=style["color"], lw=1)
            axes.plot(place, one.mean, label=label, ls="", **style)
            label = ""

    tried = [one["values"][name] for one in summary.trials], [one.figures.get(target.measure) for one in summary.trials]
    draw(*tried, "a trial", color="C0", marker="o", ms=4)
    draw([summary.answer[name]], [target.answer], "the answer, on fresh set-ups", color="C1", marker="D")
    low, high = axes.get_ylim()
    band = low if target.low is None else target.low, high if target.high is None else target.high
    axes.axhspan(*band, color="0.9", zorder=0, label="the target")
    axes.set_xlabel(_printable(name))
    if not searched.ordered:
        axes.set_xticks(range(len(choices)), [*map(_printable, choices)], rotation=30, ha="right")
    elif all(isinstance(one, int) for one in tried[0]):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def trial_plot(summary: Data, target: Data) -> bytes:
    """A search's trials: one measure against each thing that was varied."""
    across = min(len(summary.ranges), 2)
    down = math.ceil(len(summary.ranges) / across)
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 0.6 + 3 * down), layout="constrained")
        for number, name in enumerate(summary.ranges, 1):
            _trials_on(axes := figure.add_subplot(down, across, number), summary, target, name)
            if is_rate(target.measure):
                axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.supylabel(_printable(target.measure), size=10)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
        return _svg(figure)


def learning_curves(curves: Mapping[str, Sequence[Sequence[Data]]]) -> bytes:
    """Each name's runs, in one colour and dash."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 4 + 0.12 * len(curves)), layout="constrained")
        axes, lines = figure.subplots(), []
        for number, runs in enumerate(curves.values()):
            colour, dash = f"C{number % _COLOURS}", _DASHES[number % len(_DASHES)]
            for points in runs:
                steps = [point.steps for point in points]
                lows, highs = ([point.win_rate_ci[end] for point in points] for end in (0, 1))
                drawn = axes.plot(steps, [point.win_rate for point in points], dash, color=colour, marker=".")
                axes.fill_between(steps, lows, highs, color=colour, alpha=0.12, lw=0)
            lines += drawn
        axes.set(xlabel="training steps", ylabel="win rate on validation episodes", xlim=(0, None), ylim=(0, 1))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(lines, [*map(_printable, curves)], loc="outside lower center", ncols=2, frameon=False)
        return _svg(figure)
