"""What can happen, and what is tallied."""

from enum import IntEnum, auto

from meeplegym.envs.games.city_of_kings.state import Piece
from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.terms import (
    Ability,
    Charge,
    Element,
    Resource,
    Stat,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.kit import Events, Named, event

_HERO = Named("hero")
_MARKERS = ("tower", "site", "lookout", "NPC A", "NPC B")  # in the order of a chapter's set-up


def _from_one(index: int) -> int:
    return index + 1


def _walk(who: str, piece: str, tile: str) -> str:
    walker = {"hero": who, "worker": f"{who}'s worker", "chelon": "Chelon"}[piece]
    return f"{walker} steps to {tile}."


class Event(Events):
    ROUND = event("It is {time:spoken}. Hope is {hope}.", time=Time, hope=int)
    CHAPTER = event("Chapter {chapter} of {story} begins.", story=Named("story_title"), chapter=_from_one)
    WALK = event(_walk, who=_HERO, piece=Piece, tile=TILE_NAMES)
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
    POISON_HERO = event("{who} takes {strength} poison.", who=_HERO, strength=Strength)
    POISON_CREATURE = event("Creature {creature} takes {strength} poison.", creature=_from_one, strength=Strength)
    WOUND = event("Creature {creature} takes {damage} damage.", creature=_from_one, damage=int)
    SLAY = event("Creature {creature} is slain, for {experience} experience.", creature=_from_one, experience=int)
    STRIKE = event("Creature {creature} attacks {who} for {damage}.", creature=_from_one, who=_HERO, damage=int)
    HURT = event("{who} takes {damage} damage.", who=_HERO, damage=int)
    DEFEAT = event("{who} falls, and returns to the City. Morale is {morale}.", who=_HERO, morale=int)
    HEAL = event("{who} is healed by {amount}.", who=_HERO, amount=int)
    SKILL = event("{who} uses {skill:spoken}.", who=_HERO, skill=Named("skill"))
    GATHER = event(
        "{who}'s worker gathers {amount} {resource} and {attention} Attention.",
        who=_HERO,
        resource=Resource,
        amount=int,
        attention=int,
    )
    TOWER = event(
        "{who}'s worker {handles} the tower on {tile}.", who=_HERO, handles=("sets down", "picks up"), tile=TILE_NAMES
    )
    QUEST = event("{who} completes the quest of NPC {npc}.", who=_HERO, npc="AB")
    TURN = event("{who}'s turn: {tokens} Action tokens.", who=_HERO, tokens=int)
    CLEAR = event("Midnight clears the map of fire, frost and poison.")
    MARKER = event("Placed on {tile}: {marker}.", marker=_MARKERS, tile=TILE_NAMES)
    FINISH = event("Chapter {chapter} is finished. Hope is {hope}.", chapter=_from_one, hope=int)
    EXPERIENCE = event("The party's experience is {experience}.", experience=int)
    LEARN = event("{who} learns {skill:spoken}.", who=_HERO, skill=Named("skill"))
    RESET = event("{who} resets his skills. Skill tokens to place: {tokens}.", who=_HERO, tokens=int)
    RAISE = event("{who} raises {stat:spoken} by one box. It is {value}.", who=_HERO, stat=Stat, value=int)
    BUY = event("{who} buys the {item}: {stat:spoken} {value}.", who=_HERO, item=Named("item"), stat=Stat, value=int)
    PAY = event("The Old Barn pays {amount} {resource}.", resource=Resource, amount=int)
    UNLOAD = event("The Old Barn receives {amount} {resource}.", resource=Resource, amount=int)
    CHARGE = event("Chelon's Charge slots gain {amount} {charge}.", charge=Charge, amount=int)
    SPEND = event("{who} spends one {charge} token.", who=_HERO, charge=Charge)
    LUCK = event("Luck adds {amount}.", amount=int)
    WARD = event("{who} has a ward of {amount}.", who=_HERO, amount=int)
    CURE = event("{who} is cured of poison.", who=_HERO)
    GAIN = event("Creature {creature} has {ability:spoken}.", creature=_from_one, ability=Ability)
    RECOVER = event("Creature {creature} heals {amount}.", creature=_from_one, amount=int)
    SNARE = event("Creature {creature} will sit out its next activation.", creature=_from_one)
    IDLE = event("Creature {creature} sits out its activation.", creature=_from_one)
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
    PLACEMENTS = auto()  # uses of Deep Learnin's
    FULL_PLACEMENTS = auto()  # those that placed all five tokens
    RESOURCE_SKILLS_USED = auto()
