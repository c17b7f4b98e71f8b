"""What other libraries rely on: spaces, `info`, seeds, keywords, time limits and specs."""

import numbers

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

import meeplegym
from tests.support import ROOT, python

NAVAL = "meeplegym/NavalCombat-v0"
OWN_GAME = ROOT / "examples" / "own_game.py"
SB3_ENDING = {"episode", "is_success", "terminal_observation", "TimeLimit.truncated"}


def steps(adapter, count, **settings):
    """The observation and `info` of one seeded game's first steps, with the adapter's space for them."""
    seen = []
    if adapter == "aec":
        env = meeplegym.make_aec("NavalCombat", **settings)
        env.reset(seed=0)
        for _ in env.agent_iter(count):
            observation, _, terminated, truncated, info = env.last()
            seen.append((observation["observation"], info))
            env.step(None if terminated or truncated else observation["action_mask"].argmax())
        return env.observation_space("player_0")["observation"], seen
    if adapter == "sb3":
        env = meeplegym.make_sb3("NavalCombat", 1, seed=0, **settings)
        env.reset()
        for _ in range(count):
            observation, _, _, (info,) = env.step(env.action_masks().argmax(1))
            seen.append((observation, {key: info[key] for key in info.keys() - SB3_ENDING}))
        return gym.vector.utils.batch_space(env.observation_space, 1), seen
    env = gym.make(NAVAL, **settings) if adapter == "single" else gym.make_vec(NAVAL, 2, **settings)
    seen.append(env.reset(seed=0))
    while len(seen) < count and seen[-1][1]["action_mask"].any():
        seen.append(env.step(seen[-1][1]["action_mask"].argmax(-1))[::4])
    return env.observation_space, seen


@pytest.mark.parametrize("adapter", ["single", "vector", "sb3", "aec"])
def test_info_holds_only_numbers_under_the_same_keys(adapter):
    infos = [info for _, info in steps(adapter, 400)[1]]
    assert all(info.keys() == infos[0].keys() for info in infos)
    for value in (value for info in infos for value in info.values()):
        assert isinstance(value, numbers.Real) or value.dtype.kind in "bif"
    endings = [info for info in infos if np.any(info["outcome"])]
    assert endings and all(np.array_equal(info["stats_rounds"] > 0, info["outcome"] != 0) for info in infos)


@pytest.mark.parametrize("adapter", ["single", "vector", "sb3", "aec"])
def test_dict_observations_are_views_of_the_flat_ones_blocks(adapter):
    layout = meeplegym.load_game("NavalCombat").observation_layout
    space, seen = steps(adapter, 6, observation="dict")
    assert set(space) == set(layout)
    for (blocks, _), (flat, _) in zip(seen, steps(adapter, 6)[1], strict=True):
        assert blocks in space and len({id(block.base) for block in blocks.values()}) == 1
        assert not any(block.flags.owndata for block in blocks.values())
        for name, block in layout.items():
            assert np.array_equal(blocks[name], flat[..., block.slice].reshape(*flat.shape[:-1], *block.shape))


@pytest.mark.filterwarnings("ignore")
def test_dict_observations_pass_the_checkers_and_end_episodes():
    from stable_baselines3.common.env_checker import check_env as sb3_checker

    check_env(gym.make(NAVAL, observation="dict").unwrapped, skip_render_check=True)
    sb3_checker(gym.make(NAVAL, observation="dict"))
    envs = gym.make_vec(NAVAL, 2, observation="dict", autoreset_mode="SameStep", max_episode_steps=1)
    envs.reset(seed=0)
    assert envs.step(envs.random_actions())[4]["final_obs"][1] in envs.single_observation_space
    venv = meeplegym.make_sb3("NavalCombat", observation="dict", max_steps=1)
    venv.reset()
    assert venv.step(venv.action_masks().argmax(1))[3][0]["terminal_observation"] in venv.observation_space


def test_a_batch_refuses_text():
    with pytest.raises(ValueError, match=r"is for gym\.make and make_aec"):
        gym.make_vec(NAVAL, 2, observation="text")
    with pytest.raises(ValueError, match=r"is for gym\.make and make_aec"):
        meeplegym.make_sb3("NavalCombat", observation="text")


