"""The part of peers.py that plays the same game, Connect Four, in PettingZoo and OpenSpiel."""

from collections.abc import Callable

import numpy as np
import pettingzoo
import pyspiel

import meeplegym
from meeplegym.cli.common import percent_text, print_table
from meeplegym.envs.core.view import View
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


def aec_steps(env: pettingzoo.AECEnv) -> Callable[[], int]:
    """The standard loop over twenty recorded random games, counting moves."""
    rng, games = np.random.default_rng(0), []
    for _ in range(20):
        state = SPIEL.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        games.append(state.history())

    def work() -> int:
        for moves in games:
            env.reset()
            coming = iter(moves)
            for _ in env.agent_iter():
                _, _, terminated, truncated, _ = env.last()
                env.step(None if terminated or truncated else next(coming))
        return sum(map(len, games))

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
    peer_aec = pettingzoo.make("aec", "classic/connect_four_v3")
    rates = {
        "AEC steps/s, against PettingZoo": speed.side_by_side(
            seconds, aec_steps(meeplegym.make_aec("ConnectFour")), aec_steps(peer_aec)
        ),
        "simulations/s on one thread, against OpenSpiel": speed.side_by_side(seconds, *simulations()),
    }
    rows = [(name, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.1f}") for name, (ours, peer) in rates.items()]
    print_table("Connect Four", ("", "meeplegym", "peer", "ratio"), rows)
    print(f"Games that differ from OpenSpiel's: {disagreements(AGREEMENT_GAMES)} of {AGREEMENT_GAMES:,}")
    for playout in ("heuristic", "random"):
        result = meeplegym.evaluate(
            "ConnectFour", f"mcts:seconds={SECONDS_PER_MOVE},playout={playout}", SpielAgent(), match_games
        )
        score = percent_text((result.mean_return + 1) / 2, [(end + 1) / 2 for end in result.mean_return_ci])
        print(f"{result.agent} against OpenSpiel's search at equal time, {match_games} games: a score of {score}")
