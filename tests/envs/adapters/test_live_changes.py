"""Rules that vary or change, pools of opponents, and two threads in one environment."""

import pickle
import threading
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

import meeplegym
from tests.support import ROOT

HIGH_CARD = f"{ROOT / 'examples' / 'own_game.py'}:HighCard"
GOALS = {"goal": [10, 20, 30]}


class Column:
    def __init__(self, column):
        self.column, self.name = column, f"column {column}"

    def act_arrays(self, observations, masks):
        return np.where(masks[:, self.column], self.column, masks.argmax(1))


def test_a_lone_game_has_its_episodes_rules_everywhere():
    seen = []
    env = gym.make("meeplegym/Pig-v0", vary=GOALS, seat=1, opponent=lambda view: seen.append(view.game) or "hold")
    goals = set()
    for seed in range(12):
        _, info = env.reset(seed=seed)
        inner, goal = env.unwrapped, env.unwrapped.variants[info["variant"]]["goal"]
        assert inner.game.rules.goal == inner.view().game.rules.goal == env.get_wrapper_attr("goal") == goal
        assert f'"goal": {goal}' in inner.position() and str(goal) in inner.rules_text()
        assert all(game.rules.goal == goal for game in seen)
        seen.clear()
        goals.add(goal)
    assert goals == {10, 20, 30}


def test_a_position_brings_its_own_rules():
    env = gym.make("meeplegym/Pig-v0", vary=GOALS)
    for goal in (10, 30, 20):
        game = meeplegym.load_game("Pig", goal=goal)
        env.reset(seed=0, options={"position": game.to_json(game.initial(0))})
        assert env.unwrapped.game.rules.goal == goal
    other = meeplegym.load_game("Pig", goal=40)
    with pytest.raises(ValueError, match="vary never draws"):
        env.reset(options={"position": other.to_json(other.initial(0))})
    with pytest.raises(ValueError, match="bare state"):
        env.reset(options={"position": game.initial(0)})


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batch_draws_and_changes_as_single_environments_do(mode):
    settings = {"vary": GOALS, "opponent": {"random": 1, "heuristic": 2}}
    native = gym.make_vec("meeplegym/Pig-v0", 6, autoreset_mode=mode, **settings)
    plain = gym.make_vec("meeplegym/Pig-v0", 6, "sync", {"autoreset_mode": mode}, **settings)
    native.reset(seed=3), plain.reset(seed=3)
    for step in range(120):
        if step == 40:
            for envs in (native, plain):
                envs.set_attr("goal", 15)
                envs.set_attr("opponent", "greedy")
            assert 15 not in native.get_attr("goal") and "greedy" not in native.get_attr("opponent")
        actions = native.random_actions()
        ours, theirs = native.step(actions), plain.step(actions)
        assert (ours[0] == theirs[0]).all()
        assert all((ours[4][key] == theirs[4][key]).all() for key in ("variant", "opponent", "outcome"))
        assert all(native.get_attr(name) == plain.get_attr(name) for name in ("goal", "opponent"))
    assert set(native.get_attr("goal")) == {15} and set(native.get_attr("opponent")) == {"greedy"}


def test_sb3_reads_back_only_what_is_played():
    envs = meeplegym.make_sb3("Pig", 2, goal=20)
    envs.reset()
    envs.set_attr("goal", 50)
    assert envs.get_attr("goal") == [20, 20]
    envs.reset()
    assert envs.get_attr("goal") == [game.rules.goal for game in envs.get_attr("game")] == [50, 50]
    envs.env_method("set_rules", vary={"goal": [7]})
    envs.reset()
    assert envs.get_attr("goal", 1) == [7] and envs.get_attr("split") == ["train"] * 2
    for name, value, indices in (("goal", 0, None), ("reward", "shaped", None), ("goal", 9, [0])):
        with pytest.raises(ValueError, match=r"greater than|fixed when|all of them"):
            envs.set_attr(name, value, indices)
    envs.reset()
    assert envs.get_attr("goal") == [7, 7]


