import dataclasses

import numpy as np
import pytest
import torch

import meeplegym
from meeplegym.agents.learned.files import write_policy
from meeplegym.envs.io.errors import BadInput
from meeplegym.training import runs
from tests.training.networks import decisions, policy_of, random_network
from tests.training.small import SMALL, TAKE_AWAY

QUIET = {"threads": 1, "progress": False, "validation": {"times": 1, "episodes": 8}}


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    return meeplegym.train("CreatureBank", out=tmp_path_factory.mktemp("tuned"), init="ppo", steps=50_000, **QUIET)


def test_training_from_ppo_changes_it_and_leaves_it_no_worse(tuned):
    before, after = (
        meeplegym.evaluate("CreatureBank", one, episodes=5000, split="validation") for one in ("ppo", tuned)
    )
    assert after.win_rate > before.win_rate_ci[0]
    assert len({meeplegym.make_agent(one, "CreatureBank").revision for one in ("ppo", tuned)}) == 2


def test_a_start_without_a_value_head_gains_one_that_foretells_the_outcome(tmp_path):
    game, rng, foretold, outcomes = meeplegym.load_game("CreatureBank"), np.random.default_rng(0), [], []
    shipped, start = meeplegym.make_agent("ppo", game).policy, tmp_path / "policy.safetensors"
    weights = {name: values for name, values in shipped.tensors.items() if not name.startswith("value.")}
    write_policy(start, dataclasses.replace(shipped, tensors=weights, value_of=None), game, {})
    with pytest.raises(BadInput, match="has no value head"):
        meeplegym.make_agent(start, game).value(game.view(game.initial(0)))
    run = meeplegym.train("CreatureBank", out=tmp_path / "run", init=str(start), steps=50_000, **QUIET)
    agent = meeplegym.make_agent(run, game)
    while len(outcomes) < 150:
        state, values = game.initial(rng), []
        while game.player(state) != game.OVER:
            view = game.view(state, rng=rng)
            values.append(view)
            state = game.advance(game.step(state, agent.act(view).id, rng), rng)
        if values:
            foretold.append(agent.value(values[len(values) // 2]))
            outcomes.append(game.returns(state)[0])
    assert np.mean(np.square(np.subtract(foretold, outcomes))) < 0.75 * np.var(outcomes)


@pytest.mark.parametrize("reward", ["outcome", "shaped"])
def test_the_value_is_the_heads_with_the_score_put_back(reward, tmp_path):
    game = meeplegym.load_game("CreatureBank")
    network = random_network(game, hidden=(16,), width=4)
    network.value.weight.data *= 0.1
    write_policy(tmp_path / "policy.safetensors", policy_of(network, reward), game, {})
    agent, scores = meeplegym.make_agent(f"{tmp_path}:sample=true", game), set()
    for view in decisions(game, 30):
        scores.add(score := game.score(view.sample_state())[0])
        expected = network.forward_critic(torch.tensor(view.obs)[None]).item() + score * (reward == "shaped")
        drawn = view.rng.bit_generator.state
        assert agent.value(view) == pytest.approx(np.clip(expected, -1, 1), abs=1e-4)
        assert view.rng.bit_generator.state == drawn
    assert len(scores) > 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"reward": "loot"}, "trained for 'loot'"), ({"algorithm": "ppo", "network": "flat"}, "no value head")],
)
def test_a_policy_says_why_it_has_no_value(settings, message, tmp_path):
    run = meeplegym.train("CreatureBank", out=tmp_path, steps=1, envs=2, imitation={"share": 0}, **QUIET, **settings)
    game = meeplegym.load_game("CreatureBank")
    with pytest.raises(BadInput, match=message):
        meeplegym.make_agent(run, game).value(next(decisions(game, 1)))


def test_a_run_starts_from_anothers_weights_and_resumes_without_it(tmp_path):
    first = meeplegym.train(TAKE_AWAY, out=tmp_path / "first", steps=512, progress=False, **SMALL)
    still = {"learning_rate": 1e-9, "final_learning_rate": 0}
    second = meeplegym.train(TAKE_AWAY, out=tmp_path / "second", init=first, steps=1, envs=4, learning=still, **QUIET)
    was, now = (meeplegym.make_agent(run, TAKE_AWAY).policy.tensors for run in (first, second))
    assert was.keys() == now.keys() and "value.weight" in was
    for name in was:
        np.testing.assert_allclose(now[name], was[name], atol=1e-6)
    assert runs.read_settings(second.folder).config.learning.learning_rate == 1e-9
    first.folder.rename(tmp_path / "gone")
    assert meeplegym.train(second, resume=True, steps=128, progress=False).steps == 128


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("CreatureBank", {"init": "nowhere"}, "there is no nowhere"),
        ("CreatureBank", {"init": "ppo", "network": {"width": 8}}, r"has network\.width=48, not 8"),
        (TAKE_AWAY, {"init": "ppo"}, "no ppo policy ships for TakeAway"),
        (TAKE_AWAY, {"init": "ppo", "algorithm": "dqn", "network": "flat"}, "init needs the algorithm"),
    ],
)
def test_a_wrong_start_is_named_before_anything_is_written(game, settings, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        meeplegym.train(game, out=tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
