import numpy as np
import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.training.config import Opening
from meeplegym.training.openings import random_opening
from tests.training.small import TAKE_AWAY
from tests.training.test_expert_iteration import generated


def test_the_stated_share_of_episodes_open_with_up_to_so_many_uniform_legal_moves():
    env, opening = (
        meeplegym.make_sb3("ConnectFour", num_envs=4000, seat=0, opponent="random"),
        Opening(share=0.6, moves=3),
    )
    env.seed(0)
    env.reset()
    for still in (0.6, 0.4, 0.2, 0):  # one, two and three moves are equally likely
        games, moves = random_opening(env._batch, opening)
        assert len(games) / 4000 == pytest.approx(still, abs=0.03 * (still > 0))
        assert env._batch.masks[games, moves].all()
        assert not still or np.bincount(moves) / len(moves) == pytest.approx([1 / 7] * 7, abs=0.04)
        env.step(np.full(4000, round(still * 5)))


def test_nothing_is_learnt_from_an_opening(tmp_path):
    settings = {"envs": 8, "threads": 1, "progress": False, "validation": {"times": 1, "episodes": 2}}

    def weights(name, steps, **more):
        run = meeplegym.train(TAKE_AWAY, out=tmp_path / name, steps=steps, **settings, **more)
        return meeplegym.make_agent(run, TAKE_AWAY).policy.checksum

    endless = {"opening": {"share": 1, "moves": 10**6}}
    assert weights("a", 128, **endless) == weights("b", 512, **endless) != weights("c", 128)


def test_expert_iteration_searches_only_after_the_opening(tmp_path):
    whole, later = (generated(tmp_path, "ConnectFour", opening={"share": share, "moves": 4}) for share in (0, 1))
    assert [int((one.observations.sum(1) == 0).sum()) for one in (whole, later)] == [32, 0]  # the empty boards


def test_an_opening_needs_masks(tmp_path):
    with pytest.raises(BadInput, match="random opening needs"):
        meeplegym.train("Pig", out=tmp_path, algorithm="ppo", opening={"share": 0.5})
