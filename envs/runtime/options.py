"""The options that every environment takes."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")
MOST_VARIANTS = 256  # combinations of the values in `vary`


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    seat: int | None = Field(None, ge=0, description="The caller's seat; by default drawn for each episode.")
    split: Split = Field("train", description="Which of three disjoint streams of set-ups to draw from.")
    reward: str = Field("outcome", description="`outcome`, `shaped`, or one of the game's own.")
    gamma: float = Field(0.99, gt=0, le=1, description="The discount that `shaped` assumes.")
    illegal: Literal["forfeit", "raise", "fallback"] = Field("forfeit", description="What an illegal action does.")
    max_steps: int | None = Field(
        None, ge=1, le=10**9, description="The cap on one seat's decisions; by default the game's."
    )
    vary: dict[str, list[Any]] | None = Field(
        None, description="Rules to draw afresh for each episode, each with a list of its values."
    )

    @field_validator("vary", mode="before")
    @classmethod
    def _lists_of_values(cls, vary: Any) -> Any:
        if not isinstance(vary, Mapping):
            return vary
        for name, values in vary.items():
            # A set is refused because its order, and so the draw, differs between processes.
            if not isinstance(values, list | tuple | range | np.ndarray) or not 0 < len(values) <= MOST_VARIANTS:
                raise ValueError(f"give {name} a list of 1 to {MOST_VARIANTS} values")
        return {name: one.tolist() if isinstance(one, np.ndarray) else list(one) for name, one in vary.items()} or None
