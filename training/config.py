"""A training run's settings, and the TOML file that holds them."""

import os
from collections.abc import Mapping
from importlib import resources
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from meeplegym.agents.learned.shape import BUILT_IN_KINDS, WITH_ENCODERS, Architecture
from meeplegym.agents.search.options import Guidance
from meeplegym.envs.io.errors import BadInput, find_name, fold, snake_case, validated
from meeplegym.envs.io.files import check_version, read_toml
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.batch import MOST_SEED
from meeplegym.envs.runtime.registry import GameSpec, game_class
from meeplegym.envs.runtime.threads import MOST_THREADS

CONFIG_VERSION = 1
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=10**6)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Learning(Section):
    rollout: int = Field(16, ge=1, le=2**16, description="Steps of each environment between updates.")
    batch: int = Field(1024, ge=2, le=2**20, description="Steps in one gradient step.")
    epochs: int = Field(1, ge=1, le=100, description="Passes over each rollout.")
    share: float = Field(0.5, gt=0, le=1, description="The share of a rollout in each pass, drawn by surprise.")
    muon: float = Field(0.6, ge=0, le=10, description="Muon's step as a multiple of the rate; 0 leaves all to Adam.")
    learning_rate: float = Field(3e-3, gt=0, le=1, description="The rate at the start.")
    final_learning_rate: Share = Field(5e-5, description="Its rate at the end; it moves in a straight line.")
    entropy: Share = Field(0.005, description="The weight of the entropy bonus at the start.")
    final_entropy: Share = Field(0.0, description="Its weight at the end.")
    gamma: float = Field(0.995, gt=0, le=1, description="The discount, which shaped reward uses too.")
    gae_lambda: Share = Field(0.8, description="How far advantages trust real returns over the value estimate.")
    clip: float = Field(0.2, gt=0, le=1, description="PPO's clip range.")
    value_weight: Weight = Field(2.0, description="The weight of the value loss.")
    max_grad_norm: float = Field(0.5, gt=0, description="Gradients are scaled down to this length.")


class Replay(Section):
    size: int = Field(100_000, ge=1, le=10**8, description="Steps in the replay buffer of DQN or expert iteration.")
    exploration_share: float = Field(0.3, gt=0, le=1, description="The share of the run in which epsilon falls from 1.")
    final_epsilon: Share = Field(0.05, description="The share of random actions after that.")
    target_every: int = Field(10_000, ge=1, description="Steps between copies to the target network.")


class Search(Guidance):
    sims: int = Field(16, ge=2, le=100_000, description="Expert iteration's simulations for each decision.")


class Imitation(Section):
    agent: str = Field("heuristic", description="The agent whose choices the warm start copies.")
    share: Share = Field(0.0, description="The share of the run, from its start, that imitates.")
    learning_rate: float | None = Field(
        None, gt=0, le=1, description="A rate for the warm start alone, which falls to the run's own by its end."
    )
    anchor: Weight = Field(0.0, description="The weight of imitation beside PPO's loss. It falls to 0 over the run.")


class Opening(Section):
    share: Share = Field(0.0, description="The share of episodes that open with random moves.")
    moves: int = Field(10, ge=1, le=10**6, description="The most such moves; each episode draws its number.")


class Opponents(Section):
    agents: dict[str, Weight] = Field({"heuristic": 0.5}, description="Named opponents, each with its weight.")
    self_play: Weight = Field(0.5, description="The weight that the learner's past policies share.")
    keep: int = Field(8, ge=1, le=100, description="How many past policies the pool holds.")
    every: int = Field(10, ge=1, description="Updates between additions to the pool.")

    @field_validator("agents", mode="before")
    @classmethod
    def _weigh_alike(cls, given: object) -> object:
        names = [given] if isinstance(given, str) else given
        return {str(name): 0.5 / len(names) for name in names} if isinstance(names, list | tuple) else given

    @model_validator(mode="after")
    def _somebody_plays(self) -> Self:
        if self.self_play + sum(self.agents.values()) == 0:
            raise BadInput("give self_play or one of the agents a weight above 0")
        return self


