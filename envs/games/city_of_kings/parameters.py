"""What a user may set."""

from typing import Literal

from pydantic import Field, field_validator

from meeplegym.envs.games.city_of_kings.tables.stories import Story, resolved_story
from meeplegym.envs.games.city_of_kings.tables.terms import MOST_HOPE
from meeplegym.envs.kit import Rules


class Parameters(Rules):
    story: str | Story | None = Field(
        None, description="A built-in story's name, or your own as a TOML file or a table; else the game's own."
    )
    maps: Literal["standard", "held_out"] = Field("standard", description="The family that the map is drawn from.")
    pits: int = Field(2, ge=0, le=4, description="Pits on the map.")
    hope: int | None = Field(None, ge=1, le=MOST_HOPE, description="Hope at the start; else the story's.")
    morale: int | None = Field(None, ge=1, le=MOST_HOPE, description="Morale at the start; else the story's.")
    action_tokens: int = Field(4, ge=2, le=7, description="Action tokens a turn, before the one that levels bring.")
    extra_health: int = Field(0, ge=-10, le=20, description="Added to every creature's health, which stays above 0.")
    weak_damage: int = Field(1, ge=0, le=5, description="The damage of weak fire and of weak poison.")
    strong_damage: int = Field(2, ge=0, le=5, description="The damage of strong fire and of strong poison.")

    @field_validator("story", mode="before")
    @classmethod
    def _read_story(cls, given: object) -> str | Story | None:
        return None if given is None else resolved_story(given)
