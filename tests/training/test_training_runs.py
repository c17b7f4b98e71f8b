import json
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.training import runs
from meeplegym.training.config import Config, changed
from meeplegym.training.loop import borrowed_globals
from meeplegym.training.plan import Plan
from meeplegym.training.trainer import Trainer

UPDATE = 64
TINY = {
    "steps": 4 * UPDATE,
    "envs": 16,
    "threads": 1,
    "network": {"hidden": [16], "width": 4},
    "learning": {"rollout": 4, "batch": 32, "epochs": 1, "learning_rate": 0.001, "final_learning_rate": 0},
    "imitation": {"share": 0},
    "validation": {"times": 2, "episodes": 8},
    "curriculum": [],
}
TINY_TOML = """
game = "NavalCombat"
steps = 6400000
envs = 16
threads = 1
checkpoint_seconds = 0
network = {hidden = [16], width = 4}
learning = {rollout = 4, batch = 16, share = 0.5, learning_rate = 0.001, final_learning_rate = 0}
opponents = {every = 1, keep = 3}
validation = {times = 1, episodes = 8}
"""


def train(out, game="CreatureBank", **settings):
    return meeplegym.train(game, out=out, progress=False, **TINY | settings)


def trainer(folder, game="CreatureBank", **settings):
    return Trainer(Plan(changed(Config(game=game), TINY | settings), game), folder)


def scalars(folder, tag):
    return {event.step: event.value for event in EventAccumulator(str(folder / "tensorboard")).Reload().Scalars(tag)}


@pytest.fixture(autouse=True)
def _own_globals():
    with borrowed_globals(1):
        yield


def test_a_run_leaves_an_agent_a_curve_and_logs(tmp_path):
    before = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    run = train(tmp_path, seed=3, rules={"Bank": "crypt"})
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())
    assert [point.steps for point in run.validations] == list(scalars(tmp_path, "validation/win_rate")) == [0, 128, 256]
    again = meeplegym.evaluate("CreatureBank", run, episodes=8, split="validation", rules={"bank": "crypt"})
    assert (again.win_rate, *again.win_rate_ci) == (run.validations[-1].win_rate, *run.validations[-1].win_rate_ci)
    described = json.loads((tmp_path / "policy.json").read_text())
    assert (described["rules"]["bank"], described["training"]["seed"], described["training"]["steps"]) == (
        "crypt",
        3,
        256,
    )
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_seed_fixes_the_policy(tmp_path):
    folders = [train(tmp_path / str(index), seed=seed) for index, seed in enumerate([1, 1, 2])]
    first, second, other = (meeplegym.make_agent(folder, "CreatureBank").revision for folder in folders)
    assert first == second != other


def test_adjacent_seeds_and_a_resumed_run_share_no_games(tmp_path):
    def episodes_of(one):
        seen = set()
        for _ in range(12):
            one.update()
            seen |= set(one.env._batch.slots["episode"]["key"].tolist())
        return seen

    first = trainer(tmp_path, seed=0)
    played = [episodes_of(first), episodes_of(trainer(tmp_path, seed=1))]
    first.validate()
    first.save()
    played.append(episodes_of(trainer(tmp_path, seed=0)))
    assert len(set.union(*played)) == sum(map(len, played)) > 3 * 16


@pytest.mark.parametrize("algorithm", ["maskable_ppo", "ppo", "dqn"])
def test_a_checkpoint_restores_every_array_and_the_policy_is_the_models(algorithm, tmp_path):
    settings = {"algorithm": algorithm, "network": {"kind": "flat", "hidden": [16, 8]}, "replay": {"size": 500}}
    first = trainer(tmp_path, **settings)
    first.run(lambda _: None)
    saved, restored = first.state(), trainer(tmp_path, **settings).state()
    assert any(name.endswith("/exp_avg_sq") and values.any() for name, values in saved.items())
    np.testing.assert_equal(restored, saved)
    game, model = first.plan.game, first.algorithm
    agent = meeplegym.make_agent(tmp_path, game)
    for view in game.view(game.initial(0, count=10)):
        observation = torch.tensor(view.obs)[None]
        rated = (
            model.q_net(observation)
            if algorithm == "dqn"
            else model.policy.get_distribution(observation).distribution.logits
        )
        assert agent.act(view).id == view.legal[rated[0, view.mask == 1].argmax()].id


def test_a_run_does_not_resume_on_a_changed_game(tmp_path):
    train(tmp_path, "Pig")
    stored = json.loads((tmp_path / "run.json").read_text())
    for part, words in (("revision", "its revision"), ("play", "its rules")):
        changes = {"game_fingerprint": stored["game_fingerprint"] | {part: "0"}}
        (tmp_path / "run.json").write_text(json.dumps(stored | changes))
        with pytest.raises(BadInput, match=f"Pig has changed in {words}"):
            meeplegym.train(tmp_path, resume=True, steps=8 * UPDATE)


