"""Making environments, games and agents from their names."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.adapters.single import GameEnv
from meeplegym.envs.adapters.vector import GameVectorEnv
from meeplegym.envs.io.errors import BadInput, find_name, match_name, validated
from meeplegym.envs.runtime import registry
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.registry import GameSpec

if TYPE_CHECKING:
    from meeplegym.envs.adapters.aec import GameAECEnv
    from meeplegym.envs.adapters.sb3 import GameVecEnv


def _configured(game: GameSpec, settings: Mapping[str, Any]) -> tuple[Model, Options]:
    """An environment's keyword arguments are its options and its game's rules, mixed."""
    kind = registry.game_class(game)
    known = [*kind.rules_type().model_fields, *Options.model_fields, "opponent", "render_mode"]
    for name in settings:
        if match_name(name, known, f"{kind.name()} setting") in ("opponent", "render_mode"):
            raise BadInput(f"{name!r} cannot be set here")
    options = {name: value for name, value in settings.items() if find_name(name, Options.model_fields)}
    rules = {name: value for name, value in settings.items() if name not in options}
    return registry.load_model(game, rules), validated(Options, options, "option")


def _seated(game: GameSpec, opponent: Any, settings: Mapping[str, Any]) -> tuple[Model, Options, list[Agent]]:
    model, options = _configured(game, settings)
    everyone = isinstance(opponent, str) and find_name(opponent, ["self"])
    return model, options, [] if everyone else [resolve_agent(opponent, model)]


class Env(GameEnv):
    """What `gym.make` builds."""

    def __init__(self, game: GameSpec, opponent: Any = "heuristic", render_mode: str | None = None, **settings: Any):
        super().__init__(*_seated(game, opponent, settings), render_mode)


class VectorEnv(GameVectorEnv):
    """What `gym.make_vec` builds."""

    def __init__(
        self,
        game: GameSpec,
        num_envs: int = 1,
        opponent: Any = "heuristic",
        render_mode: str | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(*_seated(game, opponent, settings), render_mode, num_envs, autoreset_mode, threads)


def make_sb3(
    game: GameSpec,
    num_envs: int = 1,
    *,
    opponent: Any = "heuristic",
    seed: int | None = None,
    render_mode: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> "GameVecEnv":
    """A natively batched Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO asks for."""
    seated = _seated(game, opponent, settings)
    from meeplegym.envs.adapters.sb3 import GameVecEnv

    env = GameVecEnv(*seated, render_mode, num_envs, threads)
    if seed is not None:
        env.seed(seed)
    return env


def make_aec(game: GameSpec, *, render_mode: str | None = None, **settings: Any) -> "GameAECEnv":
    """A PettingZoo AEC environment, in which the caller moves for every seat."""
    from meeplegym.envs.adapters.aec import GameAECEnv

    if "opponent" in settings or "seat" in settings:
        raise BadInput("an AEC environment has the caller move for every seat, so it takes no opponent or seat")
    return GameAECEnv(*_configured(game, settings), render_mode)


def load_game(game: GameSpec, /, **rules: Any) -> Model:
    """The forward model of a game under these rules."""
    return registry.load_model(game, rules)


def make_agent(spec: Any, game: GameSpec) -> Agent:
    """An agent with `act(view)`; the built-in ones also have `analyse(view)`. `game` is a name or a loaded game."""
    if isinstance(game, gym.Env | gym.vector.VectorEnv):
        raise BadInput("give the environment's game, env.unwrapped.game, in place of the environment")
    return resolve_agent(spec, registry.load_model(game))


def _register(name: str, game: GameSpec) -> str:
    env_id = f"meeplegym/{name}-v0"
    gym.registry.pop(env_id, None)
    gym.register(env_id, f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv", kwargs={"game": game})
    return env_id


def register_game(game: GameSpec) -> str:
    """Make a game of your own known by its name, to Gymnasium as well. Returns its env id."""
    kind = registry.game_class(game)
    registry.add_game(kind)
    return _register(kind.name(), kind)


for _name in registry.BUILT_IN:
    _register(_name, _name)
