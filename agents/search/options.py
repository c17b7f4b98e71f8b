"""What a user may set of a search."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from meeplegym.agents.base import AgentOptions
from meeplegym.envs.io.errors import validated

MOST_SIMULATIONS = 10**9


class Budget(AgentOptions):
    sims: int | None = Field(
        None, ge=1, le=MOST_SIMULATIONS, description="Simulations per move; 400 without `seconds`."
    )
    seconds: float | None = Field(None, gt=0, le=3600, description="Time per move. Results then vary from run to run.")


class Guidance(AgentOptions):
    playout: Literal["heuristic", "random", "policy"] = Field("heuristic", description="Who plays on beyond the tree.")
    depth: int | None = Field(
        None, ge=0, le=100_000, description="Decisions after which a playout stops at an estimate; else 60."
    )
    exploration: float = Field(2.0, ge=0, le=100, description="The constant of the PUCT rule.")
    value: bool = Field(True, description="The policy's value head, if it has one, replaces the score estimate.")
    mix: float = Field(1.0, ge=0, le=1, description="The playout's share in a result. The rest is the leaf's value.")
    blend: float = Field(0.25, ge=0, le=1, description="The share of a prior that is the playout's, not the policy's.")
    trust: float = Field(1.0, ge=0, le=1000, description="Logits that a move gains for each point it wins in a round.")
    breadth: int = Field(16, ge=2, le=100_000, description="The most first moves that are tried.")
    reach: int = Field(256, ge=1, le=256, description="Levels of the tree that ask the policy for priors.")


class SearchOptions(Guidance, Budget):
    def laid_over(self, defaults: Mapping[str, Any]) -> Guidance:
        """The settings that were given, and these for the rest."""
        given = self.model_dump(include=set(Guidance.model_fields), exclude_unset=True)
        return validated(Guidance, {**defaults, **given}, "search setting")
