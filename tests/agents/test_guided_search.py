"""`mcts:policy=` and `expert`, with networks whose priors and values are written by hand."""

import dataclasses
import math
import pickle

import numpy as np
import pytest
import torch

import meeplegym
from meeplegym.agents.learned.files import Policy, write_policy
from meeplegym.agents.learned.own import Rater
from meeplegym.agents.learned.shape import Architecture, Shape
from meeplegym.agents.search.guidance import guide_for
from meeplegym.agents.search.guided_agents import guided_agent
from meeplegym.agents.search.many import Searches
from meeplegym.agents.search.options import Budget, Guidance
from meeplegym.agents.specs import is_harmless
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.training.network import Network
from tests.support import ROOT, position
from tests.training.networks import decisions, policy_of, random_network
from tests.training.small import TAKE_AWAY

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"
SHIPPED = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
BEST_VALUES = np.where(np.arange(16) % 4 == 0, -1.0, 1.0)  # for TakeAway's mover, by the stones left


def table_policy(game, logits, values=None):
    """The same logits everywhere, and a value for each entry of a one-hot observation."""
    size = game.observation_layout.size
    tensors = {"trunk_0.weight": np.eye(size), "trunk_0.bias": np.zeros(size)}
    tensors |= {"logits.weight": np.zeros((game.num_actions, size)), "logits.bias": np.array(logits)}
    if values is not None:
        tensors |= {"value.weight": np.array([values]), "value.bias": np.zeros(1)}
    shape = Shape(Architecture(kind="flat", hidden=(size,)), game.observation_layout, game.action_layout)
    tensors = {name: one.astype(np.float32) for name, one in tensors.items()}
    return Policy(shape, tensors, value_of=None if values is None else "outcome")


def searcher(game, policy, sims, **settings):
    return guided_agent("guided", policy, Guidance(**settings), Budget(sims=sims), game)


def odds(agent, game, state, rng=0):
    view = game.view(game.from_json(position(game.name, state)), rng=rng)
    return [share for _, share in sorted(agent.analyse(view), key=lambda pair: pair[0].id)]


def heap(stones):
    return {"ready": True, "stones": stones, "turn": 0}


@pytest.fixture(scope="module")
def take_away():
    return meeplegym.load_game(TAKE_AWAY)


def test_without_trust_it_gives_the_blended_priors(take_away):
    policy = table_policy(take_away, np.log([0.7, 0.2, 0.1]))
    agent = searcher(take_away, policy, 12, trust=0, blend=0.3, playout="random")
    assert odds(agent, take_away, heap(13)) == pytest.approx([0.59, 0.24, 0.17])


def test_a_move_gains_trust_for_each_point_that_it_wins_in_a_round(take_away):
    """From 14, taking two wins and taking one loses, by two points. Two simulations make one round of the two."""
    policy = table_policy(take_away, [1.0, 0.0, -1.0], BEST_VALUES)
    first, second, _ = odds(searcher(take_away, policy, 2, trust=0.3, blend=0, mix=0), take_away, heap(14))
    assert math.log(second / first) == pytest.approx(-1 + 0.3 * 2)
    agent = searcher(take_away, policy, 10, trust=0.3, blend=0, mix=0, breadth=2)
    first, _, third = odds(agent, take_away, heap(3))
    assert third < first  # it would win at once, but is outside the breadth


@pytest.mark.parametrize("stones", [13, 14, 15])
def test_values_overrule_bad_priors_at_one_try_for_each_move(take_away, stones):
    logits = -1.0 * (np.arange(1, 4) == stones % 4)
    agent = searcher(take_away, table_policy(take_away, logits, BEST_VALUES), 6, mix=0, blend=0)
    assert np.argmax(odds(agent, take_away, heap(stones))) + 1 == stones % 4


@pytest.mark.parametrize("mix", [0.25, 1.0])
def test_a_result_mixes_the_leafs_value_with_the_playouts(take_away, mix):
    """From 3 the network takes one at a time: so taking one wins, and taking two loses, whatever it believes."""
    values = np.zeros(16)
    values[2] = 0.6
    policy = table_policy(take_away, [1.0, 0.0, -9.0], values)
    one, two, _ = odds(searcher(take_away, policy, 2, mix=mix, blend=0, playout="policy"), take_away, heap(3))
    # The searcher never has another choice, so no value is its own, and both results are the playout's.
    assert math.log(one / two) == pytest.approx(1 + 2)
    values[:] = 0
    values[6], values[5] = 0.8, -0.4  # its next choices from 8, after one or two and the other seat's one
    policy = table_policy(take_away, [1.0, 0.0, -9.0], values)
    one, two, _ = odds(searcher(take_away, policy, 2, mix=mix, blend=0, playout="policy"), take_away, heap(8))
    assert math.log(one / two) == pytest.approx(1 + (1 - mix) * (0.8 + 0.4) + mix * (-1 - 1))


def test_a_shaped_value_has_the_score_estimate_added():
    game = meeplegym.load_game("Pig")
    blank = table_policy(game, [0.0, 0.0], [0.0] * 3)
    state = {"scores": [30, 10], "turn_total": 20}
    by_score = odds(searcher(game, blank, 2, value=False, depth=0, blend=0), game, state)
    shaped = searcher(game, dataclasses.replace(blank, value_of="shaped"), 2, mix=0, blend=0)
    assert odds(shaped, game, state) == pytest.approx(by_score)
    assert odds(searcher(game, blank, 2, mix=0, blend=0), game, state) == [0.5, 0.5] != by_score


