"""Keeping a replay of each episode."""

from dataclasses import dataclass

import numpy as np

from meeplegym.envs.runtime.batch import Batch
from meeplegym.evaluation.matches.match import Match, Played
from meeplegym.evaluation.replays.files import record


@dataclass(frozen=True)
class Recorder:
    """A watcher that adds the column `replay`, with each replay's place in the folder of replays."""

    subfolder: str
    losses_only: bool

    def __call__(self, match: Match, batch: Batch, played: Played) -> None:
        columns, seats = played.columns, len(match.players)
        names = [""] * len(columns["seat"])
        for slot, first in enumerate(columns["seat"].tolist()):
            if columns["outcome"][slot] < 0 or not self.losses_only:
                agents = [match.players[(seat - first) % seats].name for seat in range(seats)]
                names[slot] = f"{self.subfolder}episode-{columns['episode_index'][slot]:06}.json"
                played.replays[names[slot]] = record(batch, slot, agents, match.position).to_json()  # type: ignore[arg-type]
        columns["replay"] = np.array(names)