def test_a_stored_run_cannot_call_a_paid_agent(tmp_path):
    train(tmp_path, "Pig")
    stored = json.loads((tmp_path / "run.json").read_text())
    stored["config"]["validation"]["opponent"] = "llm:model=large"
    (tmp_path / "run.json").write_text(json.dumps(stored))
    with pytest.raises(BadInput, match="llm:model=large, which costs money"):
        meeplegym.train(tmp_path, resume=True, steps=8 * UPDATE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_and_sigterm_finish_the_update_and_save(tmp_path, monkeypatch, cli, number):
    def interrupted(self):
        signal.raise_signal(number)
        update(self)

    usual = signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL
    update, previous = Trainer.update, signal.signal(number, usual)  # a library in another test may have set its own
    monkeypatch.setattr(Trainer, "update", interrupted)
    (tmp_path / "tiny.toml").write_text(TINY_TOML.replace("checkpoint_seconds = 0", ""))
    done = cli("train", tmp_path / "tiny.toml", "--out", tmp_path / "run")
    assert signal.signal(number, previous) is usual
    assert done.status == 130 and f"meeplegym train {tmp_path / 'run'} --resume" in done.err
    assert runs.read_checkpoint(tmp_path / "run")[1].steps == UPDATE


def test_a_killed_run_resumes_with_its_steps_optimiser_schedule_and_pool(tmp_path):
    config, folder = tmp_path / "tiny.toml", tmp_path / "run"
    config.write_text(TINY_TOML)
    command = [sys.executable, "-m", "meeplegym", "train", config, "--out", folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child:
        try:
            while runs.read_checkpoint(folder)[1].steps < 5 * UPDATE:
                assert child.poll() is None, child.stderr.read()
                time.sleep(0.05)
            with pytest.raises(BadInput, match="another process"):
                meeplegym.train(folder, resume=True)
        finally:
            child.send_signal(signal.SIGKILL)
    assert child.returncode == -signal.SIGKILL
    before, stopped = runs.read_checkpoint(folder)
    total = stopped.steps + UPDATE
    (killed_log,) = (folder / "tensorboard").iterdir()
    # TensorBoard orders logs by the second in their names, and the killed run may have logged past its checkpoint.
    time.sleep(max(int(killed_log.name.split(".")[3]) + 1.01 - time.time(), 0))
    run = meeplegym.train(config, out=folder, resume=True, steps=total, progress=False)
    after, ended = runs.read_checkpoint(folder)
    assert run.steps == total and [point.steps for point in run.validations] == [0, total]
    assert after["optimiser/mlp_extractor.logits.bias/step"] == 2 * total // UPDATE  # half a rollout is two batches
    assert scalars(folder, "train/learning_rate")[total] == pytest.approx(0.001 * UPDATE / total)
    assert ended.pool == [total - 2 * UPDATE, total - UPDATE, total]
    kept = f"pool/{total - 2 * UPDATE}/logits.weight"
    np.testing.assert_equal(after[kept], before[kept])


def test_nothing_is_overwritten_and_a_resumed_run_keeps_its_settings(tmp_path):
    train(tmp_path, seed=1)
    files = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file() and path.name != ".lock"}
    with pytest.raises(BadInput, match="add --resume"):
        train(tmp_path)
    for game, settings, message in [
        ("CreatureBank", {"seed": 2}, "seed=1, not 2"),
        ("CreatureBank", {"rules": {"bank": "crypt"}}, "rules.bank=None, not 'crypt'"),
        ("CreatureBank", {"steps": 10}, "256 steps already"),
        ("NavalCombat", {}, "is of CreatureBank"),
    ]:
        with pytest.raises(BadInput, match=message):
            meeplegym.train(game, out=tmp_path, resume=True, **settings)
    checkpoint = tmp_path / runs.CHECKPOINT_FILE
    assert files == {path: path.read_bytes() for path in files}
    checkpoint.write_bytes(files[checkpoint][:-1])
    with pytest.raises(BadInput, match="damaged"):
        meeplegym.train(tmp_path, resume=True)


def test_the_command_numbers_its_folders_and_resumes_the_latest(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY_TOML)
    for arguments, folder, steps in [
        (["tiny.toml", "--steps", "1"], "naval_combat-1", 64),
        (["tiny.toml", "--steps", "64", "--set", "board=regular"], "naval_combat-2", 64),
        (["naval combat", "--steps", "128", "--resume"], "naval_combat-2", 128),
    ]:
        printed = cli("train", *arguments, "--json").json()
        assert (printed["folder"], printed["steps"]) == (str(runs.RUNS / folder), steps)


def test_a_curriculum_changes_the_rules_and_imitation_ends(tmp_path):
    stages = [{"Until": 0.25, "rules": {"Difficulty": "easy"}}, {"until": 0.75, "rules": {"bank": "crypt"}}]
    one, seen = trainer(tmp_path, rules={"difficulty": "hard"}, curriculum=stages, imitation={"share": 0.5}), []
    for _ in range(4):
        one.update()
        seen.append((one.env.game.rules.difficulty, one.env.game.rules.bank, one.algorithm.imitating))
    assert seen == [("easy", None, True), ("hard", "crypt", True), ("hard", "crypt", False), ("hard", None, False)]
