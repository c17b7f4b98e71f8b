"""The tables of docs/games/city-of-kings.md."""

from collections.abc import Sequence

from meeplegym.envs.games.city_of_kings.tables.content import CONTENT, STORIES, followed, pile, skill_rows
from meeplegym.envs.games.city_of_kings.tables.stories import (
    Chapter,
    Quest,
    Story,
    StoryCreature,
)
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text, skill_cost, skill_effect

Table = tuple[Sequence[str], list[Sequence[str]]]


def skill_table() -> Table:
    return ("Hero", "No.", "Skill", "Place", "Connects to", "Cost", "Effect"), [
        (
            row.hero.title(),
            str(index),
            f"`{row.name}`",
            row.place,
            ", ".join(followed(CONTENT.built_in, row)),
            skill_cost(row),
            skill_effect(row),
        )
        for character in Character
        for index, row in skill_rows(CONTENT.built_in, character).items()
    ]


def bar_table() -> Table:
    """A cell with two figures gives the one for a lone hero first."""
    rows: list[Sequence[str]] = []
    for solo, pair in zip(pile(CONTENT.built_in, 1).values(), pile(CONTENT.built_in, 2).values(), strict=True):
        figures_of = [row.model_dump(exclude={"heroes"}) for row in (solo, pair)]
        rows.append([" / ".join(dict.fromkeys(str(one[key]) for one in figures_of)) for key in figures_of[0]])
    return list(figures_of[0]), rows


def _objectives(chapter: Chapter) -> str:
    parts = [f"explore {chapter.explore}"] * bool(chapter.explore) + [f"slay {chapter.slay}"] * bool(chapter.slay)
    parts += [f"deliver {goods_text(chapter.deliver)}"] * bool(chapter.deliver)
    parts += ["construct the tower"] * bool(chapter.tower) + ["a worker on the lookout"] * bool(chapter.lookout)
    for letter, quest in zip("AB", chapter.quests, strict=False):
        parts.append(f"meet NPC {letter}" + f" with {goods_text(quest.wants)}" * bool(quest.wants))
    parts += [f"slay {creature.boss or 'a creature'} (bar {creature.bar})" for creature in chapter.creatures]
    return ", ".join(parts) + f" ({chapter.supplies} supplies)" * bool(chapter.supplies)


def _chapters(story: Story) -> str:
    return " ".join(f"{number}: {_objectives(chapter)}." for number, chapter in enumerate(story.chapters, 1))


def story_table() -> Table:
    stories = CONTENT.built_in[STORIES]
    return ("Story", "Hope", "Morale", "Experience", "Chapters"), [
        (f"`{name}`", str(story.hope), str(story.morale), str(story.experience), _chapters(story))
        for name, story in stories.items()
    ]


def story_keys() -> Table:
    parts = {"the story": Story, "a chapter": Chapter, "a quest": Quest, "a creature": StoryCreature}
    return ("In", "Key", "Default", "Meaning"), [
        (where, f"`{key}`", "required" if field.is_required() else str(field.default or ""), field.description or "")
        for where, model in parts.items()
        for key, field in model.model_fields.items()  # type: ignore[attr-defined]
    ]
