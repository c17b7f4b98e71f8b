"""Summaries as tables of text, which the command line prints and the report lays out."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from meeplegym.envs.core.data import Data

Shades = dict[tuple[int, int], float]
_MOST_HEAT_MAPS, _MOST_PRINTED_COLUMNS = 24, 14


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    shades: Shades = field(default_factory=dict)  # from -1 to 1, by row and column
    brief: bool = True  # short enough for the command line
    wide: bool = False  # but only without its intervals

    def printed_rows(self) -> Sequence[Sequence[str]]:
        if not self.wide:
            return self.rows
        return [[re.sub(r" \([-\d.]+ to [-\d.]+\)$", "", cell) for cell in row] for row in self.rows]


def figure_text(source: Data | None, name: str, form: str, scale: float = 1.0) -> str:
    """A value and its interval; blank where no episode finished."""
    if not source or name not in source:
        return ""
    ends = source.get("ci" if name == "mean" else f"{name}_ci")
    return format(scale * source[name], form) + (
        f" ({scale * ends[0]:{form}} to {scale * ends[1]:{form}})" if ends else ""
    )


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    scale, unit = (1.0, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "us")
    return f"{seconds * scale:.3g} {unit}"


_FIGURES: dict[str, Callable[[Data], str]] = {
    "win rate": lambda one: figure_text(one, "win_rate", ".1%"),
    "mean return": lambda one: figure_text(one, "mean_return", "z.3f"),
    "per decision": lambda one: _duration(one.get("seconds_per_decision")),
}
_MISHAPS = {"truncated": "truncated", "illegal_actions": "illegal actions", "errors": "failures"}
_DIFFERENCES = ["pairs", "win rate, points", "mean return"]


def _usual_figures(entries: Sequence[Data], leading: Callable[[Data], list[str]]) -> tuple[list[str], list[list[str]]]:
    """The usual columns, and those for mishaps that happened. Each row begins with its entry's `leading` cells."""
    shown = {name: cell for name, cell in _FIGURES.items() if any(map(cell, entries))}
    mishaps = [key for key in _MISHAPS if any(one.get(key) for one in entries)]
    rows = [
        leading(one) + [cell(one) for cell in shown.values()] + [f"{one.get(key, 0):,}" for key in mishaps]
        for one in entries
    ]
    return [*shown, *(_MISHAPS[key] for key in mishaps)], rows


def _sides(title: str, sides: Sequence[Data]) -> Table:
    header, rows = _usual_figures(sides, lambda one: [one.name, f"{one.episodes:,}"])
    return Table(title, ["agent", "games", *header], rows)


def _changes(difference: Data | None) -> list[str]:
    """In the win rate, and in the mean return."""
    if difference is None:
        return ["baseline", "baseline"]
    return [figure_text(difference, "win_rate", "+z.1f", 100), figure_text(difference, "mean_return", "+z.3f")]


def _counted(entries: Sequence[Data]) -> dict[str, list[str]]:
    """Each statistic that is not 0 in every entry, with a cell for each."""
    stats = [one.get("stats", {}) for one in entries]
    names = dict.fromkeys(name for one in stats for name, stat in one.items() if stat.mean)
    return {name.replace("_", " "): [figure_text(one.get(name), "mean", "z.2f") for one in stats] for name in names}


def _statistics(title: str, names: Sequence[str], entries: Sequence[Data]) -> Iterator[Table]:
    if rows := [[name, *cells] for name, cells in _counted(entries).items()]:
        yield Table(title, ["per episode", *names], rows)


def _win_matrix(game: Data) -> Table:
    names, rows, shades = [one.name for one in game.agents], [], Shades()
    for row, name in enumerate(names):
        cells = [game.win_matrix[name].get(other) for other in names]
        rows.append([name, *(figure_text(cell, "win_rate", ".1%") for cell in cells)])
        shades |= {
            (row, at): 2 * cell.win_rate + cell.draw_rate + cell.get("capped_rate", 0) - 1
            for at, cell in enumerate(cells, 1)
            if cell
        }
    how = "had a higher return than the column's on the same set-up" if game.cooperative else "beat the column's"
    capped = " A capped game is no win for either." * any(one.get("truncated", 0) for one in game.agents)
    return Table(f"{game.name}: win matrix", ["", *names], rows, f"How often the row's agent {how}.{capped}", shades)


