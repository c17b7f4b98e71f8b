"""Built-in networks with random weights, and positions to show them."""

import numpy as np
import torch

from meeplegym.agents.learned.files import Policy
from meeplegym.agents.learned.shape import Architecture, Shape
from meeplegym.training.network import Network


def random_network(game, **architecture):
    """Every weight and bias is far from zero, so that a term that is left out shows."""
    network = Network(Shape(Architecture(**architecture), game.observation_layout, game.action_layout))
    generator = torch.Generator().manual_seed(0)
    for weights in network.parameters():
        weights.data.normal_(0, 0.15, generator=generator)
    return network


def policy_of(network, reward="outcome"):
    return Policy(network.shape, network.exported(), value_of=reward)


def decisions(game, count):
    rng = np.random.default_rng(0)
    state = game.initial(rng)
    for _ in range(count):
        while game.player(state) == game.OVER:
            state = game.initial(rng)
        view = game.view(state, rng=rng)
        yield view
        state = game.advance(game.step(state, int(rng.choice(np.flatnonzero(view.mask))), rng), rng)
