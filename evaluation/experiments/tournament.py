"""`meeplegym.tournament`: who plays whom. `standings.py` works out the results."""

import glob
import math
import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice, permutations, product
from typing import Any

from pydantic import BaseModel, Field, field_validator

from meeplegym.envs.io.errors import BadInput, find_name, snake_case, unknown_name, validated
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import game_class
from meeplegym.evaluation.experiments.experiment import check_match_count, run_experiment
from meeplegym.evaluation.experiments.settings import GameSetting, Settings, load_settings
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import MOST_MATCHES, Event, Seating, TournamentDesign
from meeplegym.evaluation.workers.runner import Progress


class Entry(BaseModel, frozen=True, extra="forbid"):
    game: GameSetting
    rules: dict[str, Any] = {}
    name: str | None = None


class Tournament(Settings):
    games: list[Entry] = Field(min_length=1, description="Names, or tables of `game`, `rules` and `name`.")
    agents: Any = Field(
        ["random", "greedy", "heuristic"],
        description="A list of agents, or a table from names to an agent or its runs.",
    )

    @field_validator("games", mode="before")
    @classmethod
    def _entries(cls, given: object) -> object:
        listed = given if isinstance(given, list | tuple) else [given]
        return [validated(Entry, one if isinstance(one, Mapping) else {"game": one}, "game setting") for one in listed]


def _named(agents: Any) -> list[tuple[str | None, list[Any]]]:
    """Each entrant's name, if it was given one, and its runs. In a list, `name=agent` names an agent."""
    if isinstance(agents, Mapping):
        return [(str(name), list(one) if isinstance(one, list | tuple) else [one]) for name, one in agents.items()]
    entrants: list[tuple[str | None, list[Any]]] = []
    runs: dict[str, list[Any]] = {}
    for agent in agents if isinstance(agents, list | tuple) else [agents]:
        named = isinstance(agent, str) and not os.path.exists(agent) and re.fullmatch(r"([^:=]+)=(.+)", agent)
        if not named:
            entrants.append((agent.strip() if isinstance(agent, str) else None, [agent]))
            continue
        name = named[1].strip()
        if name not in runs:
            entrants.append((name, runs.setdefault(name, [])))
        runs[name].append(named[2])
    return entrants


def _expanded(spec: Any, game: Model) -> list[Any]:
    if not isinstance(spec, str):
        return [spec]
    spec = spec.replace("{game}", snake_case(game.name))
    if "*" not in spec or re.search(r":\w+=", spec):
        return [spec]
    if not (found := sorted(glob.glob(os.path.expanduser(spec)))):
        raise BadInput(f"no run folder or policy file matches {spec}")
    return list(found)


def _entrants(agents: Any, game: Model) -> dict[str, list[Player]]:
    entrants: dict[str, list[Player]] = {}
    for name, specs in _named(agents):
        runs = [Player(run, game, name) for spec in specs for run in _expanded(spec, game)]
        if not runs or (name is not None and not name.strip()):
            raise BadInput(f"the agent {name!r} needs a name and something to play with")
        if runs[0].name in entrants:
            raise BadInput(f"two agents are called {runs[0].name!r}: name each, as in --agent one=random")
        entrants[runs[0].name] = runs
    if len(entrants) < (1 if game.cooperative else 2):
        raise BadInput(f"a tournament of {game.name} needs {'an agent' if game.cooperative else 'two agents'} or more")
    return entrants


def line_ups(agents: int, game: Model) -> Iterator[tuple[int, ...]]:
    """Every way to seat the agents, so that neither a seat nor a neighbour favours anybody."""
    seats = game.num_players
    if game.cooperative:
        return ((agent,) * seats for agent in range(agents))
    if agents >= seats:
        return permutations(range(agents), seats)
    return (seated for seated in product(range(agents), repeat=seats) if len(set(seated)) == agents)


def _rules_for(entry: Entry, settings: Tournament) -> dict[str, Any]:
    """The tournament's rules apply to each game that has them."""
    known = {name for one in settings.games for name in game_class(one.game).rules_type().model_fields}
    for name in settings.rules:
        if not find_name(name.partition(".")[0], known):
            raise unknown_name(name, sorted(known), "rule")
    own = game_class(entry.game).rules_type()
    return overlaid({name: value for name, value in settings.rules.items() if own.spelled(name)}, entry.rules)


def _plan(settings: Tournament) -> tuple[TournamentDesign, list[Match]]:
    matches: list[Match] = []
    events: dict[str, Event] = {}
    for entry in settings.games:
        game, position = load_with_position(entry.game, _rules_for(entry, settings), settings.position)
        stated = ", ".join(f"{name}={value}" for name, value in entry.rules.items())
        event = entry.name or (f"{game.name} ({stated})" if stated else game.name)
        if event in events:
            raise BadInput(f"two games are called {event!r}: give each a name")
        entrants, seatings = _entrants(settings.agents, game), []
        runs, seat = list(entrants.values()), None if game.cooperative else 0
        for seated in islice(line_ups(len(runs), game), MOST_MATCHES + 1):
            rounds = math.lcm(*(len(runs[agent]) for agent in seated))  # each run plays as often as the others
            check_match_count(len(matches) + rounds)
            for turn in range(rounds):
                chosen = [turn % len(runs[agent]) for agent in seated]
                seatings.append(Seating(match=len(matches), agents=list(seated), runs=chosen, weight=1 / rounds))
                players = [runs[agent][run] for agent, run in zip(seated, chosen, strict=True)]
                matches.append(settings.match(game, players, position, seat, labels={"event": event}))
        events[event] = Event(name=event, agents=list(entrants), matches=seatings)
    return TournamentDesign(events=list(events.values())), matches


def tournament(games: Any, agents: Any = None, *, progress: Progress | None = None, **settings: Any) -> Results:
    """Play agents against each other in every seating, on shared set-ups, and rate them.

    `games` is a game, a list of them, or a TOML config's path. `agents` is a list, or a dict from names to an agent
    or to a list of its training runs. `settings` are those of docs/lab.md, such as `episodes`, `seed`, `rules`,
    `out`, `resume`, `workers` and `backend`. `progress` is told the episodes done and the episodes in all.
    """
    checked = load_settings(Tournament, games, "games", {"agents": agents, **settings})
    return run_experiment("tournament", *_plan(checked), checked, progress)