def game_tables(game: Data) -> Iterator[Table]:
    rated = any("elo" in one for one in game.agents)
    header, rows = _usual_figures(
        game.agents, lambda one: [one.name, *[figure_text(one, "elo", "+z.0f")] * rated, f"{one.games:,}"]
    )
    capped = rated and any(one.get("truncated") for one in game.agents)
    note = "Ratings leave out capped games, and their intervals allow for any result of them." * capped
    yield Table(f"{game.name}: standings", ["agent", *["Elo"] * rated, "games", *header], rows, note)
    if len(game.agents) > 1:
        yield _win_matrix(game)
    yield from _statistics(f"{game.name}: statistics", [one.name for one in game.agents], game.agents)


def overall_tables(summary: Data) -> Iterator[Table]:
    if summary.overall:
        rows = [[one.name, figure_text(one, "iqm", ".1%"), str(one.scores)] for one in summary.overall]
        note = "A score is one run's wins, and half its draws, in one game."
        yield Table("Across games and runs", ["agent", "interquartile mean", "scores"], rows, note)


def tournament_tables(summary: Data) -> Iterator[Table]:
    for game in summary.games:
        yield from game_tables(game)
    yield from overall_tables(summary)


def comparison_tables(summary: Data) -> Iterator[Table]:
    sides, difference = [summary.agent, summary.baseline], summary.difference
    yield _sides("Agents", sides)
    yield from _statistics("Statistics", [*(one.name for one in sides), "difference"], [*sides, difference])
    note = f"The verdict rests on the return's {100 - 100 * summary.alpha:g}% interval"
    note += ", the only one that allows for stopping early." if summary.sequential else "."
    if unsettled := summary.get("unsettled"):
        note += f" It must also hold however the {unsettled:,} capped or failed episodes had ended."
    row = [f"{difference.pairs:,}", *_changes(difference), summary.verdict]
    title = f"{summary.agent.name} less {summary.baseline.name}"
    yield Table(title, [*_DIFFERENCES, "verdict"], [row], note)


def exploit_tables(summary: Data) -> Iterator[Table]:
    yield _sides(f"In one seat, with {summary.agent} in any others", [summary.response, summary.itself])
    note = f"In mean return, its exploitability is at least {summary.at_least:.3f}. A better response may exist."
    if summary.unsettled:
        note += f" That holds however the {summary.unsettled:,} capped or failed episodes had ended."
    yield Table("The response's gain", _DIFFERENCES, [[f"{summary.gain.pairs:,}", *_changes(summary.gain)]], note)


def _heat_maps(
    summary: Data, title: str, value: Callable[[Data], float | None], text: Callable[[Data], str]
) -> Iterator[Table]:
    """The two longest axes make a map, and there is one for each value of the others."""
    varied = sorted(
        (name for name in summary.axes if len(summary.axes[name]) > 1), key=lambda one: -len(summary.axes[one])
    )
    (down, across), others = [*varied, "", ""][:2], varied[2:]
    values = {"": [""]} | summary.axes
    cells = {tuple(cell.settings.get(name, "") for name in (down, across, *others)): cell for cell in summary.cells}
    largest = max((abs(value(cell) or 0.0) for cell in summary.cells), default=0.0) or 1.0
    for rest in list(product(*(values[name] for name in others)))[:_MOST_HEAT_MAPS]:
        grid = [[cells[row, column, *rest] for column in values[across]] for row in values[down]]
        shades = {
            (row, column): shade / largest
            for row, line in enumerate(grid)
            for column, shade in enumerate(map(value, line), 1)
            if shade is not None
        }
        if shades:
            rows = [[name, *map(text, line)] for name, line in zip(values[down], grid, strict=True)]
            where = "".join(f", {name} {one}" for name, one in zip(others, rest, strict=True))
            header = [down, *(f"{across} {one}".strip() for one in values[across])]
            yield Table(title + where, header, rows, shades=shades, brief=False)


