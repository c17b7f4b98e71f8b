"""Record the heuristic, export it to Minari, and clone it from there: `python examples/libraries/minari_cloning.py`."""

import minari
import numpy as np
import torch
from torch import nn

import meeplegym

GAME, DATASET = "ConnectFour", "connect_four/heuristic-v0"


class Clone(nn.Module):
    def __init__(self, features, actions):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, actions))

    def forward(self, obs, masks):
        return self.layers(torch.as_tensor(obs)).masked_fill(~torch.as_tensor(masks).bool(), -1e8)

    @torch.no_grad()
    def act_arrays(self, obs, masks):
        return self(obs, masks).argmax(1).numpy()


def main(recorded=2000, episodes=1000):
    torch.manual_seed(0)
    if DATASET not in minari.list_local_datasets():
        results = meeplegym.collect(GAME, "heuristic", opponent="random", episodes=recorded, noise=0.1)
        results.export_minari(DATASET)
    dataset = minari.load_dataset(DATASET)
    # An episode's last observation has no decision. `agent_action` is the heuristic's choice, before any noise.
    parts = [(one.observations, one.infos["action_mask"], one.infos["agent_action"]) for one in dataset]
    obs, masks, actions = (np.concatenate([part[:-1] for part in column]) for column in zip(*parts, strict=True))
    clone = Clone(dataset.observation_space.shape[0], dataset.action_space.n)
    optimizer = torch.optim.Adam(clone.parameters(), 3e-3)
    for rows in np.random.default_rng(0).integers(len(obs), size=(300, 256)):
        optimizer.zero_grad()
        nn.functional.cross_entropy(clone(obs[rows], masks[rows]), torch.as_tensor(actions[rows]).long()).backward()
        optimizer.step()
    return meeplegym.evaluate(GAME, clone, "random", episodes)


if __name__ == "__main__":
    print(main())
