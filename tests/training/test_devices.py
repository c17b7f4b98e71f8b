"""Off the CPU, no gradient step waits for the host. The meta device stands in for a GPU, and CUDA runs if it can."""

import re
from importlib.resources import files

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import meeplegym
from meeplegym.training.config import Config, changed
from meeplegym.training.expert_iteration import ExpertIteration
from meeplegym.training.loop import borrowed_globals
from meeplegym.training.optimiser import Muon, inner_matrices
from meeplegym.training.plan import Plan
from meeplegym.training.replay import ReplayBuffer
from tests.training.small import SMALL, TAKE_AWAY, trainer

NETWORK = {"neighbours": True, "targets_only": ["hand"], "width": 16}
SEARCH = {"algorithm": "expert_iteration", "search": {"sims": 2}, "envs": 8, "learning": {"batch": 32}}
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.fixture(autouse=True)
def _own_globals():
    with borrowed_globals(1):
        yield


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if any(isinstance(one, torch.Tensor) and one.is_meta for one in torch.utils._pytree.tree_leaves(args)):
            self.names.add(function.name().removeprefix("aten::"))
        return function(*args, **kwargs or {})


def missing_on_mps(names):
    """By torch's own table of kernels. An operation with none of its own is built from others."""
    table = (files("torchgen") / "packaged/ATen/native/native_functions.yaml").read_text(encoding="utf-8")
    entries = {entry.partition("(")[0]: entry for entry in re.sub(r"#.*", "", table).split("\n- func: ")}

    def has(name):
        if delegate := re.search(r"structured_delegate: (\S+)", entries[name]):
            return has(delegate[1]) or bool(re.search(r"\bMPS\b", entries[name]))
        return "dispatch:" not in entries[name] or bool(re.search(r"\bMPS\b|Composite", entries[name]))

    return {name for name in names if not has(name)}


def to_meta(network, actions):
    """Gives a new optimiser."""
    network.to("meta")
    return Muon(network.parameters(), inner_matrices(network, actions), 0.1, 0.6)


def ppo_descent(folder, device):
    """The optimiser, and a function that takes an update's gradient steps."""
    one = trainer(folder, "CreatureBank", network=NETWORK, learning={"batch": 32}, device=device.replace("meta", "cpu"))
    one.update()
    learner = one.algorithm
    learner.imitating, learner.anchor = False, 0.1
    if device == "meta":
        learner.device, learner.policy.optimizer = torch.device("meta"), to_meta(learner.policy, learner.action_space.n)
    return learner.policy.optimizer, learner.descend


def search_descent(folder, device):
    settings = SEARCH | {"network": NETWORK, "device": device.replace("meta", "cpu")}
    one = ExpertIteration(Plan(changed(changed(Config(game="CreatureBank"), SMALL), settings), "CreatureBank"), folder)
    samples = one._generate()
    one._backend.close()
    if device == "meta":
        one.optimiser = to_meta(one.network, one.plan.shape.actions.size)
        one._buffer = ReplayBuffer(50, torch.device("meta"))
    return one.optimiser, lambda: one._buffer.add(samples) or one.descend(100)


@pytest.mark.parametrize("descent", [ppo_descent, search_descent])
def test_an_update_reads_no_value_sends_its_data_first_and_needs_only_what_mps_has(descent, tmp_path, monkeypatch):
    """The meta device holds no values, so whatever would wait for one raises."""
    (optimiser, descend), events, send = descent(tmp_path, "meta"), [], torch.as_tensor
    monkeypatch.setitem(torch.optim.Adam._init_group.__globals__, "_device_dtype_check_for_fused", lambda _: None)
    monkeypatch.setattr(torch, "as_tensor", lambda *given, **named: events.append("send") or send(*given, **named))
    optimiser.register_step_post_hook(lambda *_: events.append("step"))
    with Operations() as used:
        assert descend().is_meta
    assert events == sorted(events) and events[0] == "send" and events[-2] == "step"
    assert {"_fused_adam_", "baddbmm", "index_add"} <= used.names
    assert missing_on_mps(used.names | {"geqrf"}) == {"geqrf"}


@needs_cuda
@pytest.mark.parametrize("descent", [ppo_descent, search_descent])
def test_cuda_reports_no_wait_after_the_first_gradient_step(descent, tmp_path):
    optimiser, descend = descent(tmp_path, "cuda")
    optimiser.register_step_post_hook(lambda *_: torch.cuda.set_sync_debug_mode("error"))
    try:
        losses = descend()
        with pytest.raises(RuntimeError, match="synchroniz"):
            losses.tolist()
    finally:
        torch.cuda.set_sync_debug_mode("default")


@needs_cuda
def test_a_run_learns_on_cuda_and_resumes_on_either_device(tmp_path):
    settings = SMALL | {"imitation": {"share": 0}, "opponents": {"agents": ["random"]}}
    settings["validation"] = {"times": 1, "episodes": 1000, "opponent": "random"}
    meeplegym.train(TAKE_AWAY, out=tmp_path, progress=False, device="cuda", steps=10_240, **settings)
    meeplegym.train(tmp_path, resume=True, progress=False, device="cpu", steps=10_496)
    run = meeplegym.train(tmp_path, resume=True, progress=False, device="cuda", steps=10_752)
    assert run.steps == 10_752 and run.validations[-1].win_rate_ci[0] > run.validations[0].win_rate_ci[1]
