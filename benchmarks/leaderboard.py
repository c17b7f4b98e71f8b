"""The baselines on every game: `make leaderboard` plays them all and rewrites the tables in docs/leaderboard.md.

    python benchmarks/leaderboard.py [--agent NAME]... [--workers N] [GAME ...]

Rows that are not played again are kept from docs/leaderboard.json.
"""

import argparse
import json
import tempfile
from pathlib import Path

from filelock import FileLock

import meeplegym
from meeplegym.agents.learned.agent import shipped_file
from meeplegym.envs.io.files import read_json, write_atomically
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.matches.games import shipped_positions
from meeplegym.training.config import config_from

DOCS = Path(__file__).parent.parent / "docs"
RESULTS, PAGE, MARK = DOCS / "leaderboard.json", DOCS / "leaderboard.md", "<!-- results -->\n"
GAMES = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
SUITE = "suite"
AGENTS = ("random", "greedy", "heuristic", "mcts", "ppo")
USUAL_EPISODES, REGRET_EPISODES = 2000, 20
LONG_GAMES = ("HeroCaptains", "IslandOfFire", "BarbarianBreakout", "TentacleSwampland")
EPISODES = dict.fromkeys(LONG_GAMES, 1000) | {"LoreBattle": 6000, "NerathBattle": 100_000}  # the agents are close
# Search costs thousands of times more than the rest, so it plays fewer episodes.
SEARCH = {
    "CreatureBank": ("mcts:sims=100", 300),
    "NavalCombat": ("mcts:sims=50", 150),
    "NerathBattle": ("mcts:sims=1500", 5000),
    "NerathDelve": ("mcts:sims=100", 150),
    "LoreBattle": ("mcts:sims=250,depth=20,exploration=0.4", 400),
    "HeroCaptains": ("mcts:sims=24", 100),
    **dict.fromkeys(("IslandOfFire", "BarbarianBreakout", "TentacleSwampland"), ("mcts:sims=16", 40)),
    SUITE: ("mcts:sims=100", REGRET_EPISODES),
}
DEFAULT_SEARCH = ("mcts:sims=50", 60)


def played(game: str, agent: str, workers: int | None) -> dict:
    plain = agent, EPISODES.get(game, USUAL_EPISODES)
    spec, episodes = SEARCH.get(game, DEFAULT_SEARCH) if agent == "mcts" else plain
    opponent = "self" if meeplegym.load_game(game).cooperative else "heuristic"
    [cell] = meeplegym.sweep(game, {"agent": [spec]}, opponent=opponent, episodes=episodes, workers=workers).cells
    kept = ("episodes", "win_rate", "win_rate_ci", "mean_return", "mean_return_ci", "seconds_per_decision")
    return {"agent": spec} | {name: cell[name] for name in kept}


def regret(agent: str) -> dict:
    spec = SEARCH[SUITE][0] if agent == "mcts" else agent
    fights = [
        meeplegym.evaluate("CreatureBank", spec, episodes=REGRET_EPISODES, position=name, regret=True)
        for name in shipped_positions("CreatureBank")
    ]
    # The fights are fixed, so only the episodes within each are sampled.
    variance = (
        sum(fight.table()["regret"].to_numpy().var(ddof=1) / REGRET_EPISODES for fight in fights) / len(fights) ** 2
    )
    mean = sum(fight.regret.per_episode for fight in fights) / len(fights)
    return {"agent": spec, "episodes": REGRET_EPISODES * len(fights), "regret": mean, "margin": 1.96 * variance**0.5}


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |\n"


def _duration(seconds: float) -> str:
    if seconds < 1e-7:
        return "under 0.1 µs"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def _head(title: str, *columns: str) -> str:
    return f"\n## {title}\n\n{_line(*columns)}{_line(*['---'] * len(columns))}"


def _standing(row: dict, heuristic: dict | None) -> str:
    if heuristic is None or row is heuristic:
        return ""
    (low, high), (its_low, its_high) = row["mean_return_ci"], heuristic["mean_return_ci"]
    return "ahead" if low > its_high else "behind" if high < its_low else "level"


def strength_table(results: dict) -> str:
    columns = ("Game", "Agent", "Wins", "Mean return", "Beside `heuristic`", "Time per decision", "Episodes")
    text = _head("Strength", *columns)
    for game in GAMES:
        rows = results.get(game, {})
        for row in filter(None, map(rows.get, AGENTS)):
            wins = "{:.1%} ({:.1%} to {:.1%})".format(row["win_rate"], *row["win_rate_ci"])
            mean = "{:+.2f} ({:+.2f} to {:+.2f})".format(row["mean_return"], *row["mean_return_ci"])
            standing, time = _standing(row, rows.get("heuristic")), _duration(row["seconds_per_decision"])
            text += _line(game, f"`{row['agent']}`", wins, mean, standing, time, f"{row['episodes']:,}")
    return text


def regret_table(results: dict) -> str:
    text = _head("Regret", "Agent", "Regret per fight of the solvable suite", "Episodes")
    for row in filter(None, map(results.get(SUITE, {}).get, AGENTS)):
        text += _line(f"`{row['agent']}`", f"{row['regret']:.3f} ± {row['margin']:.3f}", row["episodes"])
    return text


def policy_table() -> str:
    columns = ("Game", "Seed", "Steps", "Minutes", "Size", "Network", "Imitation", "Reward", "Self-play", "Curriculum")
    text = _head("How `ppo` was trained", *columns)
    for game in filter(lambda name: shipped_file(name).exists(), GAMES):
        files = shipped_file(game), shipped_file(game).with_suffix(".json")
        run = read_json(files[1])["training"]
        config = config_from(run["config"], files[1])
        pool, solo = config.opponents, meeplegym.load_game(game).num_players == 1
        own = 0 if solo else pool.self_play / (pool.self_play + sum(pool.agents.values()))
        text += _line(
            game,
            run["seed"],
            f"{run['steps'] / 1e6:.1f} million",
            f"{run['seconds'] / 60:.0f}",
            f"{sum(file.stat().st_size for file in files) / 1000:.0f} kB",
            config.network.kind,
            f"first {config.imitation.share:.0%}" if config.imitation.share else "no",
            config.reward,
            f"{own:.0%} of games" if own else "no",
            "yes" if config.curriculum else "no",
        )
    return text


def record(game: str, agent: str, row: dict) -> None:
    with FileLock(Path(tempfile.gettempdir()) / "meeplegym-leaderboard.lock"):  # games may be run side by side
        results = read_json(RESULTS) if RESULTS.exists() else {}
        results.setdefault(game, {})[agent] = row
        write_atomically(RESULTS, json.dumps(results, indent=1) + "\n")
        tables = strength_table(results) + regret_table(results) + policy_table()
        write_atomically(PAGE, PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*GAMES, SUITE])
    parser.add_argument("--agent", action="append", choices=AGENTS)
    parser.add_argument("--workers", type=int, help="by default one per core")
    arguments = parser.parse_args()
    for game in arguments.games:
        for agent in arguments.agent or AGENTS:
            row = regret(agent) if game == SUITE else played(game, agent, arguments.workers)
            print(game, row, flush=True)
            record(game, agent, row)


if __name__ == "__main__":
    main()
