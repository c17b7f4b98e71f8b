"""The figures that `make leaderboard` has measured, as its page shows them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import meeplegym
from meeplegym.agents.learned.agent import shipped_file
from meeplegym.envs.io.files import read_json
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.figures.setting import listed_rules
from meeplegym.evaluation.statistics.intervals import difference_interval

RESULTS = Path(__file__).with_name("leaderboard.json")
GAMES = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
SEARCHES, BUDGETS, HEADLINE_BUDGET = ("mcts", "expert"), (0.000125, 0.0005, 0.002), 0.0005
Row = Mapping[str, Any]
Table = tuple[Sequence[str], list[Sequence[str]]]


def timed(search: str, seconds: float) -> str:
    return f"{search}:seconds={seconds}"


def hardest(game: str) -> str:
    """The part in which search has the most to gain."""
    return "challenge" if meeplegym.load_game(game).cooperative else "standard"


def _rows(game: str, part: str) -> Mapping[str, Row]:
    return read_json(RESULTS).get(game, {}).get(part, {})


def _wins(row: Row | None) -> str:
    if row is None:
        return "not run"
    low, high = row["win_rate_ci"]
    return f"{100 * row['win_rate']:.0f} ±{100 * max(high - row['win_rate'], row['win_rate'] - low):.0f}"


def headline() -> Table:
    agents = ["random", "greedy", "heuristic", "ppo", *(timed(search, HEADLINE_BUDGET) for search in SEARCHES)]
    lines: list[Sequence[str]] = []
    for game in GAMES:
        rows = [_rows(game, "standard").get(agent) for agent in agents]
        best = max((row["win_rate"] for row in rows if row), default=None)
        lines.append([game, *(f"**{_wins(row)}**" if row and row["win_rate"] == best else _wins(row) for row in rows)])
    return ["Game", *(f"`{agent.partition(':')[0]}`" for agent in agents)], lines


def _searches_compared() -> Iterator[tuple[str, Row, Row, float, Sequence[float]]]:
    for game in GAMES:
        plain, guided = (_rows(game, hardest(game)).get(timed(search, BUDGETS[-1])) for search in SEARCHES)
        if plain and guided:
            pairs = zip(plain["outcomes"], guided["outcomes"], strict=True)
            gains = np.array(["LDW".index(second) - "LDW".index(first) for first, second in pairs])
            yield game, plain, guided, gains.mean(), difference_interval(np.bincount(gains + 2, minlength=5))


def searches() -> Table:
    return ("Game", "`mcts` wins", "`expert` wins", "Gain in mean return", "Games"), [
        (game, _wins(plain), _wins(guided), f"{gain:+.2f} ({low:+.2f} to {high:+.2f})", f"{plain['episodes']:,}")
        for game, plain, guided, gain, (low, high) in _searches_compared()
    ]


def presets() -> Table:
    columns = [(part, agent) for part in ("starter", "challenge") for agent in ("random", "heuristic", "ppo")]
    return ["Game", *(f"{part}: `{agent}`" for part, agent in columns)], [
        [game, *(_wins(_rows(game, part).get(agent)) for part, agent in columns)]
        for game in GAMES
        if hardest(game) == "challenge"
    ]


def held_out() -> Table:
    played = {game: rows for game in GAMES if (rows := _rows(game, "held_out"))}
    return ("Game", "Rules", "`heuristic`", "`ppo`"), [
        (game, f"`{listed_rules(rows['heuristic']['rules'])}`", _wins(rows["heuristic"]), _wins(rows.get("ppo")))
        for game, rows in played.items()
    ]


def regret() -> Table:
    return ("Agent", "Regret per fight", "Games"), [
        (f"`{agent}`", f"{row['regret']:.3f} ± {row['margin']:.3f}", str(row["episodes"]))
        for agent, row in _rows("CreatureBank", "regret").items()
    ]


def exploitability() -> Table:
    def gain(row: Row) -> str:
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(row["gain"]["mean_return"], *row["gain"]["mean_return_ci"])

    return ("Game", "Agent", "The response's gain in mean return", "Exploitability is at least", "Its steps"), [
        (game, f"`{agent}`", gain(row), f"{row['at_least']:.2f}", f"{row['steps']:,}")
        for game in GAMES
        for agent, row in _rows(game, "exploitability").items()
    ]


def targets() -> Table:
    def line(target: str, games: Sequence[str], met: bool) -> Sequence[str]:
        return target, f"{len(games)}: {', '.join(games)}" if games else "none", "met" if met else "**missed**"

    gains = {game: interval for game, *_, interval in _searches_compared()}
    ahead, behind = [game for game in gains if gains[game][0] > 0], [game for game in gains if gains[game][1] < 0]
    pairs = {game: (rows["ppo"], rows["heuristic"]) for game in GAMES if "ppo" in (rows := _rows(game, "standard"))}
    leads = [game for game, (ppo, rules) in pairs.items() if ppo["win_rate"] - rules["win_rate"] >= 0.15]
    trails = [game for game, (ppo, rules) in pairs.items() if ppo["win_rate"] < rules["win_rate"]]
    lost = {agent: row["regret"] for agent, row in _rows("CreatureBank", "regret").items()}
    is_below = lost.get("ppo", np.inf) < lost.get("heuristic", 0)
    return ("Target", "Games", ""), [
        line("At 2 ms, `expert` beats `mcts` in at least 8 games", ahead, len(ahead) >= 8),
        line("and loses in none", behind, len(gains) == len(GAMES) and not behind),
        line("`ppo` leads `heuristic` by 15 points in at least 9", leads, len(leads) >= 9),
        line("and trails in none", trails, len(pairs) == len(GAMES) and not trails),
        ("`ppo` has less regret than `heuristic`", "", "met" if is_below else "**missed**"),
    ]


def networks() -> Table:
    lines: list[Sequence[str]] = []
    for game in GAMES:
        files = shipped_file(game), shipped_file(game).with_suffix(".json")
        run, size = read_json(files[1])["training"], sum(file.stat().st_size for file in files)
        varied = ", ".join(f"`{name}`" for name in run["config"]["vary"])
        lines.append((game, f"{run['steps'] / 1e6:.0f}", f"{run['seconds'] / 60:.0f}", f"{size / 1000:.0f}", varied))
    return ("Game", "Million steps", "Minutes", "kB", "Rules varied"), lines


def draw_chart() -> None:
    """Strength against time per move, in a panel for each game."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 6.4), layout="constrained")
    panels = figure.subplots(3, 4, sharex=True, sharey=True)
    for game, axes in zip(GAMES, panels.flat, strict=True):
        rows = _rows(game, hardest(game))
        lines = {agent: [agent] for agent in ("heuristic", "ppo")}
        lines |= {search: [timed(search, seconds) for seconds in BUDGETS] for search in SEARCHES}
        for number, (name, agents) in enumerate(lines.items()):
            played = [rows[agent] for agent in agents if agent in rows]
            wins, ends = (100 * np.array([row[key] for row in played]) for key in ("win_rate", "win_rate_ci"))
            times = [1000 * row["seconds_per_decision"] for row in played]
            errors = np.abs(ends.reshape(-1, 2).T - wins)
            axes.errorbar(times, wins, errors, fmt=f"{'sD^o'[number]}-", color=f"C{number}", markersize=4, label=name)
        axes.set(xscale="log", ylim=(-3, 103))
        axes.set_title(game + " (challenge)" * (hardest(game) == "challenge"), fontsize=10)
        axes.set_xticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.92")
    figure.supxlabel("milliseconds a move", fontsize=11)
    figure.supylabel("wins, %", fontsize=11)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(RESULTS.parent / "pictures" / "leaderboard.png", dpi=100, metadata={"Software": None})
