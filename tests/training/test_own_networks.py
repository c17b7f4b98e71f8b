import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy.stats import chisquare

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.training import runs
from tests.training.networks import decisions
from tests.training.own_network import Mine
from tests.training.small import NETWORKS, SMALL, TAKE_AWAY

MINE = f"{NETWORKS}:Mine"
BRIEF = SMALL | {"steps": 256, "progress": False}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    settings = SMALL | {"network": {"kind": MINE, "options": {"width": 24}}, "opponents": {"agents": [], "every": 4}}
    return meeplegym.train(TAKE_AWAY, out=tmp_path_factory.mktemp("own"), steps=25_000, progress=False, **settings)


@pytest.fixture
def received(trained, tmp_path):
    """The run, as somebody else would have it."""
    return shutil.copytree(trained, tmp_path / "received")


def test_it_learns_by_self_play_and_knows_a_won_position_from_a_lost_one(trained):
    for seat in (0, 1):
        assert meeplegym.evaluate(TAKE_AWAY, trained, "random", seat=seat, threads=1).win_rate_ci[0] > 0.9
    game = meeplegym.load_game(TAKE_AWAY)
    agent = meeplegym.make_agent(trained, game)
    views = list(decisions(game, 100))
    values = {view.data.stones: agent.value(view) for view in views}
    assert min(values[2], values[3]) > 0.5 and values[4] < -0.5  # a win in one move, and a loss on the next
    assert all(agent.act(view) == agent.analyse(view)[0][0] for view in views)


def test_opening_a_run_imports_nothing_until_the_user_names_it(received, tmp_path):
    program = f"""
import os, pytest, meeplegym
game, run = {TAKE_AWAY!r}, {str(received)!r}
for attempt, advice in [
    (lambda: meeplegym.make_agent(run, game), {f"{received}:network={NETWORKS}"!r}),
    (lambda: meeplegym.train(run, resume=True), {f"--network {MINE}"!r}),
    (lambda: meeplegym.train(game, init=run), "name it as network.kind"),
]:
    with pytest.raises(ValueError) as refusal:
        attempt()
    assert advice in str(refusal.value)
assert not os.path.exists("trace")
meeplegym.make_agent({f"{received}:network={NETWORKS}"!r}, game)
assert os.path.exists("trace")
"""
    subprocess.run(
        [sys.executable, "-c", program], check=True, cwd=tmp_path, env=os.environ | {"OWN_NETWORK_TRACE": "trace"}
    )


def test_it_plays_the_same_in_any_batch_and_samples_by_its_probabilities(tmp_path):
    run = meeplegym.train(TAKE_AWAY, out=tmp_path, **BRIEF | {"network": Mine})
    for spec in (run, f"{run.folder}:sample=true"):
        many, few = (meeplegym.evaluate(TAKE_AWAY, spec, "random", count, threads=1) for count in (150, 5))
        assert few.rows == many.rows[:5] and many.illegal_actions == 0
    game = meeplegym.load_game(TAKE_AWAY)
    agent, view = meeplegym.make_agent(f"{run.folder}:sample=true", game), game.view(game.initial(0), rng=0)
    odds = {action.id: share for action, share in agent.analyse(view)}
    drawn = [agent.act(view).id for _ in range(600)]
    assert chisquare([drawn.count(action) for action in odds], [600 * share for share in odds.values()]).pvalue > 1e-3


