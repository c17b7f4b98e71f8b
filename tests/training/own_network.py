"""A user's file of networks. Importing it leaves a trace, so that a test can tell whether it ran."""

import os
from pathlib import Path

import numpy as np
from torch import nn

if trace := os.environ.get("OWN_NETWORK_TRACE"):
    Path(trace).touch()


class Mine(nn.Module):
    def __init__(self, observation_layout, action_layout, width=32):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_layout.size, width), nn.BatchNorm1d(width), nn.ReLU())
        self.logits, self.value = nn.Linear(width, action_layout.size), nn.Linear(width, 1)

    def forward(self, observations):
        hidden = self.body(observations)
        return self.logits(hidden), self.value(hidden)[:, 0]


class NoValue(Mine):
    def forward(self, observations):
        return super().forward(observations)[0]


class ArrayTeacher:
    """Best play in TakeAway."""

    def __init__(self):
        self.sizes = set()

    def act_arrays(self, observations, masks):
        self.sizes.add(len(observations))
        return np.maximum(observations.argmax(1) % 4, 1) - 1