@pytest.mark.parametrize(
    ("rows", "column"), [(["ooo....", "xxx...."], 3), (["xx.....", "xooo..."], 4)], ids=["win", "block"]
)
def test_priors_alone_and_playouts_find_tactics(rows, column):
    game = meeplegym.load_game("ConnectFour")
    agent = searcher(game, table_policy(game, [2.0, 1, 0, 0, 0, 0, 0]), 1500, playout="random")
    assert np.argmax(odds(agent, game, {"rows": rows})) == column


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("mix", [0, 0.5])
def test_it_acts_alike_whatever_the_secrets_are(players, mix):
    game = meeplegym.load_game(HIGH_CARD, players=players)
    agent = searcher(game, policy_of(random_network(game, hidden=[8])), 400, mix=mix)
    for own, move in ((1, "swap"), (8, "keep")):
        states = [
            game.from_json(position("HighCard", {"cards": [own] + [other] * (players - 1), "dealt": players}))
            for other in (1, 9)
        ]
        first, second = (agent.analyse(game.view(state, rng=5)) for state in states)
        assert first == second
        assert first[0][0].name == move


class Wrapped(torch.nn.Module):
    """The built-in network as a user's own."""

    def __init__(self, observation_layout, action_layout):
        super().__init__()
        self.inner = Network(Shape(Architecture(hidden=(8,), width=4), observation_layout, action_layout))

    def forward(self, observations):
        return self.inner(observations)


def test_your_own_network_guides_the_same_search_with_its_leaves_in_batches(monkeypatch):
    game = meeplegym.load_game("NavalCombat")
    built_in = policy_of(random_network(game, hidden=[8], width=4), "shaped")
    shape = Shape(Architecture(kind=Wrapped), game.observation_layout, game.action_layout)
    own = Policy(
        shape, {f"inner.{name}": one for name, one in built_in.tensors.items()}, value_of="shaped", own=Wrapped
    )
    views = [view for view in decisions(game, 12) if view.mask.sum() > 1]
    sizes, rate, found = [], Rater.rate, []
    monkeypatch.setattr(Rater, "rate", lambda self, seen: (sizes.append(len(seen)), rate(self, seen))[1])
    for policy, rater in ((built_in, None), (own, Rater(own))):
        searches = Searches(
            [game], guide_for(game, policy, Guidance(mix=0.5, depth=4), Budget(sims=8)), len(views), rater
        )
        searches.run(np.array([view._state for view in views]), True, np.arange(len(views)))
        found.append(searches.probabilities)
    np.testing.assert_allclose(*found, atol=1e-4)
    assert sizes[0] == len(views) and np.mean(sizes) > len(views) / 2

    agent = searcher(game, own, 8, mix=0.5, depth=4)
    together, alone = ([game.view(view._opaque, rng=seed) for seed, view in enumerate(views)] for _ in range(2))
    assert agent.act_batch(together) == [agent.act(view).id for view in alone]


@pytest.mark.parametrize("name", SHIPPED)
def test_the_expert_plays_every_game_reproducibly(name):
    results = [
        meeplegym.evaluate(name, "expert:sims=6,depth=4", episodes=3, max_steps=12, workers=workers).rows
        for workers in (1, 2)
    ]
    assert results[0] == results[1]
    assert sum(row.decisions for row in results[0]) > 0 == sum(row.illegal_actions for row in results[0])


def test_a_stored_policy_brings_its_rules_and_the_search_that_taught_it(tmp_path):
    game = meeplegym.load_game("Pig", goal=20)
    policy = dataclasses.replace(table_policy(game, [0.0, 0.0], [1.0, -1, 1]), search={"mix": 0.0, "trust": 3.0})
    write_policy(tmp_path / "policy.safetensors", policy, game, {})
    agent = meeplegym.make_agent(f"mcts:policy={tmp_path},trust=2,seconds=0.001", game)
    assert (agent.guidance.mix, agent.guidance.trust) == (0, 2)
    assert pickle.loads(pickle.dumps(agent)).act(game.view(game.initial(0))).name == "roll"
    assert agent.revision != meeplegym.make_agent(f"mcts:policy={tmp_path}", game).revision
    results = meeplegym.evaluate("Pig", f"mcts:policy={tmp_path},sims=4", episodes=2)
    assert results.summary["rules"]["goal"] == 20


@pytest.mark.parametrize(
    ("game", "spec", "message"),
    [
        ("Pig", "mcts:mix=0.5", "mix needs a policy"),
        ("Pig", "mcts:playout=policy", "playout=policy needs a policy"),
        ("Pig", "mcts:policy=nowhere", "there is no 'nowhere'"),
        ("Pig", "mcts:policy=ppo", "no ppo policy ships for Pig"),
        ("Pig", "expert", "no network ships for Pig"),
        ("Neoba", "expert:policy=ppo", "unknown expert option 'policy'"),
        ("Neoba", "expert:mix=2", "mix"),
        ("Neoba", f"mcts:policy={ROOT}/agents/policies/rapuil.json", "is for Rapuil, not Neoba"),
    ],
)
def test_a_mistake_is_named(game, spec, message):
    with pytest.raises(BadInput, match=message):
        meeplegym.make_agent(spec, game)


def test_no_stored_file_may_name_a_networks_code():
    assert is_harmless("mcts:policy=ppo") and not is_harmless("mcts:policy=runs/pig-1,network=nets.py")
