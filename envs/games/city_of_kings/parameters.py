"""What a user may set."""

from typing import ClassVar

from pydantic import Field, ValidationInfo, field_validator

from meeplegym.envs.games.city_of_kings.tables.content import BOSSES, CONTENT, STORIES, story_mistakes
from meeplegym.envs.games.city_of_kings.tables.rows import Family
from meeplegym.envs.games.city_of_kings.tables.stories import STORY_VERSION, Story
from meeplegym.envs.games.city_of_kings.tables.terms import MOST_HOPE
from meeplegym.envs.kit import BadInput, Pack, PresetRules, match_name, name_or_document


def _with_bosses_spelled(story: Story, pack: Pack) -> Story:
    written = story.model_dump()
    for creature in (one for chapter in written["chapters"] for one in chapter["creatures"] if one["boss"]):
        creature["boss"] = match_name(creature["boss"], pack[BOSSES], "boss")
    return Story.model_validate(written)


class Parameters(PresetRules):
    data_files: ClassVar = CONTENT
    story: str | Story | None = Field(
        None,
        description="A story's name, or your own as a TOML file or a table; else the game's own.",
    )
    maps: Family = Field("standard", description="The family that the map is drawn from.")
    pits: int = Field(2, ge=0, le=4, description="Pits on the map.")
    hope: int | None = Field(None, ge=1, le=MOST_HOPE, description="Hope at the start; else the story's.")
    morale: int | None = Field(None, ge=1, le=MOST_HOPE, description="Morale at the start; else the story's.")
    action_tokens: int = Field(4, ge=2, le=7, description="Action tokens a turn, before the one that levels bring.")
    extra_health: int = Field(0, ge=-10, le=20, description="Added to every creature's health, which stays above 0.")
    weak_damage: int = Field(1, ge=0, le=5, description="The damage of weak fire and of weak poison.")
    strong_damage: int = Field(2, ge=0, le=5, description="The damage of strong fire and of strong poison.")

    @field_validator("story", mode="before")
    @classmethod
    def _read_story(cls, given: object, info: ValidationInfo) -> str | Story | None:
        pack = info.data["content"]
        story = None if given is None else name_or_document(given, pack[STORIES], Story, STORY_VERSION)
        if not isinstance(story, Story):
            return story
        if mistakes := list(story_mistakes(pack, story)):
            raise BadInput("; ".join(mistakes))
        return _with_bosses_spelled(story, pack)


class NeobaParameters(Parameters):
    presets: ClassVar = {"starter": {"story": "first_steps"}, "challenge": {"morale": 1, "extra_health": 4}}


class RapuilParameters(Parameters):
    presets: ClassVar = {"starter": {"story": "first_steps"}, "challenge": {"extra_health": 5}}


class AlliesParameters(Parameters):
    presets: ClassVar = {"starter": {"story": "first_steps"}, "challenge": {"extra_health": 7}}
