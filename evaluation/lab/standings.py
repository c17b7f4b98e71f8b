"""A tournament's summary."""

from collections import Counter, defaultdict
from itertools import permutations

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.intervals import student_interval
from meeplegym.evaluation.lab import ratings
from meeplegym.evaluation.lab.groups import GROUPS, Sums, grouped, interquartile_mean
from meeplegym.evaluation.lab.jobs import prefix
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.matches import Columns
from meeplegym.evaluation.totals import RESULTS, STATS, result_flags, shared_episodes

_OWN = ("outcome", "return", "decisions", "seconds", "illegal_actions")


def _seat_columns(columns: Columns, place: int) -> Columns:
    names = [name for name in columns if name in _OWN or name.startswith(STATS)]
    own, capped = {name: columns[prefix(place) + name] for name in names}, columns["ending"] == "cap"
    return own | result_flags(own["outcome"], capped) | {"truncated": capped}


class _Event:
    """One game of the tournament."""

    def __init__(self, design: Data, record: Data) -> None:
        self.design, self.record = design, record
        self.episodes = 0
        self.agents = [Sums() for _ in design.agents]
        self.runs: list[dict[int, Sums]] = [defaultdict(Sums) for _ in design.agents]
        self.pairs: dict[tuple[int, int], Sums] = defaultdict(Sums)
        self.counts = [Counter[str]() for _ in design.agents]
        self.tables: dict[tuple[int, ...], ratings.Floats] = {}
        self.plain = True

    def add(self, block: dict[int, Columns]) -> None:
        played = [(match, block[match.match]) for match in self.design.matches if match.match in block]
        for match, columns in played:
            episodes = columns["episode_index"]
            self.episodes += len(episodes)
            seats = [
                _seat_columns(columns, place) for place in range(1 if self.record.cooperative else len(match.agents))
            ]
            for agent, run, own in zip(match.agents, match.runs, seats, strict=False):
                self.agents[agent].add(episodes, match.weight, own)
                self.runs[agent][run].add(episodes, match.weight, {"score": (own["outcome"] + 1) / 2})
                self.counts[agent].update({name: int(own[name].sum()) for name in ("truncated", "illegal_actions")})
                self.plain &= np.array_equal(own["return"], own["outcome"])
            if not self.record.cooperative:
                self._add_contest(match, episodes, np.array([own["outcome"] for own in seats]))
        if self.record.cooperative:
            self._add_solo_pairs(played)

    def _add_contest(self, match: Data, episodes: np.ndarray, outcomes: np.ndarray) -> None:
        for one, other in permutations(range(len(outcomes)), 2):
            if match.agents[one] != match.agents[other]:
                flags = {"ahead": outcomes[one] > outcomes[other], "level": outcomes[one] == outcomes[other]}
                self.pairs[match.agents[one], match.agents[other]].add(episodes, match.weight, flags)
        top = outcomes == outcomes.max(0)
        wins = self.tables.setdefault(tuple(match.agents), np.zeros((GROUPS, len(outcomes))))
        wins += match.weight * np.array([grouped(episodes, share) for share in top / top.sum(0)]).T

    def _add_solo_pairs(self, played: list[tuple[Data, Columns]]) -> None:
        """With no rival at the table, an agent is ahead of another on the set-ups where its return is higher."""
        for (one, ours), (other, theirs) in permutations(played, 2):
            if one.agents[0] != other.agents[0]:
                here, there = shared_episodes(ours, theirs)
                lead = ours["return"][here] - theirs["return"][there]
                pair, flags = self.pairs[one.agents[0], other.agents[0]], {"ahead": lead > 0, "level": lead == 0}
                pair.add(ours["episode_index"][here], one.weight * other.weight, flags)

    def _standing(self, agent: int, errors: int) -> Data:
        sums = self.agents[agent]
        standing = Data(name=self.design.agents[agent], games=sums.games, errors=errors)
        if not sums.games:
            return standing
        for name in RESULTS:
            standing[f"{name}_rate"], standing[f"{name}_rate_ci"] = sums.mean(name), sums.rate_interval(name)
        names = [name for name in sums.sums if name.startswith(STATS)]
        standing.update(
            mean_return=sums.mean("return"),
            mean_return_ci=sums.outcome_interval() if self.plain else sums.interval("return"),
            mean_decisions=sums.mean("decisions"),
            seconds_per_decision=sums.mean("seconds") / (sums.mean("decisions") or 1),
            **self.counts[agent],
            stats={name.removeprefix(STATS): Data(mean=sums.mean(name), ci=sums.interval(name)) for name in names},
        )
        return standing

    def _matrix(self) -> dict[str, dict[str, Data]]:
        names = self.design.agents
        matrix: dict[str, dict[str, Data]] = {name: {} for name in names}
        for (one, other), sums in sorted(self.pairs.items()):
            if sums.games:
                ahead = {"win_rate": sums.mean("ahead"), "win_rate_ci": sums.rate_interval("ahead")}
                matrix[names[one]][names[other]] = Data(ahead, draw_rate=sums.mean("level"), games=sums.games)
        return matrix

    def summary(self, errors: Counter[tuple[int, str | None]]) -> Data:
        blamed = Counter[int]()
        for match in self.design.matches:
            for agent in set(match.agents):  # a worker's death names nobody, so it counts for all at the table
                blamed[agent] += errors[match.match, self.design.agents[agent]] + errors[match.match, None]
        standings = [self._standing(agent, blamed[agent]) for agent in range(len(self.agents))]
        if self.tables:
            rated = [agent for agent, sums in enumerate(self.agents) if sums.games]
            tables = [ratings.Table([*map(rated.index, seated)], wins) for seated, wins in sorted(self.tables.items())]
            elo, covariance = ratings.fit(len(rated), tables)
            for at, agent in enumerate(rated):
                groups = self.agents[agent].groups
                variance = covariance[at, at] * groups / max(groups - 1, 1)
                standings[agent].update(elo=float(elo[at]), elo_ci=student_interval(elo[at], variance, groups))
        standings.sort(key=lambda one: -one.get("elo", one.get("mean_return", -np.inf)))
        record = self.record
        return Data(
            name=self.design.name,
            game=record.game,
            rules=record.rules,
            players=len(record.agents),
            cooperative=record.cooperative,
            episodes=self.episodes,
            agents=standings,
            win_matrix=self._matrix(),
        )


def _overall(events: list[_Event]) -> list[Data]:
    """An agent that finished no episode of some game is left out, or it would gain by failing at the hard ones."""
    overall = []
    for agent, name in enumerate(events[0].design.agents):
        games = [[sums for _, sums in sorted(event.runs[agent].items())] for event in events]
        if all(games):
            mean, interval = interquartile_mean(games, "score")
            overall.append(Data(name=name, iqm=mean, iqm_ci=interval, scores=sum(map(len, games))))
    return sorted(overall, key=lambda one: -one.iqm)


def summarise(store: Store) -> Data:
    plan = store.plan
    events = [_Event(event, plan.matches[event.matches[0].match]) for event in plan.design.events]
    for block in store.blocks():
        for event in events:
            event.add(block)
    errors = Counter((error.match, error.agent) for error in store.errors())
    several = len(events) > 1 or any(len(runs) > 1 for runs in events[0].runs)
    return Data(
        episodes=sum(event.episodes for event in events),
        seed=plan.matches[0].seed,
        games=[event.summary(errors) for event in events],
        overall=_overall(events) if several else [],
    )
