"""Where and how patiently episodes are played. None of this changes a row."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.threads import MOST_THREADS, core_count


class WorkerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    backend: Literal["local", "ray"] = Field("local", description="Where episodes are played.")
    address: str | None = Field(None, description="The Ray cluster to join; without it, Ray starts on this machine.")
    workers: int | None = Field(None, ge=1, le=100_000, description="Cores to use; by default all.")
    threads: int | None = Field(
        None, ge=1, le=MOST_THREADS, description="Play this many episodes at once on this process's threads instead."
    )
    move_timeout: float = Field(300, gt=0, le=10**6, description="Seconds that a Python agent has for one move.")
    retries: int = Field(0, ge=0, le=100, description="More tries at a move that raised or timed out.")
    token_budget: int | None = Field(
        None, ge=1, description="Begin no more episodes once the run has used these tokens."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.address is not None and self.backend != "ray":
            raise BadInput("an address is that of a Ray cluster, so add --backend ray")
        if self.threads is not None and (self.backend == "ray" or self.workers not in (None, 1)):
            raise BadInput("--threads plays in this process, so leave out --workers and --backend ray")
        if self.backend == "local" and (self.workers or 1) > MOST_THREADS:
            raise BadInput(f"the local backend takes at most {MOST_THREADS} workers")
        return self

    @property
    def at_once(self) -> int:
        """How many tasks this machine works on."""
        return self.threads or self.workers or core_count()
