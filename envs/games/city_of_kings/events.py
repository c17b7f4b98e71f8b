"""What can happen, and what is tallied."""

from enum import IntEnum, auto

from meeplegym.envs.games.city_of_kings.state import Piece
from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Element, Resource, Strength, Terrain, Time
from meeplegym.envs.kit import Events, Named, event

_HERO = Named("hero")


def _from_one(index: int) -> int:
    return index + 1


def _walk(hero: str, piece: str, tile: str) -> str:
    walker = {"hero": hero, "worker": f"{hero}'s worker", "chelon": "Chelon"}[piece]
    return f"{walker} steps to {tile}."


class Event(Events):
    ROUND = event("It is {time:spoken}. Hope is {hope}.", time=Time, hope=int)
    CHAPTER = event("Chapter {chapter} of {story} begins.", story=Named("story_title"), chapter=_from_one)
    WALK = event(_walk, hero=_HERO, piece=Piece, tile=TILE_NAMES)
    EXPLORE = event("{tile} is explored: {terrain}.", tile=TILE_NAMES, terrain=Terrain)
    SPAWN = event(
        "Creature {creature} appears on {tile} with stat bar {bar}.",
        creature=_from_one,
        bar=int,
        boss=Named("boss"),
        tile=TILE_NAMES,
    )
    ABILITY = event("Creature {creature} uses {ability:spoken}.", creature=_from_one, ability=Ability)
    PROWL = event("Creature {creature} moves to {tile}.", creature=_from_one, tile=TILE_NAMES)
    TOKEN = event("A {strength} {element} token falls on {tile}.", element=Element, strength=Strength, tile=TILE_NAMES)
    ABSORB = event(
        "The {strength} {element} on {tile} is absorbed.", element=Element, strength=Strength, tile=TILE_NAMES
    )
    POISON_HERO = event("{hero} takes {strength} poison.", hero=_HERO, strength=Strength)
    POISON_CREATURE = event("Creature {creature} takes {strength} poison.", creature=_from_one, strength=Strength)
    WOUND = event("Creature {creature} takes {damage} damage.", creature=_from_one, damage=int)
    SLAY = event("Creature {creature} is slain, for {experience} experience.", creature=_from_one, experience=int)
    STRIKE = event("Creature {creature} attacks {hero} for {damage}.", creature=_from_one, hero=_HERO, damage=int)
    HURT = event("{hero} takes {damage} damage.", hero=_HERO, damage=int)
    DEFEAT = event("{hero} falls, and returns to the City. Morale is {morale}.", hero=_HERO, morale=int)
    HEAL = event("{hero} is healed by {amount}.", hero=_HERO, amount=int)
    SKILL = event("{hero} uses {skill:spoken}.", hero=_HERO, skill=Named("skill"))
    GATHER = event(
        "{hero}'s worker gathers {amount} {resource} and {attention} Attention.",
        hero=_HERO,
        resource=Resource,
        amount=int,
        attention=int,
    )
    TOWER = event(
        "{hero}'s worker {work} the tower on {tile}.", hero=_HERO, work=("sets down", "picks up"), tile=TILE_NAMES
    )
    QUEST = event("{hero} completes the quest of NPC {npc}.", hero=_HERO, npc="AB")
    END = event("The story is {result}.", result=("lost", "won"))


class Statistic(IntEnum):
    ROUNDS = 0
    CHAPTERS = auto()
    CREATURES_SLAIN = auto()
    DEFEATS = auto()
    TOKENS_PLACED = auto()
    TOKENS_ABSORBED = auto()
    CHARGES_SPENT = auto()
    RESOURCES_GATHERED = auto()