@pytest.mark.parametrize("seed", [2**63 - 2, 2**64 - 2, 2**100])
def test_large_seeds_are_distinct_and_info_finds_their_episodes_again(seed):
    observations, info = gym.make_vec(NAVAL, 3).reset(seed=seed)
    assert (gym.make_vec(NAVAL, 3, "sync").reset(seed=seed)[1]["seed"] == info["seed"]).all()
    assert len({0, 1, 2, *info["seed"].tolist()}) == 6
    assert (gym.make(NAVAL).reset(seed=int(info["seed"][2]))[0] == observations[2]).all()
    assert (meeplegym.make_sb3("NavalCombat", 1, seed=seed).reset()[0] == observations[0]).all()
    aec = meeplegym.make_aec("NavalCombat")
    aec.reset(seed=seed)
    assert aec.last()[4]["seed"] == info["seed"][0]


@pytest.mark.parametrize("make", [gym.make, gym.make_vec, meeplegym.make_aec, meeplegym.make_sb3, meeplegym.load_game])
def test_an_unknown_keyword_raises_what_python_would(make):
    with pytest.raises(TypeError, match=r"unexpected keyword argument 'gaol'.*Did you mean 'goal'") as caught:
        make("meeplegym/Pig-v0", gaol=5)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("opponent", ["random", "self"])
def test_max_episode_steps_ends_episodes_as_gymnasiums_time_limit_does(opponent):
    settings = {"max_episode_steps": 4, "opponent": opponent, "goal": 12}
    native, plain = (gym.make_vec("meeplegym/Pig-v0", 16, mode, **settings) for mode in (None, "sync"))
    native.reset(seed=0), plain.reset(seed=0)
    endings = set()
    for _ in range(40):
        actions = native.random_actions()
        ours, theirs = native.step(actions), plain.step(actions)
        assert np.array_equal(ours[1:4], theirs[1:4])
        endings |= set(zip(ours[2].tolist(), ours[3].tolist(), strict=True))
    assert len(endings) == 4


def test_sb3_reports_each_episode_as_its_monitor_does():
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.monitor import Monitor

    ours = meeplegym.make_sb3("Pig", 4, seed=1, goal=15, reward="shaped")
    theirs = make_vec_env("meeplegym/Pig-v0", 4, seed=1, env_kwargs={"goal": 15, "reward": "shaped"})
    ours.reset(), theirs.reset()
    episodes, rng = 0, np.random.default_rng(0)
    for _ in range(60):
        actions = (ours.action_masks() * rng.random((4, 2))).argmax(1)
        for one, other in zip(ours.step(actions)[3], theirs.step(actions)[3], strict=True):
            assert ("episode" in one) == ("episode" in other) and one["episode_index"] == other["episode_index"]
            if "episode" in one:
                episodes += 1
                assert one["episode"]["l"] == other["episode"]["l"]
                assert one["episode"]["r"] == pytest.approx(other["episode"]["r"], abs=1e-6)
    assert episodes > 8 and all(ours.env_is_wrapped(Monitor))


def test_an_own_games_spec_is_json_that_opens_in_another_process(own_registry):
    text = gym.make(meeplegym.register_game(f"{OWN_GAME}:HighCard"), players=3).spec.to_json()
    assert gym.make(EnvSpec.from_json(text)).unwrapped.game.num_players == 3
    code = f"import gymnasium as gym\nspec = gym.envs.registration.EnvSpec.from_json({text!r})\n"
    done = python(code + "print(gym.make(spec).unwrapped.game)")
    assert "HighCard" in done.stdout and "players=3" in done.stdout, done.stderr


def test_a_notebooks_game_goes_to_another_process_in_mid_game():
    cell = """
import pickle, subprocess, sys
import gymnasium as gym

env = gym.make(meeplegym.register_game(HighCard), players=3)
env.reset(seed=5)
assert gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json())).unwrapped.game.num_players == 3
assert type(pickle.loads(pickle.dumps(env)).unwrapped.game.loaded.game) is HighCard
there = "import pickle, sys; env = pickle.load(sys.stdin.buffer); env.step(0); print(env.unwrapped.view().text)"
told = subprocess.run([sys.executable, "-c", there], input=pickle.dumps(env), stdout=subprocess.PIPE).stdout.decode()
env.step(0)
print(told.splitlines() == env.unwrapped.view().text.splitlines())
"""
    done = python(OWN_GAME.read_text().partition("def main(")[0] + cell)
    assert done.stdout == "True\n", done.stderr
