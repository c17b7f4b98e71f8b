"""The options that every environment takes."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")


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
