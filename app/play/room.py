"""What the page may ask of the table, and all that it is told."""

import json
import os
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from meeplegym import description
from meeplegym.agents.specs import BUILT_IN_AGENTS, REMOTE_AGENTS, split_spec
from meeplegym.envs.core.game import MOST_SEATS
from meeplegym.envs.io.errors import BadInput, find_name, match_name, unknown_name
from meeplegym.envs.io.settings import parse_settings
from meeplegym.envs.render import svg
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import GameSpec, game_names, load_model
from meeplegym.play.table import HUMAN, Table

_LOG_LINES = 400
_FREE_AGENTS = [name for name in BUILT_IN_AGENTS if name not in REMOTE_AGENTS]


class Stale(BadInput):
    """A request made from a position that has since changed: a double click, or a second tab."""


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(Request):
    game: StrictStr
    rules: dict[str, StrictStr] = {}  # as typed after --set


class NewGame(Choice):
    seat: StrictInt | None = 0
    agent: StrictStr = HUMAN
    opponents: list[StrictStr] = Field(["heuristic"], max_length=MOST_SEATS - 1)
    seed: int | None = None


class Turn(Request):
    version: StrictInt


class Act(Turn):
    action: Any = Field()


class Advance(Turn):
    burst: StrictBool = False


class Hint(Turn):
    agent: StrictStr


def _typed(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


class Room:
    """One table, which outlives the page. Only the command line can bring in Python code, as `agents` or a game."""

    def __init__(self, table: Table, agents: Sequence[str] = ()) -> None:
        self.table, self._version = table, 0
        self._games: dict[str, GameSpec] = {name: name for name in game_names()}
        self._games[table.model.name] = type(table.model.loaded.game)
        self._agents = [one for one in dict.fromkeys([*_FREE_AGENTS, *agents]) if not find_name(one, [HUMAN, "self"])]

    def _model(self, choice: Choice) -> Model:
        rules = parse_settings([f"{name}={value}" for name, value in choice.rules.items()])
        return load_model(self._games[match_name(choice.game, self._games, "game")], rules)

    def _vetted(self, spec: str, *also: str) -> str:
        if spec in self._agents or find_name(spec, also):
            return spec
        name, options = split_spec(spec)
        policy = bool(name) and not name.endswith(".py") and os.path.exists(os.path.expanduser(name))
        if (policy or find_name(name, _FREE_AGENTS)) and not any(":" in value for value in options.values()):
            return spec
        if ":" in spec and not find_name(spec.partition(":")[0], _FREE_AGENTS):
            raise BadInput(
                f"the page cannot load Python code or call a paid service: start `meeplegym play` with --offer {spec}"
            )
        raise unknown_name(spec, [*also, *self._agents], "agent")

    def _current(self, turn: Turn) -> Table:
        if turn.version != self._version:
            raise Stale("the game has moved on since this page last looked")
        return self.table

    def _changed(self) -> dict[str, Any]:
        self._version += 1
        return self.state()

    def state(self) -> dict[str, Any]:
        """All of this comes from the viewer's own view."""
        table, model = self.table, self.table.model
        view, legal = table.view(), table.legal()
        return {
            "version": self._version,
            "game": model.name,
            "games": list(self._games),
            "agents": self._agents,
            "rules": {name: _typed(value) for name, value in model.rules.model_dump(mode="json").items()},
            "rules_text": model.rules_text(),
            "players": table.names,
            "seat": table.seat,
            "viewer": table.viewer,
            "status": table.status(),
            "over": table.over,
            "waiting": not (table.over or table.awaits_human),
            "can_undo": table.can_undo,
            "can_hint": table.can_hint,
            "can_save": table.can_save,
            "picture": svg.document(table.playback.picture(table.shown, table.viewer), {action.id for action in legal}),
            "text": model.loaded.game.text(view._record, view.seat),
            "legal": [{"id": action.id, "name": action.name} for action in legal],
            "log": table.log()[-_LOG_LINES:],
        }

    def describe(self, choice: Choice) -> dict[str, Any]:
        model = self._model(choice)
        parameters = [one | {"default": _typed(one.default)} for one in description.parameters(type(model.rules))]
        return {"summary": model.loaded.game.summary(), "players": model.num_players, "parameters": parameters}

    def new(self, game: NewGame) -> dict[str, Any]:
        opponents = [self._vetted(spec, HUMAN, "self") for spec in game.opponents] or [HUMAN]
        self.table = Table(self._model(game), game.seat, self._vetted(game.agent, HUMAN), opponents, game.seed)
        return self._changed()

    def act(self, act: Act) -> dict[str, Any]:
        self._current(act).act(act.action)
        return self._changed()

    def advance(self, advance: Advance) -> dict[str, Any]:
        table = self._current(advance)
        if table.over or table.awaits_human:
            raise BadInput("the game is over" if table.over else "it is your move")
        table.advance(advance.burst)
        return self._changed()

    def undo(self, turn: Turn) -> dict[str, Any]:
        self._current(turn).undo()
        return self._changed()

    def hint(self, hint: Hint) -> dict[str, Any]:
        ranking = self._current(hint).hint(self._vetted(hint.agent))
        return {"ranking": [{"id": action.id, "name": action.name, "value": value} for action, value in ranking]}
