"""Trained policies as agents. They play inside the compiled batch, without torch."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import Field

from meeplegym.agents.base import AgentOptions, BuiltIn
from meeplegym.agents.learned.files import Policy, read_policy
from meeplegym.agents.learned.forward import rate_by_network
from meeplegym.agents.learned.packing import compiled_net
from meeplegym.agents.learned.value import ValueHead, expected_outcome
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput, find_name, snake_case, validated
from meeplegym.envs.io.files import user_path
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating
from meeplegym.envs.runtime.sources import import_object
from meeplegym.envs.runtime.view import View

SHIPPED = Path(__file__).parent.parent / "policies"
NAMED_NETWORKS: dict[Path, type] = {}
"""By run folder, the classes that the user has named to this process for training, and so need not name again."""


class PolicyOptions(AgentOptions):
    sample: bool = Field(False, description="Draw each action by its probability, instead of playing the likeliest.")


class StoredPolicyOptions(PolicyOptions):
    network: str | None = Field(None, description="The file or module that has the class of a network of your own.")


class Learned(CompiledAgent):
    """Its revision is a checksum of the weights, so results tell two policies of one name apart."""

    def __init__(self, name: str, policy: Policy, game: Model, sample: bool = False) -> None:
        self.name, self.revision = name, policy.checksum
        self.policy, self.sample, self._game_name = policy, sample, game.name

    def load(self, model: Model) -> LoadedRating:
        if model.name != self._game_name:
            raise BadInput(f"the policy {self.name} is for {self._game_name}, not {model.name}")
        net, floats = compiled_net(self.policy.shape, self.policy.tensors)
        net.sample = self.sample
        return LoadedRating.of("learned policies", rate_by_network, net, workspace_bytes=4 * floats)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with the probability that the policy gives each, its own choice first."""
        ranked = super().analyse(view)
        if self.sample:  # its ratings hold noise, so only the choice is kept
            if "_exact" not in vars(self):
                self._exact = Learned(self.name, self.policy, view.game)
            return sorted(self._exact.analyse(view), key=lambda pair: pair[0].id != ranked[0][0].id)
        odds = np.exp(np.array([logit for _, logit in ranked]) - ranked[0][1])
        return [(action, float(share)) for (action, _), share in zip(ranked, odds / odds.sum(), strict=True)]

    def value(self, view: View) -> float:
        """The outcome, from -1 to 1, that the policy expects for the seat to move."""
        return expected_outcome(
            self.name, self.policy, view, lambda seen: ValueHead(self.policy)(seen.obs[None]).item()
        )


def agent_of(name: str, policy: Policy, game: Model, sample: bool = False) -> Agent:
    if policy.own is None:
        return Learned(name, policy, game, sample)
    from meeplegym.agents.learned.own import OwnLearned

    return OwnLearned(name, policy, game, sample)


def _own_class(path: Path, stored: str, named: str | None, spec: str) -> type:
    place, _, member = stored.rpartition(":")
    if named is not None:
        found: type = import_object(named if re.search(r":\w+$", named) else f"{named}:{member}")
        return found
    if (folder := path.resolve() if path.is_dir() else path.resolve().parent) in NAMED_NETWORKS:
        return NAMED_NETWORKS[folder]
    raise BadInput(
        f"the policy {path} needs the class {member} of {place}, and opening a policy runs no code that you did not "
        f"name. If you trust that code, give the agent as {spec}network={place}"
    )


def _playable_policy(path: Path, network: str | None, game: Model, spec: str) -> Policy:
    """`spec` is how the agent was given, up to the place for one more option."""
    policy = read_policy(path, game)
    if (architecture := policy.shape.architecture).is_own:
        return replace(policy, own=_own_class(path, architecture.kind, network, spec))
    if network is not None:
        raise BadInput(f"the policy {path} has the built-in {architecture.kind} network, so leave out network=")
    return policy


def load_policy(path: Path, options: dict[str, str], game: Model) -> Agent:
    """The agent in a run folder or a policy file."""
    given = validated(StoredPolicyOptions, options, "policy option")
    policy = _playable_policy(path, given.network, game, f"{path}:")
    return agent_of(f"{path}{':sample=true' * given.sample}", policy, game, given.sample)


def shipped_file(game: str) -> Path:
    return SHIPPED / f"{snake_case(game)}.safetensors"


def shipped_policy(game: Model) -> Policy:
    if not shipped_file(game.name).exists():
        raise BadInput(
            f"no ppo policy ships for {game.name}: make one with `meeplegym train`, and give its run folder instead"
        )
    return read_policy(shipped_file(game.name), game)


def named_policy(name: str, network: str | None, game: Model) -> Policy:
    """What `mcts:policy=` names."""
    if find_name(name, ["ppo"]):
        if network is not None:
            raise BadInput("ppo has a built-in network, so leave out network=")
        return shipped_policy(game)
    if not name or not user_path(name).exists():
        raise BadInput(f"policy is ppo, a run folder or a policy file, and there is no {name!r}")
    return _playable_policy(user_path(name), network, game, f"mcts:policy={name},")


class Shipped(Learned, BuiltIn):
    """The trained policy that ships for the game."""

    options_type = PolicyOptions

    def __init__(self, name: str, options: PolicyOptions, game: Model) -> None:
        super().__init__(name, shipped_policy(game), game, options.sample)
