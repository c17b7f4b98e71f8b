import copy
import pickle
import random

import gymnasium as gym
import numpy as np
import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput
from tests.support import ROOT, position, python

HIGH_CARD = f"{ROOT / 'examples' / 'own_game.py'}:HighCard"
FULL_COLUMN = position("ConnectFour", {"rows": ["o......", "x......"] * 3})


def make(name, **settings):
    return gym.make(f"meeplegym/{name}-v0", **settings)


def at_full_column(**settings):
    env = make("ConnectFour", seat=0, **settings)
    env.reset(seed=0, options={"position": FULL_COLUMN})
    return env


def first_legal(view):
    return view.legal[0]


def episode(env, seed=None):
    observation, info = env.reset(seed=seed)
    steps = [(observation.tobytes(), 0.0)]
    while info["action_mask"].any():
        observation, reward, _, _, info = env.step(np.flatnonzero(info["action_mask"])[-1])
        steps.append((observation.tobytes(), reward))
    return steps, info


def test_a_fresh_process_needs_no_import_and_loads_neither_torch_nor_scipy():
    episode(make("CreatureBank"))
    code = "import sys, gymnasium; gymnasium.make('meeplegym:meeplegym/CreatureBank-v0').reset()\n"
    done = python(code + "print({'torch', 'scipy'} & set(sys.modules))")
    assert done.stdout == "set()\n", done.stderr


def test_an_illegal_action_forfeits_with_one_warning_that_names_the_mask():
    env = at_full_column()
    with pytest.warns(UserWarning, match="action_mask") as caught:
        _, reward, terminated, truncated, info = env.step(0)
        env.reset(options={"position": FULL_COLUMN})
        env.step(0)
    assert (reward, terminated, truncated, info["illegal_action"], len(caught)) == (-1, True, False, True, 1)


def test_raise_leaves_the_game_as_it_was():
    env = at_full_column(illegal="raise")
    before = env.unwrapped.position()
    with pytest.raises(ValueError, match=r"action 0 is illegal.*1 \(drop 1\)"):
        env.step(0)
    assert env.unwrapped.position() == before


def test_fallback_plays_the_lowest_legal_action_at_a_price():
    wrong, right = at_full_column(illegal="fallback").step(0), at_full_column().step(1)
    assert (wrong[0] == right[0]).all()
    assert (wrong[1], wrong[4]["illegal_action"], right[4]["illegal_action"]) == (-0.1, True, False)


@pytest.mark.filterwarnings("ignore:an illegal action")
def test_a_forfeit_is_the_worst_return_of_the_games_own_reward():
    env = make("CreatureBank", army="pack:archangels", reward="loot")
    env.reset(seed=0)
    assert env.step(env.unwrapped.action_layout["defend"].start)[1] <= -(20 + 30 + 3 * 6)


@pytest.mark.parametrize("action", [-1, 7, 1.0, None, np.array([1, 2]), "drop 9"])
@pytest.mark.parametrize("illegal", ["forfeit", "fallback"])
def test_an_action_outside_the_space_always_raises(action, illegal):
    with pytest.raises(BadInput):
        at_full_column(illegal=illegal).step(action)


@pytest.mark.parametrize("actions", [[0, 7], [-1, 0], [0], [0.0, 1.0], np.array([0, 2**64 - 1], np.uint64)])
def test_a_bad_batch_of_actions_steps_nothing(actions):
    envs = gym.make_vec("meeplegym/ConnectFour-v0", num_envs=2, seat=0)
    envs.reset(seed=0)
    with pytest.raises(BadInput):
        envs.step(actions)
    assert not envs.unwrapped._batch.states.any()


def test_a_loss_on_the_opponents_move_goes_to_the_caller():
    env = make("ConnectFour", seat=0)
    env.reset(seed=0, options={"position": position("ConnectFour", {"rows": ["xx.....", "xooo..."]})})
    _, reward, terminated, _, info = env.step("drop 6")
    assert (reward, terminated, info["outcome"], info["action_mask"].any()) == (-1, True, -1, False)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)


