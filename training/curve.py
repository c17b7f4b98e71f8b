"""The learning curve, as a picture and as a table."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from meeplegym.envs.io.files import write_atomically
from meeplegym.training.runs import Measurement


def write_table(path: Path, points: Sequence[Measurement]) -> None:
    lines = ["steps,seconds,episodes,win_rate,win_rate_low,win_rate_high,mean_return,mean_return_low,mean_return_high"]
    for point in points:
        figures = (point.win_rate, *point.win_rate_ci, point.mean_return, *point.mean_return_ci)
        lines.append(f"{point.steps},{point.seconds:.1f},{point.episodes}," + ",".join(f"{one:.4f}" for one in figures))
    write_atomically(path, "\n".join(lines) + "\n")


def draw_curve(
    path: Path,
    title: str,
    points: Sequence[Measurement],
    baselines: Mapping[str, float] | None = None,
    imitated_steps: int = 0,
) -> None:
    """`baselines` are other agents' win rates on the same episodes."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    figure = Figure(figsize=(8, 4.5))
    figure.subplots_adjust(left=0.095, right=0.975, bottom=0.18, top=0.935)  # a layout engine would draw it twice
    axes, steps = figure.subplots(), [point.steps for point in points]
    axes.plot(steps, [point.win_rate for point in points], marker="o", markersize=3, label="policy (95% interval)")
    lows, highs = zip(*(point.win_rate_ci for point in points), strict=True)
    axes.fill_between(steps, lows, highs, alpha=0.2, linewidth=0)
    for index, (name, rate) in enumerate((baselines or {}).items(), 1):
        axes.axhline(rate, color=f"C{index}", linestyle="--", linewidth=1, label=name)
    if imitated_steps:
        axes.axvspan(0, min(imitated_steps, steps[-1]), color="0.93", zorder=0, label="imitation")
    axes.set_title(title, y=1, parse_math=False)
    axes.set(xlabel="training steps", ylabel="win rate on validation episodes", xlim=(0, None), ylim=(0, 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="lower center", ncols=5, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    write_atomically(path, picture.getvalue())
