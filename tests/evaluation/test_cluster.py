"""Ray is heavy, so each test starts it once, in a process of its own."""

import json

import pytest

import meeplegym
from tests.evaluation.players import SHORT_PIG, duel, same_results, spec
from tests.support import ROOT, python

pytest.importorskip("ray")

TWO_NODES = """
import json, sys
from ray.cluster_utils import Cluster
import meeplegym
from tests.evaluation.players import duel
from meeplegym.evaluation.lab.cluster import LOOPBACK, loopback_only, without_accelerators

agent, folder, comparison = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
with loopback_only():
    cluster = Cluster(enable_token_auth=False)
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, node_ip_address=LOOPBACK, **without_accelerators())
        duel(agent, episodes=150, out=folder + "/duel", backend="ray", address=cluster.address)
        meeplegym.compare(**comparison, out=folder + "/comparison", backend="ray", address=cluster.address)
    finally:
        cluster.shutdown()
"""


def test_two_nodes_with_a_worker_killed_give_the_local_results(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    agent = spec("Witness", folder=tmp_path)
    comparison = {"game": "Pig", "agent": "heuristic", "baseline": "random", "rules": SHORT_PIG, "sequential": True}
    (tmp_path / "trap").touch()
    done = python(TWO_NODES, agent, tmp_path, json.dumps(comparison), timeout=600)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "trap").exists(), "no worker was killed"
    assert len(list(tmp_path.glob("node-*"))) == 2
    same_results(meeplegym.load_results(tmp_path / "duel"), duel(agent, episodes=150, threads=1))
    local = meeplegym.compare(**comparison, workers=1)
    assert local.stopped_early
    same_results(meeplegym.load_results(tmp_path / "comparison"), local)


def test_without_an_address_ray_starts_here(tmp_path):
    flags = ["--vary", "goal=8,12", "--episodes", 300, "--workers", 1, "--backend", "ray", "--json", "--out", tmp_path]
    done = python("from meeplegym.cli import main; main()", "sweep", "Pig", *flags, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["episodes"] == 600
    same_results(meeplegym.load_results(tmp_path), meeplegym.sweep("Pig", {"goal": [8, 12]}, episodes=300))