def test_a_game_that_ends_before_the_caller_moves_offers_continue():
    env = make("ConnectFour", seat=1)
    _, info = env.reset(seed=0, options={"position": position("ConnectFour", {"rows": ["ooo....", "xxx...."]})})
    assert info["action_mask"].tolist() == [1, 0, 0, 0, 0, 0, 0]
    view = env.unwrapped.view()
    assert meeplegym.make_agent("heuristic", "ConnectFour").act(view).name == "continue"
    assert env.step(0)[1:4] == (-1, True, False)


def test_the_cap_truncates_and_is_no_win():
    env = make("ConnectFour", seat=0, opponent=first_legal, max_steps=2)
    env.reset(seed=0)
    assert env.step(3)[1:4] == (0, False, False)
    observation, *rest, info = env.step(3)
    assert (rest, info["outcome"], observation.sum()) == ([0, False, True], 0, 4)


def test_with_self_the_caller_moves_for_every_seat():
    env = make("ConnectFour", opponent="self")
    env.reset(seed=0)
    steps = [env.step(column) for column in (0, 1, 0, 1, 0, 1, 2, 1)]
    assert [step[4]["player"] for step in steps[:-1]] == [1, 0, 1, 0, 1, 0, 1]
    assert (steps[-1][1], steps[-1][4]["rewards"].tolist()) == (1, [-1, 1])


def test_shaping_changes_a_discounted_return_only_by_the_first_potential():
    plain, shaped = make("NavalCombat"), make("NavalCombat", reward="shaped", gamma=0.9)
    for seed in range(5):
        _, info = shaped.reset(seed=seed)
        first = shaped.unwrapped.game.score(shaped.unwrapped.view().sample_state())[info["player"]]
        returns = [
            sum(0.9**t * reward for t, (_, reward) in enumerate(episode(env, seed)[0][1:])) for env in (plain, shaped)
        ]
        assert returns[1] == pytest.approx(returns[0] - first)


def test_splits_and_seeds_never_share_an_episode_and_info_finds_it_again():
    runs = {}
    for split in ("train", "validation", "test"):
        env = make("Pig", split=split)
        for seed in (0, None, None, 1, None):
            steps, info = episode(env, seed)
            runs[split, info["seed"], info["episode_index"]] = tuple(steps)
    assert len(set(runs.values())) == len(runs) == 15
    assert env.reset(seed=0, options={"episode_index": 2})[0].tobytes() == runs["test", 0, 2][0][0]


def test_the_seat_is_drawn_unless_it_is_given():
    assert {make("Pig").reset(seed=seed)[1]["player"] for seed in range(12)} == {0, 1}
    assert {make("Pig", seat=1).reset(seed=seed)[1]["player"] for seed in range(12)} == {1}


def test_global_generators_are_untouched():
    before = pickle.dumps((random.getstate(), np.random.get_state()))
    episode(make("NavalCombat", opponent=lambda view: view.rng.choice(np.flatnonzero(view.mask))), 0)
    assert pickle.dumps((random.getstate(), np.random.get_state())) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"gaol": 5}, "Did you mean 'goal'"),
        ({"goal": 0}, "greater than or equal to 2"),
        ({"seat": 2}, "from 0 to 1"),
        ({"reward": "loot"}, "unknown reward"),
        ({"split": "tst"}, "Did you mean 'test'"),
        ({"opponent": "heurstic"}, "Did you mean 'heuristic'"),
        ({"opponent": "heuristic:hold=3"}, "Did you mean 'hold_at'"),
        ({"opponent": "runs/nothing"}, "no run folder"),
        ({"opponent": 3}, "an agent is"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        make("Pig", **settings)


@pytest.mark.parametrize(("num_envs", "settings"), [(0, {}), (2**21, {}), (2**20, {"opponent": first_legal})])
def test_sizes_are_checked_before_allocating(num_envs, settings):
    with pytest.raises(ValueError, match=r"must be from 1|limit"):
        gym.make_vec("meeplegym/NavalCombat-v0", num_envs=num_envs, **settings)


def test_a_python_opponent_plays_alike_in_a_batch_and_each_seat_has_its_own_memory():
    class Counting:
        def reset(self):
            self.moves = 0

        def act(self, view):
            self.moves += 1
            return view.legal[(self.moves + view.rng.integers(2)) % len(view.legal)].name

    envs = gym.make_vec("meeplegym/ConnectFour-v0", num_envs=3, opponent=Counting())
    plain = gym.vector.SyncVectorEnv([lambda: make("ConnectFour", opponent=Counting())] * 3)
    assert (envs.reset(seed=4)[0] == plain.reset(seed=4)[0]).all()
    for _ in range(60):
        actions = envs.random_actions()
        assert (envs.step(actions)[0] == plain.step(actions)[0]).all()


def test_a_vector_env_resets_some_and_copies_in_mid_game():
    envs = gym.make_vec("meeplegym/ConnectFour-v0", num_envs=3, opponent="self", autoreset_mode="disabled")
    _, info = envs.reset(seed=0)
    envs.step(envs.action_space.sample(tuple(info["action_mask"])))
    observations, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert observations.sum(1).tolist() == [1, 0, 1]
    for twin in (copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))):
        assert twin.step(twin.random_actions())[0].sum(1).tolist() == [2, 1, 2]


