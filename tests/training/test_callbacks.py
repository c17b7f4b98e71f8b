import pytest
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback, StopTrainingOnMaxEpisodes

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.training.learner import Learner
from tests.training.small import SMALL, TAKE_AWAY


class Diary(BaseCallback):
    def __init__(self):
        super().__init__()
        self.events, self.endings = [], 0

    def _on_training_start(self):
        self.events.append("start")

    def _on_rollout_start(self):
        self.events.append("(")

    def _on_step(self):
        self.events.append(self.num_timesteps)
        ended = [info for info, done in zip(self.locals["infos"], self.locals["dones"], strict=True) if done]
        self.endings += sum("terminal_observation" in info for info in ended)
        return True

    def _on_rollout_end(self):
        self.events.append(")")

    def _on_training_end(self):
        self.events.append("end")


def train(out, **settings):
    return meeplegym.train(TAKE_AWAY, out=out, progress=False, **SMALL | {"steps": 512} | settings)


@pytest.mark.parametrize("algorithm", ["maskable_ppo", "ppo", "dqn"])
def test_a_callback_sees_one_training_and_changes_nothing(algorithm, tmp_path):
    diary, settings = Diary(), {"algorithm": algorithm, "network": {"kind": "flat", "hidden": [8]}}
    watched, plain = train(tmp_path / "watched", callback=diary, **settings), train(tmp_path / "plain", **settings)
    assert diary.events == ["start", "(", 64, 128, 192, 256, ")", "(", 320, 384, 448, 512, ")", "end"]
    assert diary.endings >= 64  # a game lasts 8 of a seat's moves at most
    assert meeplegym.make_agent(watched, TAKE_AWAY).revision == meeplegym.make_agent(plain, TAKE_AWAY).revision


def test_stock_callbacks_save_models_and_stop_a_run_that_can_then_resume(tmp_path):
    callbacks = [CheckpointCallback(2, str(tmp_path)), StopTrainingOnMaxEpisodes(3)]
    run = train(tmp_path / "run", steps=10**6, callback=callbacks)
    assert run.validations[-1].steps == run.steps <= 3 * 8 * 64
    assert Learner.load(tmp_path / "rl_model_128_steps.zip", device="cpu").num_timesteps == 128
    assert meeplegym.train(run, resume=True, steps=run.steps + 256, progress=False).steps == run.steps + 256


def test_what_is_no_callback_is_named(tmp_path):
    with pytest.raises(BadInput, match="an instance of SB3's BaseCallback"):
        train(tmp_path / "run", callback=Diary)
    assert not (tmp_path / "run").exists()
