"""The settings that every experiment has, and the TOML files that hold them."""

import os
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from meeplegym.envs.io.errors import BadInput, find_name, fold, match_name, validated
from meeplegym.envs.io.files import check_version, read_toml, user_path
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.batch import MOST_SEED
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.options import Options, Split
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player
from meeplegym.evaluation.storage.plan import MOST_EPISODES
from meeplegym.evaluation.workers.settings import WorkerSettings

CONFIG_VERSION = 1
_SHIPPED = ("studies", "tournaments")


def _game(given: object) -> object:
    return os.fspath(given) if isinstance(given, os.PathLike) else given


GameSetting = Annotated[Any, BeforeValidator(_game)]


class Settings(WorkerSettings):
    version: int = Field(CONFIG_VERSION, description="The version of this format.")
    title: str | None = Field(None, description="The heading of its tables and its report.")
    episodes: int = Field(1000, ge=1, le=MOST_EPISODES, description="The set-ups that each match plays.")
    seed: int = Field(0, ge=0, le=MOST_SEED, description="Fixes the set-ups, the dice and the agents' own choices.")
    rules: dict[str, Any] = Field({}, description="The game's parameters; on the command line, `--set`.")
    vary: dict[str, Any] | None = Field(
        None, description="Rules to draw for each episode, each with a list of values; on the command line, `--draw`."
    )
    position: Any = Field(None, description="A position from which every episode starts.")
    split: Split = Field("test", description="Which stream of set-ups to draw from.")
    reward: str = Field("outcome", description="What the return measures: `outcome`, `shaped` or the game's own.")
    gamma: float = Field(0.99, gt=0, le=1, description="The discount that `shaped` assumes.")
    illegal: Literal["forfeit", "raise", "fallback"] = Field(
        "forfeit", description="What an illegal action does. `raise` stops `eval`, and elsewhere is a failure."
    )
    max_steps: int | None = Field(None, ge=1, le=10**9, description="The cap on decisions; by default the game's.")
    out: Path | None = Field(None, description="A new or empty folder for the results.")
    resume: bool = Field(False, description="Play only what `out` lacks.")
    record: Path | None = Field(None, description="A new or empty folder for a replay of each episode.")
    losses_only: bool = Field(False, description="Record only the episodes that the first agent loses.")

    @field_validator("title", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        """Under an ASCII locale, Python hands over an argument's accents as escaped bytes."""
        return given.encode(errors="surrogateescape").decode(errors="replace") if isinstance(given, str) else given

    @model_validator(mode="after")
    def _runnable(self) -> Self:
        if self.resume and self.out is None:
            raise BadInput("to resume, name the results' folder with --out")
        if self.losses_only and self.record is None:
            raise BadInput("to save only the losses, also name the folder to record them in")
        return self

    def match(
        self, game: Model, players: Sequence[Player], position: State | None, seat: int | None, **more: Any
    ) -> Match:
        """One of an experiment's matches. `more` are fields of the match."""
        stated = {name: getattr(self, name) for name in Options.model_fields if name != "seat"}
        options = validated(Options, stated | {"seat": seat}, "option")
        more = {"illegal_fails": self.illegal == "raise"} | more
        return Match(game, players, options, self.seed, position, **more)


class OneGame(Settings):
    game: GameSetting = Field(description="A game's name, or file.py:Class for your own.")
    agent: Any = Field("heuristic", description="The agent that is measured.")
    opponent: Any = Field("heuristic", description="Who plays every other seat; `self` for the agent itself.")
    seat: int | None = Field(None, ge=0, description="The agent's seat; by default it changes with the episode.")


class SelfPlay(OneGame):
    """For questions about the game, and not about an agent."""

    opponent: Any = Field("self", description="Who plays every other seat; by default the agent itself.")


SettingsT = TypeVar("SettingsT", bound=Settings)


def config_file(source: object) -> Path | None:
    """The TOML file that `source` names: a path, or the name of a config that ships with the package."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = user_path(source)
    if os.path.isfile(path):
        return path
    for folder in _SHIPPED:
        for shipped in Path(str(resources.files("meeplegym.configs") / folder)).glob("*.toml"):
            if find_name(source, [shipped.stem, f"{folder}/{shipped.name}", f"configs/{folder}/{shipped.name}"]):
                return shipped
    return path if fold(path.name).endswith(".toml") else None


def load_settings(kind: type[SettingsT], source: Any, key: str, changes: Mapping[str, Any]) -> SettingsT:
    """From a config file with these changes; or, if `source` is not one, from the changes and `source` as `key`."""
    path, changes = config_file(source), {name: value for name, value in changes.items() if value is not None}
    if path is None:
        return validated(kind, {key: source, **changes}, "setting")
    document, label = read_toml(path), f"{kind.__name__.lower()} config"
    check_version(document, label, CONFIG_VERSION, path)
    try:
        written = document.get(find_name("rules", document) or "")
        for name, value in list(changes.items()):
            known = match_name(name, kind.model_fields, "setting")
            if known == "rules" and isinstance(written, Mapping) and isinstance(value, Mapping):
                changes[name] = overlaid(written, value)
        return validated(kind, overlaid(document, changes), "setting")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