def test_sb3_sees_the_same_games_and_masks_natively_and_through_its_own_vec_envs():
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

    makers = [lambda: gym.make("meeplegym:meeplegym/NavalCombat-v0", max_steps=20)] * 2
    venvs = [meeplegym.make_sb3("NavalCombat", 2, max_steps=20), DummyVecEnv(makers), SubprocVecEnv(makers, "fork")]
    for venv in venvs:
        venv.seed(3)
        venv.reset()
    rng, endings = np.random.default_rng(0), set()
    for _ in range(200):
        masks = [get_action_masks(venv) for venv in venvs]
        assert all((mask == masks[0]).all() for mask in masks)
        actions = np.array([rng.choice(np.flatnonzero(mask)) for mask in masks[0]])
        ours, *others = (venv.step(actions) for venv in venvs)
        for theirs in others:
            assert all((ours[part] == theirs[part]).all() for part in range(3))
            for index in np.flatnonzero(ours[2]):
                for key in ("terminal_observation", "TimeLimit.truncated", "stats_rounds", "episode_index"):
                    assert np.array_equal(ours[3][index][key], theirs[3][index][key])
                endings.add(ours[3][index]["TimeLimit.truncated"])
    venvs[2].close()
    assert endings == {True, False}


def test_masks_are_reachable_through_wrappers():
    env = gym.wrappers.RecordEpisodeStatistics(make("CreatureBank"))
    _, info = env.reset(seed=0)
    assert (env.get_wrapper_attr("action_masks")() == info["action_mask"]).all()
    assert episode(env)[1]["episode"]["l"] > 0


def test_pettingzoo_pays_each_agent_and_keeps_it_until_its_last_step():
    env, paid = meeplegym.make_aec("ConnectFour"), {}
    env.reset(seed=0)
    for agent in env.agent_iter():
        _, paid[agent], terminated, _, _ = env.last()
        env.step(None if terminated else int(agent[-1]))
    assert (paid, env.agents) == ({"player_0": 1, "player_1": -1}, [])


def test_a_view_has_the_events_since_the_seat_last_chose():
    env = make("ConnectFour", seat=0, opponent=first_legal)
    env.reset(seed=0)
    env.step(4)
    env.step(5)
    assert [(event.seat, event.column) for event in env.unwrapped.view().events] == [(0, 5), (1, 0)]


def test_no_event_is_lost_in_a_long_game():
    rolls = []

    def cautious(view):
        rolls.extend(event.points for event in view.events if event.kind == "hold" and event.seat != view.seat)
        assert sum(rolls) == view.data.other_score
        return "hold"

    result = meeplegym.evaluate("Pig", cautious, "heuristic:hold_at=1", 1, rules={"goal": 1000})
    assert (len(rolls) > 200, result.truncated) == (True, 0)


def test_secrets_are_confided_and_a_move_that_only_they_force_is_still_asked_for():
    asked = []

    def note(view):
        asked.append((len(view.legal), [event.kind for event in view.events].count("deal")))
        return "keep"

    meeplegym.evaluate(HIGH_CARD, note, "random", 80, rules={"players": 3})
    assert (len(asked), set(asked)) == (80, {(1, 1), (2, 1)})
