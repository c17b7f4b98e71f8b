"""Story files, built in or a user's own. docs/games/city-of-kings.md describes the format."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST
from meeplegym.envs.games.city_of_kings.tables.words import Abilities, Goods
from meeplegym.envs.kit import BadInput, Row, validated

STORY_VERSION = 1
Distance = Annotated[int, Field(ge=1, le=FARTHEST)]
Experience = Annotated[int, Field(ge=0, le=terms.MOST_EXPERIENCE)]
Title = Annotated[str, Field(min_length=1, max_length=80)]


def _entries(kind: type[Row], given: Any, what: str) -> Any:
    """A list of tables with loosely spelled keys. An error says which of them is wrong."""
    entries = []
    for number, one in enumerate(given if isinstance(given, list | tuple) else [given], 1):
        try:
            entries.append(validated(kind, one, "key") if isinstance(one, Mapping) else one)
        except BadInput as error:
            raise BadInput(f"{what} {number}: {error}") from None
    return entries


class StoryCreature(Row):
    bar: int = Field(ge=1, le=terms.MOST_BAR, description="Its stat bar's number.")
    distance: Distance = Field(description="How far from the City it appears.")
    boss: str | None = Field(None, description="A boss's template, which replaces the bar's drawn abilities.")
    abilities: Abilities = Field((), description="Abilities besides those that it draws.")


class Quest(Row):
    distance: Distance = Field(description="How far from the City its NPC stands.")
    wants: Goods = Field({}, description="What meeting the NPC costs from the Old Barn.")
    experience: Experience = Field(1, description="What it pays.")


class Tower(Row):
    start: Distance = Field(description="How far from the City it stands at first.")
    site: Distance = Field(description="How far from the City it is wanted.")


class Chapter(Row):
    name: Title = Field("Untitled", description="Its title.")
    explore: int = Field(0, ge=0, le=20, description="Explore this many tiles, or all that are left.")
    slay: int = Field(0, ge=0, le=12, description="Slay this many creatures.")
    deliver: Goods = Field({}, description="Have these resources in the Old Barn, which then pays them.")
    tower: Tower | None = Field(None, description="Carry a tower from `start` to `site`, both distances.")
    lookout: Distance | None = Field(None, description="Have a worker or Chelon on a marked tile this far out.")
    quests: tuple[Quest, ...] = Field((), max_length=terms.QUESTS, description="Meet up to two NPCs, A and B.")
    creatures: tuple[StoryCreature, ...] = Field(
        (), max_length=terms.STORY_CREATURES, description="Slay these creatures, up to two."
    )
    experience: Experience = Field(0, description="Experience for finishing it.")
    hope: int = Field(0, ge=0, le=terms.MOST_HOPE, description="Hope for finishing it.")
    supplies: int = Field(
        0, ge=0, le=12, description="The Old Barn gains this many of one random resource as it begins."
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_lists(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        lists: dict[str, type[Row]] = {"quests": Quest, "creatures": StoryCreature}
        return {key: _entries(lists[key], one, key[:-1]) if key in lists else one for key, one in given.items()}

    @model_validator(mode="after")
    def _has_an_objective(self) -> Self:
        if not any((self.explore, self.slay, self.deliver, self.tower, self.lookout, self.quests, self.creatures)):
            raise BadInput("it needs an objective: explore, slay, deliver, tower, lookout, quests or creatures")
        return self


class Story(Row):
    version: int = Field(STORY_VERSION, description="The version of this format.")
    name: Title = Field(description="Its title.")
    hope: int = Field(
        3, ge=1, le=terms.MOST_HOPE, description="Hope at the start. The first lasts five rounds, and each other six."
    )
    morale: int = Field(3, ge=1, le=terms.MOST_HOPE, description="Morale at the start.")
    experience: Experience = Field(1, description="Experience at the start; 1 gives the first Skill token.")
    chapters: tuple[Chapter, ...] = Field(min_length=1, max_length=terms.MOST_CHAPTERS, description="One to six.")

    @model_validator(mode="before")
    @classmethod
    def _spell_chapters(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or "chapters" not in given:
            return given
        return {**given, "chapters": _entries(Chapter, given["chapters"], "chapter")}
