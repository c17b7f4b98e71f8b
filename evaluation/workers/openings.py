"""Noticing an agent that fails from the start, before it has used up a whole run's time or money."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from meeplegym.envs.io.errors import BadInput
from meeplegym.evaluation.columns import Columns, prefix
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.storage.plan import FailedEpisode

_FIRST_EPISODES = 10


class AgentBroken(BadInput):
    """An agent failed every one of its first episodes."""


class Openings:
    """Goes by the episodes' indexes, and not by the order in which they end, because failures end soonest."""

    def __init__(self, matches: Sequence[Match], episodes: int) -> None:
        self._players = [[one.name if one.runs_user_code else None for one in match.players] for match in matches]
        seatings = Counter(name for names in self._players for name in set(names) if name)
        self._first = {name: min(math.ceil(_FIRST_EPISODES / count), episodes) for name, count in seatings.items()}
        self._awaited = {name: self._first[name] * count for name, count in seatings.items()}
        self._all = dict(self._awaited)
        self._failures: dict[str, list[FailedEpisode]] = {name: [] for name in seatings}

    def _suspects(self, match: int) -> set[str]:
        return {name for name in self._players[match] if name in self._awaited}

    def clear(self, match: int) -> None:
        """Some of this match's episodes were played to their end in an earlier run."""
        for name in self._suspects(match):
            del self._awaited[name]

    def note(self, match: int, finished: Columns | None, failures: Iterable[FailedEpisode]) -> None:
        for place, name in enumerate(self._players[match]):
            moved = None if finished is None else finished.get(f"{prefix(place)}decisions", finished["decisions"])
            if name in self._awaited and moved is not None and moved.any():
                del self._awaited[name]
        for name in self._suspects(match):
            first = [one for one in failures if one.episode_index < self._first[name]]
            self._failures[name] += [one for one in first if one.agent in (name, None)]
            self._awaited[name] -= len(first)
            self._awaited[name] -= 0 if finished is None else int((finished["episode_index"] < self._first[name]).sum())
            if self._awaited[name] == 0 and 2 * len(self._failures[name]) >= self._all[name]:  # it may not have moved
                cause = min(self._failures[name], key=lambda one: (one.episode_index, one.match))
                raise AgentBroken(
                    f"the agent {name} failed every one of its first episodes, so the run was stopped. "
                    f"In episode {cause.episode_index}: {cause.error}\n{cause.traceback}".rstrip()
                )
