import numpy as np
import pytest

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.support import ROOT, position

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"


def choice(game, state, spec, rng=0):
    return meeplegym.make_agent(spec, game).act(game.view(game.from_json(position(game.name, state)), rng=rng)).name


@pytest.mark.parametrize(
    ("rows", "moves"),
    [
        (["ooo....", "xxx...."], {"drop 3"}),  # win
        (["xx.....", "xooo..."], {"drop 4"}),  # block
        (["..oo...", "..xx..."], {"drop 1", "drop 4"}),  # make three with both ends open
    ],
)
def test_plain_search_finds_connect_four_tactics(rows, moves):
    assert choice(meeplegym.load_game("ConnectFour"), {"rows": rows}, "mcts:sims=3000,playout=random") in moves


@pytest.mark.parametrize(
    ("state", "move"), [({"turn_total": 60}, "hold"), ({"scores": [0, 99], "turn_total": 90}, "roll")]
)
def test_it_weighs_the_dice(state, move):
    assert choice(meeplegym.load_game("Pig"), state, "mcts:sims=3000") == move


@pytest.mark.parametrize("players", [2, 4])
def test_it_acts_alike_whatever_the_secrets_are(players):
    game = meeplegym.load_game(HIGH_CARD, players=players)
    agent = meeplegym.make_agent("mcts:sims=600", game)
    for own, move in ((1, "swap"), (8, "keep")):
        states = [
            game.from_json(position("HighCard", {"cards": [own] + [other] * (players - 1), "dealt": players}))
            for other in (1, 9)
        ]
        first, second = (agent.analyse(game.view(state, rng=5)) for state in states)
        assert first == second
        assert first[0][0].name == move


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_plays_every_game_reproducibly(name):
    results = [
        meeplegym.evaluate(name, "mcts:sims=12,depth=6", episodes=4, max_steps=25, workers=workers).rows
        for workers in (1, 2)
    ]
    assert results[0] == results[1]
    assert sum(row.decisions for row in results[0]) > 0


def test_the_budget_is_spent_exactly_or_by_the_clock():
    game = meeplegym.load_game("ConnectFour")
    view = game.view(game.initial())
    assert sum(int(value) for _, value in meeplegym.make_agent("mcts:sims=123", game).analyse(view)) == 123
    assert sum(int(value) for _, value in meeplegym.make_agent("mcts:seconds=0.01", game).analyse(view)) > 0
    assert sum(int(value) for _, value in meeplegym.make_agent("mcts:sims=9,seconds=900", game).analyse(view)) == 9


def test_regret_falls_as_the_budget_grows():
    regrets = [
        meeplegym.evaluate(
            "CreatureBank", f"mcts:sims={sims},playout=random", episodes=60, position="crypt-naval", regret=True
        ).regret
        for sims in (8, 80, 1500)
    ]
    assert np.all(np.diff([regret.per_episode for regret in regrets]) < 0)
    assert regrets[0].per_episode_ci[0] > regrets[-1].per_episode_ci[1]


def test_it_beats_the_heuristic_that_it_builds_on():
    assert meeplegym.evaluate("NavalCombat", "mcts:sims=40", episodes=100, split="validation").mean_return_ci[0] > 0
