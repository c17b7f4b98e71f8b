"""Trained policies as agents. They play inside the compiled batch, without torch."""

from pathlib import Path

import numpy as np
from pydantic import Field

from meeplegym.agents.base import AgentOptions, BuiltInAgent
from meeplegym.agents.learned.files import Policy, read_policy
from meeplegym.agents.learned.forward import network_rating
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput, snake_case, validated
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating
from meeplegym.envs.runtime.view import View

SHIPPED = Path(__file__).parent.parent / "policies"


class PolicyOptions(AgentOptions):
    sample: bool = Field(False, description="Draw each action by its probability, instead of playing the likeliest.")


class Learned(CompiledAgent):
    """Its revision is a checksum of the weights, so results tell two policies of one name apart."""

    def __init__(self, name: str, policy: Policy, game: Model, sample: bool = False) -> None:
        self.name, self.revision = name, policy.checksum
        self.policy, self.sample, self._game_name = policy, sample, game.name

    def load(self, model: Model) -> LoadedRating:
        if model.name != self._game_name:
            raise BadInput(f"the policy {self.name} is for {self._game_name}, not {model.name}")
        return network_rating(self.policy.shape, self.policy.tensors, self.sample)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with the probability that the policy gives each, its own choice first."""
        ranked = super().analyse(view)
        if self.sample:  # its ratings hold noise, so only the choice is kept
            if "_exact" not in vars(self):
                self._exact = Learned(self.name, self.policy, view.game)
            return sorted(self._exact.analyse(view), key=lambda pair: pair[0].id != ranked[0][0].id)
        odds = np.exp(np.array([logit for _, logit in ranked]) - ranked[0][1])
        return [(action, float(share)) for (action, _), share in zip(ranked, odds / odds.sum(), strict=True)]


def load_policy(path: Path, options: dict[str, str], game: Model) -> Agent:
    """The agent in a run folder or a policy file."""
    sample = validated(PolicyOptions, options, "policy option").sample
    return Learned(f"{path}{':sample=true' * sample}", read_policy(path, game), game, sample)


def shipped_file(game: str) -> Path:
    return SHIPPED / f"{snake_case(game)}.safetensors"


class Shipped(Learned, BuiltInAgent[PolicyOptions]):
    """The trained policy that ships for the game."""

    options_type = PolicyOptions

    def __init__(self, name: str, options: PolicyOptions, game: Model) -> None:
        if not shipped_file(game.name).exists():
            raise BadInput(
                f"no ppo policy ships for {game.name}: make one with `meeplegym train`, and give its run folder as "
                "the agent"
            )
        super().__init__(name, read_policy(shipped_file(game.name), game), game, options.sample)
        self.options = options
