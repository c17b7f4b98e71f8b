import gc

import gymnasium as gym
import numpy as np
import pytest
import torch

import meeplegym
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import rule
from meeplegym.envs.compiler.records import Array, dtype_of
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.game import Mask
from meeplegym.envs.runtime import calls, forward
from meeplegym.envs.runtime.loaded import drivers
from meeplegym.envs.runtime.threads import core_count


@pytest.mark.parametrize("width", [1, 2, 7, 8, 9, 16, 21, 64, 75, 128, 147])
def test_random_actions_are_legal_and_each_as_likely(width):
    patterns = np.random.default_rng(width).random((6, width)) < np.linspace(0, 1, 6)[:, None]
    masks, actions = np.tile(patterns, (3000, 1)), np.zeros(18000, np.int64)
    drivers()[forward.random_actions](masks, actions, np.zeros(1, dtype_of(Chance)))
    for legal, chosen in zip(patterns, actions.reshape(3000, 6).T, strict=True):
        expected = legal / legal.sum() if legal.any() else np.eye(width)[0]
        shares = np.bincount(chosen, minlength=width) / 3000
        assert not shares[expected == 0].any() and shares == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize(
    "hold", [lambda seen: seen, lambda seen: seen[1:][0].reshape(2, -1), torch.from_numpy, torch.from_dlpack]
)
@pytest.mark.parametrize("adapter", ["vector", "sb3"])
def test_observations_never_change_while_any_part_of_them_is_held(adapter, hold):
    make = meeplegym.make_sb3 if adapter == "sb3" else gym.make_vec
    envs, kept = make("meeplegym/ConnectFour-v0", 3, opponent="self"), []
    envs.reset()
    for step in range(12):
        held = hold(envs.step(np.full(3, step % 7))[0])
        if step % 4 < 2:
            kept.append((held, held.tolist()))
        del held
        if step == 8:
            gc.collect(0), envs.reset()
    assert all(held.tolist() == values for held, values in kept)


def test_observations_that_nobody_holds_are_written_over():
    envs = gym.make_vec("meeplegym/ConnectFour-v0", 3, opponent="self")
    observations, _ = envs.reset()
    buffers = []
    for step in range(6):
        observations = envs.step(np.full(3, step))[0]
        buffers.append(observations.base.obj)
    assert len(set(map(id, buffers))) == 2


@rule
def list_legal(mask: Mask, found: Array[int]) -> int:
    for place in range(calls.count_legal(mask)):
        found[place] = calls.nth_legal(mask, place)
    return calls.count_legal(mask)


@pytest.mark.parametrize("interpret", [False, True])
def test_masks_of_every_width_are_counted_and_walked_in_order(interpret):
    listed, rng = library.load("test masks", [list_legal], interpret=interpret)[list_legal], np.random.default_rng(0)
    for width in [*range(1, 140, 7 if interpret else 1), 192, 305]:
        for share in (0.05, 0.5, 1.0):
            mask, found = rng.random(width) < share, np.zeros(width, np.int64)
            assert found[: listed(mask, found)].tolist() == np.flatnonzero(mask).tolist()


def test_a_batch_large_enough_to_prefetch_plays_as_small_ones_do():
    large, small = (gym.make_vec("meeplegym/ConnectFour-v0", size, opponent="self", threads=1) for size in (2048, 8))
    large.reset(seed=0), small.reset(seed=2040)
    for _ in range(30):
        actions = large.random_actions()
        assert (large.step(actions)[0][-8:] == small.step(actions[-8:])[0]).all()


def test_threads_keep_within_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda cores: 1)
    assert core_count() == gym.make_vec("meeplegym/Pig-v0", 8)._batch.threads == 1


def test_an_array_opponent_gets_large_batches_and_plays_as_it_would_through_views():
    class ByArrays:
        sizes = []

        def act_arrays(self, observations, masks):
            self.sizes.append(len(masks))
            return (masks * (1 + (np.arange(masks.shape[1]) + (observations > 0).sum(1)[:, None]) % 5)).argmax(1)

    def by_view(view):
        return int(ByArrays().act_arrays(view.obs[None], view.mask[None])[0])

    arrays, views = (gym.make_vec("meeplegym/NavalCombat-v0", 24, opponent=one) for one in (ByArrays(), by_view))
    assert (arrays.reset(seed=0)[0] == views.reset(seed=0)[0]).all()
    for _ in range(40):
        actions = arrays.random_actions()
        ours, theirs = arrays.step(actions), views.step(actions)
        assert all((ours[part] == theirs[part]).all() for part in range(4))
    assert max(ByArrays.sizes) > 8 and not arrays._batch.journals.size
