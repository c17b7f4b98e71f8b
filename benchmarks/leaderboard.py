"""The baselines on every game: `make leaderboard` plays them all and rewrites the tables in docs/leaderboard.md.

    python benchmarks/leaderboard.py [--agent NAME]... [GAME ...]

Rows that are not played again are kept from docs/leaderboard.json.
"""

import argparse
import json
from pathlib import Path

import meeplegym
from meeplegym.agents.learned import shipped_file
from meeplegym.envs.core.files import read_json, write_atomically
from meeplegym.envs.core.registry import BUILT_IN
from meeplegym.evaluation.evaluate import shipped_positions

DOCS = Path(__file__).parent.parent / "docs"
RESULTS, PAGE, MARK = DOCS / "leaderboard.json", DOCS / "leaderboard.md", "<!-- results -->\n"
GAMES = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
SUITE = "suite"
AGENTS = ("random", "greedy", "heuristic", "mcts", "ppo")
EPISODES, REGRET_EPISODES = 2000, 20
# Search costs thousands of times more than the rest, and the long games more again, so they play fewer episodes.
LONG_GAMES = dict.fromkeys(("HeroCaptains", "IslandOfFire", "BarbarianBreakout", "TentacleSwampland"), 400)
SEARCH = {
    "CreatureBank": ("mcts:sims=100", 300),
    "NavalCombat": ("mcts:sims=50", 150),
    "NerathBattle": ("mcts:sims=200", 5000),
    "NerathDelve": ("mcts:sims=100", 150),
    "LoreBattle": ("mcts:sims=100", 100),
    SUITE: ("mcts:sims=100", REGRET_EPISODES),
}
DEFAULT_SEARCH = ("mcts:sims=50", 60)


def played(game: str, agent: str) -> dict:
    spec, episodes = SEARCH.get(game, DEFAULT_SEARCH) if agent == "mcts" else (agent, LONG_GAMES.get(game, EPISODES))
    opponent = "self" if meeplegym.load_game(game).cooperative else "heuristic"
    [cell] = meeplegym.sweep(game, {"agent": [spec]}, opponent=opponent, episodes=episodes).cells
    kept = ("episodes", "win_rate", "win_rate_ci", "mean_return", "mean_return_ci", "seconds_per_decision")
    return {"agent": spec} | {name: cell[name] for name in kept}


def regret(agent: str) -> dict:
    spec = SEARCH[SUITE][0] if agent == "mcts" else agent
    fights = [
        meeplegym.evaluate("CreatureBank", spec, episodes=REGRET_EPISODES, position=name, regret=True)
        for name in shipped_positions("CreatureBank")
    ]
    # The fights are fixed, so only the episodes within each are sampled.
    variance = sum(fight.columns["regret"].var(ddof=1) / REGRET_EPISODES for fight in fights) / len(fights) ** 2
    mean = sum(fight.regret.per_episode for fight in fights) / len(fights)
    return {"agent": spec, "episodes": REGRET_EPISODES * len(fights), "regret": mean, "margin": 1.96 * variance**0.5}


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |\n"


def _duration(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def tables(results: dict) -> str:
    text = _line("Game", "Agent", "Wins", "Mean return", "Time per decision", "Episodes") + _line(*["---"] * 6)
    for game in GAMES:
        for row in filter(None, map(results.get(game, {}).get, AGENTS)):
            wins = "{:.1%} ({:.1%} to {:.1%})".format(row["win_rate"], *row["win_rate_ci"])
            mean = "{:+.2f} ({:+.2f} to {:+.2f})".format(row["mean_return"], *row["mean_return_ci"])
            text += _line(
                game, f"`{row['agent']}`", wins, mean, _duration(row["seconds_per_decision"]), f"{row['episodes']:,}"
            )
    text += "\n" + _line("Agent", "Regret per fight of the solvable suite", "Episodes") + _line(*["---"] * 3)
    for row in filter(None, map(results.get(SUITE, {}).get, AGENTS)):
        text += _line(f"`{row['agent']}`", f"{row['regret']:.3f} ± {row['margin']:.3f}", row["episodes"])
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*GAMES, SUITE])
    parser.add_argument("--agent", action="append", choices=AGENTS)
    arguments = parser.parse_args()
    for game in arguments.games:
        for agent in arguments.agent or AGENTS:
            if agent == "ppo" and not shipped_file("CreatureBank" if game == SUITE else game).exists():
                continue
            row = regret(agent) if game == SUITE else played(game, agent)
            print(game, row, flush=True)
            results = read_json(RESULTS) if RESULTS.exists() else {}
            results.setdefault(game, {})[agent] = row
            write_atomically(RESULTS, json.dumps(results, indent=1) + "\n")
            write_atomically(PAGE, PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + tables(results))


if __name__ == "__main__":
    main()
