"""Ray is heavy, so it starts once for each kind of cluster, in a process of its own."""

import json
import os
import shutil

import pytest

import meeplegym
from tests.evaluation.players import SHORT_PIG, duel, same_results, spec
from tests.support import ROOT, python

pytest.importorskip("ray")

TWO_NODES = """
import json, os, sys, ray
from ray.cluster_utils import Cluster
import meeplegym
from tests.evaluation.players import duel
from meeplegym.evaluation.matches import match
from meeplegym.evaluation.workers.cluster import LOOPBACK, loopback_only, without_accelerators

agent, folder, comparison, search = *sys.argv[1:3], *map(json.loads, sys.argv[3:])
with loopback_only():
    cluster = Cluster(enable_token_auth=False)
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, node_ip_address=LOOPBACK, no_monitor=True, **without_accelerators())
        duel(agent, episodes=150, out=folder + "/duel", backend="ray", address=cluster.address)
        meeplegym.compare(**comparison, out=folder + "/comparison", backend="ray", address=cluster.address)

        ray.init(cluster.address, _node_ip_address=LOOPBACK)  # the rest use the program's own connection
        meeplegym.balance(**search, out=folder + "/balance", backend="ray", address=cluster.address)
        os.chdir(folder + "/home")
        meeplegym.evaluate("Pig", "bot.py:Bot:api_key=made-up-0123456789", episodes=30, backend="ray", out="result")
        meeplegym.sweep("pig.toml", {"seed": [1]}, train=True, episodes=5, backend="ray", out="sweep")
        match.game_fingerprint = lambda game: {"play": "other"}
        try:
            meeplegym.evaluate("Pig", "random", backend="ray")
        except ValueError as error:
            print(error)
    finally:
        ray.shutdown()
        cluster.shutdown()
"""
COMPARISON = {"game": "Pig", "agent": "heuristic", "baseline": "random", "rules": SHORT_PIG, "sequential": True}
SEARCH = {"game": "NerathBattle", "ranges": {"content.pieces.dragon.cost": "3..6"}, "episodes": 40, "workers": 1}
SEARCH["targets"] = {"holder.pieces.dragon": 0.5}
BOT = """
class Bot:
    def __init__(self, api_key):
        self.api_key = api_key

    def act(self, view):
        if view.data.turn_total == 19:
            raise RuntimeError(self.api_key)
        return "hold" if view.data.turn_total >= 20 else "roll"
"""
TRAINING = """
game = "Pig"
steps = 64
envs = 4
network = {hidden = [8]}
learning = {batch = 32}
opponents = {agents = ["rival"]}
validation = {times = 1, episodes = 8}
"""


@pytest.fixture(scope="module")
def on_two_nodes(tmp_path_factory):
    """The folder of what was played there, and printed. The nodes work in a folder that has another bot.py."""
    folder = tmp_path_factory.mktemp("cluster")
    home, node = folder / "home", folder / "node"
    shutil.copytree(ROOT / "tests/formats/v1/runs/maskable_ppo", home / "rival")
    node.mkdir()
    (home / "bot.py").write_text(BOT)
    (node / "bot.py").write_text(BOT.replace("20", "2"))
    (home / "pig.toml").write_text(TRAINING)
    (folder / "trap").touch()
    arguments = spec("Witness", folder=folder), folder, json.dumps(COMPARISON), json.dumps(SEARCH)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), os.environ["PYTHONPATH"]])}
    done = python(TWO_NODES, *arguments, timeout=600, cwd=node, env=environment)
    assert done.returncode == 0, done.stderr
    (folder / "stdout").write_text(done.stdout)
    (folder / "stderr").write_text(done.stderr)
    return folder


def test_two_nodes_with_a_worker_killed_give_the_local_results(on_two_nodes):
    assert not (on_two_nodes / "trap").exists(), "no worker was killed"
    assert len(list(on_two_nodes.glob("node-*"))) == 2
    agent = spec("Witness", folder=on_two_nodes)
    same_results(meeplegym.load_results(on_two_nodes / "duel"), duel(agent, episodes=150, threads=1))
    local = meeplegym.compare(**COMPARISON, workers=1)
    assert local.stopped_early
    same_results(meeplegym.load_results(on_two_nodes / "comparison"), local)


def test_a_search_for_balance_sends_its_packs_and_gives_the_local_results(on_two_nodes):
    same_results(meeplegym.load_results(on_two_nodes / "balance"), meeplegym.balance(**SEARCH))


@pytest.mark.filterwarnings("ignore:an agent failed in")
def test_code_and_policies_travel_to_a_node_and_another_game_there_is_refused(on_two_nodes):
    home = on_two_nodes / "home"
    assert "a node has another Pig, which differs in its rules" in (on_two_nodes / "stdout").read_text()
    there = meeplegym.load_results(home / "result")
    here = meeplegym.evaluate("Pig", f"{home}/bot.py:Bot:api_key=made-up-0123456789", episodes=30, threads=1)
    assert there.errors and (there.errors, there.mean_decisions) == (here.errors, here.mean_decisions)
    assert "made-up" not in (home / "result/errors.jsonl").read_text() + (on_two_nodes / "stderr").read_text()
    assert meeplegym.load_results(home / "sweep").cells[0].curve[-1].steps == 64


def test_without_an_address_ray_starts_here(tmp_path):
    flags = ["--vary", "goal=8,12", "--episodes", 300, "--workers", 1, "--backend", "ray", "--json", "--out", tmp_path]
    done = python("from meeplegym.cli import main; main()", "sweep", "Pig", *flags, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["episodes"] == 600
    same_results(meeplegym.load_results(tmp_path), meeplegym.sweep("Pig", {"goal": [8, 12]}, episodes=300))