def sweep_tables(summary: Data) -> Iterator[Table]:
    def wins(cell: Data) -> str:
        return _changes(cell.difference)[0]

    yield from _heat_maps(summary, "Win rate", lambda cell: cell.get("win_rate"), _FIGURES["win rate"])
    yield from _heat_maps(
        summary, "Change in win rate, points", lambda cell: (cell.difference or {}).get("win_rate"), wins
    )
    header, rows = _usual_figures(summary.cells, lambda cell: [*cell.settings.values()])
    rows = [row + _changes(cell.difference) for cell, row in zip(summary.cells, rows, strict=True)]
    baseline = ", ".join(f"{name}={value}" for name, value in summary.baseline.items())
    note = f"A change is the paired difference from the cell with {baseline}."
    yield Table("Cells", [*summary.axes, *header, "change in wins, points", "change in return"], rows, note)
    if diverged := [[*cell.settings.values(), cell.diverged] for cell in summary.cells if cell.get("diverged")]:
        yield Table("Cells that diverged", [*summary.axes, "cause"], diverged, "Each plays its last sound policy.")
    if counted := _counted(summary.cells):
        header = [*summary.axes, *counted]
        rows = [[*cell.settings.values(), *row] for cell, *row in zip(summary.cells, *counted.values(), strict=True)]
        yield Table("Statistics", header, rows, brief=len(header) <= _MOST_PRINTED_COLUMNS, wide=True)
    if groups := summary.across_seeds:
        rows = [[*one.settings.values(), str(one.seeds), figure_text(one, "iqm", ".1%")] for one in groups]
        yield Table("Across training seeds", [*groups[0].settings, "seeds", "win rate, interquartile mean"], rows)


def single_tables(summary: Data) -> Iterator[Table]:
    rows = [[name, f"{summary.steps:,}"] for name in ["steps"] if name in summary]
    rows += [[f"{name} rate", figure_text(summary, f"{name}_rate", ".1%")] for name in ("win", "draw", "loss")]
    rows += [[f"mean {name}", figure_text(summary, f"mean_{name}", "z.3f")] for name in ("return", "decisions")]
    mishaps = _MISHAPS | {"opponent_illegal_actions": "opponent's illegal actions"}
    rows += [[words, f"{summary[name]:,}"] for name, words in mishaps.items() if summary.get(name)]
    yield Table("Results", ["", summary.agent], rows)
    yield from _statistics("Statistics", [summary.agent], [summary])
    if summary.get("regret"):
        yield from _regret(summary.regret)


def _regret(regret: Data) -> Iterator[Table]:
    rows = [
        [one.kind, figure_text(one, "per_episode", "z.3f"), f"{one.decisions:.1f}"] for one in regret.get("by_kind", ())
    ]
    rows += [["all", figure_text(regret, "per_episode", "z.3f"), ""]]
    exact = regret.get("exact", True)
    note = f"Per decision it is {figure_text(regret, 'per_decision', 'z.4f')}. "
    note += (
        "It is exact, against best play."
        if exact
        else f"It is estimated against search, by playouts, in {regret.episodes:,} episodes."
    )
    yield Table(
        "Regret" if exact else "Estimated regret", ["kind of decision", "lost per episode", "decisions"], rows, note
    )
    if never := regret.get("never_played"):
        rows = [[one.kind, f"{one.advised:.2f}"] for one in never]
        yield Table("What it never does", ["kind of action", "advised per episode"], rows)
    if regret.blunders:
        rows = [[str(one.episode_index), one.played, one.best, f"{one.loss:.3f}"] for one in regret.blunders]
        yield Table(
            "Worst blunders", ["episode", "played", "better", "lost"], rows, "The report shows their positions."
        )


def suite_tables(summary: Data) -> Iterator[Table]:
    rows = [
        [
            one.name,
            f"{one.episodes:,}",
            f"{one.measure} {figure_text(one, 'value', 'z.2f')}",
            f"{one.random:.2f}",
            f"{one.strongest:.2f}, {one.strongest_agent}",
            figure_text(one, "score", "z.0f"),
        ]
        for one in summary.parts
    ]
    rows.append(["Overall", f"{summary.episodes:,}", "", "", "", figure_text(summary, "score", "z.0f")])
    note = "`random` scores 0, and the strongest built-in agent 100."
    yield Table("Scores", ["part", "games", "mean", "random", "strongest", "score"], rows, note)


def closing_tables(summary: Data) -> Iterator[Table]:
    """What the agents counted, and where they failed."""
    if agents := summary.get("usage"):
        names = dict.fromkeys(name for one in agents for name in one.per_game)
        rows = [[name.replace("_", " "), *(f"{one.per_game.get(name, 0):,.1f}" for one in agents)] for name in names]
        if any(one.unreadable_rate is not None for one in agents):
            rows.append(["share of replies unreadable", *(f"{one.unreadable_rate or 0:.1%}" for one in agents)])
        yield Table("Counted by the agents", ["per game", *(one.agent for one in agents)], rows)
    if summary.get("errors"):
        rows = [[one.agent or "", f"{one.episodes:,}", one.error] for one in summary.error_causes]
        note = "Each is its agent's loss in the figures above. Resuming the run plays them again."
        yield Table(f"Failed episodes: {summary.errors:,}", ["agent", "episodes", "cause"], rows, note)
