"""A tournament's summary."""

from collections import Counter, defaultdict
from itertools import permutations

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import STATS, Columns, prefix
from meeplegym.evaluation.statistics import ratings
from meeplegym.evaluation.statistics.groups import GROUPS, Sums, grouped, interquartile_mean
from meeplegym.evaluation.statistics.intervals import student_interval
from meeplegym.evaluation.statistics.totals import RESULTS, result_flags, shared_episodes
from meeplegym.evaluation.storage.plan import Event, MatchRecord, Seating, TournamentDesign
from meeplegym.evaluation.storage.store import Store

_OWN = ("outcome", "return", "decisions", "seconds", "illegal_actions")


def _seat_columns(columns: Columns, place: int) -> Columns:
    names = [name for name in columns if name in _OWN or name.startswith(STATS)]
    own, capped = {name: columns[prefix(place) + name] for name in names}, columns["ending"] == "cap"
    return own | result_flags(own["outcome"], capped) | {"truncated": capped}


def _standing_flags(lead: np.ndarray, capped: np.ndarray) -> Columns:
    return {"ahead": (lead > 0) & ~capped, "level": (lead == 0) & ~capped, "capped": capped}


def _return_with_caps_lost(standing: Data) -> float:
    """Stalling must not rank above trying."""
    return float(standing.mean_return - standing.truncated / standing.games) if standing.games else -np.inf


class _Event:
    """One game of the tournament."""

    def __init__(self, design: Event, record: MatchRecord) -> None:
        self.design, self.record = design, record
        self.episodes = 0
        self.agents = [Sums() for _ in design.agents]
        self.runs: list[dict[int, Sums]] = [defaultdict(Sums) for _ in design.agents]
        self.pairs: dict[tuple[int, int], Sums] = defaultdict(Sums)
        self.counts = [Counter[str]() for _ in design.agents]
        self.tables: dict[tuple[int, ...], ratings.Floats] = {}
        self.capped: dict[tuple[int, ...], ratings.Floats] = {}  # by line-up and by group of set-ups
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
                self.runs[agent][run].add(episodes, match.weight, {"score": own["win"] + own["draw"] / 2})
                self.counts[agent].update({name: int(own[name].sum()) for name in ("truncated", "illegal_actions")})
                self.plain &= np.array_equal(own["return"], own["outcome"])
            if not self.record.cooperative:
                self._add_contest(match, episodes, np.array([own["outcome"] for own in seats]), seats[0]["truncated"])
        if self.record.cooperative:
            self._add_solo_pairs(played)

    def _add_contest(self, match: Seating, episodes: np.ndarray, outcomes: np.ndarray, capped: np.ndarray) -> None:
        for one, other in permutations(range(len(outcomes)), 2):
            if match.agents[one] != match.agents[other]:
                flags = _standing_flags(outcomes[one] - outcomes[other], capped)
                self.pairs[match.agents[one], match.agents[other]].add(episodes, match.weight, flags)
        top, seated = outcomes == outcomes.max(0), tuple(match.agents)
        shares = top / top.sum(0) * ~capped
        wins = self.tables.setdefault(seated, np.zeros((GROUPS, len(outcomes))))
        wins += match.weight * np.array([grouped(episodes, share) for share in shares]).T
        self.capped[seated] = self.capped.get(seated, 0) + match.weight * grouped(episodes, capped)

    def _add_solo_pairs(self, played: list[tuple[Seating, Columns]]) -> None:
        """With no rival at the table, an agent is ahead of another on the set-ups where its return is higher."""
        for (one, ours), (other, theirs) in permutations(played, 2):
            if one.agents[0] != other.agents[0]:
                here, there = shared_episodes(ours, theirs)
                lead = ours["return"][here] - theirs["return"][there]
                capped = (ours["ending"][here] == "cap") | (theirs["ending"][there] == "cap")
                pair, flags = self.pairs[one.agents[0], other.agents[0]], _standing_flags(lead, capped)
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
                matrix[names[one]][names[other]] = Data(
                    ahead, draw_rate=sums.mean("level"), capped_rate=sums.mean("capped"), games=sums.games
                )
        return matrix

    def _ratings(self, rated: list[int], favoured: int | None = None, wins_caps: bool = True) -> list[Data]:
        """From the games that were decided, and from one agent's capped games as if it had won, or lost, them all."""
        tables = []
        for seated, wins in sorted(self.tables.items()):
            if favoured in seated:
                winners = (np.array(seated) == favoured) == wins_caps
                wins = wins + np.outer(self.capped[seated], winners / max(winners.sum(), 1))
            tables.append(ratings.Table([*map(rated.index, seated)], wins))
        elo, covariance = ratings.fit(len(rated), tables)
        groups = [self.agents[agent].groups for agent in rated]
        variances = [covariance[at, at] * count / max(count - 1, 1) for at, count in enumerate(groups)]
        return [
            Data(elo=float(one[0]), elo_ci=student_interval(*one)) for one in zip(elo, variances, groups, strict=True)
        ]

    def _rate(self, standings: list[Data]) -> None:
        rated = [agent for agent, sums in enumerate(self.agents) if sums.games]
        for at, (agent, rating) in enumerate(zip(rated, self._ratings(rated), strict=True)):
            if self.counts[agent]["truncated"] and rating.elo_ci:
                lost, won = (self._ratings(rated, agent, wins_caps)[at].elo_ci for wins_caps in (False, True))
                ends = [*rating.elo_ci, *lost, *won]
                rating["elo_ci"] = min(ends), max(ends)
            standings[agent].update(rating)

    def summary(self, errors: Counter[tuple[int, str | None]]) -> Data:
        blamed = Counter[int]()
        for match in self.design.matches:
            for agent in set(match.agents):  # a failure that names nobody counts for all at the table
                blamed[agent] += errors[match.match, self.design.agents[agent]] + errors[match.match, None]
        standings = [self._standing(agent, blamed[agent]) for agent in range(len(self.agents))]
        if self.tables:
            self._rate(standings)
        standings.sort(key=lambda one: -one.get("elo", _return_with_caps_lost(one)))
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
    """In an unfinished run, an agent that has yet to play some game is left out."""
    overall = []
    for agent, name in enumerate(events[0].design.agents):
        games = [[sums for _, sums in sorted(event.runs[agent].items())] for event in events]
        if all(games):
            mean, interval = interquartile_mean(games, "score")
            overall.append(Data(name=name, iqm=mean, iqm_ci=interval, scores=sum(map(len, games))))
    return sorted(overall, key=lambda one: -one.iqm)


def summarise(store: Store[TournamentDesign]) -> Data:
    plan = store.plan
    events = [_Event(event, plan.matches[event.matches[0].match]) for event in plan.design.events]
    for block in store.blocks():
        for event in events:
            event.add(block)
    errors = Counter((error.match, error.agent) for error in store.failures())
    several = len(events) > 1 or any(len(runs) > 1 for runs in events[0].runs)
    return Data(
        episodes=sum(event.episodes for event in events),
        seed=plan.matches[0].seed,
        games=[event.summary(errors) for event in events],
        overall=_overall(events) if several else [],
    )