def test_a_killed_run_resumes_and_enters_a_tournament_in_worker_processes(tmp_path):
    config, folder = tmp_path / "own.toml", tmp_path / "run"
    config.write_text(
        f"game = '{TAKE_AWAY}'\nsteps = 100_000_000\nenvs = 16\nthreads = 1\ncheckpoint_seconds = 0\n"
        f"network.kind = '{MINE}'\nopponents = {{every = 1, keep = 2}}\nvalidation = {{times = 1, episodes = 8}}\n"
    )
    with subprocess.Popen([sys.executable, "-m", "meeplegym", "train", config, "--out", folder]) as child:
        try:
            while runs.read_checkpoint(folder)[1].steps < 3 * 256:
                assert child.poll() is None
                time.sleep(0.05)
        finally:
            child.send_signal(signal.SIGKILL)
    before, stopped = runs.read_checkpoint(folder)
    run = meeplegym.train(folder, resume=True, network=MINE, steps=stopped.steps + 256, progress=False)
    after, ended = runs.read_checkpoint(folder)
    assert ended.pool == [stopped.steps, run.steps] and run.steps == stopped.steps + 256
    counter = "optimiser/mlp_extractor.own.logits.bias/step"
    assert after[counter] == before[counter] + 1
    np.testing.assert_equal(
        after[f"pool/{stopped.steps}/body.1.running_mean"], before["model/mlp_extractor.own.body.1.running_mean"]
    )
    agents = [f"{folder}:network={NETWORKS}", "random"]
    here, there = (
        meeplegym.tournament(TAKE_AWAY, agents, episodes=40, **where) for where in ({"threads": 1}, {"workers": 2})
    )
    played = [[(row["outcome"], row["decisions"]) for row in one.rows] for one in (here, there)]
    assert played[0] == played[1] and there.episodes == 2 * 40 and there.summary.errors == 0


def test_a_sweep_trains_it_in_a_worker_from_a_run(trained, tmp_path):
    config = tmp_path / "own.toml"
    config.write_text(
        f"game = '{TAKE_AWAY}'\nsteps = 64\nenvs = 4\ninit = '{trained.folder}'\nnetwork.kind = '{MINE}'\n"
        "validation = {times = 1, episodes = 8}\n"
    )
    settings = {"train": True, "opponent": "random", "episodes": 200, "workers": 1, "out": tmp_path / "sweep"}
    rows = meeplegym.sweep(config, grid={"seed": [1]}, **settings).rows
    assert np.mean([row["outcome"] > 0 for row in rows]) > 0.85
    stored = json.loads((tmp_path / "sweep/runs/000/policy.json").read_text())
    assert stored["architecture"]["options"] == {"width": 24}


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (f"{NETWORKS}:Mnie", "Did you mean 'Mine'"),
        (f"{NETWORKS}", "name the class inside that file"),
        (f"{NETWORKS}:ArrayTeacher", "subclass of torch.nn.Module"),
        (f"{NETWORKS}:NoValue", r"values shaped \(2,\), not \(2, 3\)"),
        ({"kind": MINE, "options": {"depth": 3}}, "unexpected keyword argument 'depth'"),
        ({"kind": "flat", "options": {"depth": 3}}, "for a class of your own"),
        ("structurd", "Did you mean 'structured'"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(network, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        meeplegym.train(TAKE_AWAY, out=tmp_path / "run", **BRIEF | {"network": network})
    assert not (tmp_path / "run").exists()


def test_a_class_that_does_not_fit_the_weights_is_named(received, tmp_path):
    (tmp_path / "edited.py").write_text(NETWORKS.read_text().replace("self.logits", "self.head"))
    with pytest.raises(BadInput, match=r"do not fit.*head\.weight"):
        meeplegym.make_agent(f"{received}:network={tmp_path / 'edited.py'}", TAKE_AWAY)
    with pytest.raises(BadInput, match="do not fit"):
        meeplegym.train(received, resume=True, network=f"{tmp_path / 'edited.py'}:Mine")


def test_a_stored_network_is_given_the_layouts_that_it_trained_with(tmp_path):
    given = []

    class Labelled(Mine):
        def __init__(self, observation_layout, action_layout):
            super().__init__(observation_layout, action_layout)
            given.append([*observation_layout.values(), *action_layout.values()])

    run, game = meeplegym.train("Pig", out=tmp_path, **BRIEF | {"network": Labelled}), meeplegym.load_game("Pig")
    given.clear()
    meeplegym.make_agent(run, game)
    assert given == [[*game.observation_layout.values(), *game.action_layout.values()]]
