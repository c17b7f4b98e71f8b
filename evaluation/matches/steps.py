"""Keeping each decision of a match, just as an environment would present it."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.slots import Ending
from meeplegym.evaluation.columns import Columns, joined
from meeplegym.evaluation.matches.match import Played


def _vectors(rows: NDArray[Any]) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(pa.array(rows.reshape(-1)), rows.shape[1])


def step_arrays(table: pa.Table) -> Columns:
    """`final_obs` is all zeros except where a seat's episode ends."""
    arrays = {}
    for name in table.column_names:
        column = table[name].combine_chunks()
        if pa.types.is_fixed_size_list(column.type):
            arrays[name] = column.flatten().to_numpy().reshape(len(table), column.type.list_size).copy()
        else:
            arrays[name] = column.to_numpy(zero_copy_only=False, writable=True)
    return arrays


class StepRecorder:
    """A batch's witness."""

    def __init__(self, seats: int, noise: float) -> None:
        self.seats, self.noise = seats, noise
        self._steps: list[Columns] = []

    def __call__(self, batch: Batch, indexes: NDArray[np.intp]) -> None:
        slots = batch.slots
        self._steps.append(
            {
                "slot": indexes,
                "seat": slots["episode"]["mover"][indexes],
                "obs": batch.observations[indexes],
                "mask": batch.masks[indexes],
                "action": slots["reply"][indexes],
                "agent_action": slots["intended"][indexes],
                "explored": slots["explored"][indexes],
                "rewards": batch.rewards[indexes],  # since the slot's last step
            }
        )

    def finish(self, batch: Batch, played: Played) -> None:
        """Add the steps of the episodes just played. A failed episode keeps none."""
        columns, noted, self._steps = played.columns, self._steps, []
        columns["steps"] = np.zeros(len(columns["seat"]), np.int64)
        if not noted:
            return
        steps = joined(noted)
        order = np.argsort(steps["slot"], kind="stable")
        order = order[columns["ending"][steps["slot"][order]] != "failure"]
        steps = {name: values[order] for name, values in steps.items()}
        slots, count = steps["slot"], len(columns["seat"])
        columns["steps"] = np.bincount(slots, minlength=count)
        earlier = steps["rewards"][np.arange(len(slots)), columns["seat"][slots]]
        columns["return"] = columns["return"] + np.bincount(slots, earlier, count)
        ends = np.diff(slots, append=-1) != 0
        steps["rewards"] = np.where(ends[:, None], batch.rewards[slots], np.roll(steps["rewards"], -1, 0))
        if len(slots):
            played.details["steps"] = self._table(batch, columns, steps)

    @staticmethod
    def _table(batch: Batch, columns: Columns, steps: Columns) -> pa.Table:
        slots, seats, rows = steps["slot"], steps["seat"], np.arange(len(steps["slot"]))
        reward, last = np.zeros(len(rows)), np.zeros(len(rows), bool)
        for seat in np.unique(seats).tolist():
            # All that a seat is paid until it next acts is its last decision's reward, even on another's move.
            latest = np.maximum.accumulate(np.where(seats == seat, rows, -1))
            owed = (latest >= 0) & (slots[latest] == slots)
            reward += np.bincount(latest[owed], steps["rewards"][owed, seat], len(rows))
            last[latest[owed & (np.diff(slots, append=-1) != 0)]] = True
        endings, final = batch.slots["episode"]["ending"][slots], np.zeros_like(steps["obs"])
        final[last] = batch.observe(slots[last], seats[last])
        return pa.table(
            {
                "episode_index": columns["episode_index"][slots],
                "step": (rows - np.searchsorted(slots, slots)).astype(np.int32),
                "seat": seats,
                "obs": _vectors(steps["obs"]),
                "mask": _vectors(steps["mask"]),
                **{name: steps[name] for name in ("action", "agent_action", "explored")},
                "reward": reward,
                "terminated": last & (endings != Ending.CAP),
                "truncated": last & (endings == Ending.CAP),
                "final_obs": _vectors(final),
            }
        )