class Validation(Section):
    times: int = Field(20, ge=1, le=10_000, description="How often to validate, after the untrained policy.")
    episodes: int = Field(1000, ge=1, le=10**6, description="Episodes in each validation.")
    opponent: str = Field("heuristic", description="Who plays the other seats; `self` is the policy itself.")


class Stage(Section):
    until: float = Field(gt=0, le=1, description="The share of the run at which this stage ends.")
    rules: dict[str, Any] = Field(description="The rules that differ from the run's own.")


class Config(Section):
    version: int = Field(CONFIG_VERSION, description="The version of this format.")
    game: str = Field(description="A game's name, or file.py:Class for your own.")
    rules: dict[str, Any] = Field({}, description="The game's parameters.")
    vary: dict[str, Any] = Field({}, description="Rules to draw for each episode, each with a list of values.")
    steps: int = Field(2_000_000, ge=1, le=10**12, description="The learner's decisions, rounded up to a whole update.")
    seed: int = Field(0, ge=0, le=MOST_SEED, description="Fixes the games, the first weights and every draw.")
    algorithm: Literal["maskable_ppo", "expert_iteration", "ppo", "dqn"] = Field(
        "maskable_ppo", description="The learner."
    )
    init: str | None = Field(None, description="The policy to start from: `ppo`, a run folder or a policy file.")
    envs: int = Field(256, ge=1, le=2**16, description="Games played at once, or in one update of expert iteration.")
    reward: str = Field("shaped", description="`outcome`, `shaped`, or one of the game's own.")
    seat: int | None = Field(None, ge=0, description="The learner's seat; by default drawn for each episode.")
    max_steps: int | None = Field(None, ge=1, le=10**9, description="The cap on decisions; by default the game's.")
    device: str = Field("cpu", description="Where torch works: `cpu`, `cuda`, `cuda:1` or `mps`.")
    threads: int | None = Field(None, ge=1, le=MOST_THREADS, description="By default one per core, up to 8.")
    checkpoint_seconds: float = Field(30, ge=0, description="The longest time between checkpoints.")
    network: Architecture = Architecture()
    learning: Learning = Learning()
    replay: Replay = Replay()
    search: Search = Search()
    imitation: Imitation = Imitation()
    opening: Opening = Opening()
    opponents: Opponents = Opponents()
    validation: Validation = Validation()
    curriculum: tuple[Stage, ...] = ()

    @field_validator("init", mode="before")
    @classmethod
    def _path_as_text(cls, given: object) -> object:
        return os.fspath(given) if isinstance(given, os.PathLike) else given

    @field_validator("curriculum", mode="before")
    @classmethod
    def _spell_stages(cls, given: object) -> object:
        if not isinstance(given, list | tuple):
            return given
        return [validated(Stage, one, "curriculum setting") if isinstance(one, Mapping) else one for one in given]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(earlier.until >= later.until for earlier, later in pairwise(self.curriculum)):
            raise BadInput("each stage of the curriculum must end later than the one before")
        if not self.is_masked and self.network.kind != "flat":
            raise BadInput(f'{self.algorithm} uses a plain MLP, so set kind = "flat" under [network]')
        if self.network.kind not in WITH_ENCODERS and self.network.targets_only:
            raise BadInput("targets_only needs a gated or structured network")
        if self.network.options and not self.network.is_own:
            raise BadInput("network.options are for a class of your own, named as kind = file.py:Class")
        if self.algorithm != "maskable_ppo" and (self.imitation.share or self.imitation.anchor):
            raise BadInput("imitation needs the algorithm maskable_ppo: set imitation.share = 0, and its anchor too")
        if not self.is_masked and self.init:
            raise BadInput("init needs the algorithm maskable_ppo or expert_iteration")
        if not self.is_masked and self.opening.share:
            raise BadInput("a random opening needs the algorithm maskable_ppo or expert_iteration")
        if self.searches and not find_name(self.reward, ["outcome", "shaped"]):
            raise BadInput('search seeks the outcome, so expert_iteration needs the reward "outcome" or "shaped"')
        if not self.searches and self.search != Search():
            raise BadInput("the settings under [search] need the algorithm expert_iteration")
        if not self.searches and self.steps_per_update < 2:
            raise BadInput("an update needs at least 2 steps: raise envs or rollout")
        return self

    @property
    def searches(self) -> bool:
        return self.algorithm == "expert_iteration"

    @property
    def is_masked(self) -> bool:
        return self.algorithm not in ("ppo", "dqn")

    @property
    def agent_specs(self) -> list[str]:
        examiner = [] if find_name(self.validation.opponent, ["self"]) else [self.validation.opponent]
        return [*self.opponents.agents, *examiner, self.imitation.agent]

    @property
    def steps_per_update(self) -> int:
        """Expert iteration plays whole games, and learns from exactly `steps` of their decisions."""
        return 1 if self.searches else self.envs * self.learning.rollout


