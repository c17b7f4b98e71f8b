"""Story files, built in or a user's own. docs/games/city-of-kings.md describes the format."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from meeplegym.envs.games.city_of_kings.tables import records, terms
from meeplegym.envs.games.city_of_kings.tables.figures import (
    DATA,
    Entry,
    bits_of,
    boss_names,
    figures,
    fill_counts,
    member,
    words_of,
)
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Resource
from meeplegym.envs.kit import (
    BadInput,
    match_name,
    name_or_document,
    read_data,
    validated,
)

STORY_VERSION = 1
BUILT_IN_STORIES = ("watchtower", "two_crowns", "lost_kin", "embers", "beacon")
Distance = Annotated[int, Field(ge=1, le=FARTHEST)]
Experience = Annotated[int, Field(ge=0, le=terms.MOST_EXPERIENCE)]
Title = Annotated[str, Field(min_length=1, max_length=80)]


def _spell_goods(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    spelled = {match_name(word, words_of(Resource), "resource"): count for word, count in given.items()}
    if len(spelled) < len(given):
        raise BadInput("a resource is given twice")
    return spelled


Goods = Annotated[dict[str, Annotated[int, Field(ge=1, le=12)]], BeforeValidator(_spell_goods)]


def _entries(kind: type[Entry], given: Any, what: str) -> Any:
    """A list of tables with loosely spelled keys. An error says which of them is wrong."""
    entries = []
    for number, one in enumerate(given if isinstance(given, list | tuple) else [given], 1):
        try:
            entries.append(validated(kind, one, "key") if isinstance(one, Mapping) else one)
        except BadInput as error:
            raise BadInput(f"{what} {number}: {error}") from None
    return entries


class StoryCreature(Entry):
    bar: int = Field(ge=1, le=terms.BARS, description="Its stat bar's number.")
    distance: Distance = Field(description="How far from the City it appears.")
    boss: str | None = Field(None, description="A boss's template, which replaces the bar's drawn abilities.")
    abilities: tuple[str, ...] = Field((), description="Abilities besides those that it draws.")

    @field_validator("boss")
    @classmethod
    def _spell_boss(cls, given: str | None) -> str | None:
        return None if given is None else match_name(given, figures().bosses, "boss")

    @field_validator("abilities")
    @classmethod
    def _spell_abilities(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(match_name(word, words_of(Ability), "ability") for word in given)


class Quest(Entry):
    distance: Distance = Field(description="How far from the City its NPC stands.")
    wants: Goods = Field({}, description="What meeting the NPC costs from the Old Barn.")
    experience: Experience = Field(1, description="What it pays.")


class Tower(Entry):
    start: Distance
    site: Distance


class Chapter(Entry):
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

    @model_validator(mode="before")
    @classmethod
    def _spell_lists(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        lists: dict[str, type[Entry]] = {"quests": Quest, "creatures": StoryCreature}
        return {key: _entries(lists[key], one, key[:-1]) if key in lists else one for key, one in given.items()}

    @model_validator(mode="after")
    def _has_an_objective(self) -> Self:
        if not any((self.explore, self.slay, self.deliver, self.tower, self.lookout, self.quests, self.creatures)):
            raise BadInput("it needs an objective: explore, slay, deliver, tower, lookout, quests or creatures")
        return self


class Story(Entry):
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


@cache
def built_in_story(name: str) -> Story:
    return read_data(DATA / "stories" / f"{name}.toml", Story)


def resolved_story(given: object) -> str | Story:
    return name_or_document(given, BUILT_IN_STORIES, Story, STORY_VERSION)


def _fill_chapter(record: records.Chapter, chapter: Chapter) -> None:
    record.explore, record.slay, record.lookout = chapter.explore, chapter.slay, chapter.lookout or 0
    record.experience, record.hope = chapter.experience, chapter.hope
    fill_counts(record.deliver, Resource, chapter.deliver)
    if chapter.tower is not None:
        record.tower, record.site = chapter.tower.start, chapter.tower.site
    for card, quest in zip(record.quests, chapter.quests, strict=False):
        card.distance, card.experience = quest.distance, quest.experience
        fill_counts(card.wants, Resource, quest.wants)
    for summons, creature in zip(record.creatures, chapter.creatures, strict=False):
        template = figures().bosses[creature.boss].abilities if creature.boss else ()
        summons.bar, summons.distance = creature.bar, creature.distance
        summons.boss = boss_names().index(creature.boss or "none")
        summons.abilities = bits_of(member(Ability, word) for word in (*template, *creature.abilities))


def plot_of(story: Story, hope: int | None, morale: int | None) -> records.Plot:
    plot = records.Plot(
        hope=hope or story.hope, morale=morale or story.morale, experience=story.experience, length=len(story.chapters)
    )
    for record, chapter in zip(plot.chapters, story.chapters, strict=False):
        _fill_chapter(record, chapter)
    return plot
