"""Checks the coach: `python benchmarks/coach.py [odds|regret|flaws]`.

odds    the default `analyse` on drawn bank fights, beside what `mcts:sims=100` wins from there
regret  estimated regret beside exact regret, on the solvable fights
flaws   whether regret names the one kind of decision at which an agent plays badly
"""

import sys
import time

import numpy as np

import meeplegym
from meeplegym.evaluation.matches.games import shipped_positions
from meeplegym.evaluation.statistics.intervals import mean_interval

FIGHTS, REFERENCE_GAMES, REGRET_GAMES, FLAWED_GAMES, FLAW_SEEDS = 20, 300, 20, 100, 3
FLAWS = {"Neoba": ("decision", "raise"), "LoreBattle": ("phase", "attack")}


def odds() -> None:
    game, gaps = meeplegym.load_game("CreatureBank"), []
    for seed in range(FIGHTS):
        position = game.to_json(game.initial(seed))
        answer = meeplegym.analyse("CreatureBank", position=position)
        search = meeplegym.evaluate("CreatureBank", "mcts:sims=100", episodes=REFERENCE_GAMES, position=position)
        gaps.append(100 * (answer.win_probability - search.win_rate))
        by = "the solver" if answer.exact else answer.agent
        print(f"fight {seed}: {answer.win_probability:.1%} by {by}, search wins {search.win_rate:.1%}", flush=True)
    print(f"analyse less search, in points: from {min(gaps):+.1f} to {max(gaps):+.1f}, mean {np.mean(gaps):+.1f}")


def regret() -> None:
    for label, max_states in (("exact", 2_000_000), ("estimated", 10)):
        settings = {"episodes": REGRET_GAMES, "regret": True, "max_states": max_states}
        fights = [
            meeplegym.evaluate("CreatureBank", "heuristic", position=name, **settings)
            for name in shipped_positions("CreatureBank")
        ]
        losses = [row.regret for fight in fights for row in fight.rows]
        print(f"{label}: {np.mean(losses):.3f} a fight, {np.round(mean_interval(losses), 3)}", flush=True)


class Flawed:
    """The heuristic, except that it takes its worst action at one kind of decision."""

    def __init__(self, game: str) -> None:
        self.game, self.heuristic = game, meeplegym.make_agent("heuristic", game)

    def act(self, view):
        key, kind = FLAWS[self.game]
        return self.heuristic.analyse(view)[-1 if view.data[key] == kind else 0][0]


def flaws() -> None:
    for game, (_, kind) in FLAWS.items():
        sound, strong = (meeplegym.evaluate(game, agent).win_rate for agent in ("heuristic", "ppo"))
        print(f"{game}: the heuristic wins {sound:.0%} without the flaw, and ppo {strong:.0%}", flush=True)
        for seed in range(FLAW_SEEDS):
            started = time.process_time()
            found = meeplegym.evaluate(game, Flawed(game), episodes=FLAWED_GAMES, seed=seed, regret=True, workers=1)
            seconds, first = time.process_time() - started, found.regret.by_kind[:3]
            kinds = ", ".join(f"{one.kind} {one.per_episode:.2f} {np.round(one.per_episode_ci, 2)}" for one in first)
            verdict = "found" if first[0].kind == kind else "MISSED"
            print(
                f"  flawed at {kind} wins {found.win_rate:.0%}; {verdict} in {seconds:.0f} CPU s: {kinds}", flush=True
            )


if __name__ == "__main__":
    for check in (odds, regret, flaws):
        if check.__name__ in sys.argv[1:] or not sys.argv[1:]:
            check()
