"""What happened, in words."""

from collections.abc import Sequence

from meeplegym.envs.games.city_of_kings.engine.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.engine.state import Piece
from meeplegym.envs.games.city_of_kings.engine.terms import (
    Ability,
    Character,
    Element,
    Event,
    Resource,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.games.city_of_kings.figures import boss_names, skill_names, words_of
from meeplegym.envs.games.city_of_kings.stories import Story
from meeplegym.envs.kit import Data

# Each event's sentence, and the names of its values.
_EVENTS = {
    Event.ROUND: ("It is {time}. Hope is {hope}.", "time hope"),
    Event.CHAPTER: ("Chapter {chapter} of {story} begins.", "story chapter"),
    Event.WALK: ("{walker} steps to {tile}.", "hero piece tile"),
    Event.EXPLORE: ("{tile} is explored: {terrain}.", "tile terrain"),
    Event.SPAWN: ("Creature {creature} appears on {tile} with stat bar {bar}.", "creature bar boss tile"),
    Event.ABILITY: ("Creature {creature} uses {ability}.", "creature ability"),
    Event.PROWL: ("Creature {creature} moves to {tile}.", "creature tile"),
    Event.TOKEN: ("A {strength} {element} token falls on {tile}.", "element strength tile"),
    Event.ABSORB: ("The {strength} {element} on {tile} is absorbed.", "element strength tile"),
    Event.POISON_HERO: ("{hero} takes {strength} poison.", "hero strength"),
    Event.POISON_CREATURE: ("Creature {creature} takes {strength} poison.", "creature strength"),
    Event.WOUND: ("Creature {creature} takes {damage} damage.", "creature damage"),
    Event.SLAY: ("Creature {creature} is slain, for {experience} experience.", "creature experience"),
    Event.STRIKE: ("Creature {creature} attacks {hero} for {damage}.", "creature hero damage"),
    Event.HURT: ("{hero} takes {damage} damage.", "hero damage"),
    Event.DEFEAT: ("{hero} falls, and returns to the City. Morale is {morale}.", "hero morale"),
    Event.HEAL: ("{hero} is healed by {amount}.", "hero amount"),
    Event.SKILL: ("{hero} uses {skill}.", "hero skill"),
    Event.GATHER: (
        "{hero}'s worker gathers {amount} {resource} and {attention} Attention.",
        "hero resource amount attention",
    ),
    Event.TOWER: ("{hero}'s worker {work} the tower on {tile}.", "hero work tile"),
    Event.QUEST: ("{hero} completes the quest of NPC {npc}.", "hero npc"),
    Event.END: ("The story is {result}.", "result"),
}
_WORDS: dict[str, Sequence[str]] = {
    "tile": TILE_NAMES,
    "work": ("sets down", "picks up"),
    "npc": "AB",
    "result": ("lost", "won"),
    **{kind.__name__.lower(): words_of(kind) for kind in (Time, Piece, Terrain, Ability, Element, Strength, Resource)},
}


def describe_event(kind: int, values: Sequence[int], heroes: Sequence[Character], stories: Sequence[Story]) -> Data:
    sentence, keys = _EVENTS[Event(kind)]
    words = _WORDS | {"hero": [hero.name.title() for hero in heroes], "boss": boss_names()}
    words["story"] = [story.name for story in stories]
    if kind == Event.SKILL:
        words["skill"] = skill_names(heroes[values[0]])
    facts = Data(kind=Event(kind).name.lower())
    for key, value in zip(keys.split(), values, strict=False):
        facts[key] = words[key][value] if key in words else value + (key in ("creature", "chapter"))
    spoken = {key: fact if key == "story" else str(fact).replace("_", " ") for key, fact in facts.items()}
    if kind == Event.WALK:
        spoken["walker"] = {"hero": facts.hero, "worker": f"{facts.hero}'s worker", "chelon": "Chelon"}[facts.piece]
    return Data(facts, text=sentence.format_map(spoken))
