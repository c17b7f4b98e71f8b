"""Making environments, games and agents from their names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from meeplegym.agents.specs import resolve_agent, resolve_pool
from meeplegym.envs.adapters.base import refuse_fixed_and_varied
from meeplegym.envs.adapters.conversation import TextOptions
from meeplegym.envs.adapters.observations import FORMS
from meeplegym.envs.adapters.single import GameEnv
from meeplegym.envs.adapters.text import TextEnv
from meeplegym.envs.adapters.vector import GameVectorEnv
from meeplegym.envs.io.errors import BadInput, find_name, match_name, unknown_name, validated
from meeplegym.envs.runtime import registry
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.registry import GameSpec

if TYPE_CHECKING:
    from meeplegym.envs.adapters.aec import GameAECEnv
    from meeplegym.envs.adapters.sb3 import GameVecEnv

_OWN = ("opponent", "render_mode", "observation")  # the factories' own arguments
_OBSERVATIONS = (*FORMS, "text")


class UnknownKeyword(BadInput, TypeError):
    """Libraries such as TorchRL offer a keyword, and withdraw it only on Python's own error and wording."""


def _check_keywords(given: Iterable[str], known: Sequence[str], what: str) -> None:
    for name in (name for name in given if find_name(name, known) is None):
        raise UnknownKeyword(f"got an unexpected keyword argument {name!r}: {unknown_name(name, known, what)}")


def _parameters_in(names: Iterable[str]) -> list[str]:
    """A cell's name, such as "content.units.ogres.attack", begins with its parameter's."""
    return [name.partition(".")[0] for name in names]


def _is_text(observation: str) -> bool:
    return match_name(observation, _OBSERVATIONS, "observation") == "text"


def _split_text_options(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings of the environment inside, and those of the text around it."""
    text = {name: value for name, value in settings.items() if find_name(name, TextOptions.model_fields)}
    return {name: value for name, value in settings.items() if name not in text}, text


def _configured(game: GameSpec, settings: Mapping[str, Any]) -> tuple[Model, Options]:
    """An environment's keyword arguments are its options and its game's rules, mixed."""
    kind = registry.game_class(game)
    _check_keywords(
        _parameters_in(settings),
        [*kind.rules_type().model_fields, *Options.model_fields, *_OWN],
        f"{kind.name()} setting",
    )
    for name in (name for name in settings if find_name(name, _OWN)):
        raise BadInput(f"{name!r} cannot be set here")
    given = {name: value for name, value in settings.items() if find_name(name, Options.model_fields)}
    rules = {name: value for name, value in settings.items() if name not in given}
    options = validated(Options, given, "option")
    refuse_fixed_and_varied(rules, options.vary)
    return registry.load_model(game, rules), options


def _seated(
    game: GameSpec, opponent: Any, observation: str, settings: Mapping[str, Any]
) -> tuple[Model, Options, list[Agent], dict[str, Any]]:
    """The last is the keyword arguments that every adapter with opponents takes."""
    if _is_text(observation):
        raise BadInput('a batch gives arrays: observation="text" is for gym.make and make_aec')
    model, options = _configured(game, settings)
    agents, weights = resolve_pool(opponent, model)
    return model, options, agents, {"weights": weights, "read_pool": resolve_pool, "observation": observation}


class Env(GameEnv):
    """What `gym.make` builds: with `observation="text"`, a text environment around one of these."""

    def __new__(cls, *arguments: Any, observation: str = "flat", **settings: Any) -> Any:
        if not _is_text(observation):
            return super().__new__(cls)
        inner, text = _split_text_options(settings)
        return TextEnv(cls(*arguments, **inner), text)

    def __init__(
        self,
        game: GameSpec,
        opponent: Any = "heuristic",
        render_mode: str | None = None,
        *,
        observation: str = "flat",
        **settings: Any,
    ) -> None:
        model, options, agents, more = _seated(game, opponent, observation, settings)
        super().__init__(model, options, agents, render_mode, **more)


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
        observation: str = "flat",
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        model, options, agents, more = _seated(game, opponent, observation, settings)
        more["max_episode_steps"] = max_episode_steps
        super().__init__(model, options, agents, render_mode, num_envs, autoreset_mode, threads, **more)


def make_sb3(
    game: GameSpec,
    num_envs: int = 1,
    *,
    opponent: Any = "heuristic",
    seed: int | None = None,
    render_mode: str | None = None,
    threads: int | None = None,
    observation: str = "flat",
    **settings: Any,
) -> "GameVecEnv":
    """A natively batched Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO asks for."""
    model, options, agents, more = _seated(game, opponent, observation, settings)
    from meeplegym.envs.adapters.sb3 import GameVecEnv

    env = GameVecEnv(model, options, agents, render_mode, num_envs, threads, **more)
    if seed is not None:
        env.seed(seed)
    return env


def make_aec(
    game: GameSpec, *, render_mode: str | None = None, observation: str = "flat", **settings: Any
) -> "GameAECEnv":
    """A PettingZoo AEC environment, in which the caller moves for every seat."""
    from meeplegym.envs.adapters.aec import GameAECEnv
    from meeplegym.envs.adapters.text_aec import TextAECEnv

    if "opponent" in settings or "seat" in settings:
        raise BadInput("an AEC environment has the caller move for every seat, so it takes no opponent or seat")
    if _is_text(observation):
        inner, text = _split_text_options(settings)
        return TextAECEnv(make_aec(game, render_mode=render_mode, **inner), text)
    return GameAECEnv(*_configured(game, settings), render_mode, observation)


def load_game(game: GameSpec, /, **rules: Any) -> Model:
    """The forward model of a game under these rules."""
    kind = registry.game_class(game)
    _check_keywords(_parameters_in(rules), list(kind.rules_type().model_fields), f"{kind.name()} rule")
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
    reference = registry.reference_to(game)
    registry.add_game(reference.kind)
    return _register(reference.kind.name(), reference)


for _name in registry.BUILT_IN:
    _register(_name, _name)