def network_settings(given: Any) -> Any:
    """A kind or a class alone stands for the section that names it."""
    return {"kind": given} if isinstance(given, str | type) else given


def kind_in(changes: Mapping[str, Any]) -> Any:
    """The `network.kind` that these settings give, as they give it, or None."""
    section = network_settings(changes.get(find_name("network", changes) or "network"))
    return section.get(find_name("kind", section)) if isinstance(section, Mapping) else None


def changed(config: Config, changes: Mapping[str, Any]) -> Config:
    """A config with some settings replaced. A change to a section keeps what still applies of the rest."""
    settings, merged = config.model_dump(), {}
    if (kind := kind_in(changes)) is not None:
        settings["network"] |= {"options": {}} if find_name(kind, BUILT_IN_KINDS) else {}
        settings["network"] |= {} if find_name(kind, WITH_ENCODERS) else {"targets_only": ()}
    for name, value in changes.items():
        old = settings.get(known := find_name(name, settings) or name)
        value = network_settings(value) if known == "network" else value
        merged[name] = overlaid(old, value) if isinstance(old, dict) and isinstance(value, Mapping) else value
    return validated(Config, overlaid(settings, merged), "setting")


def config_from(document: Mapping[str, Any], source: object) -> Config:
    check_version(document, "training config", CONFIG_VERSION, source)
    try:
        return validated(Config, document, "setting")
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def with_implied_settings(stored: Any) -> Any:
    """A config that a run stored, with the values that it had for the settings that are newer than the file."""
    if isinstance(stored, dict) and isinstance(stored.get("learning"), dict):
        return stored | {"learning": {"muon": 0.0, "share": 1.0} | stored["learning"]}
    return stored


def names_a_file(source: object) -> bool:
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return fold(source).endswith(".toml") or os.path.isfile(source)


def stated_in(source: object, written: Config) -> dict[str, Any]:
    """The settings that the user's own file gives. A game's name gives none."""
    return written.model_dump(exclude_unset=True, exclude={"game"}) if names_a_file(source) else {}


def load_config(source: GameSpec | os.PathLike[str]) -> tuple[Config, GameSpec]:
    """The config in a file, or else that of a game, and the game that it is for."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and names_a_file(source)):
        config = config_from(read_toml(source), source)
        return config, config.game
    kind = game_class(source)
    shipped = resources.files("meeplegym.configs") / f"{snake_case(kind.name())}.toml"
    if kind.__module__.startswith("meeplegym.") and shipped.is_file():
        return config_from(read_toml(str(shipped)), shipped), kind
    return Config(game=source if isinstance(source, str) and ":" in source else kind.name()), kind
