"""A step that threads share gives what one thread would, whichever of them takes each slot."""

import os
import threading
import time
from queue import SimpleQueue

import gymnasium as gym
import pytest

from meeplegym.envs.runtime.threads import hand_over

SIZE = 701  # enough LoreBattle to be worth sharing, in chunks of uneven sizes


class FirstLegal:
    def act_arrays(self, observations, masks):
        return masks.argmax(1)


def pair(threads, opponent="self"):
    both = [gym.make_vec("meeplegym/LoreBattle-v0", SIZE, opponent=opponent, threads=count) for count in (threads, 1)]
    for envs in both:
        envs.reset(seed=0)
    return both


def play_alike(shared, alone, steps, pause=0.0):
    """The shared batch goes first, with nothing but the pause between its steps."""
    played = []
    for _ in range(steps):
        actions = shared.random_actions()
        played.append((actions, shared.step(actions)[1]))
        time.sleep(pause)
    alike = all((alone.step(actions)[1] == rewards).all() for actions, rewards in played)
    arrays = ("states", "masks", "observations", "slots")
    return alike and all(getattr(shared._batch, a).tobytes() == getattr(alone._batch, a).tobytes() for a in arrays)


@pytest.mark.parametrize("threads", [2, 7])
@pytest.mark.parametrize("pause", [0, 0.002], ids=["watching", "woken"])
def test_threads_play_each_slot_once(threads, pause):
    assert play_alike(*pair(threads), 60, pause)


@pytest.mark.parametrize("opponent", [FirstLegal(), "heuristic"], ids=["slots that wait for Python", "slow chunks"])
def test_threads_play_alike_with_an_opponent(opponent):
    assert play_alike(*pair(3, opponent), 20)


@pytest.mark.parametrize("slot", [0, SIZE // 2 + 1, SIZE - 1])
def test_a_failure_in_any_share_is_raised_and_leaves_nothing_behind(slot):
    shared, alone = pair(2)
    for _ in range(5):
        shared.step(shared.random_actions())
        shared._batch.slots["episode"]["rules"][slot] = 99
        with pytest.raises(IndexError):
            shared.step(shared.random_actions())
        shared._batch.slots["episode"]["rules"][slot] = 0
        shared.reset(seed=0)
    assert play_alike(shared, alone, 10)


def test_a_step_does_not_wait_for_a_helper_that_is_busy_elsewhere():
    (shared, alone), released, replies = pair(2), threading.Event(), SimpleQueue()
    hand_over(0, lambda: released.wait(60), replies)
    alike = play_alike(shared, alone, 5)
    released.set()
    assert alike and replies.get()
    assert play_alike(shared, alone, 5)


def test_a_helper_that_is_never_idle_still_turns_to_other_jobs():
    shared, replies = pair(2)[0], SimpleQueue()
    actions = shared.random_actions()
    for step in range(5000):
        shared.step(actions)
        actions = shared.random_actions()
        if step == 10:
            hand_over(0, lambda: 1, replies)
        if not replies.empty():
            return
    pytest.fail("the job never ran")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only POSIX forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_finds_helpers_of_its_own():
    shared = pair(2)[0]
    for _ in range(10):
        shared.step(shared.random_actions())
    if (child := os.fork()) == 0:
        try:
            shared.step(shared.random_actions())
        finally:
            os._exit(threading.active_count())
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
