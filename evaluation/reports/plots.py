"""The report's plots, as SVG."""

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.secrets import redacted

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


def learning_curves(curves: Mapping[str, Sequence[Sequence[Data]]]) -> bytes:
    """Each name's runs, in one colour and dash."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7.5, 4 + 0.12 * len(curves)), layout="constrained")
        axes, lines = figure.subplots(), []
        for number, runs in enumerate(curves.values()):
            colour, dash = f"C{number % _COLOURS}", _DASHES[number % len(_DASHES)]
            for points in runs:
                steps, ends = [point.steps for point in points], [point.win_rate_ci for point in points]
                drawn = axes.plot(steps, [point.win_rate for point in points], dash, color=colour, marker=".")
                axes.fill_between(
                    steps, [end[0] for end in ends], [end[1] for end in ends], color=colour, alpha=0.12, lw=0
                )
            lines += drawn
        axes.set(xlabel="training steps", ylabel="win rate on validation episodes", xlim=(0, None), ylim=(0, 1))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(lines, [*map(_printable, curves)], loc="outside lower center", ncols=2, frameon=False)
        return _svg(figure)
