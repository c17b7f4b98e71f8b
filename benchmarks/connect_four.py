"""The part of peers.py that plays the same game, Connect Four, in OpenSpiel."""

from collections.abc import Callable

import numpy as np
import pyspiel
from open_spiel.python import rl_environment

import meeplegym
from meeplegym.cli.common import percent_text
from meeplegym.envs.runtime.view import View
from meeplegym.evaluation import speed

SIMULATIONS, SECONDS_PER_MOVE, AGREEMENT_GAMES = 10_000, 0.02, 10_000
SPIEL = pyspiel.load_game("connect_four")


def disagreements(games: int) -> int:
    """In how many random games the legal moves, the mover or the result ever differ from OpenSpiel's."""
    ours, rng = meeplegym.load_game("ConnectFour"), np.random.default_rng(0)
    states, theirs, differ = ours.initial(count=games), [SPIEL.new_initial_state() for _ in range(games)], set()
    for _ in range(6 * 7 + 1):
        masks, movers, returns = ours.mask(states), ours.player(states), ours.returns(states)
        actions = (masks * rng.uniform(0.1, 1, masks.shape)).argmax(1)
        for index, state in enumerate(theirs):
            mover = ours.OVER if state.is_terminal() else state.current_player()
            seen = (np.flatnonzero(masks[index]).tolist(), movers[index], returns[index].tolist())
            if seen != (state.legal_actions(), mover, state.returns()):
                differ.add(index)
            elif mover != ours.OVER:
                state.apply_action(actions[index])
        states = ours.step(states, actions)
    return len(differ)


def spiel_steps(steps: int = 2000) -> Callable[[], int]:
    """Recorded random play in OpenSpiel's environment for learners, which gives observations and legal actions."""
    env, rng, actions = rl_environment.Environment("connect_four"), np.random.default_rng(0), []
    seen = env.reset()
    for _ in range(steps):
        actions.append(int(rng.choice(seen.observations["legal_actions"][seen.current_player()])))
        if (seen := env.step(actions[-1:])).last():
            seen = env.reset()

    def work() -> int:
        env.reset()
        for action in actions:
            if env.step([action]).last():
                env.reset()
        return steps

    return work


def spiel_bot(simulations: int, seconds: float = -1) -> pyspiel.MCTSBot:
    """OpenSpiel's C++ search, with the settings of its own example: one random playout, and its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    return pyspiel.MCTSBot(SPIEL, evaluator, 2.0, simulations, 1000, True, 0, False, max_wall_clock_time=seconds)


def simulations() -> list[Callable[[], int]]:
    game, bot = meeplegym.load_game("ConnectFour"), spiel_bot(SIMULATIONS)
    agent = meeplegym.make_agent(f"mcts:sims={SIMULATIONS},playout=random", game)
    return [
        lambda: sum(int(visits) for _, visits in agent.analyse(game.view(game.initial()))),
        lambda: bot.mcts_search(SPIEL.new_initial_state()).explore_count,
    ]


class SpielAgent:
    name = "OpenSpiel"

    def __init__(self) -> None:
        self.bot = spiel_bot(10**9, SECONDS_PER_MOVE)

    def reset(self) -> None:
        self.state = SPIEL.new_initial_state()

    def act(self, view: View) -> int:
        for event in view.events:
            self.state.apply_action(event.column)
        return self.bot.step(self.state)


def compare(seconds: float, match_games: int) -> None:
    ours, peer = speed.side_by_side(seconds, *simulations())
    print(f"Simulations/s on one thread: {ours:,.0f}, or {ours / peer:.1f} times OpenSpiel's {peer:,.0f}")
    print(f"Games that differ from OpenSpiel's: {disagreements(AGREEMENT_GAMES)} of {AGREEMENT_GAMES:,}")
    for playout in ("heuristic", "random"):
        result = meeplegym.evaluate(
            "ConnectFour", f"mcts:seconds={SECONDS_PER_MOVE},playout={playout}", SpielAgent(), match_games
        )
        score = percent_text((result.mean_return + 1) / 2, [(end + 1) / 2 for end in result.mean_return_ci])
        print(f"{result.agent} against OpenSpiel's search at equal time, {match_games} games: a score of {score}")
