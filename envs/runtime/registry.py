"""The games by name. A game's module is imported only when the game is used."""

import importlib
import importlib.util
from collections.abc import Mapping
from typing import Any

from meeplegym.envs.core.game import AnyGame, Game
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import user_path
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.portable import is_importable, portable
from meeplegym.envs.runtime.sources import import_object

# Each module holds a Game class of that name.
BUILT_IN = {
    "CreatureBank": "homm3.bank.game",
    "NavalCombat": "homm3.naval.game",
    "IslandOfFire": "homm3.adventure.scenarios",
    "BarbarianBreakout": "homm3.adventure.scenarios",
    "TentacleSwampland": "homm3.adventure.scenarios",
    "NerathDelve": "nerath.delve.game",
    "NerathBattle": "nerath.battle.game",
    "LoreBattle": "battlelore.game",
    "HeroCaptains": "mage_knight.game",
    "Neoba": "city_of_kings.game",
    "Rapuil": "city_of_kings.game",
    "AncientAllies": "city_of_kings.game",
    "Pig": "classic.pig",
    "ConnectFour": "classic.connect_four",
}
GameSpec = str | type[AnyGame] | Model
_added: dict[str, type[AnyGame]] = {}


class GameReference(str):
    """A user's game in a Gymnasium spec: text in JSON, and the class itself in this process and in a pickle."""

    kind: type[AnyGame]

    def __reduce__(self) -> tuple[Any, ...]:
        return GameReference, (str(self),), {"kind": portable(self.kind)}

    def __deepcopy__(self, memo: object) -> "GameReference":
        return self


def reference_to(spec: GameSpec) -> GameReference:
    """Its text says where to import the game from. A notebook's game has only its name, for `add_game` to restore."""
    kind = game_class(spec)
    place = spec.rpartition(":")[0] if isinstance(spec, str) else ""
    place = str(user_path(place).resolve()) if place.endswith(".py") else kind.__module__
    reference = GameReference(f"{place}:{kind.__name__}" if is_importable(kind) else kind.name())
    reference.kind = kind
    return reference


def game_names() -> list[str]:
    return [*BUILT_IN, *_added]


def add_game(game: type[AnyGame]) -> None:
    if game.name() in BUILT_IN:
        raise BadInput(f"{game.name()} is a built-in game: give yours another name")
    _added[game.name()] = game


def game_class(spec: GameSpec) -> type[AnyGame]:
    """A game by name, env id, class, `package.module:Class` or `file.py:Class`."""
    if isinstance(spec, Model):
        return type(spec.loaded.game)
    if isinstance(spec, GameReference):
        return spec.kind
    found: Any = spec
    if isinstance(spec, str):
        if ":" in spec:
            found = import_object(spec)
        else:
            name = match_name(spec.removeprefix("meeplegym/").removesuffix("-v0"), game_names(), "game")
            found = _added.get(name) or getattr(importlib.import_module(f"meeplegym.envs.games.{BUILT_IN[name]}"), name)
    if not (isinstance(found, type) and issubclass(found, Game)):
        raise BadInput(f"{spec!r} is not a game: give a game's name or a subclass of Game")
    return found


def load_model(spec: GameSpec, rules: Mapping[str, Any] | None = None) -> Model:
    if isinstance(spec, Model):
        if rules:
            raise BadInput(f"{spec.name} is already loaded with its rules, so give no more")
        return spec
    if not isinstance(rules or {}, Mapping):
        raise BadInput(f"rules must be a dict of names and values, not {rules!r}")
    kind = game_class(spec)
    return Model(kind(kind.rules_type().from_given(rules or {}, f"{kind.name()} rule")))
