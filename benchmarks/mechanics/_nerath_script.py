"""A script for NerathBattle that rates each offer and each loss by its own row of the observation alone."""

import numpy as np
from numpy.typing import NDArray

import meeplegym
from meeplegym.envs.games.nerath.tables.troops import WARSHIP


class ValueForGold:
    """Buys the most fire and hit points for its gold, loses its weakest dice, and takes a draw when behind."""

    def __init__(self, weight: float = 1.8) -> None:
        """`weight` is that of hit points against fire. The default did best on the validation split."""
        self.weight = float(weight)
        game = meeplegym.load_game("NerathBattle")
        self.blocks, self.actions = game.observation_layout, game.action_layout

    def _rows(self, obs: NDArray[np.float32], name: str) -> dict[str, NDArray[np.float32]]:
        block = self.blocks[name]
        columns = np.moveaxis(obs[:, block.slice].reshape(len(obs), *block.shape), -1, 0)
        return dict(zip(block.labels, columns, strict=True))

    def act_arrays(self, obs: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
        values, market, own = np.zeros(masks.shape), self._rows(obs, "market"), self._rows(obs, "own_troops")
        muster = self._rows(obs, "muster")
        values[:, self.actions["buy"].slice] = market["fire_for_gold"] + self.weight * market["health_for_gold"]
        values[:, self.actions["hit"].slice] = np.where(own["health"] > 1 / 4, own["health"], -own["fire"])
        values[:, self.actions["hit"].start + WARSHIP] -= muster["own_berths"] < 2 / 16  # heroes would drown
        values[:, self.actions["heal"].slice] = 1
        behind = self._rows(obs, "battle")["odds"] < 0.45
        values[:, self.actions["retreat"].start] = np.where(behind & (muster["retreat_draws"] > 0), 1, -1)
        return np.where(masks, values, -np.inf).argmax(axis=1)
