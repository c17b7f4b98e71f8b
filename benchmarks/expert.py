"""`expert` beside `mcts` at equal time: `python benchmarks/expert.py [GAME...] [--episodes N] [--tune OPTIONS...]`.

Each plays the same set-ups, against `heuristic` or with copies of itself. Solo and cooperative games are at
`preset=challenge`. `--tune` plays the validation split, with an `expert` for each set of options, such as
`mix=0,trust=1`. The budget is by the clock, so keep the machine idle.
"""

import argparse

from scipy.stats import ttest_rel

import meeplegym
from meeplegym.cli.common import percent_text
from meeplegym.envs.runtime.registry import BUILT_IN

GAMES = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]


def measure(name: str, agents: list[str], episodes: int, split: str) -> None:
    """The first agent is the baseline."""
    game, baseline = meeplegym.load_game(name), None
    if game.cooperative and "challenge" in getattr(game.rules, "presets", {}):
        game, name = meeplegym.load_game(name, preset="challenge"), f"{name} (challenge)"
    for agent in agents:
        result = meeplegym.evaluate(game, agent, "self" if game.cooperative else "heuristic", episodes, split=split)
        outcomes = [row.outcome for row in result.rows]
        line = f"{name}, {agent}: wins {percent_text(result.win_rate, result.win_rate_ci)}"
        if baseline is not None:
            low, high = ttest_rel(outcomes, baseline).confidence_interval()
            line += f", return {(low + high) / 2:+.3f} ({low:+.3f} to {high:+.3f}) beside {agents[0]}"
        baseline = baseline or outcomes
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=0.002, help="for each move")
    parser.add_argument("--tune", nargs="+", default=[], metavar="OPTIONS")
    given = parser.parse_args()
    budget = f"seconds={given.seconds}"
    experts = [f"expert:{budget},{options}" for options in given.tune] or [f"expert:{budget}"]
    for name in given.games:
        measure(name, [f"mcts:{budget}", *experts], given.episodes, "validation" if given.tune else "test")


if __name__ == "__main__":
    main()
