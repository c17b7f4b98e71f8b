"""What makes the learner quick: compiled acting and gradients, a share of each rollout, and Muon."""

import copy

import numpy as np
import pytest
import torch

import meeplegym
from meeplegym.training.acting import OWN_CHOICE, Choices, CompiledChooser
from meeplegym.training.loop import borrowed_globals
from meeplegym.training.optimiser import Muon, orthogonalised
from meeplegym.training.priorities import chosen_steps
from tests.training.networks import decisions, random_network
from tests.training.small import TAKE_AWAY, trainer


@pytest.fixture(autouse=True)
def _own_globals():
    with borrowed_globals(1):
        yield


def test_compiled_acting_draws_the_moves_that_torch_would(tmp_path):
    one = trainer(tmp_path, "CreatureBank")
    one.update()
    learner, batch = one.algorithm, one.env._batch
    network = learner.policy.mlp_extractor = random_network(one.plan.game, hidden=(16,), width=4)
    tickets, results = np.linspace(0.001, 1 - 1e-4, 64), []
    for choose in (CompiledChooser(network.shape, network.exported(), threads=3), learner._choose_in_torch):
        learnt = np.where(np.arange(64) % 2, batch.masks.argmax(1), OWN_CHOICE)
        results.append(Choices(tickets, np.zeros(64, int), learnt, *np.zeros((2, 64), np.float32)))
        with torch.no_grad():
            choose(batch.observations, batch.masks, results[-1])
    np.testing.assert_allclose(*results, atol=1e-4)
    compiled = results[0]
    assert batch.masks[np.arange(64), compiled.actions].all() and (compiled.learnt == compiled.actions)[::2].all()


@pytest.mark.parametrize(
    ("name", "threads", "architecture"),
    [
        ("CreatureBank", 1, {}),
        ("CreatureBank", 3, {"neighbours": True, "raw": False, "width": 70, "hidden": (9, 130, 65)}),
        ("CreatureBank", 1, {"targets_only": ("allies", "enemies", "board", "hand"), "hidden": (24,)}),
        ("NavalCombat", 2, {"kind": "structured", "neighbours": True, "width": 5}),
        ("Neoba", 1, {"kind": "structured", "targets_only": ("map",), "raw": False}),
        ("LoreBattle", 1, {"targets_only": ("board", "commands"), "raw": False}),
    ],
)
def test_the_compiled_gradient_is_the_one_that_torch_derives(name, threads, architecture):
    game = meeplegym.load_game(name)
    network, views = random_network(game, **architecture), list(decisions(game, 100))
    observations, masks = (torch.tensor(np.stack([getattr(view, key) for view in views])) for key in ("obs", "mask"))
    slopes = torch.randn(masks.shape, generator=torch.Generator().manual_seed(0)) * masks

    def gradients(given, rows):
        logits, values = network(observations[rows], given if given is None else given[rows])
        return torch.autograd.grad((logits * slopes[rows]).sum() + values.square().sum(), network.parameters())

    assert network.is_compiled
    with borrowed_globals(threads):
        for rows in (slice(None), slice(40, 42)):  # the second leaves a thread idle, with the first's sums
            for found, expected in zip(gradients(masks, rows), gradients(None, rows), strict=True):
                torch.testing.assert_close(found, expected, atol=1e-4 * float(expected.abs().max()), rtol=1e-3)
            with torch.no_grad():
                network.value.weight.mul_(-2)


def test_a_network_that_has_used_the_compiled_passes_can_be_copied():
    game = meeplegym.load_game("CreatureBank")
    network, view = random_network(game, hidden=(16,), width=4), next(decisions(game, 1))
    shown = torch.tensor(view.obs)[None], torch.tensor(view.mask)[None]
    value = network(*shown)[1]
    twin = copy.deepcopy(network)
    twin.value.bias.data += 1
    torch.testing.assert_close(twin(*shown)[1], value + 1)


def test_chosen_steps_favour_surprises_and_their_weights_undo_the_bias():
    np.random.seed(0)
    surprises = np.random.default_rng(0).exponential(size=200).astype(np.float32) ** 2
    totals, counts = np.zeros((2, 200))
    for _ in range(4000):
        steps, weights = chosen_steps(surprises, 0.25)
        assert abs(len(steps) - 50) <= 1 and len(set(steps)) == len(steps)
        totals[steps] += weights / len(steps)
        counts[steps] += 1
    np.testing.assert_allclose(totals / 4000, 1 / 200, rtol=0.3)
    assert counts[surprises.argmax()] == 4000 and counts[surprises.argmin()] < 400


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_muon_steps_a_matrix_along_its_gradients_singular_vectors_and_the_rest_as_adam(shape):
    matrix, bias = torch.zeros(shape, requires_grad=True), torch.zeros(3, requires_grad=True)
    gradient = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    matrix.grad, bias.grad = gradient.clone(), torch.tensor([5.0, -2.0, 1.0])
    Muon([matrix, bias], [matrix], 0.1, 0.2).step()
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    scales = left.T @ -matrix.detach() @ right.T / (0.1 * 0.2 * 20**0.5)
    torch.testing.assert_close(scales, scales.diag().diag(), atol=1e-4, rtol=0)
    assert 0.6 < scales.diag().min() <= scales.diag().max() < 1.25
    torch.testing.assert_close(bias.detach(), torch.tensor([-0.1, 0.1, -0.1]), atol=1e-5, rtol=0)


def test_a_checkpoint_restores_muons_momentum(tmp_path):
    settings = {"steps": 256}
    first = trainer(tmp_path, TAKE_AWAY, **settings)
    first.run(lambda _: None)
    saved = first.state()
    assert saved["optimiser/mlp_extractor.trunk_0.weight/momentum"].any()
    np.testing.assert_equal(trainer(tmp_path, TAKE_AWAY, **settings).state(), saved)


def test_a_dead_units_momentum_leaves_no_subnormal_numbers_to_multiply():
    momentum = torch.randn(1, 4, 16)
    momentum[0, 0] *= 1e-30
    step = orthogonalised(momentum)
    assert not step[0, 0].any()
    torch.testing.assert_close(step[:, 1:], orthogonalised(momentum[:, 1:]), atol=1e-4, rtol=1e-3)
