"""A sweep over rules and agents: a match for each cell of the grid."""

import os
from typing import Any

from meeplegym.agents.specs import is_self, split_spec
from meeplegym.envs.io.errors import BadInput, find_name, match_name
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.registry import game_class
from meeplegym.evaluation.experiments.experiment import run_experiment
from meeplegym.evaluation.experiments.grid import Cell, Grid, Sweep, as_text, in_cell
from meeplegym.evaluation.experiments.settings import OneGame
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.workers.runner import Progress

_ROLES = ("agent", "opponent")


def _with_options(spec: Any, options: dict[str, Any]) -> Any:
    if not options:
        return spec
    if not isinstance(spec, str | os.PathLike):
        raise BadInput("only an agent that is given by name takes options, so vary `agent` over your objects instead")
    name, stated = split_spec(os.fspath(spec))
    return f"{name}:" + ",".join(f"{key}={as_text(value)}" for key, value in overlaid(stated, options).items())


class Planner:
    """Cells with the same rules share a game, and its agents."""

    def __init__(self, settings: OneGame) -> None:
        self._settings, self._rules = settings, game_class(settings.game).rules_type()
        self._games: dict[str, tuple[Model, State | None]] = {}
        self._players: dict[tuple[int, object], Player] = {}

    def _player(self, spec: Any, game: Model) -> Player:
        key = id(game), spec if isinstance(spec, str) else id(spec)
        if key not in self._players:
            self._players[key] = Player(spec, game)
        return self._players[key]

    def axis(self, name: str) -> str:
        """In its one spelling: a rule, a cell of content, a role, or a role's option."""
        head, dot, tail = name.partition(".")
        if role := find_name(head, _ROLES):
            return role + dot + tail
        rule = tail if dot and find_name(head, ["rules"]) else name
        return self._rules.spelled(rule) or match_name(
            rule, [*self._rules.model_fields, *_ROLES], "rule or agent to vary"
        )

    def match(self, cell: Cell, labels: dict[str, str]) -> Match:
        settings, rules = self._settings, {}
        specs = {role: getattr(settings, role) for role in _ROLES}
        options: dict[str, dict[str, Any]] = {role: {} for role in _ROLES}
        for axis, value in zip(map(self.axis, cell), cell.values(), strict=True):
            role, dot, option = axis.partition(".")
            if role in _ROLES:
                (options[role] if dot else specs)[option or role] = value
            else:
                rules[axis] = value
        if repr(rules) not in self._games:
            self._games[repr(rules)] = load_with_position(
                settings.game, overlaid(settings.rules, rules), settings.position
            )
        game, position = self._games[repr(rules)]
        agent, opponent = (_with_options(specs[role], options[role]) for role in _ROLES)
        players = against(self._player(agent, game), opponent if is_self(opponent) else self._player(opponent, game))
        return settings.match(game, players, position, settings.seat, labels=labels)


def sweep_grid(settings: Sweep, progress: Progress | None) -> Results:
    grid, planner, matches = Grid.of(settings), Planner(settings), []
    for cell in grid.cells():
        try:
            matches.append(planner.match(cell, grid.labels(cell)))
        except BadInput as error:
            raise in_cell(cell, error) from None
    return run_experiment("sweep", grid.design(), matches, settings, progress)
