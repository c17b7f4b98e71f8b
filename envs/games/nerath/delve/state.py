"""A campaign's state, tables, actions and events."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.combat import state as engine
from meeplegym.envs.games.nerath.combat.state import MOST_GUARDS, Combat, CombatTables, GuardianNumber, combat_actions
from meeplegym.envs.games.nerath.figures import HERO_TYPES, TREASURE_KINDS, Piece
from meeplegym.envs.games.nerath.troops import FRESH, HERO_TROOPS, TROOP_NAMES, Army
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Named, Record

DUNGEONS = 4
RESTOCK = 2
DRAWN = -1
REALM_GOLD = (10, 11, 12, 13)
MOST_GOLD = 9999

ACTIONS = combat_actions(HERO_TROOPS, "party")
ACTIONS.add("strike", "One of your hits takes a die from this guardian.", range(1, MOST_GUARDS + 1), about="guardians")
SWAP = ACTIONS.add("swap", "At set-up, exchange a hero one for one.", ("fighter for rogue", "wizard for priest"))
RECRUIT = ACTIONS.add("recruit", "Buy a level 1 hero.", [piece.name.lower() for piece in Piece][:HERO_TYPES])
DELVE = ACTIONS.add("delve", "Choose this dungeon, and then its party.", range(1, DUNGEONS + 1), about="dungeons")
SEND = ACTIONS.add("send", "Add this hero to the party.", TROOP_NAMES[FRESH:HERO_TROOPS], about="roster")
SEND_ALL = ACTIONS.add("send_all", "Add every ready hero, and enter.")
ENTER = ACTIONS.add("enter", "Enter the dungeon with the party chosen.")
REST = ACTIONS.add("rest", "End the round and collect income.")


class Stage(IntEnum):
    SET_UP = 0
    RUMOURS = auto()  # the guardians that are known from the start turn face up
    SWAP = auto()  # as CAMP, before anything but a swap has been done
    CAMP = auto()
    PARTY = auto()
    REVEAL = auto()
    FIGHT = auto()
    SEARCH = auto()
    TREASURE = auto()
    SCOUT = auto()
    DONE = auto()


class Effect(IntEnum):
    GOLD = 0
    INCOME = auto()
    WAND = auto()
    WARD = auto()
    FIRST_STRIKE = auto()
    HERO = auto()
    SCOUTING = auto()


Dungeon = Annotated[Array[GuardianNumber], MOST_GUARDS]


class State(Record):
    stage: Stage
    round: Int8
    gold: Int16
    points: Int8
    ready: Army
    spent: Army  # those who have delved this round
    dungeons: Annotated[Array[Dungeon], DUNGEONS]  # during a battle, its guardians are the combat's guards instead
    visited: Annotated[Array[bool], DUNGEONS]
    dungeon: Int8  # the chosen one
    treasures_due: Int8
    treasures: Annotated[Array[Int8], TREASURE_KINDS, Named("treasure")]
    extra_income: Int8  # this, `scouting` and the combat's boons follow from the treasures
    scouting: bool
    combat: Combat


class Treasure(Record):
    copies: Int8
    points: Int8
    effect: Effect
    amount: Int8
    piece: Int8
    troops: Int32  # a bit for each troop of that piece


class Tables(Record):
    combat: CombatTables
    treasures: Annotated[Array[Treasure], TREASURE_KINDS]
    heroes: Army
    guardians: Dungeon
    single_fight: bool
    dungeons: Int8
    rumours: Int8
    rounds: Int8
    target: Int8
    gold: Int16
    income: Int8
    levels: bool
    swaps: bool
    open_locks: bool


class Event(IntEnum):
    SWAP = len(engine.Event)
    RECRUIT = auto()
    REVEAL = auto()
    GOLD = auto()
    LEVEL = auto()
    SEARCH = auto()
    TREASURE = auto()
    ROUND = auto()


class Statistic(IntEnum):
    """These follow the engine's."""

    DELVES = len(engine.Statistic)
    DUNGEONS_CLEARED = auto()
    BONUS_GOLD = auto()
    LEVELS_GAINED = auto()
    TREASURES = auto()
    POINTS = auto()