def test_a_rule_cannot_be_both_fixed_and_varied():
    with pytest.raises(ValueError, match="both given a value and listed in vary"):
        gym.make("meeplegym/Pig-v0", goal=5, vary=GOALS)


def test_the_number_of_players_can_vary_and_grow():
    aec, counts = meeplegym.make_aec(HIGH_CARD, vary={"players": [2, 3]}), set()
    for seed in range(8):
        aec.reset(seed=seed)
        agents, moved = set(aec.agents), set()
        for agent in aec.agent_iter():
            moved.add(agent)
            aec.step(None if aec.last()[2] else 0)
        assert moved == agents and len(agents) == aec.game.rules.players
        counts.add(len(agents))
    assert counts == {2, 3} and len(aec.possible_agents) == 3
    with pytest.raises(ValueError, match="moves for 3 seats"):
        aec.set_rules(players=4)
    envs = meeplegym.make_sb3(HIGH_CARD, 64, seed=0)
    envs.reset()
    envs.set_rules(players=4)
    seats = [{info["player"] for info in envs.step(np.zeros(64, int))[3]} for _ in range(2)]
    assert seats == [{0, 1}, {0, 1, 2, 3}]


def test_opponents_are_drawn_by_weight_and_one_who_leaves_finishes_its_game():
    envs = gym.make_vec("meeplegym/ConnectFour-v0", 400, seat=1, opponent={Column(1): 3, Column(2): 1, Column(3): 0})
    _, info = envs.reset(seed=0)
    counts = Counter(info["opponent"].tolist())
    assert set(counts) == {0, 1} and 270 < counts[0] < 330  # 300, give or take 9
    envs.set_opponent([Column(5)])
    envs = pickle.loads(pickle.dumps(envs))
    for action in (0, 6, 0):  # by then the opponent has four in its column
        observations, rewards, *_ = envs.step(np.full(400, action))

    def fullest(observations):
        return observations.reshape(400, -1, 7).sum(1).argmax(1)

    assert (rewards == -1).all() and (fullest(observations) == 1 + info["opponent"]).all()
    assert (fullest(envs.step(np.zeros(400, int))[0]) == 5).all()


@pytest.mark.parametrize(
    ("opponent", "message"),
    [
        ([], "at least one"),
        (["random", "self"], "cannot be one of a pool"),
        ({"random": "high"}, "must be a number"),
        ({"random": -1, "greedy": 2}, "weight of 0 or more"),
        ({"random": 0}, "above 0"),
        ({"random": float("nan")}, "above 0"),
        ("self", "environment of its own"),
    ],
)
def test_a_bad_pool_is_explained_and_changes_nothing(opponent, message):
    env = gym.make("meeplegym/Pig-v0")
    with pytest.raises(ValueError, match=message):
        env.unwrapped.set_opponent(opponent)
    env.reset()
    assert env.get_wrapper_attr("opponent") == "heuristic"


@pytest.mark.parametrize("adapter", ["single", "vector", "sb3", "aec"])
def test_a_second_thread_is_refused_and_harms_nothing(adapter):
    makers = {
        "single": lambda: gym.make("meeplegym/ConnectFour-v0", opponent="self").unwrapped,
        "vector": lambda: gym.make_vec("meeplegym/ConnectFour-v0", 1, opponent="self"),
        "sb3": lambda: meeplegym.make_sb3("ConnectFour", 1, opponent="self"),
        "aec": lambda: meeplegym.make_aec("ConnectFour"),
    }
    env, action = makers[adapter](), 3 if adapter in ("single", "aec") else np.array([3])
    env.reset()
    inside, refused, compiled_step = threading.Event(), threading.Event(), env._batch._step
    env._batch._step = lambda: (inside.set(), refused.wait(30), compiled_step())[-1]
    first = threading.Thread(target=env.step, args=(action,))
    first.start()
    assert inside.wait(30)
    try:
        for intrusion in (lambda: env.step(action), env.reset, env.set_rules):
            with pytest.raises(RuntimeError, match="give each thread an environment of its own"):
                intrusion()
    finally:
        refused.set()
        first.join()
    env.step(action)
    assert env.game.observe(env._batch.state(0)).sum() == 2
